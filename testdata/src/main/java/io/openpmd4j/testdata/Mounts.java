package io.openpmd4j.testdata;

import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.storage.StorageProvider;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Puts a test's storage over a directory. */
public final class Mounts implements StorageProvider {
    private static final Map<Path, ReadableStorage> BY_DIRECTORY = new ConcurrentHashMap<>();

    /** Ends a {@link #mount}. */
    public interface Mount extends AutoCloseable {
        @Override
        void close();
    }

    /** Sends the I/O of every series that is then opened below {@code directory} through {@code storage}. */
    public static Mount mount(Path directory, ReadableStorage storage) {
        Path key = directory.toAbsolutePath();
        BY_DIRECTORY.put(key, storage);
        return () -> BY_DIRECTORY.remove(key, storage);
    }

    @Override
    public @Nullable ReadableStorage storageOf(Path path) {
        return BY_DIRECTORY.entrySet().stream()
                .filter(mount -> path.toAbsolutePath().startsWith(mount.getKey()))
                .max(Comparator.comparingInt(mount -> mount.getKey().getNameCount()))
                .map(Map.Entry::getValue)
                .orElse(null);
    }
}
