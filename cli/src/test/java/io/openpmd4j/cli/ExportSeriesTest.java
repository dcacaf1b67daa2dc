package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.openpmd4j.Component;
import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.Source;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.error.Problem;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.Sample;
import io.openpmd4j.validate.Check;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Saving a selection as a series, with {@code export} and {@code writeTo}. */
class ExportSeriesTest {
    private static final double EV_OVER_C = 5.344285992678308e-28;

    @TempDir
    Path directory;

    private Path fields() {
        Path path = directory.resolve("fields.h5");
        Random random = new Random(1);
        try (Series series = Series.create(path)) {
            for (long index : new long[] {10, 20, 30}) {
                Iteration iteration =
                        index == 20 ? series.createIteration(index) : Sample.fill(series.createIteration(index));
                Mesh b = iteration.createMesh(
                        "B", Grid.cartesian("z", "y", "x").withSpacing(1, 2, 3).withUnitSI(1e-6));
                b.setUnitDimension(UnitDimension.MAGNETIC_FIELD);
                b.createComponent("x", DataType.FLOAT32, 8, 6, 4)
                        .setUnitSI(5)
                        .setPosition(0.5, 0, 0)
                        .store(Source.of(random.doubles(192).toArray()).narrowed());
                b.createConstant("y", Attribute.of(1.0), 8, 6, 4);
                Mesh modes = iteration.createMesh("J", Grid.thetaMode(2));
                for (String name : List.of("r", "t")) {
                    modes.createComponent(name, DataType.FLOAT64, 3, 5, 6)
                            .setPosition(0.5, 0)
                            .store(random.doubles(90).toArray());
                }
                iteration.commit();
            }
        }
        return path;
    }

    private void assertSavedAsItIs(Field field, String component) {
        Path out = directory.resolve("out.zarr");
        field.writeTo(out, Options.defaults().withOverwrite(true));
        try (Series series = Series.open(out)) {
            Field saved = Field.of(series.iteration(30).meshes().get(0), component);
            assertThat(saved.load()).isEqualTo(field.load());
            assertThat(saved.unit()).isEqualTo(field.unit());
            assertThat(saved.axes()).zipSatisfy(field.axes(), (actual, expected) -> {
                assertThat(actual.label() + actual.unit()).isEqualTo(expected.label() + expected.unit());
                assertThat(actual.coordinates())
                        .containsExactly(expected.coordinates(), within(1e-12 * expected.spacing()));
            });
            assertThat(Check.of(series).run()).noneMatch(problem -> problem.severity() == Problem.Severity.ERROR);
        }
    }

    @Test
    void aSavedFieldReadsAsTheSameField() {
        try (Series series = Series.open(fields())) {
            Field b = Field.of(series.iteration(30).mesh("B"), "x");
            assertSavedAsItIs(b.slice("y", 2).between("z", 2e-6, 7e-6).stride("z", 2), "x");
            assertSavedAsItIs(b.project("x").slice("z", 1), "");
            Mesh modes = series.iteration(30).mesh("J");
            assertSavedAsItIs(Field.of(modes, "r").between("r", -3, 3).stride("z", 2), "r");
            assertSavedAsItIs(Field.of(modes, "r").atAngle(1), "");
            assertSavedAsItIs(Field.of(modes, "x").mode(1).between("r", 0, 9), "");
        }
    }

    @Test
    void exportCutsAllComponentsInTheChosenIterations() {
        Path in = fields();
        Path out = directory.resolve("coarse.bp5");
        Cli.run("export", in, "B", "--index", "y=1", "--average", "z=4", "--iterations", "20:", "-o", out)
                .succeeded();
        try (Series series = Series.open(out);
                Series original = Series.open(in)) {
            assertThat(series.iterations()).map(Iteration::index).containsExactly(20L, 30L);
            Mesh b = series.iteration(20).mesh("B");
            assertThat(b.component("y").constant()).isPresent();
            assertThat(b.component("x").type()).isEqualTo(DataType.FLOAT32);
            assertThat(b.component("x").shape()).containsExactly(2, 4);
            assertThat(Field.of(b, "x").statistics().mean())
                    .isCloseTo(
                            Field.of(original.iteration(20).mesh("B"), "x")
                                    .slice("y", 1)
                                    .statistics()
                                    .mean(),
                            within(1e-6));
        }
        assertThat(Cli.run("export", in, "B", "-o", out).err()).contains("exists");
        Cli.run("export", in, "e", "-o", directory.resolve("e_%T.json")).succeeded();
        assertThat(directory.toFile().list()).contains("e_10.json", "e_20.json", "e_30.json");
    }

    @Test
    void allMeshesAreCutAlike() {
        Path out = directory.resolve("all.h5");
        Child result = Cli.run("export", fields(), "meshes", "-i", 20, "--average", "z=2", "-o", out);
        assertThat(result.err()).isEmpty();
        try (Series series = Series.open(out)) {
            assertThat(series.iteration(20).mesh("B").component("y").shape()).containsExactly(4, 6, 4);
            assertThat(series.iteration(20).mesh("J").component("t").shape()).containsExactly(3, 5, 3);
        }
        Child some =
                Cli.run("export", directory.resolve("fields.h5"), "meshes", "--index", "x=0", "-o", out, "--overwrite");
        assertThat(some.status()).isEqualTo(1);
        assertThat(some.err()).hasLineCount(1).contains("meshes/J: left out: there is no axis 'x'");
    }

    @ParameterizedTest
    @CsvSource({
        "e -o @a.csv --thin 0.5, is a series",
        "e -o @a.h5 -q x, every record",
        "e -o @a.h5 -i 20, no mesh or species",
        "particles/ions -o @a_%T.h5, no chosen iteration has",
        "e -o @a.h5 --thin 10, at most 1",
        "e -o @a.h5 --average x=2, only a mesh",
        "B -o @a.h5 --average w=2, no axis",
        "B -o @a.h5 --history rms, .csv",
        "B -o @fields.h5 --overwrite, overlaps the input"
    })
    void aWrongRequestWritesNothing(String arguments, String message) {
        Child result = Cli.run(Stream.concat(
                        Stream.of("export", fields()),
                        Stream.of(arguments.split(" "))
                                .map(word -> word.startsWith("@") ? directory.resolve(word.substring(1)) : word))
                .toArray());
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains(message);
        assertThat(directory.toFile().list()).containsExactly("fields.h5");
    }

    /** Writes a bunch as Bmad does: with no level for the species, numbers as lists of one, and some particles lost. */
    private Path bunch() {
        Path path = directory.resolve("bunch.h5");
        int count = 2000;
        Random random = new Random(2);
        try (Series series = Series.create(path, Options.defaults().withPlainTree(true))) {
            Map.of(
                            "openPMD",
                            "2.0.0",
                            "openPMDextension",
                            "BeamPhysics;SpeciesType",
                            "basePath",
                            "/data/%T/",
                            "particlesPath",
                            "particles/")
                    .forEach(series.root()::setAttribute);
            Iteration iteration = series.createIteration(1);
            Group bunch = iteration.group().createGroup("particles");
            bunch.setAttribute("speciesType", "electron");
            bunch.setAttribute("numParticles", Attribute.of(DataType.INT32, new long[] {count}));
            double[] weights = random.doubles(count, 1e-15, 3e-15).toArray();
            int[] status =
                    IntStream.range(0, count).map(i -> i % 10 == 0 ? 2 : 1).toArray();
            bunch.setAttribute("chargeUnitSI", Attribute.of(new double[] {1}));
            bunch.setAttribute(
                    "totalCharge",
                    Attribute.of(new double[] {Arrays.stream(weights).sum()}));
            bunch.setAttribute("chargeLive", Attribute.of(new double[] {
                IntStream.range(0, count)
                        .filter(i -> status[i] == 1)
                        .mapToDouble(i -> weights[i])
                        .sum()
            }));
            record(bunch, "weight", UnitDimension.CHARGE, 1, weights);
            record(
                    bunch,
                    "time",
                    UnitDimension.TIME,
                    1,
                    random.doubles(count, 0, 1e-12).toArray());
            Group position = bunch.createGroup("position");
            Group momentum = bunch.createGroup("momentum");
            for (String axis : List.of("x", "y", "z")) {
                record(
                        position,
                        axis,
                        UnitDimension.LENGTH,
                        1,
                        random.doubles(count, -1e-3, 1e-3).toArray());
                double mean = axis.equals("z") ? 4e7 : 0;
                record(
                        momentum,
                        axis,
                        UnitDimension.MOMENTUM,
                        EV_OVER_C,
                        random.doubles(count, mean - 1e4, mean + 1e4).toArray());
            }
            Dataset states = bunch.createDataset("particleStatus", DataType.INT32, count);
            states.setAttribute("unitSI", 1.0);
            states.setAttribute("unitDimension", Attribute.of(UnitDimension.NONE.powers()));
            states.store(status);
            bunch.createDataset(
                    "label",
                    Attribute.of(
                            IntStream.range(0, count).mapToObj(i -> "p" + i).toList()));
            iteration.commit();
        }
        return path;
    }

    private static void record(Group parent, String name, UnitDimension dimension, double unit, double[] values) {
        Dataset dataset = parent.createDataset(name, DataType.FLOAT64, values.length);
        dataset.setAttribute("unitSI", unit);
        dataset.setAttribute("unitDimension", Attribute.of(dimension.powers()));
        dataset.store(values);
    }

    @Test
    void aBunchKeepsItsFormAndStatesItsNewTotals() {
        Path out = directory.resolve("half.h5");
        Path in = bunch();
        Cli.run("export", in, "electron", "--where", "x=0:", "--thin", 0.5, "-o", out)
                .succeeded();
        try (Series series = Series.open(out);
                Series original = Series.open(in)) {
            Group bunch = series.iteration(1).group().group("particles");
            double[] weights = bunch.dataset("weight").load().toDoubles();
            int[] status = bunch.dataset("particleStatus").load().toInts();
            assertThat(bunch.attribute("numParticles"))
                    .isEqualTo(Attribute.of(DataType.INT32, new long[] {weights.length}));
            Particles all = Particles.of(original.iteration(1).species("electron"));
            assertThat(bunch.attribute("totalCharge").asDouble())
                    .isCloseTo(Arrays.stream(weights).sum(), withinPercentage(1e-9))
                    .isCloseTo(Arrays.stream(all.above("x", 0).load("weight")).sum(), withinPercentage(1e-9));
            assertThat(bunch.attribute("chargeLive").asDouble())
                    .isCloseTo(
                            IntStream.range(0, weights.length)
                                    .filter(i -> status[i] == 1)
                                    .mapToDouble(i -> weights[i])
                                    .sum(),
                            withinPercentage(1e-9));
            double[] x = all.load("x");
            assertThat(bunch.dataset("label").load().textBytes().stream()
                            .mapToDouble(label ->
                                    x[Integer.parseInt(new String(label, StandardCharsets.UTF_8).substring(1))])
                            .toArray())
                    .isEqualTo(bunch.dataset("position/x").load().toDoubles());
        }
    }

    /** The property {@code bunch} names another file to take. */
    @Test
    @Tag(Peers.TAG)
    void beamPhysicsFindsOurStatisticsInASelection() {
        Path out = directory.resolve("half.h5");
        try (Series series =
                Series.open(System.getProperty("bunch") != null ? Path.of(System.getProperty("bunch")) : bunch())) {
            Particles half = Particles.of(series.iterations().get(0).species().get(0))
                    .above("x", 0)
                    .between("particleStatus", 1, 1);
            half.writeTo(out);
            Map<String, Double> seen = PeerView.of("bunch", out);
            assertThat(seen.get("n_particle")).isEqualTo((double) half.count());
            Map.of(
                            "charge", Arrays.stream(half.load("weight")).sum(),
                            "mean_x", half.statistics("x").mean(),
                            "sigma_x", half.statistics("x").spread(),
                            "sigma_t", half.statistics("t").spread(),
                            "mean_gamma", half.statistics("gamma").mean())
                    .forEach((name, ours) ->
                            assertThat(seen.get(name)).as(name).isCloseTo(ours, withinPercentage(1e-5)));
            // Its covariances are those of a sample, with n - 1 in place of n.
            assertThat(seen.get("norm_emit_x"))
                    .isCloseTo(
                            half.statistics().normalizedEmittance("x"),
                            withinPercentage(150.0 / (double) half.count()));
        }
    }

    /** The property {@code particles} sets the size, and {@code heap} the megabytes. */
    @Test
    @Tag(Peers.TAG)
    void aSelectionFromMoreThanTheHeapPassesTheValidator() {
        long count = Long.getLong("particles", 6_000_000);
        Path in = directory.resolve("big.bp5");
        try (Series series = Series.create(in);
                Iteration iteration = series.createIteration(0)) {
            ParticleSpecies species = iteration.createSpecies("e", count);
            Component x = species.createRecord("position").createComponent("x", DataType.FLOAT64);
            Component id = species.createRecord("id").createScalar(DataType.UINT64);
            x.storeInPlace(
                    x.box(),
                    (piece, bytes) -> LongStream.range(piece.offset(0), piece.end(0))
                            .forEach(i -> bytes.putDouble((double) (i % 10))));
            id.storeInPlace(
                    id.box(),
                    (piece, bytes) ->
                            LongStream.range(piece.offset(0), piece.end(0)).forEach(bytes::putLong));
            iteration.commit();
        }
        Path out = directory.resolve("most.h5");
        Child.run(Child.java(
                        List.of("-Xmx" + Integer.getInteger("heap", 64) + "m"),
                        Main.class,
                        "export",
                        in,
                        "e",
                        "--where",
                        "x=1:",
                        "-o",
                        out))
                .succeeded();
        assertThat(Peers.run(Peers.CURRENT, "openPMD_check_h5", "-i", out).succeeded())
                .contains("Result: 0 Errors");
        try (Series series = Series.open(out)) {
            Component ids = series.iteration(0).species("e").record("id").scalar();
            assertThat(ids.shape()).containsExactly(count - (count + 9) / 10);
            for (Box piece : ids.box().split(1 << 20)) {
                long[] expected = LongStream.range(piece.offset(0), piece.end(0))
                        .map(i -> i + i / 9 + 1)
                        .toArray();
                assertThat(Arrays.mismatch(ids.load(piece).toLongs(), expected)).isEqualTo(-1);
            }
        }
    }
}
