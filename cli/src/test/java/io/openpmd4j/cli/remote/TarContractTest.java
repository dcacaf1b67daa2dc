package io.openpmd4j.cli.remote;

import io.openpmd4j.testdata.StorageContract;
import java.io.IOException;
import java.nio.file.Path;

class TarContractTest extends StorageContract {
    @Override
    protected Path publish(Path local) throws IOException {
        return Archives.pack(local, directory.resolve("runs.tar"));
    }
}
