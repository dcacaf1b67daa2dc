package io.openpmd4j.cli;

import static io.openpmd4j.cli.Sketch.ITERATION;
import static io.openpmd4j.cli.Sketch.MESH;
import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConvertTest {
    @TempDir
    static Path deviant;

    @TempDir
    Path folder;

    @BeforeAll
    static void unpack() throws IOException {
        DeviantFiles.unpack(deviant);
    }

    @ParameterizedTest
    @MethodSource("io.openpmd4j.cli.DeviantFiles#hdf5Names")
    void deviantFilesSurviveZarr(String name) {
        convert(deviant.resolve(name), "a.zarr").succeeded();
        convert(folder.resolve("a.zarr"), "b.h5").succeeded();
        for (String copy : List.of("a.zarr", "b.h5")) {
            Cli.run("diff", "--strict-types", deviant.resolve(name), folder.resolve(copy))
                    .succeeded();
        }
    }

    @Tag(Peers.TAG)
    @ParameterizedTest
    @ValueSource(strings = {"string_forms.h5", "below_the_root.h5"})
    void peersFindNoDifferenceAtEitherStep(String name) {
        convert(deviant.resolve(name), "a.zarr").succeeded();
        convert(folder.resolve("a.zarr"), "b.h5").succeeded();
        Peers.assertSame(deviant.resolve(name), folder.resolve("a.zarr"));
        Peers.assertSame(deviant.resolve(name), folder.resolve("b.h5"));
    }

    @Test
    void everyBackendAndEncodingHandsOnAllThatItGot() {
        Path first = sample("first_%T.h5", 0, 10, -1);
        Path last = first;
        for (String name : List.of("a.bp5", "b_%T.zarr", "c.json", "d_%T.bp5", "e.zarr", "f_%T.json", "g.h5")) {
            assertThat(convert(last, name).succeeded()).contains("3 iterations");
            last = folder.resolve(name);
            Cli.run("diff", first, last).succeeded();
        }
        assertThat(Sample.wholeIterations(last)).containsExactly(0L, 10L, -1L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            out.zarr | _openpmd
            out.json | matrix
            """)
    void namesWhatTheTargetCannotHold(String output, String attribute) {
        Path input = Sketch.valid()
                .set(MESH, attribute, Sketch.list(1, 2, 3, 4).withShape(2, 2))
                .write(folder.resolve("in.h5"));
        Child result = convert(input, output);
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err())
                .hasLineCount(1)
                .contains("iteration 7, meshes/E: left out: the attribute " + attribute);
        assertThat(Cli.run("diff", input, folder.resolve(output)).out())
                .contains(attribute + " is only on the left")
                .endsWith("\n1 difference\n");
    }

    @Test
    void namesADatasetThatTheTargetCannotHold() {
        Path input = Sketch.valid()
                .array(ITERATION + "/half", Attribute.of(DataType.FLOAT16, new double[] {1, 2}))
                .write(folder.resolve("in.h5"));
        Child result = convert(input, "out.bp5");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).hasLineCount(1).contains("left out: half", "float16");
        assertThat(Cli.run("diff", input, folder.resolve("out.bp5")).out()).endsWith("\n1 difference\n");
    }

    @Test
    void namesADamagedIterationAndCopiesTheRest() throws IOException {
        Path input = sample("in_%T.h5", 1, 2, 3);
        Files.writeString(folder.resolve("in_2.h5"), "cut off");
        Child result = convert(input, "out.zarr");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).hasLineCount(1).contains("left out", "in_2.h5");
        assertThat(Sample.wholeIterations(folder.resolve("out.zarr"))).containsExactly(1L, 3L);
    }

    @Test
    void leavesOutADatasetThatFailsHalfWay() throws IOException {
        double[] noise = new Random(1).doubles(50_000).toArray();
        convert(
                        Sketch.valid()
                                .array(ITERATION + "/noise", Attribute.of(noise))
                                .write(folder.resolve("raw.h5")),
                        "in.h5",
                        "--compress",
                        "deflate",
                        "--chunks",
                        "5000")
                .succeeded();
        byte[] bytes = Files.readAllBytes(folder.resolve("in.h5"));
        bytes[bytes.length / 2] ^= 1;
        Files.write(folder.resolve("in.h5"), bytes);
        Child result = convert(folder.resolve("in.h5"), "out.h5", "--compress", "keep");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).hasLineCount(1).contains("left out: noise").containsOnlyOnce("iteration ");
        assertThat(Cli.run("diff", folder.resolve("raw.h5"), folder.resolve("out.h5"))
                        .out())
                .endsWith("noise: is only on the left\n1 difference\n");
    }

    @Test
    void selectsIterations() {
        Path input = sample("in.h5", 0, 10, 20, 30, 40, 50, 60);
        convert(input, "out_%T.h5", "--iterations", "0,10:30:20,60:").succeeded();
        assertThat(Sample.wholeIterations(folder.resolve("out_%T.h5"))).containsExactly(0L, 10L, 30L, 60L);
        Child none = convert(input, "none.h5", "--iterations", "5");
        assertThat(none.status()).isEqualTo(2);
        assertThat(none.err()).contains("no iteration is selected");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --include meshes/E                                  | meshes/E/x meshes/E/y
            --include meshes/E/y,particles/*/position           | meshes/E/y particles/e/position/x
            --exclude meshes                                    | particles/e/position/x particles/e/positionOffset/x
            --include particles --exclude particles/e/*Offset   | particles/e/position/x
            """)
    void selectsRecordsByTheirUsualPaths(String flags, String kept) {
        Path input = Sketch.valid()
                .move(ITERATION + "/meshes", ITERATION + "/fields")
                .set("", "meshesPath", "fields/")
                .write(folder.resolve("in.h5"));
        convert(input, "out.h5", flags.split(" ", -1)).succeeded();
        assertThat(Cli.run("ls", folder.resolve("out.h5"))
                        .succeeded()
                        .lines()
                        .map(line -> line.strip().split(" ", -1)[0])
                        .filter(word -> word.matches("(meshes|particles)/.*")))
                .containsExactly(kept.split(" ", -1));
    }

    @ParameterizedTest
    @CsvSource({"out.h5, deflate:6", "out.h5, zstd", "out.zarr, zstd:3:noshuffle", "out.zarr, lz4"})
    void compressesInChunks(String output, String codec) throws IOException {
        convert(ramp(), output, "--compress", codec, "--chunks", "50,100").succeeded();
        assertPacked(output);
    }

    @ParameterizedTest
    @CsvSource({"out.toml, UTF-8", "out.json, UTF-8", "out.cfg, UTF-8", "out.toml, UTF-16LE"})
    void takesOptionFilesAsWindowsSavesThem(String name, String charset) throws IOException {
        String toml = """
                # For openPMD-api
                [hdf5.dataset]
                chunks = [50, 100]
                permanent_filters = { type = "zlib", aggression = 5 }
                """;
        String json = """
                {"hdf5": {"dataset": {"chunks": [50, 100],
                  "permanent_filters": {"type": "zlib", "aggression": 5}}}}
                """;
        String text = "\uFEFF" + (name.endsWith(".toml") ? toml : json).replace("\n", "\r\n");
        Path options = Files.writeString(folder.resolve(name), text, Charset.forName(charset));
        Path reading = Files.writeString(folder.resolve("in.toml"), "\uFEFFdefer_iteration_parsing = true\r\n");
        Cli.run(
                        "convert",
                        "--infile",
                        ramp(),
                        "--outfile",
                        folder.resolve("out.h5"),
                        "--inconfig",
                        "@" + reading,
                        "--outconfig",
                        "@" + options)
                .succeeded();
        assertPacked("out.h5");
    }

    @Test
    void appendsOnlyWhatIsNew() {
        convert(sample("a.h5", 1, 2), "out.zarr", "--append").succeeded();
        Child result = convert(sample("b_%T.json", 2, 3), "out.zarr", "--append");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).hasLineCount(1).contains("iteration 2: left out: the output has this iteration");
        assertThat(Sample.wholeIterations(folder.resolve("out.zarr"))).containsExactly(1L, 2L, 3L);
    }

    @Test
    void overwritingRemovesAllOfTheOldSeriesAndNothingElse() {
        sample("out_%T.h5", 1, 2);
        Path neighbour = sample("out_b_%T.h5", 1);
        convert(sample("in.zarr", 2, 3), "out_%T.h5", "--overwrite").succeeded();
        assertThat(Sample.wholeIterations(folder.resolve("out_%T.h5"))).containsExactly(2L, 3L);
        assertThat(Sample.wholeIterations(neighbour)).containsExactly(1L);
    }

    private void assertPacked(String output) throws IOException {
        Cli.run("diff", folder.resolve("ramp.h5"), folder.resolve(output)).succeeded();
        try (Series series = Series.open(folder.resolve(output), Options.defaults());
                var files = Files.walk(folder.resolve(output))) {
            assertThat(series.iteration(0).mesh("rho").scalar().blocks())
                    .hasSize(8)
                    .allMatch(
                            block -> block.box().extent(0) == 50 && block.box().extent(1) == 100);
            assertThat(files.filter(Files::isRegularFile)
                            .mapToLong(file -> file.toFile().length())
                            .sum())
                    .isLessThan(Files.size(folder.resolve("ramp.h5")) / 3);
        }
    }

    private Path ramp() {
        Path path = folder.resolve("ramp.h5");
        try (Series series = Series.create(path, Options.defaults())) {
            Iteration iteration = series.createIteration(0);
            Component rho =
                    iteration.createMesh("rho", Grid.cartesian("y", "x")).createScalar(DataType.FLOAT64, 200, 200);
            rho.store(Box.whole(200, 200), Sample.values(0, 200 * 200));
            iteration.commit();
        }
        return path;
    }

    private Path sample(String name, long... indices) {
        try (Series series = Series.create(folder.resolve(name), Options.defaults())) {
            Sample.write(series, indices);
        }
        return folder.resolve(name);
    }

    private Child convert(Path input, String output, String... flags) {
        List<Object> arguments = new ArrayList<>(List.of("convert", input, folder.resolve(output)));
        arguments.addAll(List.of(flags));
        return Cli.run(arguments.toArray());
    }
}
