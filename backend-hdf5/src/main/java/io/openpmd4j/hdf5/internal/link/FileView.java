package io.openpmd4j.hdf5.internal.link;

import io.openpmd4j.error.Problem;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;
import io.openpmd4j.hdf5.internal.structure.Message;
import io.openpmd4j.hdf5.internal.structure.ObjectHeader;
import io.openpmd4j.hdf5.internal.structure.Superblock;
import io.openpmd4j.internal.format.FileWatch;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.storage.ReadableFile;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One file as it was when it was opened. In a later view an address may hold other bytes, so caches have the view in their
 * keys. It does not own the open file. Thread-safe.
 */
public final class FileView {
    /** libhdf5 keeps the root's header behind the superblock. Our writer puts it last. */
    private static final long FOREIGN_ROOT_ADDRESS = 128;

    private final FormatContext context;
    private final Hdf5File file;
    private final FileWatch watch;
    private final ObjectHeader root;
    private final boolean linked;
    private @Nullable LinkedFiles others;

    /** The first iteration that was read. */
    private volatile @Nullable ObjectHeader anchor;

    /** Looks at the file that the caller has named. */
    public FileView(FormatContext context, ReadableFile storage, FileWatch watch) {
        this(context, storage, watch, null);
    }

    FileView(FormatContext context, ReadableFile storage, FileWatch watch, @Nullable LinkedFiles others) {
        this.context = context;
        this.watch = watch;
        this.others = others;
        linked = others != null;
        file = Hdf5File.of(storage);
        Superblock superblock = file.superblock();
        if (superblock.writeFlagSet()) {
            context.problems()
                    .accept(Problem.warning(
                            storage.path().toString(),
                            "the file is marked as open for writing: its writer is still running or was killed,"
                                    + " and what it had not flushed is missing"));
        }
        if (superblock.extensionAddress() != Hdf5File.UNDEFINED
                && file.header(superblock.extensionAddress()).find(Message.CACHE_IMAGE) != null) {
            // The image holds newer metadata than the addresses do.
            throw new UnsupportedFeatureException(
                    "HDF5 files with a metadata cache image are not supported; remove it with h5clear --image");
        }
        root = file.header(superblock.rootAddress());
    }

    public FormatContext context() {
        return context;
    }

    public Hdf5File file() {
        return file;
    }

    public ObjectHeader root() {
        return root;
    }

    /** Whether another file has led to this one. */
    public boolean isLinked() {
        return linked;
    }

    /** Returns a number that differs once another file stands at the path, where the storage can tell. */
    public long key() {
        return watch.opened().key();
    }

    /** Returns the files that links have led to. All of them share it with the file that the caller has named. */
    public synchronized LinkedFiles others() {
        if (others == null) {
            others = new LinkedFiles(this);
        }
        return others;
    }

    /** Notes the header of an iteration, by which a file that has grown differs from one that was written again. */
    public void anchorAt(ObjectHeader iteration) {
        if (anchor == null && iteration.address() != root.address()) {
            anchor = iteration;
        }
    }

    /**
     * Throws if what was just read may be bytes that were written over this view. A file that was replaced stays as it was
     * under the open handle.
     *
     * @param grows whether another program may have added iterations
     */
    public void requireIntact(boolean grows) {
        watch.isReplaced(now -> onlyGrew(now, grows));
    }

    /** Gives the caches back, and closes the linked files. */
    public synchronized void release() {
        file.clearCaches();
        if (others != null && !linked) {
            others.close();
        }
    }

    /** Our writer changes nothing that is stored. Another may, so its file must have grown, and must be one that can. */
    private boolean onlyGrew(FileStatus now, boolean grows) {
        Hdf5File fresh = Hdf5File.of(file.storage());
        try {
            ObjectHeader iteration = anchor;
            boolean ours = fresh.superblock().rootAddress() > FOREIGN_ROOT_ADDRESS;
            boolean longer =
                    now.size() > watch.opened().size() || file.superblock().writeFlagSet();
            return fresh.superblock().endAddress() >= file.superblock().endAddress()
                    && (ours || (grows && longer))
                    && isStillIn(fresh, root)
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
}
