package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.Axis;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.convert.Conversion;
import io.openpmd4j.convert.Copy;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.Patch;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.options.Options;
import io.openpmd4j.validate.Check;
import io.openpmd4j.validate.Diff;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CopyTest {
    private static final int COUNT = 300_000;

    @TempDir
    Path directory;

    /** A value that is linear in the position, so that every cut and mean of it can be told from the grid alone. */
    private static double linear(double z, double y, double x) {
        return 1000 * z + 10 * y - x;
    }

    private Series source(String name, int nz, int ny, int nx) {
        Path path = directory.resolve(name);
        try (Series series = Series.create(path);
                Iteration iteration = series.createIteration(7)) {
            series.setAuthor("The laser group");
            iteration.setTime(3).setTimeUnitSI(1e-15);
            Mesh e = iteration.createMesh(
                    "E", Grid.cartesian("z", "y", "x").withSpacing(2, 0.5, 0.25).withOffset(-8, 1, 3));
            e.setTimeOffset(0.5).setAttribute("note", "kept");
            double[] values = new double[nz * ny * nx];
            Arrays.setAll(
                    values, i -> linear(-8 + 2 * (i / nx / ny), 1 + 0.5 * (i / nx % ny + 0.5), 3 + 0.25 * (i % nx)));
            e.createComponent("x", DataType.FLOAT64, nz, ny, nx)
                    .setPosition(0, 0.5, 0)
                    .store(values);
            e.createConstant("y", Attribute.of(2f), nz, ny, nx);
            iteration.group().group("meshes").setAttribute("fieldSolver", "Yee");

            ParticleSpecies species = iteration.createSpecies("e", COUNT);
            species.createRecord("position")
                    .createComponent("x", DataType.FLOAT32)
                    .store(floats(i -> i));
            species.createRecord("id")
                    .createScalar(DataType.UINT64)
                    .store(LongStream.range(0, COUNT).map(i -> ~i).toArray());
            species.createRecord("weighting").createScalar(DataType.FLOAT32).store(floats(i -> 1 + i % 3));
            species.createRecord("momentum")
                    .setWeighting(true, 1)
                    .createComponent("x", DataType.FLOAT32)
                    .store(floats(i -> 5 * (1 + i % 3)));
            species.createRecord("charge").setWeighting(false, 1).setConstant(-1);
            species.setPatches(List.of(
                    new Patch(0, 1000, Map.of("x", 0.0), Map.of("x", 1000.0)),
                    new Patch(1000, COUNT - 1000, Map.of("x", 1000.0), Map.of("x", 1e6))));
            iteration
                    .group()
                    .createGroup("solver")
                    .createDataset("residuals", DataType.INT32, 2)
                    .store(new int[] {4, 5});
            iteration.commit();
        }
        return Series.open(path);
    }

    private static float[] floats(java.util.function.IntUnaryOperator value) {
        float[] values = new float[COUNT];
        for (int i = 0; i < COUNT; i++) {
            values[i] = value.applyAsInt(i);
        }
        return values;
    }

    @ParameterizedTest
    @ValueSource(strings = {"h5", "bp5", "zarr"})
    void anIterationArrivesWholeUnderAnotherIndex(String extension) {
        Path there = directory.resolve("there." + extension);
        Path back = directory.resolve("back.h5");
        try (Series source = source("in.h5", 4, 5, 6)) {
            try (Series target = Series.create(there);
                    Iteration iteration = target.createIteration(1)) {
                target.setAuthor("The laser group");
                assertThat(Copy.of(source.iteration(7)).into(iteration)).isEmpty();
                iteration.commit();
                assertThat(target.problems()).isEmpty();
            }
            Conversion.of(there, back).withRenumbering(7, 1).run();
            try (Series copy = Series.open(back)) {
                assertThat(Diff.of(source, copy)
                                .withIgnoredAttributes(List.of("date"))
                                .run())
                        .isEmpty();
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"h5", "bp5", "zarr"})
    void copiesGoToTheTargetsGroupsAndTimeUnitAlsoWithinOneSeries(String extension) {
        try (Series source = source("in.h5", 40, 50, 60);
                Series target = Series.create(directory.resolve("out." + extension))) {
            target.root().setAttribute("meshesPath", "fields/");
            try (Iteration iteration = target.createIteration(0)) {
                iteration.setTimeUnitSI(1e-16);
                Copy field = Copy.of(source.iteration(7).mesh("E"));
                field.withName("F").into(iteration);
                Copy.of(source.iteration(7).species("e")).into(iteration);
                assertThatThrownBy(() -> field.withName("F").into(iteration))
                        .isInstanceOf(MisuseException.class)
                        .hasMessageContaining("exists already");
                iteration.commit();
                assertThatThrownBy(() -> field.into(iteration)).hasMessageContaining("not open");
            }
            try (Iteration iteration = target.createIteration(1)) {
                Copy.of(target.iteration(0)).into(iteration);
                iteration.commit();
            }
            Mesh copy = target.iteration(1).mesh("F");
            assertThat(copy.path()).isEqualTo("fields/F");
            assertThat(copy.timeOffset()).isCloseTo(5, within(1e-12));
            assertThat(copy.component("x").load())
                    .isEqualTo(source.iteration(7).mesh("E").component("x").load());
            assertThat(target.iteration(1)
                            .group()
                            .child("fields")
                            .attribute("fieldSolver")
                            .asString())
                    .isEqualTo("Yee");
            assertThat(target.iteration(1).species("e").count()).isEqualTo(COUNT);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"h5", "bp5", "zarr"})
    void anEditTakesACopyOfItsOwnMesh(String extension) {
        source("in." + extension, 40, 50, 60).close();
        Path path = directory.resolve("in." + extension);
        try (Series series = Series.append(path);
                Iteration edit = series.editIteration(7)) {
            Copy.of(series.iteration(7).mesh("E"))
                    .withAverage("x", 3)
                    .withName("coarse")
                    .into(edit);
            edit.commit();
        }
        try (Series series = Series.open(path)) {
            assertThat(series.iteration(7).mesh("coarse").component("x").shape())
                    .containsExactly(40, 50, 20);
            assertLinear(series.iteration(7).mesh("coarse"));
            assertLinear(series.iteration(7).mesh("E"));
        }
    }

    @Test
    void everyCutLeavesEachValueInItsPlace() {
        Random random = new Random(15);
        int[] shape = {70, 90, 100};
        List<String> labels = List.of("z", "y", "x");
        try (Series source = source("in.h5", shape[0], shape[1], shape[2])) {
            for (int round = 0; round < Integer.getInteger("cuts", 40); round++) {
                Copy copy = Copy.of(source.iteration(7).mesh("E"));
                List<Long> expected = new ArrayList<>();
                for (int axis = 0; axis < 3; axis++) {
                    String label = labels.get(axis);
                    int first = random.nextBoolean() ? 0 : random.nextInt(30);
                    long count = shape[axis] - first - random.nextInt(5);
                    int n = 1 + random.nextInt(7);
                    copy = copy.withCrop(label, first, count);
                    int kind = random.nextInt(axis == round % 3 ? 2 : 3);
                    copy = kind == 0
                            ? copy.withStride(label, n)
                            : kind == 1 ? copy.withAverage(label, n) : copy.withSlice(label, n);
                    if (kind < 2) {
                        expected.add(kind == 0 ? (count + n - 1) / n : count / n);
                    }
                }
                Path out = directory.resolve(round + ".h5");
                copy.writeTo(out);
                try (Series cut = Series.open(out)) {
                    Mesh mesh = cut.iteration(7).mesh("E");
                    assertThat(Longs.asList(mesh.component("y").shape())).isEqualTo(expected);
                    assertThat(Longs.asList(mesh.component("x").shape())).isEqualTo(expected);
                    assertLinear(mesh);
                    assertThat(Check.of(cut).run()).isEmpty();
                }
            }
        }
    }

    private static void assertLinear(Mesh mesh) {
        Field field = Field.of(mesh, "x");
        Map<String, Double> point = new HashMap<>();
        Component stored = mesh.component("x");
        stored.findAttribute("sliceLabels")
                .ifPresent(labels -> IntStream.range(0, labels.count())
                        .forEach(i -> point.put(
                                labels.asStrings().get(i),
                                stored.attribute("slicePositionsSI").asDoubles()[i])));
        double[] values = field.load();
        List<Axis> axes = Lists.reverse(field.axes());
        double worst = 0;
        for (int i = 0; i < values.length; i++) {
            long rest = i;
            for (Axis axis : axes) {
                point.put(axis.label(), axis.coordinate(rest % axis.length()));
                rest /= axis.length();
            }
            worst = Math.max(worst, Math.abs(values[i] - linear(point.get("z"), point.get("y"), point.get("x"))));
        }
        assertThat(worst).isLessThan(1e-8);
    }

    @Test
    void aBlockLargerThanOneLoadIsAveraged() {
        try (Series source = source("in.zarr", 70, 90, 100)) {
            Path out = directory.resolve("mean.json");
            Copy.of(source.iteration(7).mesh("E"))
                    .withAverage("z", 70)
                    .withAverage("y", 90)
                    .withAverage("x", 100)
                    .writeTo(out);
            try (Series cut = Series.open(out)) {
                assertThat(cut.iteration(7).mesh("E").component("x").shape()).containsExactly(1, 1, 1);
                assertLinear(cut.iteration(7).mesh("E"));
            }
        }
    }

    @Test
    void fortranOrderModesAndGapsKeepTheirMeaning() {
        Path in = directory.resolve("in.bp5");
        try (Series series = Series.create(in);
                Iteration iteration = series.createIteration(0)) {
            Mesh fortran = iteration.createMesh("f", Grid.cartesian("x", "y").withSpacing(1, 10));
            fortran.setAttribute("dataOrder", "F");
            fortran.createScalar(DataType.INT16, 2, 6)
                    .store(Box.of(new long[] {0, 1}, new long[] {2, 2}), new short[] {1, 2, 3, 5});
            iteration
                    .createMesh("t", Grid.thetaMode(2))
                    .createScalar(DataType.FLOAT32, 3, 2, 2)
                    .store(new float[] {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11});
            iteration.commit();
        }
        Path out = directory.resolve("out.bp5");
        Conversion.of(in, out)
                .withSelection(from -> List.of(
                        Copy.of(from.mesh("f")).withAverage("x", 2).withAverage("y", 2),
                        Copy.of(from.mesh("t")).withSlice("z", 1)))
                .run();
        try (Series cut = Series.open(out)) {
            Mesh fortran = cut.iteration(0).mesh("f");
            assertThat(fortran.attribute("gridSpacing").asDoubles()).containsExactly(2, 20);
            assertThat(Field.of(fortran).withNanGaps().load()).containsExactly(2, 3.5, Double.NaN);
            Component modes = cut.iteration(0).mesh("t").scalar();
            assertThat(modes.shape()).containsExactly(3, 2, 1);
            assertThat(modes.load().toFloats()).containsExactly(1, 3, 5, 7, 9, 11);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"h5", "bp5", "zarr"})
    void selectedParticlesKeepTheirRecordsAndPatches(String extension) {
        Path out = directory.resolve("out." + extension);
        try (Series source = source("in.h5", 1, 1, 1)) {
            Copy.of(source.iteration(7).species("e"))
                    .withParticles(each ->
                            LongStream.range(0, COUNT).filter(i -> i % 7 == 3).forEach(each))
                    .writeTo(out);
        }
        try (Series series = Series.open(out)) {
            ParticleSpecies species = series.iteration(7).species("e");
            assertThat(species.record("id").scalar().load().toLongs())
                    .isEqualTo(LongStream.range(0, COUNT)
                            .filter(i -> i % 7 == 3)
                            .map(i -> ~i)
                            .toArray());
            assertThat(species.record("position").component("x").type()).isEqualTo(DataType.FLOAT32);
            assertThat(species.record("charge").attribute("shape").asLong()).isEqualTo(species.count());
            assertThat(species.patches()).extracting(Patch::count).containsExactly(143L, species.count() - 143);
            assertThat(species.patches().get(1).first()).isEqualTo(143);
            assertThat(series.iteration(7).time()).isEqualTo(3);
            assertThat(series.iteration(7).meshes()).isEmpty();
            assertThat(series.root().attribute("author").asString()).isEqualTo("The laser group");
            assertThat(Check.of(series).run()).isEmpty();
        }
    }

    @Test
    void thinningKeepsTheTotalWeightAndEachRealParticle() {
        Path out = directory.resolve("out.h5");
        try (Series source = source("in.h5", 1, 1, 1)) {
            Copy.of(source.iteration(7).species("e")).withThinning(0.01, 3).writeTo(out);
        }
        try (Series series = Series.open(out)) {
            Particles few = Particles.of(series.iteration(7).species("e"));
            assertThat(few.count()).isBetween(2800L, 3200L);
            assertThat(Arrays.stream(few.load("w")).sum()).isCloseTo(2.0 * COUNT, withinPercentage(1e-4));
            assertThat(few.statistics("px").minimum()).isCloseTo(5, within(1e-5));
            assertThat(few.statistics("px").maximum()).isCloseTo(5, within(1e-5));
            assertThat(few.statistics("charge").mean()).isEqualTo(-1);
            assertThat(few.statistics("x").mean()).isCloseTo(COUNT / 2.0, withinPercentage(5));
        }
    }

    @Test
    void whatCannotBeDoneLeavesNoOutput() {
        Path out = directory.resolve("out.h5");
        try (Series source = source("in.h5", 2, 3, 4)) {
            Copy mesh = Copy.of(source.iteration(7).mesh("E"));
            Copy species = Copy.of(source.iteration(7).species("e"));
            assertThatThrownBy(() -> mesh.withSlice("r", 0)).hasMessageContaining("the axes are [z, y, x]");
            assertThatThrownBy(() -> mesh.withSlice("z", 2).writeTo(out)).hasMessageContaining("2 cells along z");
            assertThatThrownBy(() -> mesh.withCrop("z", 1, 2).writeTo(out)).hasMessageContaining("2 cells along z");
            assertThatThrownBy(() -> mesh.withAverage("x", 5).writeTo(out)).hasMessageContaining("4 cells along x");
            assertThatThrownBy(() -> mesh.withThinning(0.5, 0)).isInstanceOf(MisuseException.class);
            assertThatThrownBy(() -> species.withThinning(2, 0)).isInstanceOf(MisuseException.class);
            assertThatThrownBy(() -> species.withParticles(
                                    each -> LongStream.of(2, 1).forEach(each))
                            .writeTo(out))
                    .hasMessageContaining("must rise");
            assertThatThrownBy(
                            () -> mesh.writeTo(source.path(), Options.defaults().withOverwrite(true)))
                    .hasMessageContaining("overlaps the input");
        }
        assertThat(directory.toFile().list()).containsExactly("in.h5");
    }
}
