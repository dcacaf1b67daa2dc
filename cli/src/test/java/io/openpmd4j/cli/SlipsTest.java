package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.Source;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a newcomer types, and what comes back. */
class SlipsTest {
    @TempDir
    Path directory;

    private Path write(String name) {
        Path path = directory.resolve(name);
        try (Series series = Series.create(path)) {
            for (long index : new long[] {100, 200}) {
                try (Iteration iteration = series.createIteration(index)) {
                    iteration
                            .createMesh("rho", Grid.cartesian("x"))
                            .createScalar(DataType.FLOAT64, 2)
                            .store(new double[] {1, 2});
                    iteration
                            .createSpecies("ions", 1)
                            .createRecord("position")
                            .createComponent("x", DataType.FLOAT64)
                            .store(new double[] {3});
                    iteration.commit();
                }
            }
        }
        return path;
    }

    @ParameterizedTest
    @ValueSource(strings = {"s_%T.h5", "s_%T.bp5", "s.bp5", "s.zarr", "s_%T.json"})
    void theAuthorAndSoftwareOfAnEditedSeriesChangeInEveryFile(String name) {
        Path path = write(name);
        try (Series series = Series.edit(path)) {
            series.setAuthor("me").setSoftware("code", "2");
        }
        try (Series series = Series.editDryRun(path, Options.defaults())) {
            series.setAuthor("nobody");
        }
        try (Series series = Series.open(path)) {
            assertThat(series.iterations()).hasSize(2).allSatisfy(iteration -> {
                assertThat(iteration.root().attribute("author").asString()).isEqualTo("me");
                assertThat(iteration.root().attribute("software").asString()).isEqualTo("code");
                assertThat(iteration.root().attribute("softwareVersion").asString())
                        .isEqualTo("2");
            });
        }
    }

    @Test
    void listsPrintNames() {
        try (Series series = Series.open(write("s.h5"))) {
            Iteration iteration = series.iteration(100);
            ParticleSpecies ions = iteration.species("ions");
            assertThat(series.iterations()).hasToString("iterations 100, 200");
            assertThat(iteration.meshes()).hasToString("[rho]");
            assertThat(iteration.mesh("rho").components()).hasToString("[scalar]");
            assertThat(iteration.species()).hasToString("[ions]");
            assertThat(ions.records()).hasToString("[position, positionOffset]");
            assertThat(ions.record("position").components()).hasToString("[x]");
            assertThatThrownBy(() -> series.iteration(-1)).hasMessageEndingWith("lastIteration gives the last");
        }
    }

    @Test
    void wrongCallsNameTheRightOne() {
        try (Series series = Series.create(directory.resolve("s.h5"));
                Iteration iteration = series.createIteration(0)) {
            assertThatThrownBy(() -> series.iteration(1)).hasMessageEndingWith("createIteration starts a new one");
            Component rho = iteration.createMesh("rho", Grid.cartesian("x")).createScalar(DataType.FLOAT32, 1);
            assertThatThrownBy(() -> rho.store(List.of(1f))).hasMessageContaining("not a list;");
            assertThatThrownBy(() -> rho.store(new double[] {0.5})).hasMessageContaining("Source.of(array).narrowed()");
            rho.store(Source.of(new double[] {0.5}).narrowed());
            iteration.commit();

            Component stored = series.iteration(0).mesh("rho").scalar();
            double[] loaded = new double[1];
            stored.loadInto(stored.box(), Source.of(loaded).narrowed());
            assertThat(loaded).containsExactly(0.5);
        }
    }

    @Test
    void wrongNamesSayWhatToWrite() {
        for (String name : List.of("s_%d.h5", "s_%06d.h5", "s_%t.h5")) {
            assertThatThrownBy(() -> Series.open(directory.resolve(name)))
                    .hasMessageEndingWith("write %T for the iteration's index");
        }
        for (String name : List.of("~/s.h5", "~/s_%T.h5")) {
            assertThatThrownBy(() -> Series.open(name)).hasMessageEndingWith("spell out the home directory");
        }
        assertThatThrownBy(() -> Series.append(directory)).hasMessageContaining("name a series in this directory");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            output.toml                          | put @ before its name
            overwrite = True                     | true or false in lower case
            dataset.compression = zstd           | text in straight quotes
            statistics_directory = "C:\\users"   | write each \\ twice
            {"statistics_directory": "C:\\data"} | write each \\ twice
            statistics_directory = "C:\\temp"    | each \\ written twice
            storage.spool_directory = "D:\\new"  | each \\ written twice
            """)
    void malformedOptionsSayWhatToWrite(String text, String hint) {
        assertThatThrownBy(() -> Options.parse(text)).hasMessageContaining(hint);
    }

    @Test
    void aShellsStarInASelectionIsReported() {
        Child converted = Cli.run(
                "convert",
                write("s.h5"),
                directory.resolve("out.h5"),
                "--output-options",
                "dataset = [{select = 'meshes/*', cfg = {compression = 'zstd'}}]");
        assertThat(converted.err()).contains("select 'meshes/*'", "needs /.*");
        DatasetOptions any = DatasetOptions.defaults();
        assertThat(Options.defaults().withDatasets("particles/*/id", any).ignoredKeys())
                .hasSize(1);
        assertThat(Options.defaults().withDatasets("particles/.*/id", any).ignoredKeys())
                .isEmpty();
    }

    @Test
    void flagsHaveTheWordsOfTheOptions() {
        Path out = directory.resolve("out.h5");
        Child converted = Cli.run(
                "convert",
                write("s.h5"),
                out,
                "--compression",
                "zstd",
                "--input-options",
                "threads = 1",
                "--rank",
                "0/1");
        assertThat(converted.status()).as(converted.err()).isZero();
        try (Series series = Series.open(out)) {
            assertThat(series.iteration(100).mesh("rho").scalar().compression().toString())
                    .startsWith("zstd");
        }
    }

    @Test
    void misplacedArgumentsGetAHint() {
        write("s_%T.h5");
        assertThat(Cli.run("check", directory.resolve("s_100.h5"), directory.resolve("s_200.h5"))
                        .err())
                .contains("a pattern with %T");
        assertThat(Cli.run("convert", "s_1.h5", "s_2.h5", "out.h5").err()).contains("a pattern with %T");
        assertThat(Cli.run("convert", "s.h5", "out.h5", "--options", "batch = 2")
                        .err())
                .contains("--output-options");
        assertThat(Cli.run("covert").err()).contains("similar: convert");
        assertThat(Cli.run("dump", "s.h5", "rho", "--itration=1").err()).contains("similar: --iteration");
        assertThat(Cli.run("help", "convert").out()).startsWith("Usage: openpmd convert [OPTIONS] IN OUT");
    }
}
