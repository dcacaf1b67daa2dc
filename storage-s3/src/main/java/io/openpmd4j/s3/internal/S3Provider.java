package io.openpmd4j.s3.internal;

import io.openpmd4j.internal.remote.RemoteStorage;
import io.openpmd4j.internal.remote.UrlProvider;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.storage.UrlPath;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.options.StorageOptions;

/** Takes the names {@code s3://bucket/key}. */
public final class S3Provider implements UrlProvider {
    @Override
    public String scheme() {
        return "s3";
    }

    @Override
    public ReadableStorage toRead(StorageOptions options) {
        return new RemoteStorage(new S3Source(new Requests(options)), options);
    }

    @Override
    public WritableStorage toWrite(UrlPath series, StorageOptions options, String marker) {
        Requests requests = new Requests(options);
        return new S3Output(
                new RemoteStorage(new S3Source(requests), options),
                new Publisher(requests, options, marker),
                new Scratch(options.spoolDirectory()),
                series);
    }
}
