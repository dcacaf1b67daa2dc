package io.openpmd4j.s3.internal;

import static io.openpmd4j.s3.internal.Requests.BAD_RANGE;
import static io.openpmd4j.s3.internal.Requests.NOT_FOUND;

import io.openpmd4j.internal.remote.ObjectSource;
import io.openpmd4j.internal.remote.Reply;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.UrlPath;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;

/** Reads a bucket. A directory is a prefix of keys; one that has a {@link Claim} and lacks its marker does not show. */
final class S3Source implements ObjectSource {
    private final Requests requests;

    S3Source(Requests requests) {
        this.requests = requests;
    }

    static String prefixOf(UrlPath directory) {
        return directory.getNameCount() == 0 ? "" : directory.key() + "/";
    }

    @Override
    public Reply get(UrlPath file, long position, long length) throws IOException {
        if (file.getNameCount() == 0) {
            return Reply.noFile(Kind.DIRECTORY);
        }
        Optional<Optional<ResponseInputStream<GetObjectResponse>>> answer =
                requests.once("read", file, s3 -> fetch(s3, file, position, length), BAD_RANGE);
        if (answer.isEmpty()) {
            // The range starts at the file's end or beyond.
            Optional<HeadObjectResponse> head = head(file);
            if (head.isEmpty()) {
                return Reply.noFile(Kind.ABSENT);
            } else if (head.get().contentLength() == 0) {
                return Reply.emptyFile(tagOf(
                        head.get().eTag(), head.get().metadata(), head.get().lastModified()));
            } else if (position == 0) {
                throw new IOException("the object has changed");
            }
            return get(file, 0, 1);
        }
        ResponseInputStream<GetObjectResponse> body = answer.get().orElse(null);
        if (body == null) {
            return Reply.noFile(Kind.ABSENT);
        }
        GetObjectResponse response = body.response();
        Long bytes = response.contentLength();
        String tag = tagOf(response.eTag(), response.metadata(), response.lastModified());
        return Reply.of(response.contentRange(), bytes == null ? -1 : bytes, tag, new Body(body));
    }

    /** An ETag follows the content alone, and an iteration that is written again may well have the same document. */
    private static String tagOf(@Nullable String eTag, Map<String, String> metadata, @Nullable Instant modified) {
        return eTag + "\n" + Uploads.tokenIn(metadata) + " " + modified;
    }

    static String eTagIn(String tag) {
        return tag.substring(0, tag.indexOf('\n'));
    }

    private static Optional<ResponseInputStream<GetObjectResponse>> fetch(
            S3Client s3, UrlPath file, long position, long length) {
        String range = "bytes=" + position + "-" + (position + length - 1);
        try {
            return Optional.of(
                    s3.getObject(get -> get.bucket(file.host()).key(file.key()).range(range)));
        } catch (NoSuchKeyException absent) {
            return Optional.empty();
        }
    }

    Optional<HeadObjectResponse> head(UrlPath file) throws IOException {
        return requests.once(
                "look up",
                file,
                s3 -> s3.headObject(head -> head.bucket(file.host()).key(file.key())),
                NOT_FOUND);
    }

    @Override
    public boolean isDirectory(UrlPath path) throws IOException {
        ListObjectsV2Response page = requests.once(
                        "look up",
                        path,
                        s3 -> s3.listObjectsV2(list ->
                                list.bucket(path.host()).prefix(prefixOf(path)).maxKeys(1)))
                .orElseThrow();
        return !page.contents().isEmpty() && !isUnfinished(path);
    }

    @Override
    public List<String> list(UrlPath directory) throws IOException {
        String prefix = prefixOf(directory);
        Set<String> names = new LinkedHashSet<>();
        for (ListObjectsV2Response page = page(directory, null);
                ;
                page = page(directory, page.nextContinuationToken())) {
            page.commonPrefixes()
                    .forEach(below -> names.add(below.prefix()
                            .substring(prefix.length(), below.prefix().length() - 1)));
            page.contents().forEach(object -> names.add(object.key().substring(prefix.length())));
            if (page.nextContinuationToken() == null) {
                break;
            }
        }
        // A claim sorts after its directory, so a listing that has seen unfinished files sees it too.
        for (String name : List.copyOf(names)) {
            if (name.endsWith(Claim.SUFFIX)) {
                String claimed = name.substring(0, name.length() - Claim.SUFFIX.length());
                names.remove(name);
                if (names.contains(claimed) && isUnfinished((UrlPath) directory.resolve(claimed))) {
                    names.remove(claimed);
                }
            }
        }
        // Consoles make an empty object for a folder.
        names.removeAll(List.of("", ".", ".."));
        return List.copyOf(names);
    }

    @Override
    public boolean listsAll() {
        return true;
    }

    private ListObjectsV2Response page(UrlPath directory, @Nullable String token) throws IOException {
        return requests.once(
                        "list",
                        directory,
                        s3 -> s3.listObjectsV2(list -> list.bucket(directory.host())
                                .prefix(prefixOf(directory))
                                .delimiter("/")
                                .continuationToken(token)))
                .orElseThrow();
    }

    private boolean isUnfinished(UrlPath directory) throws IOException {
        Claim.Note note = Claim.read(requests, directory).orElse(null);
        return note != null
                && !note.marker().isEmpty()
                && head((UrlPath) directory.resolve(note.marker())).isEmpty();
    }

    /** The SDK's stream throws unchecked exceptions, as when its thread is interrupted. */
    private static final class Body extends FilterInputStream {
        Body(InputStream in) {
            super(in);
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            try {
                return in.read(into, offset, length);
            } catch (SdkException e) {
                throw new IOException("the answer broke off", e);
            }
        }
    }
}
