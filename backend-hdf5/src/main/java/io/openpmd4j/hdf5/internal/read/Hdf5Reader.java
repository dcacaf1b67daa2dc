package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.hdf5.internal.link.FileView;
import io.openpmd4j.hdf5.internal.link.ObjectRef;
import io.openpmd4j.hdf5.internal.structure.Superblock;
import io.openpmd4j.internal.format.ContainerReader;
import io.openpmd4j.internal.format.FileWatch;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.format.StoredNode;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.ReadableStorage;
import java.nio.file.Path;

/** Reads an HDF5 file, and those that it links to. Opening costs a single read if the file's first page holds the root group. */
public final class Hdf5Reader implements ContainerReader {
    private final FormatContext context;
    private volatile ReadableFile storage;
    private volatile Hdf5Group root;

    private Hdf5Reader(FormatContext context, ReadableFile storage, FileWatch watch) {
        this.context = context;
        this.storage = storage;
        root = look(context, storage, watch);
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
        return root;
    }

    @Override
    public void refresh() {
        FileWatch watch = new FileWatch(context.storage(), storage.path());
        // Opened anew, since a restart may have put another file at the path.
        ReadableFile reopened = context.storage().openToRead(storage.path());
        FileView outdated = root.view();
        try {
            root = look(context, reopened, watch);
        } catch (RuntimeException e) {
            throw Cleanup.after(e, reopened::close);
        }
        outdated.release();
        storage.close();
        storage = reopened;
    }

    @Override
    public void requireIntact(StoredNode top, boolean grows) {
        FileView view = root.view();
        if (top instanceof Hdf5Group group) {
            group.view().anchorAt(group.header());
            if (group.view().isLinked()) {
                group.view().requireIntact(false);
            }
        }
        view.requireIntact(grows);
    }

    @Override
    public boolean writerActive() {
        return root.view().file().superblock().writeFlagSet();
    }

    @Override
    public void close() {
        try {
            root.view().release();
        } finally {
            storage.close();
        }
    }

    private static Hdf5Group look(FormatContext context, ReadableFile storage, FileWatch watch) {
        FileView view = new FileView(context, storage, watch);
        return new Hdf5Group(new ObjectRef(view, ""), view.root());
    }
}
