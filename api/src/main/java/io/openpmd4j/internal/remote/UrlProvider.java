package io.openpmd4j.internal.remote;

import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.storage.UrlPath;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.options.StorageOptions;

/** Offers the storage of one URL scheme. {@code ServiceLoader} looks for providers only once a series has such a name. */
public interface UrlProvider {
    String scheme();

    ReadableStorage toRead(StorageOptions options);

    /**
     * Returns the storage in which a series is written.
     *
     * @param marker the file without which a directory of the series' format is nothing to any reader
     */
    WritableStorage toWrite(UrlPath series, StorageOptions options, String marker);
}
