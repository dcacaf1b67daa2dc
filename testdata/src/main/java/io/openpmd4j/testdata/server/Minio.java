package io.openpmd4j.testdata.server;

import com.sun.net.httpserver.HttpExchange;
import io.openpmd4j.internal.concurrent.Backoff;
import io.openpmd4j.options.StorageOptions;
import io.openpmd4j.testdata.Peers;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;

/**
 * A MinIO process on 127.0.0.1, with one bucket and the dummy credentials of {@link ObjectServer}. It calls nobody. A test that
 * injects faults reaches it through a {@link #front}.
 */
public final class Minio implements AutoCloseable {
    /** The peers' environment that has it. */
    public static final String ENVIRONMENT = "remote";

    private final Process process;
    private final String url;

    public Minio(Path directory) throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            port = free.getLocalPort();
        }
        url = "http://127.0.0.1:" + port;
        ObjectServer.confineTo(url);
        Path data = Files.createDirectories(directory.resolve("data").resolve(ObjectServer.BUCKET));
        Path log = directory.resolve("minio.log");
        ProcessBuilder builder = new ProcessBuilder(
                        Peers.program(ENVIRONMENT, "minio").toString(),
                        "server",
                        "--quiet",
                        "--address=127.0.0.1:" + port,
                        "--certs-dir=" + directory.resolve("certs"),
                        String.valueOf(data.getParent()))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment()
                .putAll(Map.of(
                        "MINIO_ROOT_USER", ObjectServer.KEY,
                        "MINIO_ROOT_PASSWORD", ObjectServer.SECRET,
                        "MINIO_UPDATE", "off",
                        "MINIO_BROWSER", "off",
                        "MINIO_CALLHOME_ENABLE", "off"));
        process = builder.start();
        for (Backoff wait = new Backoff(Duration.ofMillis(50)); !isReady(); ) {
            if (!process.isAlive() || !wait.pause(Duration.ofMinutes(2))) {
                close();
                throw new AssertionError("MinIO did not start:\n" + Files.readString(log));
            }
        }
    }

    public String url() {
        return url;
    }

    public StorageOptions options() {
        return StorageOptions.defaults().withS3Endpoint(url).withS3Region("us-east-1");
    }

    /** Starts a server that passes its requests on. */
    public TestServer front() {
        return new Front(URI.create(url));
    }

    /** It takes MinIO for a proxy, which keeps the signed header {@code Host} as it is. */
    private static final class Front extends TestServer {
        private static final Set<String> OF_ONE_HOP =
                Set.of("host", "connection", "content-length", "transfer-encoding");

        private final HttpClient client;

        Front(URI minio) {
            super(null);
            client = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .proxy(ProxySelector.of(new InetSocketAddress(minio.getHost(), minio.getPort())))
                    .build();
            start();
        }

        @Override
        public void serve(HttpExchange exchange) throws IOException {
            HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url() + exchange.getRequestURI()))
                    .method(
                            exchange.getRequestMethod(),
                            BodyPublishers.ofByteArray(exchange.getRequestBody().readAllBytes()));
            copy(exchange.getRequestHeaders(), request::header);
            HttpResponse<byte[]> response = client.sendAsync(request.build(), BodyHandlers.ofByteArray())
                    .join();
            copy(response.headers().map(), exchange.getResponseHeaders()::add);
            if (exchange.getRequestMethod().equals("HEAD")) {
                response.headers()
                        .firstValue("Content-Length")
                        .ifPresent(size -> exchange.getResponseHeaders().set("Content-Length", size));
            }
            send(exchange, response.statusCode(), response.body());
        }

        private static void copy(Map<String, List<String>> headers, BiConsumer<String, String> to) {
            headers.forEach((name, values) -> {
                if (!OF_ONE_HOP.contains(name.toLowerCase(Locale.ROOT))) {
                    values.forEach(value -> to.accept(name, value));
                }
            });
        }
    }

    private boolean isReady() {
        try {
            HttpURLConnection probe = (HttpURLConnection)
                    URI.create(url + "/minio/health/cluster").toURL().openConnection();
            probe.setReadTimeout(10_000);
            return probe.getResponseCode() == 200;
        } catch (IOException notYet) {
            return false;
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
