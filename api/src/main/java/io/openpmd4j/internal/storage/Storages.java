package io.openpmd4j.internal.storage;

import io.openpmd4j.error.UnsupportedFeatureException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;

/** Finds the storage of a path: that of the first provider which takes it, or else its own file system. */
public final class Storages {
    public static final WritableStorage LOCAL = new LocalStorage();

    private static final List<StorageProvider> PROVIDERS = load();

    private Storages() {}

    private static List<StorageProvider> load() {
        List<StorageProvider> providers = new ArrayList<>();
        for (StorageProvider provider :
                ServiceLoader.load(StorageProvider.class, StorageProvider.class.getClassLoader())) {
            providers.add(provider);
        }
        return providers;
    }

    public static ReadableStorage of(Path path) {
        for (StorageProvider provider : PROVIDERS) {
            ReadableStorage storage = provider.storageOf(path);
            if (storage != null) {
                return storage;
            }
        }
        FileSystem system = restoreUrl(path).getFileSystem();
        if (system.equals(FileSystems.getDefault())) {
            return LOCAL;
        }
        if (system instanceof UrlFileSystem server) {
            throw server.onlyForSeries();
        }
        return new NioStorage();
    }

    /** Returns the storage of a path that is to be written, or refuses. */
    public static WritableStorage toWrite(Path path) {
        try {
            return of(path).writable();
        } catch (UnsupportedFeatureException e) {
            throw e.at(path.toString());
        }
    }

    public static boolean isUrl(Path path) {
        return !path.getFileSystem().equals(FileSystems.getDefault()) && path instanceof UrlPath;
    }

    /** Returns the URL of whose two slashes {@code Path.of} has made one; any other path is returned as it is. */
    public static Path restoreUrl(Path path) {
        if (path.isAbsolute() || !path.getFileSystem().equals(FileSystems.getDefault())) {
            return path;
        }
        String first = path.getName(0).toString();
        if (!first.endsWith(":")) {
            return path;
        }
        String rest = path.toString().substring(first.length());
        Path url = UrlPath.parse(first + (first.equals("file:") ? "//" : "/") + rest);
        return url != null ? url : path;
    }
}
