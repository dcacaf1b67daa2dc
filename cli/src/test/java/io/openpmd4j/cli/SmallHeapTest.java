package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs with many meshes, series, open iterations or blocks stay within a small heap, and as little direct memory. */
class SmallHeapTest {
    private static final Grid PLANE = Grid.cartesian("y", "x");
    private static final Options PACKED = Options.parse("{\"dataset\": {\"compression\": \"deflate:1\"}}");

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "meshes, s.h5",
        "meshes, s.bp5",
        "meshes, s_%T.bp5",
        "series, s.h5",
        "series, s.bp5",
        "series, s.zarr",
        "iterations, s_%T.h5",
        "iterations, s.bp5",
        "iterations, s.zarr"
    })
    void manyFit(String what, String name) {
        assertThat(Child.runIn(
                                directory,
                                Child.java(
                                        List.of("-Xmx64m", "-XX:TieredStopAtLevel=1"), SmallHeapTest.class, what, name))
                        .succeeded()
                        .strip())
                .isEqualTo("all values are right");
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.h5", "s.bp5", "s.zarr"})
    void readingBlockByBlockScansNoList(String name) {
        JobGrowthTest.assertLinear(600, count -> {
            Path path = directory.resolve(count + name);
            try (Series series = Series.create(path);
                    Iteration iteration = series.createIteration(0)) {
                Component rho = iteration.createMesh("rho", PLANE).createScalar(DataType.FLOAT64, 64L * count, 4096);
                for (long i = 0; i < count; i++) {
                    rho.store(Box.of(new long[] {64 * i, i * 613 % 4000}, new long[] {2, 2}), new double[4]);
                }
                iteration.commit();
            }
            return JobGrowthTest.allocatedBy(() -> {
                try (Series series = Series.open(path)) {
                    Component rho = series.iteration(0).mesh("rho").scalar();
                    rho.blocks()
                            .forEach(block -> rho.load(block.box()
                                    .withRange(0, block.box().offset(0), 1)
                                    .withRange(1, block.box().offset(1), 1)));
                }
            });
        });
    }

    public static void main(String[] arguments) {
        switch (arguments[0]) {
            case "meshes" -> meshes(arguments[1]);
            case "series" -> series(arguments[1]);
            default -> iterations(arguments[1]);
        }
        System.out.println("all values are right");
    }

    private static void meshes(String name) {
        try (Series series = Series.create(name);
                Iteration iteration = series.createIteration(0)) {
            for (int i = 0; i < 10_000; i++) {
                iteration
                        .createMesh("m" + i, PLANE)
                        .createScalar(DataType.FLOAT64, 1, 1)
                        .store(new double[] {i});
            }
            iteration.commit();
        }
        try (Series series = Series.open(name)) {
            assertThat(series.iteration(0).meshes())
                    .hasSize(10_000)
                    .allMatch(mesh ->
                            mesh.name().equals("m" + (int) mesh.scalar().load().toDoubles()[0]));
        }
    }

    private static void series(String name) {
        List<Series> all = IntStream.range(0, 150)
                .mapToObj(i -> Series.create(i + name, PACKED))
                .toList();
        fillSideBySide(
                all.stream().map(series -> series.createIteration(0)).toList(), () -> all.forEach(Series::flush));
        all.forEach(Series::close);
        List<Series> readers =
                IntStream.range(0, 150).mapToObj(i -> Series.open(i + name)).toList();
        readers.forEach(series -> check(series.iteration(0)));
        readers.forEach(Series::close);
    }

    private static void iterations(String name) {
        try (Series series = Series.create(name, PACKED)) {
            fillSideBySide(
                    IntStream.range(0, 150).mapToObj(series::createIteration).toList(), series::flush);
        }
        try (Series series = Series.open(name)) {
            assertThat(series.iterations()).hasSize(150).allSatisfy(SmallHeapTest::check);
        }
    }

    /** Each gets a megabyte, in two halves that complete no chunk alone. */
    private static void fillSideBySide(List<Iteration> open, Runnable flush) {
        List<Component> fields = open.stream()
                .map(iteration -> iteration.createMesh("rho", PLANE).createScalar(DataType.FLOAT64, 512, 256))
                .toList();
        double[] values = new double[512 * 128];
        for (int half = 0; half < 2; half++) {
            Arrays.fill(values, half + 1);
            for (Component rho : fields) {
                rho.store(rho.box().withRange(1, 128L * half, 128), values);
            }
            flush.run();
        }
        open.forEach(Iteration::commit);
    }

    private static void check(Iteration iteration) {
        assertThat(iteration
                        .mesh("rho")
                        .scalar()
                        .load(Box.of(new long[] {300, 127}, new long[] {1, 2}))
                        .toDoubles())
                .containsExactly(1, 2);
    }
}
