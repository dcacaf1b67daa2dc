package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.error.Problem;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;
import io.openpmd4j.hdf5.internal.structure.Message;
import io.openpmd4j.hdf5.internal.structure.ObjectHeader;
import io.openpmd4j.hdf5.internal.structure.Superblock;
import io.openpmd4j.internal.format.ContainerReader;
import io.openpmd4j.internal.format.FileWatch;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.format.StoredNode;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.ReadableStorage;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one HDF5 file. Opening costs a single read if the file's first page holds the root group. */
public final class Hdf5Reader implements ContainerReader {
    /** libhdf5 keeps the root's header behind the superblock. Our writer puts it last. */
    private static final long FOREIGN_ROOT_ADDRESS = 128;

    private final FormatContext context;
    private volatile ReadableFile storage;
    private volatile View view;

    /** The first iteration that was read. */
    private volatile @Nullable ObjectHeader anchor;

    private record View(Hdf5File file, Hdf5Group root, FileWatch watch) {}

    private Hdf5Reader(FormatContext context, ReadableFile storage, FileWatch watch) {
        this.context = context;
        this.storage = storage;
        view = look(context, storage, watch);
    }

    /** Returns whether a path is a file with HDF5's signature, at its start or behind a user block. */
    public static boolean recognizes(ReadableStorage storage, Path path) {
        if (storage.kind(path) != Kind.FILE) {
            return false;
        }
        try (ReadableFile file = storage.openToRead(path)) {
            return Superblock.locate(file) >= 0;
        }
    }

    public static ContainerReader open(FormatContext context, Path path) {
        FileWatch watch = new FileWatch(context.storage(), path);
        ReadableFile storage = context.storage().openToRead(path);
        try {
            return new Hdf5Reader(context, storage, watch);
        } catch (RuntimeException e) {
            storage.close();
            throw e;
        }
    }

    @Override
    public StoredGroup root() {
        return view.root();
    }

    @Override
    public void refresh() {
        FileWatch watch = new FileWatch(context.storage(), storage.path());
        // Opened anew, since a restart may have put another file at the path.
        ReadableFile reopened = context.storage().openToRead(storage.path());
        View outdated = view;
        try {
            view = look(context, reopened, watch);
            anchor = null;
        } catch (RuntimeException e) {
            throw Cleanup.after(e, reopened::close);
        }
        outdated.file().clearCaches();
        storage.close();
        storage = reopened;
    }

    /** A file that was replaced stays as it was under the open handle. */
    @Override
    public void requireIntact(StoredNode top, boolean grows) {
        View seen = view;
        if (anchor == null
                && top instanceof Hdf5Group group
                && group.header().address() != seen.root.header().address()) {
            anchor = group.header();
        }
        seen.watch.isReplaced(now -> onlyGrew(seen, now, grows));
    }

    /** Our writer changes nothing that is stored. Another may, so its file must have grown, and must be one that can. */
    private boolean onlyGrew(View seen, FileStatus now, boolean grows) {
        Hdf5File fresh = Hdf5File.of(storage);
        try {
            ObjectHeader iteration = anchor;
            boolean ours = fresh.superblock().rootAddress() > FOREIGN_ROOT_ADDRESS;
            boolean longer = now.size() > seen.watch.opened().size()
                    || seen.file.superblock().writeFlagSet();
            return fresh.superblock().endAddress() >= seen.file.superblock().endAddress()
                    && (ours || (grows && longer))
                    && isStillIn(fresh, seen.root.header())
                    && (iteration == null || isStillIn(fresh, iteration));
        } finally {
            fresh.clearCaches();
        }
    }

    /** Whether the header's address still has its attributes and its identity. */
    private static boolean isStillIn(Hdf5File file, ObjectHeader header) {
        List<Message> now = file.header(header.address()).messages();
        return header.messages().stream()
                .filter(old -> old.type() == Message.ATTRIBUTE || old.type() == Message.NIL)
                .allMatch(old -> now.stream().anyMatch(message -> Arrays.equals(message.bytes(), old.bytes())));
    }

    @Override
    public boolean writerActive() {
        return view.file().superblock().writeFlagSet();
    }

    @Override
    public void close() {
        view.file().clearCaches();
        storage.close();
    }

    private static View look(FormatContext context, ReadableFile storage, FileWatch watch) {
        Hdf5File file = Hdf5File.of(storage);
        Superblock superblock = file.superblock();
        var location = new ObjectRef(context, file, new Object(), "");
        if (superblock.writeFlagSet()) {
            location.report(
                    Problem.Severity.WARNING,
                    "the file is marked as open for writing: its writer is still running or was killed,"
                            + " and what it had not flushed is missing");
        }
        if (superblock.extensionAddress() != Hdf5File.UNDEFINED
                && file.header(superblock.extensionAddress()).find(Message.CACHE_IMAGE) != null) {
            // The image holds newer metadata than the addresses do.
            throw new UnsupportedFeatureException(
                    "HDF5 files with a metadata cache image are not supported; remove it with h5clear --image");
        }
        return new View(file, new Hdf5Group(location, file.header(superblock.rootAddress())), watch);
    }
}
