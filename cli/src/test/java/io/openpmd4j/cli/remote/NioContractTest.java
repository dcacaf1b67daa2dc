package io.openpmd4j.cli.remote;

import io.openpmd4j.testdata.StorageContract;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;

class NioContractTest extends StorageContract {
    @AutoClose
    private FileSystem zip;

    @Override
    protected Path publish(Path local) throws IOException {
        zip = FileSystems.newFileSystem(Archives.pack(local, directory.resolve("stored.zip")));
        return zip.getPath("");
    }
}
