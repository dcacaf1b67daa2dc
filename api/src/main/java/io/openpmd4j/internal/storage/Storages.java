package io.openpmd4j.internal.storage;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.UnsupportedFeatureException;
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
        if (!path.getFileSystem().equals(FileSystems.getDefault())) {
            return new NioStorage();
        }
        refuseUrl(path);
        return LOCAL;
    }

    /** Returns the storage of a path that is to be written, or refuses. */
    public static WritableStorage toWrite(Path path) {
        try {
            return of(path).writable();
        } catch (UnsupportedFeatureException e) {
            throw e.at(path.toString());
        }
    }

    /** A path has made one slash of a URL's two. A drive's name has one letter, and a scheme more. */
    private static void refuseUrl(Path path) {
        String first = path.isAbsolute() ? "" : path.getName(0).toString();
        if (first.endsWith(":") && first.matches("[A-Za-z][A-Za-z0-9+.-]+:")) {
            throw new MisuseException("it is a URL, and nothing here reads " + first
                            + "//; give a path, or start with ./ if a directory has that name")
                    .at(first + "//...");
        }
    }
}
