package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ListTest {
    @TempDir
    Path directory;

    private Path write(String name, String options, long... indices) {
        Path path = directory.resolve(name);
        try (Series series = Series.create(path, Options.parse(options))) {
            for (long index : indices) {
                Iteration iteration = series.createIteration(index);
                iteration
                        .createMesh("rho", Grid.cartesian("y", "x"))
                        .createScalar(DataType.FLOAT64, 64, 64)
                        .store(new Random(index)
                                .doubles(4096)
                                .map(value -> Math.rint(value * (double) index))
                                .toArray());
                iteration.commit();
            }
        }
        return path;
    }

    @Test
    void aFolderGivesALineForEachSeriesInAndBelowIt() throws IOException {
        Path single = write("a.h5", "", 1, 2);
        write("scan/n1/diags/f_%06T.bp5", "", 0, 50, 100);
        write("scan/n2/f.zarr", "{\"dataset\": {\"compression\": \"zstd:1:noshuffle\"}}", 5);
        write(".trash/old.h5", "", 1);
        Files.writeString(directory.resolve("scan/input.json"), "{\"cells\": 4}");
        Files.writeString(directory.resolve("scan/n1/list.json"), "[1, 2]");
        Files.createSymbolicLink(directory.resolve("scan/n1/loop"), directory.resolve("scan"));

        List<String> lines = Cli.run("ls", directory).succeeded().lines().toList();
        assertThat(lines).hasSize(4);
        assertThat(lines.get(1)).containsPattern("a.h5 +hdf5 +group +2 +1:2 +1 +0 +none +\\d\\d\\.\\d KiB");
        assertThat(lines.get(2)).containsPattern("f_%T.bp5 +adios2 +file +3 +0:100 ");
        assertThat(lines.get(3)).containsPattern("f.zarr +zarr +group +1 +5 +1 +0 +zstd ");
        assertThat(Cli.run("ls", directory, "--json").succeeded())
                .contains("\"iterations\":[1,2]", "\"storedBytes\":" + Files.size(single));
        assertThat(Cli.run("ls", directory.resolve("scan"), "--json").succeeded())
                .startsWith("{\"series\":[")
                .contains("\"lastIteration\":100");
    }

    @Test
    void aPathThatFailsDoesNotHideTheOthers() {
        Child listed = Cli.run("ls", directory.resolve("missing.h5"), write("a.h5", "", 1), write("b.json", "", 2));
        assertThat(listed.status()).isEqualTo(1);
        assertThat(listed.out()).hasLineCount(3).contains("a.h5", "b.json");
        assertThat(listed.err()).contains("missing.h5: no such file");
    }

    @ParameterizedTest
    @CsvSource({
        "s.h5, 'shuffle + deflate + fletcher32, chunks 16 x 32'",
        "s.zarr, 'blosc + crc32c, chunks 16 x 32'",
        "s.bp5, blosc"
    })
    void storageIsShownAndSizesDoNotSplitAlikeIterations(String name, String storage) {
        Path path = write(name, "{\"dataset\": {\"compression\": \"deflate\", \"chunks\": [16, 32]}}", 3, 300, 30000);
        assertThat(Cli.run("ls", path).succeeded())
                .containsPattern("meshes/rho +float64 +64 x 64 +[1-4]\\.\\d KiB +" + Pattern.quote(storage))
                .contains("the same records in 2 more iterations");
        try (Series series = Series.open(path)) {
            long arrays = series.iterations().stream()
                    .mapToLong(iteration -> iteration.mesh("rho").scalar().storedBytes())
                    .sum();
            assertThat(series.storedBytes().orElseThrow()).isBetween(arrays, arrays + 20_000);
        }
    }
}
