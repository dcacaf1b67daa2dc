package io.openpmd4j.cli.remote;

import io.openpmd4j.Series;
import io.openpmd4j.testdata.StorageContract;
import io.openpmd4j.testdata.server.WebServer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;

class ZipOverHttpContractTest extends StorageContract {
    @AutoClose
    private WebServer server;

    @Override
    protected Path publish(Path local) throws IOException {
        Archives.pack(local, directory.resolve("stored.zip"));
        server = new WebServer(directory, false);
        return Series.pathOf(server.url() + "/stored.zip?download=1");
    }
}
