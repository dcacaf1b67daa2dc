package io.openpmd4j.zarr.internal.write;

import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.internal.storage.WritableStorage;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The hidden directory in which everything is built before one rename shows it. It lies beside the store, because
 * zarr-python lists or warns of every directory inside. Nothing in it outlives the writer.
 */
public final class WorkArea {
    /** Serves where nobody reads the store yet, and where it is a link and so perhaps on another file system. */
    private static final String INSIDE = "__openpmd_work";

    private final WritableStorage storage;
    private final boolean sync;
    private final Path directory;
    private final AtomicLong serial = new AtomicLong();

    /** Creates the directory, which must not exist. */
    WorkArea(FormatContext context, Path directory) {
        this.storage = context.output();
        this.sync = context.sync();
        this.directory = directory;
        storage.createDirectory(directory);
    }

    static Path beside(Path store) {
        boolean dotted =
                store.endsWith(".") || store.endsWith("..") || store.toString().isEmpty();
        return Staging.beside(dotted ? store.toAbsolutePath().normalize() : store);
    }

    static Path inside(Path store) {
        return store.resolve(INSIDE);
    }

    /** Deletes what a killed writer left, and returns a sentence for each place. */
    public static List<String> clearLeftovers(WritableStorage storage, Path store) {
        List<String> done = new ArrayList<>();
        for (Path leftover : List.of(beside(store), inside(store))) {
            if (storage.kind(leftover) != Kind.ABSENT) {
                storage.deleteTree(leftover);
                done.add("removed " + leftover + ", which held only what a writer had not committed");
            }
        }
        return done;
    }

    /** Writes a file that nobody sees yet. */
    static void writeNew(WritableStorage storage, Path path, ByteBuffer content, boolean sync) {
        try (WritableFile file = storage.create(path)) {
            file.write(content, 0);
            if (sync) {
                file.sync();
            }
        }
    }

    /** Returns a path that has not been used. */
    Path newPath() {
        return directory.resolve(Long.toString(serial.getAndIncrement()));
    }

    /** Creates or replaces a visible file in one step. The caller syncs its directory. */
    void replace(Path target, ByteBuffer content) {
        Path built = newPath();
        writeNew(storage, built, content, sync);
        storage.rename(built, target);
    }

    /** Deletes a visible directory so that no reader sees a part of it. */
    void remove(Path visible) {
        if (storage.isRemote()) {
            storage.deleteTree(visible);
            return;
        }
        Path away = newPath();
        storage.rename(visible, away);
        // Otherwise a power cut could bring the directory back without its files.
        syncDirectory(Staging.parentOf(visible));
        storage.deleteTree(away);
    }

    /** Makes the entries of a directory survive power loss, if commits must. */
    void syncDirectory(Path changed) {
        if (sync) {
            storage.syncDirectory(changed);
        }
    }

    void delete() {
        storage.deleteTree(directory);
    }
}
