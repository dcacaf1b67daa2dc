package io.openpmd4j.internal.remote;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.memory.MemoryBudget;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.UrlPath;
import io.openpmd4j.options.StorageOptions;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads from a web server. It uses {@link HttpURLConnection}, which a fresh JVM starts in half the time of {@code HttpClient},
 * and which, unlike that, times out on a body that stalls.
 */
public final class HttpSource implements ObjectSource {
    private static final int MAX_REDIRECTS = 10;
    private static final int MAX_REMEMBERED = 256;
    private static final int PEEK_BYTES = 256;
    private static final List<String> COMPRESSIONS = List.of("gzip", "x-gzip", "deflate", "br", "zstd");
    private static final int MAX_PAGE_BYTES = (int) Math.min(1 << 28, MemoryBudget.heapShare(16));

    private final int timeoutMillis;

    /** Where redirects have led. Repositories redirect every request, and count each against a quota. */
    private final Map<UrlPath, URI> redirected = new ConcurrentHashMap<>();

    /** The last answer to a request; a redirect only if it adds a slash. */
    private record Answer(URI url, int status, HttpURLConnection connection) {
        @Nullable
        String header(String name) {
            return connection.getHeaderField(name);
        }

        boolean isHtml() {
            return String.valueOf(header("Content-Type"))
                    .toLowerCase(Locale.ROOT)
                    .contains("html");
        }

        /** Closing the body hands the connection to the next request. */
        void discard() throws IOException {
            InputStream body = status < 400 ? connection.getInputStream() : connection.getErrorStream();
            if (body != null) {
                body.close();
            }
        }
    }

    public HttpSource(StorageOptions options) {
        timeoutMillis = (int) options.timeout().toMillis();
    }

    @Override
    public Reply get(UrlPath file, long position, long length) throws IOException {
        if (file.getNameCount() == 0) {
            return Reply.noFile(Kind.DIRECTORY);
        }
        Answer answer = askForRange(file, position, length);
        String tag = Objects.requireNonNullElse(answer.header("ETag"), String.valueOf(answer.header("Last-Modified")));
        if (answer.status == 200 || answer.status == 206) {
            return read(file, answer, tag);
        }
        answer.discard();
        return switch (answer.status) {
            case 301, 302, 303, 307, 308 -> Reply.noFile(Kind.DIRECTORY);
            case 404 -> Reply.noFile(Kind.ABSENT);
            case 416 -> position == 0 ? Reply.emptyFile(tag) : get(file, 0, 1);
            default -> throw refusal(answer);
        };
    }

    /** The start of a file is its look-up, and always goes by its name. A signed address may have expired. */
    private Answer askForRange(UrlPath file, long position, long length) throws IOException {
        String range = "bytes=" + position + "-" + (position + length - 1);
        URI known = position == 0 ? null : redirected.get(file);
        if (known != null) {
            boolean served = false;
            try {
                Answer answer = send(file, known, range);
                served = answer.status == 206;
                if (served || Retries.isPassing(answer.status)) {
                    return answer;
                }
                answer.discard();
            } finally {
                if (!served) {
                    redirected.remove(file);
                }
            }
        }
        URI named = file.toRequest(false);
        Answer answer = send(file, named, range);
        if (answer.status == 206 && !answer.url.equals(named)) {
            if (redirected.size() >= MAX_REMEMBERED) {
                redirected.clear();
            }
            redirected.put(file, answer.url);
        } else {
            redirected.remove(file);
        }
        return answer;
    }

    private static Reply read(UrlPath file, Answer answer, String tag) throws IOException {
        String encoding = String.valueOf(answer.header("Content-Encoding")).toLowerCase(Locale.ROOT);
        // Some servers announce a .gz that way, and send it as it is.
        if (COMPRESSIONS.contains(encoding)
                && !answer.isHtml()
                && !file.key().toLowerCase(Locale.ROOT).endsWith("gz")) {
            answer.discard();
            throw new StorageException("cannot read: the server sends it only with the Content-Encoding " + encoding
                    + ", of which no part can be read; download it");
        }
        String range = answer.header("Content-Range");
        if (answer.status == 206 && range == null) {
            answer.discard();
            throw new IOException("the server sent a part without saying which");
        }
        PushbackInputStream body = new PushbackInputStream(answer.connection.getInputStream(), PEEK_BYTES);
        if (answer.isHtml()) {
            // Some servers call every file HTML that they do not know.
            byte[] start = body.readNBytes(PEEK_BYTES);
            if (new String(start, ISO_8859_1).matches("(?is)\\W*<(!doctype|html|head|body|pre|!--|\\?xml).*")) {
                body.close();
                return Reply.noFile(Kind.OTHER);
            }
            body.unread(start);
        }
        return Reply.of(range, answer.connection.getContentLengthLong(), tag, body);
    }

    @Override
    public boolean isDirectory(UrlPath path) throws IOException {
        return index(path) != null;
    }

    @Override
    public List<String> list(UrlPath directory) throws IOException {
        List<String> names = index(directory);
        if (names == null) {
            throw new StorageException("cannot list: the server has no index page here. Name an iteration, with the"
                    + " padding of its file as in %06T; a Zarr store needs consolidated metadata");
        }
        return names;
    }

    @Override
    public boolean listsAll() {
        return false;
    }

    private @Nullable List<String> index(UrlPath directory) throws IOException {
        Answer answer = send(directory, directory.toRequest(true), null);
        if (answer.status != 200 || !answer.isHtml()) {
            answer.discard();
            // Servers forbid the index of a directory whose files they serve.
            if (List.of(200, 400, 403, 404, 405).contains(answer.status)) {
                return null;
            }
            throw refusal(answer);
        }
        try (InputStream body = answer.connection.getInputStream()) {
            byte[] page = body.readNBytes(MAX_PAGE_BYTES);
            if (page.length == MAX_PAGE_BYTES) {
                throw new StorageException("cannot list: the index page is over the limit of " + (MAX_PAGE_BYTES >> 20)
                        + " MiB (a sixteenth of the heap)");
            }
            if (page.length < answer.connection.getContentLengthLong()) {
                throw new IOException("the index page ends early");
            }
            return IndexPage.names(new String(page, UTF_8), answer.url);
        }
    }

    /** Without a range it asks for a directory. Redirects are followed here, since the JDK would pass the password on. */
    private Answer send(UrlPath path, URI start, @Nullable String range) throws IOException {
        URI url = start;
        for (int redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
            HttpURLConnection connection = (HttpURLConnection) url.toURL().openConnection();
            connection.setInstanceFollowRedirects(false);
            connection.setConnectTimeout(timeoutMillis);
            connection.setReadTimeout(timeoutMillis);
            connection.setRequestProperty("User-Agent", "openpmd4j");
            connection.setRequestProperty("Accept", range == null ? "text/html" : "*/*");
            connection.setRequestProperty("Accept-Encoding", "identity");
            if (range != null) {
                connection.setRequestProperty("Range", range);
            }
            if (!path.userInfo().isEmpty() && isSameServer(path.toRequest(false), url)) {
                String pair = path.userInfo() + (path.userInfo().contains(":") ? "" : ":");
                connection.setRequestProperty(
                        "Authorization", "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8)));
            }
            Answer answer = new Answer(url, connection.getResponseCode(), connection);
            if (!List.of(301, 302, 303, 307, 308).contains(answer.status)) {
                return answer;
            }
            URI next = target(answer);
            if (range != null && next.getPath().equals(url.getPath() + "/")) {
                return answer;
            }
            answer.discard();
            url = next;
        }
        throw new StorageException("cannot read: the server redirects more than " + MAX_REDIRECTS + " times");
    }

    private static URI target(Answer redirect) {
        String location = redirect.header("Location");
        URI next = location == null ? null : resolve(redirect.url, location);
        if (next == null
                || next.getRawAuthority() == null
                || next.getPort() > 65535
                || !List.of("https", redirect.url.getScheme()).contains(next.getScheme())) {
            throw new StorageException(
                    "cannot read: the server redirects to an address that is invalid, or less secure than its own");
        }
        return next;
    }

    /** Returns null for a link that is no URL. The parser's error would repeat any token in it. */
    static @Nullable URI resolve(URI base, String link) {
        try {
            return base.resolve(new URI(UrlPath.escapeIllegal(link.strip())));
        } catch (URISyntaxException invalid) {
            return null;
        }
    }

    static boolean isSameServer(URI one, URI other) {
        return one.getScheme().equals(other.getScheme())
                && one.getRawAuthority().equalsIgnoreCase(other.getRawAuthority());
    }

    private static IOException refusal(Answer answer) {
        String reason = "the server answers " + answer.status;
        if (answer.status < 0 || Retries.isPassing(answer.status)) {
            return Retries.busy(reason, answer.header("Retry-After"));
        }
        throw new StorageException("cannot read: " + reason
                + switch (answer.status) {
                    case 401 -> "; it wants a valid user and password in the URL";
                    case 403 -> "; access is forbidden, or the server hides that there is no such file";
                    default -> "";
                });
    }
}
