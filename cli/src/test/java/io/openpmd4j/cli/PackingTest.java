package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Component;
import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.Node;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Sample;
import io.openpmd4j.validate.Diff;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How compactly a conversion stores its output. */
class PackingTest {
    private static final int CELLS = 20_000;

    @TempDir
    Path directory;

    private Path write(String name, String compression, long index) {
        Path path = directory.resolve(name);
        Options options = Options.defaults()
                .withDatasets("meshes/rho", DatasetOptions.defaults().withCompression(Compression.parse(compression)));
        try (Series series = Series.create(path, options);
                Iteration iteration = series.createIteration(index)) {
            Sample.fill(iteration)
                    .createMesh("rho", Grid.cartesian("x"))
                    .createScalar(DataType.FLOAT64, CELLS)
                    .store(Sample.values(0, CELLS));
            iteration.commit();
        }
        return path;
    }

    private static String compressionOf(Path path, long index) {
        try (Series series = Series.open(path)) {
            Component plain = series.iteration(index).mesh("E").component("x");
            assertThat(plain.compression()).isEqualTo(Compression.NONE);
            Component rho = series.iteration(index).mesh("rho").scalar();
            assertThat(rho.load().toDoubles()).isEqualTo(Sample.values(0, CELLS));
            assertThat(rho.storedBytes() < 4L * CELLS)
                    .isEqualTo(!rho.compression().equals(Compression.NONE));
            return rho.compression().toString();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "h5, zstd:7, zarr, zstd:7",
        "zarr, deflate:4, h5, deflate:4",
        "zarr, zstd:3:noshuffle, h5, zstd:3:noshuffle",
        "bp5, lz4, zarr, lz4:1",
        "h5, zstd:5, bp5, zstd:1",
        "bp5, bzip2:3, bp5, bzip2:3",
        "bp5, bzip2, h5, deflate:6",
        "h5, deflate, json, none"
    })
    void keepCompressesEachArrayAsTheInputDoes(String from, String given, String to, String expected) {
        Path out = directory.resolve("out." + to);
        Cli.run("convert", write("in." + from, given, 0), out, "--compress", "keep")
                .succeeded();
        assertThat(compressionOf(out, 0)).isEqualTo(expected);
    }

    @Test
    void appendingKeepsTheInputsCompressionOrElseTheOutputs() {
        Path out = write("out.h5", "deflate:2", 0);
        Cli.run("convert", write("a.zarr", "deflate:5", 1), out, "--append").succeeded();
        Cli.run("convert", write("b.zarr", "none", 2), out, "--append").succeeded();
        Cli.run("convert", write("c.zarr", "deflate", 3), out, "--append", "--compress", "none")
                .succeeded();
        assertThat(LongStream.range(1, 4).mapToObj(index -> compressionOf(out, index)))
                .containsExactly("deflate:5", "deflate:5", "none");
    }

    @Test
    void growthAndPluginsAreTold() {
        Path in = write("in.h5", "deflate", 0);
        Child plain = Cli.run("convert", in, directory.resolve("plain.h5"));
        assertThat(plain.status()).isZero();
        assertThat(plain.err())
                .contains("in.h5: the output is less compact", "--compression keep")
                .doesNotContain("plugin", "staged");
        assertThat(Cli.run("convert", in, directory.resolve("same.h5"), "--compress", "keep")
                        .err())
                .isEmpty();
        assertThat(Cli.run("convert", in, directory.resolve("zstd.h5"), "--compress", "zstd")
                        .err())
                .contains("plugin for zstd");
    }

    @ParameterizedTest
    @ValueSource(ints = {3, CELLS})
    void float32LeavesAloneWhatItWouldRuin(int count) {
        Path in = directory.resolve("in.h5");
        double[] values =
                DoubleStream.iterate(0.1, value -> value + 1).limit(count).toArray();
        try (Series series = Series.create(in);
                Iteration iteration = series.createIteration(0)) {
            Mesh mesh = iteration.createMesh("m", Grid.cartesian("x"));
            Map.of("usual", 1.0, "huge", 1e39, "tiny", 1e-50)
                    .forEach((name, scale) -> mesh.createComponent(name, DataType.FLOAT64, count)
                            .store(Arrays.stream(values)
                                    .map(value -> value * scale)
                                    .toArray()));
            iteration
                    .createMesh("c", Grid.cartesian("x"))
                    .createScalar(DataType.COMPLEX128, 1)
                    .store(new double[] {0.1, Double.NEGATIVE_INFINITY});
            ParticleSpecies species = iteration.createSpecies("e", count);
            species.createRecord("position")
                    .createComponent("x", DataType.FLOAT64)
                    .store(values);
            species.createRecord("id").createScalar(DataType.FLOAT64).store(values);
            iteration.group().createDataset("custom", DataType.FLOAT64, count).store(values);
            iteration.commit();
        }
        Path out = directory.resolve("out.zarr");
        Child convert = Cli.run("convert", in, out, "--float32");
        convert.succeeded();
        assertThat(convert.err().lines()).hasSize(2).allMatch(line -> line.endsWith("so it stays float64"));
        try (Series series = Series.open(out);
                Series original = Series.open(in)) {
            Group top = series.iteration(0).group();
            assertThat(top.walk()
                            .filter(node -> node instanceof Dataset dataset
                                    && dataset.type().partType() == DataType.FLOAT32)
                            .map(Node::path))
                    .containsExactlyInAnyOrder("meshes/m/usual", "meshes/c", "particles/e/position/x");
            assertThat(top.dataset("meshes/m/usual").load().toFloats()[count - 1])
                    .isEqualTo((float) values[count - 1]);
            assertThat(Diff.of(original, series).withTolerance(0, 0x1p-24).run())
                    .isEmpty();
        }
    }
}
