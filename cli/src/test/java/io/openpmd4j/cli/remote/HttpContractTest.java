package io.openpmd4j.cli.remote;

import io.openpmd4j.Series;
import io.openpmd4j.testdata.StorageContract;
import io.openpmd4j.testdata.server.WebServer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;

class HttpContractTest extends StorageContract {
    @AutoClose
    private WebServer server;

    @Override
    protected Path publish(Path local) throws IOException {
        server = new WebServer(local, true);
        return Series.pathOf(server.url());
    }
}
