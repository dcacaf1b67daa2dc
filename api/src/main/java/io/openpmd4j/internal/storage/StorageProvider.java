package io.openpmd4j.internal.storage;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Offers a storage for some paths. Providers are found by {@code ServiceLoader}, and must be cheap to construct. */
public interface StorageProvider {
    /** Returns the storage that has a path, or null if it is none of this provider's. */
    @Nullable
    ReadableStorage storageOf(Path path);
}
