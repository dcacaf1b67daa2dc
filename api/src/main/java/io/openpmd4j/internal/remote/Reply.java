package io.openpmd4j.internal.remote;

import io.openpmd4j.internal.storage.FileStatus.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A server's answer to a request for a range.
 *
 * @param kind {@code OTHER} for a web page, which stands for a directory at best
 * @param start where in the file the body starts
 * @param length the bytes that the body should have; negative if the server has not said, and the body is the whole file
 * @param size that of the whole file; negative like {@code length}
 * @param tag differs between versions of the file, as far as the server tells
 */
public record Reply(Kind kind, long start, long length, long size, String tag, InputStream body)
        implements AutoCloseable {
    private static final Pattern CONTENT_RANGE = Pattern.compile("bytes[ =](\\d{1,18})-(\\d{1,18})/(\\d{1,18})");

    public static Reply noFile(Kind kind) {
        return new Reply(kind, 0, 0, 0, "", InputStream.nullInputStream());
    }

    public static Reply emptyFile(String tag) {
        return new Reply(Kind.FILE, 0, 0, 0, tag, InputStream.nullInputStream());
    }

    /** Goes by {@code Content-Range} and not by the status, since some servers send a part with 200. */
    public static Reply of(@Nullable String contentRange, long contentLength, String tag, InputStream body)
            throws IOException {
        if (contentRange == null) {
            return new Reply(Kind.FILE, 0, contentLength, contentLength, tag, body);
        }
        Matcher range = CONTENT_RANGE.matcher(contentRange.strip());
        if (range.matches()) {
            long start = Long.parseLong(range.group(1));
            long end = Long.parseLong(range.group(2)) + 1;
            long size = Long.parseLong(range.group(3));
            if (start < end && end <= size && (contentLength < 0 || contentLength == end - start)) {
                return new Reply(Kind.FILE, start, end - start, size, tag, body);
            }
        }
        body.close();
        throw new IOException("the server's Content-Range is invalid, or does not match its answer");
    }

    boolean isWholeFile() {
        return length == size;
    }

    @Override
    public void close() throws IOException {
        body.close();
    }
}
