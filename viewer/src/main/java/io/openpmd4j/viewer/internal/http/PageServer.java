package io.openpmd4j.viewer.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.openpmd4j.error.OpenPmdException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Serves the page's files at {@code /TOKEN/NAME}, and its queries at {@code /TOKEN/api/NAME}. */
public final class PageServer implements AutoCloseable {
    private static final String ADDRESS = "127.0.0.1";
    private static final int MAX_REQUEST_BYTES = 1 << 16;

    /** Another name means that some site has pointed its own at us. Any port will do, since ssh may forward another. */
    private static final Pattern LOCAL_HOST =
            Pattern.compile("(127\\.0\\.0\\.1|localhost|\\[::1])(:[0-9]{1,5})?", Pattern.CASE_INSENSITIVE);

    private static final Pattern FILE = Pattern.compile("[a-z0-9][a-z0-9.-]*\\.(html|css|js|svg)");
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "svg", "image/svg+xml");

    private final Map<String, Query> queries;
    private final Lanes lanes = new Lanes();
    private final String prefix;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool(work -> {
        Thread thread = new Thread(work, "openpmd4j-viewer");
        thread.setDaemon(true);
        return thread;
    });

    public PageServer(int port, Map<String, Query> queries) {
        this.queries = queries;
        byte[] token = new byte[16];
        new SecureRandom().nextBytes(token);
        prefix = "/" + HexFormat.of().formatHex(token) + "/";
        try {
            server = HttpServer.create(
                    new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port), 0);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot listen on port " + port + ": " + e.getMessage(), e);
        }
        server.createContext("/", this::serve);
        server.setExecutor(threads);
        server.start();
    }

    public URI uri() {
        return URI.create("http://" + ADDRESS + ":" + server.getAddress().getPort() + prefix);
    }

    @Override
    public void close() {
        lanes.cancelAll();
        server.stop(0);
        threads.shutdown();
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Headers headers = exchange.getResponseHeaders();
            headers.set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; frame-ancestors 'none'");
            headers.set("X-Content-Type-Options", "nosniff");
            headers.set("Referrer-Policy", "no-referrer");
            headers.set("Cache-Control", "no-store");
            List<String> hosts = exchange.getRequestHeaders().getOrDefault("Host", List.of());
            String path = String.valueOf(exchange.getRequestURI().getRawPath());
            if (hosts.size() != 1 || !LOCAL_HOST.matcher(hosts.get(0)).matches()) {
                refuse(exchange, 403, "This viewer answers only as 127.0.0.1 or localhost.");
            } else if (!hasToken(path)) {
                refuse(exchange, 403, "Open the whole address that the viewer printed, with its token.");
            } else if (path.startsWith("api/", prefix.length())) {
                ask(exchange, path.substring(prefix.length() + "api/".length()));
            } else {
                sendFile(exchange, path.equals(prefix) ? "index.html" : path.substring(prefix.length()));
            }
        }
    }

    private boolean hasToken(String path) {
        return path.length() >= prefix.length()
                && MessageDigest.isEqual(path.substring(0, prefix.length()).getBytes(UTF_8), prefix.getBytes(UTF_8));
    }

    private static void sendFile(HttpExchange exchange, String name) throws IOException {
        Matcher file = FILE.matcher(name);
        try (InputStream content = file.matches() ? open(name) : null) {
            if (content == null) {
                refuse(exchange, 404, "The page has no such file.");
            } else {
                send(exchange, 200, TYPES.getOrDefault(file.group(1), ""), content.readAllBytes());
            }
        }
    }

    private static @Nullable InputStream open(String name) {
        return name.equals("d3.min.js")
                ? PageServer.class
                        .getClassLoader()
                        .getResourceAsStream("META-INF/resources/webjars/d3/7.9.0/dist/" + name)
                : PageServer.class.getResourceAsStream("/io/openpmd4j/viewer/page/" + name);
    }

    private void ask(HttpExchange exchange, String name) throws IOException {
        Query query = queries.get(name);
        byte[] body = exchange.getRequestBody().readNBytes(MAX_REQUEST_BYTES + 1);
        if (query == null) {
            refuse(exchange, 404, "There is no such query.");
            return;
        }
        if (body.length > MAX_REQUEST_BYTES) {
            refuse(exchange, 413, "A query has at most " + MAX_REQUEST_BYTES + " bytes.");
            return;
        }
        JsonNode request;
        try {
            request = Reply.JSON.readTree(body);
        } catch (JsonProcessingException e) {
            refuse(exchange, 400, "A query must be JSON.");
            return;
        }
        exchange.getResponseHeaders().set("Content-Type", "application/octet-stream");
        exchange.sendResponseHeaders(200, 0);
        Reply reply = new Reply(exchange.getResponseBody(), request.path("turn").asLong());
        try {
            lanes.run(request.path("lane").asText(), reply, () -> answer(query, request, reply));
        } catch (CancellationException pageMovedOn) {
            // The reply ends without its last frame.
        }
    }

    private static void answer(Query query, JsonNode request, Reply reply) {
        try {
            query.answer(request, reply);
        } catch (CancellationException e) {
            throw e;
        } catch (OpenPmdException e) {
            reply.fail(e.getMessage());
        } catch (OutOfMemoryError e) {
            reply.fail("out of memory; give Java more, as in JAVA_OPTS=-Xmx4g");
        } catch (RuntimeException e) {
            reply.fail("internal error: " + e);
        }
    }

    private static void refuse(HttpExchange exchange, int status, String why) throws IOException {
        send(exchange, status, "text/plain; charset=utf-8", (why + "\n").getBytes(UTF_8));
    }

    private static void send(HttpExchange exchange, int status, String type, byte[] body) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", type);
        boolean headOnly = exchange.getRequestMethod().equals("HEAD");
        exchange.sendResponseHeaders(status, headOnly ? -1 : body.length);
        if (!headOnly) {
            exchange.getResponseBody().write(body);
        }
    }
}
