package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.error.Problem;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;
import io.openpmd4j.hdf5.internal.structure.Message;
import io.openpmd4j.hdf5.internal.structure.Superblock;
import io.openpmd4j.internal.format.ContainerReader;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.ReadableStorage;
import java.nio.file.Path;

/** Reads one HDF5 file. Opening costs a single read if the file's first page holds the root group. */
public final class Hdf5Reader implements ContainerReader {
    private final FormatContext context;
    private volatile ReadableFile storage;
    private volatile View view;

    private record View(Hdf5File file, StoredGroup root) {}

    private Hdf5Reader(FormatContext context, ReadableFile storage) {
        this.context = context;
        this.storage = storage;
        view = look(context, storage);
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
        ReadableFile storage = context.storage().openToRead(path);
        try {
            return new Hdf5Reader(context, storage);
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
    public void refresh() { // Opened anew, since a restart may have put another file at the path.
        ReadableFile reopened = context.storage().openToRead(storage.path());
        View outdated = view;
        try {
            view = look(context, reopened);
        } catch (RuntimeException e) {
            throw Cleanup.after(e, reopened::close);
        }
        outdated.file().clearCaches();
        storage.close();
        storage = reopened;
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

    private static View look(FormatContext context, ReadableFile storage) {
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
        return new View(file, new Hdf5Group(location, file.header(superblock.rootAddress())));
    }
}
