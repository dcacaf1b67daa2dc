package io.openpmd4j.cli.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Series;
import io.openpmd4j.cli.Cli;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.server.WebServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The files that an HDF5 file names are found in its own archive, or on its own server. */
class LinkedFilesAnywhereTest {
    private static final Path FIXTURES = Peers.inProject("testdata/fixtures/hdf5/linked");

    @TempDir
    Path directory;

    @AutoClose
    WebServer server;

    @BeforeEach
    void publish() throws IOException {
        Map<String, byte[]> files = Archives.filesOf(FIXTURES, "run/");
        files.put("outside.h5", Files.readAllBytes(FIXTURES.resolve("side.h5")));
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            Path path = directory.resolve(file.getKey());
            Files.createDirectories(path.getParent());
            Files.write(path, file.getValue());
        }
        Archives.pack(files, directory.resolve("all.zip"));
        Archives.pack(files, directory.resolve("all.tar.gz"));
        Archives.pack(FIXTURES, directory.resolve("flat.zip"));
        server = new WebServer(directory, false);
    }

    @ParameterizedTest
    @ValueSource(strings = {"HERE/all.zip/run", "HERE/all.tar.gz/run", "URL/run", "URL/all.zip/run"})
    void linksAreFollowedAsFarAsOnADisk(String folder) {
        Cli.run("diff", FIXTURES.resolve("master.h5"), nameOf(folder) + "/master.h5")
                .succeeded();

        server.reset();
        try (Series series = Series.open(nameOf(folder) + "/broken.h5")) {
            assertThatThrownBy(() -> series.root().child("outside")).hasMessageContaining("lies outside");
            assertThatThrownBy(() -> series.root().child("above")).hasMessageContaining("leads back");
            assertThatThrownBy(() -> series.root().dataset("no_source_file").load())
                    .hasMessageContaining("ranks/9.h5 is missing");
        }
        assertThat(server.requests()).noneMatch(request -> request.contains("outside"));
        try (Series series = Series.open(nameOf(folder) + "/broken.h5", anywhere())) {
            assertThat(series.root().dataset("outside").load().toDoubles()).startsWith(2, 4);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"HERE/flat.zip", "URL/flat.zip"})
    void noLinkLeavesItsArchive(String archive) {
        try (Series series = Series.open(nameOf(archive) + "/broken.h5", anywhere())) {
            assertThatThrownBy(() -> series.root().child("outside")).hasMessageContaining("does not exist");
        }
    }

    private static Options anywhere() {
        return Options.defaults().withSetting("hdf5.linked_files", "anywhere");
    }

    private String nameOf(String folder) {
        return folder.replace("HERE", directory.toString()).replace("URL", server.url());
    }
}
