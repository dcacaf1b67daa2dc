package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Dataset;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.convert.Conversion;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.Problem;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs on series that were rolled back, broken or left empty. */
class RestartsTest {
    @TempDir
    Path directory;

    private static void write(Series series, long index, double value) {
        Iteration iteration = series.createIteration(index);
        iteration
                .createMesh("rho", Grid.cartesian("x"))
                .createScalar(DataType.FLOAT64, 1)
                .store(new double[] {value});
        iteration.commit();
    }

    private static List<Double> valuesOf(Path path) {
        try (Series series = Series.open(path)) {
            return series.iterations().stream()
                    .map(iteration -> iteration.mesh("rho").scalar().load().toDoubles()[0])
                    .toList();
        }
    }

    @ParameterizedTest
    @CsvSource({"in.h5, out.bp5, 1", "in.bp5, out_%T.h5, 0", "in_%T.zarr, out.h5, 0"})
    void aConversionFollowsARollback(String input, String output, int first) {
        try (Series series = Series.create(directory.resolve(input))) {
            LongStream.range(0, 4).forEach(index -> write(series, index, (double) index));
            Conversion.Result result = Conversion.of(series.path(), directory.resolve(output))
                    .withFollow(Duration.ofMinutes(1))
                    .withProgress(index -> {
                        if (index == 3) {
                            series.truncateAfter(first);
                            series.removeIteration(first);
                            LongStream.range(first, 3).forEach(again -> write(series, again, 10.0 + again));
                            series.close();
                        }
                    })
                    .run();
            assertThat(result.iterations()).isEqualTo(3);
            assertThat(result.problems()).noneMatch(problem -> problem.severity() == Problem.Severity.ERROR);
        }
        assertThat(valuesOf(directory.resolve(output))).containsExactly(first == 0 ? 10.0 : 0.0, 11.0, 12.0);
    }

    @ParameterizedTest
    @CsvSource({
        "s_%T.h5, s_2.h5",
        "s_%T.bp5, s_2.bp5/data.0",
        "s.bp5, s.bp5/data.0",
        "s.zarr, s.zarr/data/2/meshes/rho/zarr.json",
        "s_%T.json, s_2.json"
    })
    void aBrokenIterationIsPassedOverAndCanBeReplaced(String name, String file) throws IOException {
        Path whole = directory.resolve("whole.h5");
        Path broken = directory.resolve(name);
        try (Series series = Series.create(whole)) {
            LongStream.range(0, 3).forEach(index -> write(series, index, index + 0.5));
        }
        Cli.run("convert", whole, broken).succeeded();
        byte[] bytes = Files.readAllBytes(directory.resolve(file));
        Files.write(directory.resolve(file), Arrays.copyOf(bytes, bytes.length - 6));
        try (Series series = Series.open(broken)) {
            assertThat(series.lastWholeIteration().orElseThrow().index()).isEqualTo(1);
        }
        Child dump = Cli.run("dump", broken, "meshes/rho");
        assertThat(dump.out()).isEqualTo("1.5\n");
        assertThat(dump.status()).isEqualTo(1);
        assertThat(dump.err()).contains("iteration 1 is the last that is whole");
        Child replaced = Cli.run("convert", whole, broken, "--append", "--iterations", 2);
        assertThat(replaced.err()).contains("replaces the damaged one");
        replaced.succeeded();
        assertThat(valuesOf(broken)).containsExactly(0.5, 1.5, 2.5);
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.h5", "out.bp5", "out.zarr", "out.json"})
    void anEmptyFileConvertsToAnEmptyFile(String name) throws IOException {
        Path empty = Files.writeString(directory.resolve("empty.json"), "{}");
        Cli.run("convert", empty, directory.resolve(name)).succeeded();
        assertThat(valuesOf(directory.resolve(name))).isEmpty();
        Path run = directory.resolve("run_" + name);
        try (Series series = Series.create(run)) {
            write(series, 0, 1);
        }
        assertThat(Cli.run("convert", empty, run, "--append").err()).contains("it has no iteration");
    }

    @Test
    void aUrlIsNoLocalPath() {
        Path input = directory.resolve("in.h5");
        try (Series series = Series.create(input)) {
            write(series, 0, 1);
        }
        assertThatThrownBy(() -> Series.create("nosuch://127.0.0.1/s.h5")).hasMessageContaining("it is a URL");
        assertThat(Cli.run("convert", input, "nosuch://user:secret@127.0.0.1/s.h5")
                        .err())
                .contains("it is a URL")
                .doesNotContain("secret");
        assertThat(Cli.run("merge", input, input, "-o", "nosuch://127.0.0.1/s.h5")
                        .status())
                .isEqualTo(2);
        assertThat(Cli.run("demo", "nosuch://127.0.0.1/d").status()).isEqualTo(2);
        assertThat(Path.of("nosuch:")).doesNotExist();
    }

    @Test
    void optionsMayNameKeysOfTheirOwnAtAnyLevel() {
        Options options = Options.parse("""
{"dont_warn_unused_keys": ["mine", "batch"], "mine": {"x": 1}, "batch": 3,
 "hdf5": {"dont_warn_unused_keys": ["Note"], "note": "", "dataset": {"dont_warn_unused_keys": ["y"], "y": 2}}}""");
        assertThat(options.batch()).isEqualTo(3);
        assertThatThrownBy(() -> Options.parse("{\"dont_warn_unused_keys\": [\"mine\"], \"hdf5\": {\"mine\": 1}}"))
                .hasMessageContaining("unknown key");
    }

    @Test
    void anExitInsideACallbackFlushesWhatWasCommitted() {
        Path path = directory.resolve("s.h5");
        assertThat(Child.run(Child.java(List.of(), RestartsTest.class, path)).status())
                .isEqualTo(7);
        assertThat(valuesOf(path)).containsExactly(5.0);
    }

    public static void main(String[] arguments) {
        Series series = Series.create(arguments[0], Options.defaults().withBatch(10));
        Runtime.getRuntime().addShutdownHook(new Thread(series::flush));
        write(series, 0, 5);
        Dataset next = series.createIteration(1).group().createDataset("d", DataType.INT8, 1);
        next.storeInPlace(next.box(), (box, bytes) -> System.exit(7));
    }
}
