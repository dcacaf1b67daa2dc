package io.openpmd4j.viewer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Series;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.options.Options;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AccessTest {
    @TempDir
    Path directory;

    private Path file;
    private Viewer viewer;
    private String prefix;

    @BeforeEach
    void start() {
        file = directory.resolve("private.h5");
        Series.create(file).close();
        viewer = Viewer.start(file);
        prefix = viewer.uri().getPath();
    }

    @AfterEach
    void stop() {
        viewer.close();
    }

    @Test
    void thePageAndItsLibraryComeFromTheViewerAlone() throws IOException {
        assertThat(viewer.uri().toString()).matches("http://127\\.0\\.0\\.1:[0-9]+/[0-9a-f]{32}/");
        assertThat(request("GET", prefix, "127.0.0.1", ""))
                .startsWith("HTTP/1.1 200")
                .contains("default-src 'self'", "<title>openpmd view</title>");
        assertThat(request("GET", prefix + "d3.min.js", "localhost:9999", "")).startsWith("HTTP/1.1 200");
        assertThat(request("POST", prefix + "api/series", "[::1]:1", "{}")).contains("private.h5");
    }

    @Test
    void aRequestWithoutTheTokenIsRefused() throws IOException {
        try (Viewer other = Viewer.start(file)) {
            for (String start : new String[] {"/", other.uri().getPath(), prefix.substring(0, 32) + "/"}) {
                assertThat(request("GET", start, "127.0.0.1", "")).startsWith("HTTP/1.1 403");
                assertThat(request("POST", start + "api/series", "127.0.0.1", "{}"))
                        .startsWith("HTTP/1.1 403")
                        .doesNotContain("private.h5", prefix);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"site.example", "localhost.example", "127.0.0.1.example:80", ""})
    void aRequestForAnotherHostIsRefused(String host) throws IOException {
        assertThat(request("POST", prefix + "api/series", host, "{}"))
                .startsWith("HTTP/1.1 403")
                .doesNotContain("private.h5");
    }

    @ParameterizedTest
    @ValueSource(strings = {"../Viewer.class", "..%2fpage/index.html", "/index.html", "private.h5", "api/other"})
    void onlyThePagesFilesAreServed(String name) throws IOException {
        assertThat(request("GET", prefix + name, "127.0.0.1", "")).startsWith("HTTP/1.1 404");
    }

    @Test
    void aQueryThatIsNoJsonOrTooLongIsRefused() throws IOException {
        assertThat(request("POST", prefix + "api/series", "127.0.0.1", "{")).startsWith("HTTP/1.1 400");
        assertThat(request("POST", prefix + "api/series", "127.0.0.1", " ".repeat(65_537)))
                .startsWith("HTTP/1.1 413");
    }

    @Test
    void aMissingSeriesAndATakenPortAreErrors() {
        assertThatThrownBy(() -> Viewer.start(directory.resolve("none.h5"))).isInstanceOf(StorageException.class);
        int port = viewer.uri().getPort();
        assertThatThrownBy(() -> Viewer.start(file, Options.defaults(), port))
                .hasMessageContaining("cannot listen on port " + port);
    }

    /** The JDK's clients do not let a caller set Host. */
    private String request(String method, String path, String host, String body) throws IOException {
        try (Socket socket = new Socket(viewer.uri().getHost(), viewer.uri().getPort())) {
            socket.setSoTimeout(60_000);
            String text = "%s %s HTTP/1.1\r\nHost: %s\r\nContent-Length: %d\r\nConnection: close\r\n\r\n%s"
                    .formatted(method, path, host, body.length(), body);
            socket.getOutputStream().write(text.getBytes(StandardCharsets.UTF_8));
            return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
