package io.openpmd4j.cli.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.cli.Cli;
import io.openpmd4j.data.DataType;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Peers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A walk of the whole tree ends, says which limit it met, and keeps the rest. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class EndlessTreesTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "cycle.h5, the link up leads back to a group above it",
        "cycle.h5, the link soft leads back to a group above it",
        "deep.h5, nested more than 100 deep",
        "diamonds.h5, over 10000 paths"
    })
    void hdf5LinksAndLevelsMeetALimit(String name, String refusal) {
        Path file = Peers.inProject("testdata/fixtures/hdf5/hostile/" + name);
        Path copy = directory.resolve("copy.h5");

        assertFinds(Cli.run("ls", "--tree", file), refusal);
        assertFinds(Cli.run("convert", file, copy), refusal);

        try (Series series = Series.open(copy.toString())) {
            assertThat(series.root().dataset("fine").load().toBytes()).containsExactly(1, 2, 3, 4);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"written.h5", "written.bp5", "written.zarr"})
    void nothingIsWrittenDeeperThanItCanBeRead(String name) {
        Path path = directory.resolve(name);
        try (Series series = Series.create(path);
                Iteration iteration = series.createIteration(0)) {
            Group group = iteration.group();
            for (int level = 3; level <= 100; level++) {
                group = group.createGroup("g");
            }
            Group deepest = group;
            deepest.setAttribute("bottom", 1);
            assertThatThrownBy(() -> deepest.createGroup("g")).hasMessageContaining("more than 100 deep");
            assertThatThrownBy(() -> deepest.createDataset("d", DataType.UINT8, 1))
                    .hasMessageContaining("more than 100 deep");
            iteration.commit();
        }
        assertThat(Cli.run("ls", "--tree", path).succeeded()).contains("@bottom");
    }

    @Test
    void zarrDirectoriesMeetTheSameLimit() throws IOException {
        Path store = directory.resolve("deep.zarr");
        Path group = store;
        for (int level = 0; level < 120; level++, group = group.resolve("g")) {
            Files.writeString(
                    Files.createDirectory(group).resolve("zarr.json"),
                    "{\"zarr_format\": 3, \"node_type\": \"group\"}");
        }

        assertFinds(Cli.run("ls", "--tree", store), "nested more than 100 deep");
    }

    private static void assertFinds(Child result, String refusal) {
        assertThat(result.out() + result.err()).contains(refusal);
        assertThat(result.status()).isOne();
    }
}
