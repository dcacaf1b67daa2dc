package io.openpmd4j.internal.storage;

import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Finds the storage of a path: the local file system, unless a test has put its own over a directory. */
public final class Storages {
    public static final Storage LOCAL = new LocalStorage();

    private static final Map<Path, Storage> MOUNTS = new ConcurrentHashMap<>();

    /** Ends a {@link #mount}. */
    public interface Mount extends AutoCloseable {
        @Override
        void close();
    }

    private Storages() {}

    public static Storage of(Path path) {
        for (Map.Entry<Path, Storage> mount : MOUNTS.entrySet()) {
            if (path.toAbsolutePath().startsWith(mount.getKey())) {
                return mount.getValue();
            }
        }
        return LOCAL;
    }

    /** Sends the I/O of every series that is then opened below {@code directory} through {@code storage}. */
    public static Mount mount(Path directory, Storage storage) {
        Path key = directory.toAbsolutePath();
        MOUNTS.put(key, storage);
        return () -> MOUNTS.remove(key, storage);
    }
}
