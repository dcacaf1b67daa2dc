package io.openpmd4j.testdata.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Serves a directory. */
public final class WebServer extends TestServer {
    private final Path root;
    private final boolean index;

    /** @param index whether directories have a page; otherwise they are not found, as behind an object store */
    public WebServer(Path root, boolean index) {
        this(root, index, null);
    }

    public WebServer(Path root, boolean index, @Nullable SSLContext tls) {
        super(tls);
        this.root = root;
        this.index = index;
        start();
    }

    @Override
    public void serve(HttpExchange exchange) throws IOException {
        String name = exchange.getRequestURI().getPath();
        Path path = root.resolve(name.substring(1));
        if (Files.isRegularFile(path) && !name.endsWith("/")) {
            try (RandomAccessFile file = new RandomAccessFile(path.toFile(), "r")) {
                exchange.getResponseHeaders().set("ETag", "\"" + Files.getLastModifiedTime(path) + "\"");
                sendRange(exchange, file.length(), (position, length) -> {
                    byte[] bytes = new byte[length];
                    file.seek(position);
                    file.readFully(bytes);
                    return bytes;
                });
            }
        } else if (!index || !Files.isDirectory(path)) {
            answer(exchange, 404);
        } else if (!name.endsWith("/")) {
            exchange.getResponseHeaders()
                    .set("Location", exchange.getRequestURI().getRawPath() + "/");
            answer(exchange, 301);
        } else {
            try (Stream<Path> entries = Files.list(path)) {
                String links = entries.map(WebServer::link).collect(Collectors.joining());
                exchange.getResponseHeaders().set("Content-Type", "text/html");
                String page = "<html><title>Index of</title><a href=\"?C=N\">Name</a><a href=\"../\">..</a>" + links;
                send(exchange, 200, page.getBytes(UTF_8));
            }
        }
    }

    private static String link(Path entry) {
        String name =
                URLEncoder.encode(String.valueOf(entry.getFileName()), UTF_8).replace("+", "%20");
        return "<a href=\"" + name + (Files.isDirectory(entry) ? "/" : "") + "\">entry</a>\n";
    }
}
