package io.openpmd4j.hdf5.internal.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Component;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Peers;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** openPMD-api and the validator judge the series that the public API writes. */
@Tag(Peers.TAG)
class ReferencePeerTest {
    private static final String SCRIPT = "testdata/peers/hdf5/reference.py";

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"s.h5", "s_%T.h5"})
    void everyTypeAndLayoutIsValidAndReadsInOpenPmdApi(String name) {
        List<String> expected = new ArrayList<>();
        try (Series series = Series.create(directory.resolve(name), Options.defaults());
                Iteration iteration = series.createIteration(5)) {
            storeMeshes(iteration, expected);
            storeAttributes(iteration.group(), expected);
            ParticleSpecies electrons = iteration.createSpecies("e");
            Component x = electrons.createRecord("position").createComponent("x", DataType.FLOAT32);
            x.append(new float[] {1, 2});
            series.flush();
            x.append(new float[] {3});
            electrons.createRecord("charge").setConstant(-1);
            expected.addAll(List.of("e/position/x float32 [1.0, 2.0, 3.0]", "e/charge float64 [-1.0, -1.0, -1.0]"));
            iteration.commit();
        }
        Child reader = Peers.run(Peers.CURRENT, "python", Peers.inProject(SCRIPT), directory.resolve(name));
        assertThat(reader.succeeded().lines()).contains("iterations [5]").containsAll(expected);
        assertThat(reader.err()).isEmpty();
        assertThat(Peers.run(Peers.CURRENT, "openPMD_check_h5", "-i", directory.resolve(name.replace("%T", "5")))
                        .succeeded())
                .contains("Result: 0 Errors");
    }

    @Test
    void takesTurnsWithOpenPmdApiOnItsFile() {
        Path path = directory.resolve("s.h5");
        Peers.python(SCRIPT, path, 0, 1);
        takeTurns(path);
    }

    @Test
    void takesTurnsWithOpenPmdApiOnOurFile() {
        Path path = directory.resolve("s.h5");
        try (Series series = Series.create(path, Options.defaults())) {
            add(series, 0, 2);
        }
        takeTurns(path);
    }

    private static void takeTurns(Path path) {
        try (Series series = Series.append(path, Options.defaults())) {
            add(series, 2, 2000);
        }
        assertThat(Peers.python(SCRIPT, path, 2000, 2001).lines()).contains(iterationsBelow(2002));
        try (Series series = Series.append(path, Options.defaults())) {
            series.truncateAfter(2000);
            add(series, 2001, 2003);
        }
        assertThat(Peers.python(SCRIPT, path).lines())
                .contains(iterationsBelow(2003), "E/x float64 [[2002.0, 2003.0, 2004.0], [2005.0, 2006.0, 2007.0]]");
        Peers.python(SCRIPT, path, 2003);
        try (Series series = Series.open(path, Options.defaults())) {
            assertThat(series.iterations()).hasSize(2004);
            for (Iteration iteration : series.iterations()) {
                assertThat(iteration.mesh("E").component("x").load().toDoubles())
                        .isEqualTo(field(iteration.index()));
            }
        }
    }

    private static void add(Series series, long from, long to) {
        for (long index = from; index < to; index++) {
            try (Iteration iteration = series.createIteration(index)) {
                iteration
                        .createMesh("E", Grid.cartesian("y", "x"))
                        .createComponent("x", DataType.FLOAT64, 2, 3)
                        .store(field(index));
                iteration.commit();
            }
        }
    }

    private static double[] field(long index) {
        return LongStream.range(index, index + 6).asDoubleStream().toArray();
    }

    private static String iterationsBelow(int end) {
        return "iterations " + IntStream.range(0, end).boxed().toList();
    }

    private static void storeMeshes(Iteration iteration, List<String> expected) {
        Map<String, DatasetOptions> layouts = Map.of(
                "contiguous", DatasetOptions.defaults(),
                "chunked", DatasetOptions.defaults().withChunks(2),
                "deflated", DatasetOptions.defaults().withCompression(Compression.deflate(1)));
        layouts.forEach((layout, options) -> {
            Mesh mesh = iteration.createMesh(layout, Grid.cartesian("x"));
            for (DataType type : DataType.values()) {
                String values = type.isInteger()
                        ? "[1, 2, 3]"
                        : type.isComplex() ? "[(1+2j), (3+4j), (5+6j)]" : "[1.0, 2.0, 3.0]";
                if (type.isInteger() || type.partType() == DataType.FLOAT32 || type.partType() == DataType.FLOAT64) {
                    ByteBuffer bytes = Attribute.of(
                                    type,
                                    LongStream.rangeClosed(1, type.isComplex() ? 6 : 3)
                                            .toArray())
                            .bytes();
                    mesh.createComponent(type.toString(), type, new long[] {3}, options)
                            .store(bytes);
                    expected.add(layout + "/" + type + " " + type + " " + values);
                }
            }
        });
    }

    private static void storeAttributes(Group group, List<String> expected) {
        group.setAttribute("flag", Attribute.of(true));
        group.setAttribute("text", "10 µm");
        group.setAttribute("texts", Attribute.of(List.of("r", "θ")));
        group.setAttribute(
                "complex",
                Attribute.of(DataType.COMPLEX128, new double[] {1, 2}).withShape());
        group.setAttribute("extended", Attribute.of(DataType.LONG_DOUBLE, 1.5));
        group.setAttribute("deck", "x".repeat(80_000));
        expected.addAll(List.of(
                "flag True",
                "text 10 µm",
                "texts ['r', 'θ']",
                "complex (1+2j)",
                "extended 1.5",
                "deck " + "x".repeat(80_000)));
    }
}
