package io.openpmd4j.zarr.internal.document;

import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.storage.ReadableStorage;
import java.nio.file.Path;

/** Keeps reads and writes inside a store. Zarr has no links, so following none rules out escapes and cycles alike. */
public final class Links {
    private Links() {}

    /** Returns the path, unless its last element is a symbolic link. */
    public static Path refuse(ReadableStorage storage, Path path) {
        if (storage.isLink(path)) {
            throw new UnsupportedFeatureException(Json.quote(String.valueOf(path.getFileName()))
                    + " is a symbolic link, and none is followed inside a Zarr store; copy the store with cp -rL");
        }
        return path;
    }
}
