package io.openpmd4j.testdata.server;

import io.openpmd4j.internal.concurrent.Backoff;
import io.openpmd4j.options.StorageOptions;
import io.openpmd4j.testdata.Peers;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** A MinIO process on 127.0.0.1, with one bucket and the dummy credentials of {@link ObjectServer}. It calls nobody. */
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
