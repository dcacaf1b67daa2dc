package io.openpmd4j.s3.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Series;
import io.openpmd4j.options.Options;
import io.openpmd4j.options.StorageOptions;
import io.openpmd4j.testdata.WritingContract;
import io.openpmd4j.testdata.server.ObjectServer;
import io.openpmd4j.testdata.server.TestServer;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.Parameter;

/** All of the contract that applies in S3. There is no lock, no edit and no disk that could lose power. */
abstract class BackendsInS3 extends WritingContract {
    @Parameter
    String name;

    abstract TestServer server();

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
    protected Options options() {
        return Options.defaults()
                .withStorage(StorageOptions.defaults()
                        .withS3Endpoint(server().url())
                        .withS3Region("us-east-1")
                        .withSpoolDirectory(directory));
    }

    @Override
    protected Path home() {
        return Series.pathOf("s3://" + ObjectServer.BUCKET + "/" + directory.getFileName());
    }

    @Override
    protected void failEachRequest(Path series, Runnable reader) {
        server().failEachRequest(reader, home().toString(), List.of(TestServer.status(403), TestServer.status(500)));
    }

    @AfterEach
    void nothingIsLeftOnTheDisk() {
        assertThat(directory).isEmptyDirectory();
    }
}
