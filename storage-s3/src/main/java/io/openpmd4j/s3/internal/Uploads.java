package io.openpmd4j.s3.internal;

import static io.openpmd4j.s3.internal.Requests.NOT_FOUND;
import static io.openpmd4j.s3.internal.Requests.PRECONDITION_FAILED;

import com.google.common.io.ByteSource;
import com.google.common.io.MoreFiles;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.concurrent.Workers;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.storage.UrlPath;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.services.s3.model.CompletedPart;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.MultipartUpload;
import software.amazon.awssdk.services.s3.model.PutObjectResponse;
import software.amazon.awssdk.utils.Md5Utils;

/** Puts single objects, each whole or not at all. Bodies are streamed from the disk. Thread-safe. */
final class Uploads {
    private static final long PART_BYTES = 16 << 20;
    private static final int MAX_PARTS = 10_000;
    private static final int PARALLEL_REQUESTS = 8;

    /** A socket has no timeout for writing, so an upload that is slower than this counts as stalled. */
    private static final long LEAST_BYTES_PER_SECOND = 16 << 10;

    /** The metadata by which a repeated request knows the object of its own first attempt. */
    private static final String TOKEN = "openpmd4j-upload";

    private static final String TYPE = "application/octet-stream";

    private final Requests requests;
    private final Duration timeout;
    private final Workers workers = new Workers(PARALLEL_REQUESTS);

    /** What goes to a key: a local file, or an object of the same bucket. */
    record Item(UrlPath target, Path source, long size) {
        boolean isLarge() {
            return size > partBytes();
        }

        private long partBytes() {
            return Math.max(PART_BYTES, (size - 1) / MAX_PARTS + 1);
        }
    }

    Uploads(Requests requests, Duration timeout) {
        this.requests = requests;
        this.timeout = timeout;
    }

    <T> void inParallel(List<T> items, Consumer<T> action) {
        workers.forEach(items, Long.MAX_VALUE, action);
    }

    /**
     * Returns false if the object is not the expected version, or is there although none is expected. A small copy is made
     * whatever is there, since few servers can make it conditionally.
     */
    boolean upload(Item item, @Nullable String expected) {
        UrlPath target = item.target;
        if (item.isLarge()) {
            return uploadInParts(item, expected);
        } else if (item.source instanceof UrlPath source) {
            return requests.send(
                            "copy",
                            target,
                            s3 -> s3.copyObject(copy -> copy.sourceBucket(source.host())
                                    .sourceKey(source.key())
                                    .destinationBucket(target.host())
                                    .destinationKey(target.key())))
                    .isPresent();
        }
        return put(target, MoreFiles.asByteSource(item.source), expected).isPresent();
    }

    /** As {@link #upload}, and returns the new object's tag. */
    Optional<String> put(UrlPath target, ByteSource content, @Nullable String expected) {
        String token = UUID.randomUUID().toString();
        Body body = Body.of(content, target);
        return requests.send(
                        "write",
                        target,
                        s3 -> s3.putObject(
                                put -> put.bucket(target.host())
                                        .key(target.key())
                                        .ifMatch(expected)
                                        .ifNoneMatch(expected == null ? "*" : null)
                                        .metadata(Map.of(TOKEN, token))
                                        .contentMD5(body.md5)
                                        .overrideConfiguration(limit -> limit.apiCallAttemptTimeout(timeFor(body))),
                                body.open()),
                        expected == null ? new int[] {PRECONDITION_FAILED} : new int[] {PRECONDITION_FAILED, NOT_FOUND})
                .map(PutObjectResponse::eTag)
                .or(() -> tagIfOurs(target, token));
    }

    /** Aborts the unfinished multipart uploads of a key. */
    void abortAll(UrlPath target) {
        List<MultipartUpload> unfinished = requests.send(
                        "list uploads",
                        target,
                        s3 -> s3
                                .listMultipartUploadsPaginator(
                                        list -> list.bucket(target.host()).prefix(target.key()))
                                .uploads()
                                .stream()
                                .filter(upload -> upload.key().equals(target.key()))
                                .toList())
                .orElseThrow();
        unfinished.forEach(upload -> abort(target, upload.uploadId()));
    }

    private boolean uploadInParts(Item item, @Nullable String expected) {
        UrlPath target = item.target;
        String token = UUID.randomUUID().toString();
        String id = requests.send(
                        "write",
                        target,
                        s3 -> s3.createMultipartUpload(create -> create.bucket(target.host())
                                .key(target.key())
                                .contentType(TYPE)
                                .metadata(Map.of(TOKEN, token))))
                .orElseThrow()
                .uploadId();
        boolean done;
        try {
            CompletedPart[] parts = new CompletedPart[(int) ((item.size - 1) / item.partBytes() + 1)];
            inParallel(
                    IntStream.range(0, parts.length).boxed().toList(),
                    i -> parts[i] = CompletedPart.builder()
                            .partNumber(i + 1)
                            .eTag(uploadPart(item, id, i))
                            .build());
            done = requests.send(
                                    "write",
                                    target,
                                    s3 -> s3.completeMultipartUpload(complete -> complete.bucket(target.host())
                                            .key(target.key())
                                            .uploadId(id)
                                            .ifMatch(expected)
                                            .ifNoneMatch(expected == null ? "*" : null)
                                            .multipartUpload(upload -> upload.parts(parts))),
                                    PRECONDITION_FAILED,
                                    NOT_FOUND)
                            .isPresent()
                    || tagIfOurs(target, token).isPresent();
        } catch (RuntimeException e) {
            throw Cleanup.after(e, () -> abort(target, id));
        }
        if (!done) {
            abort(target, id);
        }
        return done;
    }

    private String uploadPart(Item item, String id, int index) {
        UrlPath target = item.target;
        long start = index * item.partBytes();
        long length = Math.min(item.partBytes(), item.size - start);
        if (item.source instanceof UrlPath source) {
            return requests.send(
                            "copy",
                            target,
                            s3 -> s3.uploadPartCopy(copy -> copy.sourceBucket(source.host())
                                    .sourceKey(source.key())
                                    .copySourceRange("bytes=" + start + "-" + (start + length - 1))
                                    .destinationBucket(target.host())
                                    .destinationKey(target.key())
                                    .uploadId(id)
                                    .partNumber(index + 1)))
                    .orElseThrow()
                    .copyPartResult()
                    .eTag();
        }
        Body body = Body.of(MoreFiles.asByteSource(item.source).slice(start, length), target);
        return requests.send(
                        "write",
                        target,
                        s3 -> s3.uploadPart(
                                part -> part.bucket(target.host())
                                        .key(target.key())
                                        .uploadId(id)
                                        .partNumber(index + 1)
                                        .contentMD5(body.md5)
                                        .overrideConfiguration(limit -> limit.apiCallAttemptTimeout(timeFor(body))),
                                body.open()))
                .orElseThrow()
                .eTag();
    }

    private void abort(UrlPath target, String id) {
        requests.send(
                "abort an upload",
                target,
                s3 -> s3.abortMultipartUpload(
                        abort -> abort.bucket(target.host()).key(target.key()).uploadId(id)),
                NOT_FOUND);
    }

    private Optional<String> tagIfOurs(UrlPath target, String token) {
        return requests.repeat("look up", target, () -> new S3Source(requests).head(target))
                .filter(head -> tokenIn(head.metadata()).equals(token))
                .map(HeadObjectResponse::eTag);
    }

    /** Returns nothing for another program's object. */
    static String tokenIn(Map<String, String> metadata) {
        return metadata.entrySet().stream()
                .filter(entry -> entry.getKey().equalsIgnoreCase(TOKEN))
                .map(Map.Entry::getValue)
                .findAny()
                .orElse("");
    }

    private Duration timeFor(Body body) {
        return timeout.multipliedBy(2).plusSeconds(body.size / LEAST_BYTES_PER_SECOND);
    }

    private record Body(ByteSource content, long size, String md5) {
        static Body of(ByteSource content, UrlPath target) {
            try {
                return new Body(content, content.size(), Md5Utils.md5AsBase64(content.openStream()));
            } catch (IOException e) {
                throw new StorageException("cannot read the local copy: " + e.getMessage(), e).at(target.toString());
            }
        }

        /** The SDK may read it twice, to sign it. */
        RequestBody open() {
            return RequestBody.fromContentProvider(
                    ContentStreamProvider.fromInputStreamSupplier(this::stream), size, TYPE);
        }

        private InputStream stream() {
            try {
                return content.openBufferedStream();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
