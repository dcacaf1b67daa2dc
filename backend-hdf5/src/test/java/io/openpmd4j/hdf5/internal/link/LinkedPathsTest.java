package io.openpmd4j.hdf5.internal.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.options.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LinkedPathsTest {
    private final LinkedPaths paths = new LinkedPaths(Storages.LOCAL, Options.defaults());

    private Path top;
    private Path run;
    private Path master;

    @BeforeEach
    void createFiles(@TempDir Path directory) throws IOException {
        top = directory.toRealPath();
        run = Files.createDirectories(top.resolve("run/ranks")).getParent();
        Files.createDirectory(top.resolve("run2"));
        for (String name : List.of("run/master.h5", "run/a.h5", "run/ranks/0.h5", "run2/a.h5", "a.h5")) {
            Files.createFile(top.resolve(name));
        }
        master = run.resolve("master.h5");
        Files.createSymbolicLink(run.resolve("file-out.h5"), top.resolve("a.h5"));
        Files.createSymbolicLink(run.resolve("folder-out"), top.resolve("run2"));
        Files.createSymbolicLink(run.resolve("within.h5"), run.resolve("ranks/0.h5"));
        Files.createSymbolicLink(top.resolve("alias"), run);
    }

    @ParameterizedTest
    @CsvSource({
        "ranks/0.h5, ranks/0.h5",
        "./ranks//../a.h5, a.h5",
        "../run/a.h5, a.h5",
        "within.h5, ranks/0.h5",
        "TOP/run/ranks/0.h5, ranks/0.h5",
        "TOP/alias/ranks/0.h5, ranks/0.h5",
        "TOP/moved/away/a.h5, a.h5",
        "Q:\\data\\a.h5, a.h5"
    })
    void findsWhatLiesInOrBelowTheDirectory(String name, String found) {
        String stored = name.replace("TOP", top.toString());

        assertThat(paths.locate(master, stored)).isEqualTo(run.resolve(found));
        assertThat(paths.locate(top.resolve("alias/master.h5"), stored)).isEqualTo(run.resolve(found));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "../a.h5",
                "../absent.h5",
                "../run2/a.h5",
                "ranks/../../a.h5",
                "file-out.h5",
                "folder-out/a.h5",
                "folder-out/../a.h5",
                "TOP/run2/a.h5",
                "TOP/run/../a.h5",
                "TOP/run/file-out.h5"
            })
    void refusesWhatLiesOutsideUnlessAllowed(String name) throws IOException {
        String stored = name.replace("TOP", top.toString());
        var widened = new LinkedPaths(Storages.LOCAL, Options.defaults().withSetting("hdf5.linked_files", "anywhere"));

        assertThatThrownBy(() -> paths.locate(master, stored))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("lies outside");
        assertThat(widened.locate(master, stored))
                .isEqualTo(name.contains("absent") ? null : run.resolve(stored).toRealPath());
    }

    @Test
    void looksBesideTheFileThatASymbolicLinkLeadsTo() throws IOException {
        Path latest = Files.createSymbolicLink(top.resolve("latest.h5"), master);

        assertThat(paths.locate(latest, "ranks/0.h5")).isEqualTo(run.resolve("ranks/0.h5"));
        assertThat(paths.locate(latest, "ranks/1.h5")).isNull();
    }
}
