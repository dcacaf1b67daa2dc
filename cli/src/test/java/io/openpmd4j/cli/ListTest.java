package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.cli.internal.output.HumanFormat;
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
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What {@code ls} and the other commands say of a series. */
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
        assertThat(lines.get(2)).containsPattern("f_%06T.bp5 +adios2 +file +3 +0:100 ");
        assertThat(lines.get(3)).containsPattern("f.zarr +zarr +group +1 +5 +1 +0 +zstd ");
        assertThat(Cli.run("ls", directory, "--json").succeeded())
                .contains("\"iterations\":[1,2]", "\"storedBytes\":" + Files.size(single));
        assertThat(Cli.run("ls", directory.resolve("scan"), "--json").succeeded())
                .startsWith("{\"series\":[")
                .contains("\"lastIteration\":100");
    }

    @Test
    void aPatternIsShownWithItsPadding() throws IOException {
        write("padded/s_%06T.h5", "", 10, 1_000_000);
        write("plain/s_%T.h5", "", 0, 10);
        assertThat(Cli.run("ls", directory.resolve("padded")).succeeded()).contains("s_%06T.h5: hdf5");
        assertThat(Cli.run("ls", directory.resolve("plain")).succeeded()).contains("s_%T.h5: hdf5");

        Files.copy(directory.resolve("plain/s_10.h5"), directory.resolve("padded/s_010.h5"));
        assertThat(Series.find(directory.resolve("padded")))
                .map(path -> path.getFileName().toString())
                .containsExactly("s_%03T.h5", "s_%06T.h5");
    }

    @Test
    void manyDeviationsTakeOneLineUnlessTheyAreAskedFor() {
        Path path = write("s.h5", "", 1, 2, 3, 4);
        assertThat(Cli.run("edit", path, "--unset", "meshes/rho@unitSI").out()).contains("edited");
        assertThat(Cli.run("ls", path).err())
                .isEqualToIgnoringNewLines("note: tolerated 4 deviations from the standard; --warnings lists them");
        assertThat(Cli.run("ls", path, "--warnings").err()).hasLineCount(4).contains("iteration 3, meshes/rho: unitSI");
    }

    @Test
    void checkFoldsWhatIterationsRepeat() {
        Path path = write("s.h5", "", LongStream.range(0, 25).toArray());
        assertThat(Cli.run("edit", path, "--unset", "meshes/rho@unitSI", "--iterations", "1:")
                        .out())
                .contains("edited");
        assertThat(Cli.run("edit", path, "--unset", "meshes/rho@position", "--iterations", "3,7")
                        .out())
                .contains("edited");
        Child checked = Cli.run("check", path);
        assertThat(checked.status()).isEqualTo(1);
        assertThat(checked.out().replace(path.toString(), "s").lines().filter(line -> line.startsWith("error")))
                .containsExactly(
                        "error: s, iteration 1, meshes/rho: the required attribute unitSI is missing",
                        "error: s, iteration 3, meshes/rho: the required attribute position is missing",
                        "error: s, iterations 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21"
                                + " and 3 more up to 24, meshes/rho: the required attribute unitSI is missing",
                        "error: s, iteration 7, meshes/rho: the required attribute position is missing");
        assertThat(checked.out()).contains(": 26 errors");
    }

    @Test
    void aCommandThatCompressesTellsTheStoredSize() throws IOException {
        Path input = write("s.h5", "", 1, 2);
        Path packed = directory.resolve("packed.h5");
        assertThat(Cli.run("convert", input, packed, "--compress", "deflate").out())
                .contains("of arrays, stored in " + HumanFormat.bytes(Files.size(packed)));
        assertThat(Cli.run("convert", input, directory.resolve("plain.h5")).out())
                .doesNotContain("stored in");
        assertThat(Cli.run("concat", input, packed, "-o", directory.resolve("both.zarr"), "--compress", "zstd")
                        .out())
                .contains("of arrays, stored in ");
    }

    @Test
    void anExportSaysIfItTookOneIterationUnasked() {
        Path input = write("s.h5", "", 1, 2);
        assertThat(Cli.run("export", input, "rho", "-o", directory.resolve("a.h5"))
                        .succeeded())
                .contains("saved only iteration 2 of the 2 that there are; --iterations 0: saves all");
        assertThat(Cli.run("export", input, "rho", "-o", directory.resolve("b_%T.h5"))
                        .succeeded())
                .hasLineCount(1);
        assertThat(Cli.run("export", input, "rho", "-i", 1, "-o", directory.resolve("c.h5"))
                        .succeeded())
                .hasLineCount(1);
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
