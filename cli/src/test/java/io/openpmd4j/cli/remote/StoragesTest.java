package io.openpmd4j.cli.remote;

import com.sun.net.httpserver.HttpExchange;
import io.openpmd4j.Series;
import io.openpmd4j.testdata.ReadingContract;
import io.openpmd4j.testdata.server.TestServer;
import io.openpmd4j.testdata.server.WebServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The reading half of the contract, for every backend on every storage that is only read. */
@ParameterizedClass
@MethodSource("pairs")
class StoragesTest extends ReadingContract {
    enum Storage {
        DEFLATED_ZIP,
        TAR,
        TAR_GZ,
        NIO,
        HTTP,
        STORED_ZIP_OVER_HTTP
    }

    private final Storage storage;
    private final String name;
    private final List<FileSystem> fileSystems = new ArrayList<>();
    private WebServer server;

    StoragesTest(Storage storage, String name) {
        this.storage = storage;
        this.name = name;
    }

    /**
     * The encodings take turns, except on a web server, where they are read in different ways. Without {@code -Dfaults.step=1},
     * which CI sets, so do the backends.
     */
    static List<Arguments> pairs() {
        List<String> extensions = List.of(".h5", ".bp5", ".zarr", ".json");
        List<Arguments> pairs = new ArrayList<>();
        for (Storage storage : Storage.values()) {
            for (int i = 0; i < 2 * extensions.size(); i++) {
                if (storage == Storage.HTTP || (i + i / 2 + storage.ordinal()) % 2 == 0) {
                    pairs.add(Arguments.of(storage, (i % 2 == 0 ? "run" : "run_%T") + extensions.get(i / 2)));
                }
            }
        }
        int step = Integer.getInteger("faults.step", 5);
        return IntStream.range(0, pairs.size())
                .filter(i -> i % step == 0)
                .mapToObj(pairs::get)
                .toList();
    }

    @Override
    protected String name() {
        return name;
    }

    @Override
    protected boolean isLocal() {
        return false;
    }

    @Override
    protected boolean followsWindowsRules() {
        return false;
    }

    @Override
    protected Path home() {
        return directory.resolve("source");
    }

    @Override
    protected Path publish(Path written) {
        Path folder = written.getParent();
        try {
            Path top = switch (storage) {
                case DEFLATED_ZIP -> pack(folder, "runs.zip");
                case TAR -> pack(folder, "runs.tar");
                case TAR_GZ -> pack(folder, "runs.tar.gz");
                case NIO -> mount(pack(folder, "stored.zip"));
                case HTTP -> serve("");
                case STORED_ZIP_OVER_HTTP -> serve(directory.relativize(pack(folder, "stored.zip")) + "?download=1");
            };
            return top.resolve(directory.relativize(written).toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path pack(Path folder, String archive) throws IOException {
        return Archives.pack(
                Archives.filesOf(folder, directory.relativize(folder) + "/"),
                Files.createTempDirectory(directory, "packed").resolve(archive));
    }

    private Path mount(Path zip) throws IOException {
        FileSystem system = FileSystems.newFileSystem(zip);
        fileSystems.add(system);
        return system.getPath("/");
    }

    private Path serve(String place) {
        if (server == null) {
            server = new WebServer(directory, storage == Storage.HTTP);
        }
        return Series.pathOf(server.url() + "/" + place);
    }

    @Override
    protected void failEachRequest(Path series, Runnable reader) {
        if (server == null) {
            super.failEachRequest(series, reader);
        } else {
            server.failEachRequest(
                    reader,
                    server.url(),
                    List.of(TestServer.status(403), TestServer.status(500), TestServer::cutShort, this::loginPage));
        }
    }

    private boolean loginPage(int number, HttpExchange exchange) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", "text/html; charset=utf-8");
        server.send(exchange, 200, "<!DOCTYPE html><title>Please log in</title>".getBytes(StandardCharsets.UTF_8));
        return true;
    }

    @AfterEach
    void close() throws IOException {
        if (server != null) {
            server.close();
        }
        for (FileSystem system : fileSystems) {
            system.close();
        }
    }
}
