package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.openpmd4j.Component;
import io.openpmd4j.Dataset;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.Source;
import io.openpmd4j.convert.Conversion;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.Patch;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.ErrorBound;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.ThreadRanks;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoundingTest {
    private static final int CASES = Integer.getInteger("rounding.cases", 150);
    private static final int ROWS = 64;
    private static final int COLUMNS = 200;
    private static final double UNIT = 250;

    @TempDir
    Path folder;

    private record Case(ErrorBound bound, double unit, double[] values) {}

    /** The judge is exact decimal arithmetic, on numbers of every size that the type has. */
    @ParameterizedTest
    @EnumSource(names = {"FLOAT32", "FLOAT64", "COMPLEX64", "COMPLEX128"})
    void everyElementIsWithinItsBound(DataType type) {
        Random random = new Random(type.ordinal());
        boolean single = type.partType() == DataType.FLOAT32;
        List<Case> cases = new ArrayList<>();
        Path file = write("s.h5", Options.defaults(), iteration -> {
            for (int i = 0; i < CASES; i++) {
                Case each = randomCase(random, single, ErrorBound.Kind.values()[i % 4]);
                cases.add(each);
                long[] shape = {each.values.length / (type.isComplex() ? 2 : 1)};
                Dataset dataset = iteration.group().createDataset("d" + i, type, shape, bounded(each.bound));
                dataset.setAttribute("unitSI", each.unit);
                double[] given = each.values.clone();
                dataset.store(Source.of(given).narrowed());
                assertThat(Arrays.equals(given, each.values)).isTrue();
            }
        });
        int changed = 0;
        try (Series series = Series.open(file)) {
            for (int i = 0; i < CASES; i++) {
                Dataset dataset = series.iteration(0).group().dataset("d" + i);
                changed += check(cases.get(i), dataset);
            }
        }
        assertThat(changed).isGreaterThan(10 * CASES);
    }

    private static Case randomCase(Random random, boolean single, ErrorBound.Kind kind) {
        int lowest = single ? -149 : -1074;
        int highest = single ? 127 : 1023;
        int centre = switch (random.nextInt(4)) {
            case 0 -> lowest + random.nextInt(60);
            case 1 -> highest - random.nextInt(10);
            default -> random.nextInt(lowest, highest);
        };
        double greatest = single ? Float.MAX_VALUE : Double.MAX_VALUE;
        double[] special = {
            Double.NaN,
            Double.NEGATIVE_INFINITY,
            Double.POSITIVE_INFINITY,
            0,
            -0.0,
            Math.scalb(1.0, lowest),
            greatest,
            -greatest
        };
        int specials = random.nextBoolean() ? special.length : special.length - 2;
        double[] values = new double[40];
        Arrays.setAll(values, at -> {
            double value = random.nextInt(12) == 0
                    ? special[random.nextInt(specials)]
                    : Math.scalb(random.nextDouble(-2, 2), centre - random.nextInt(12));
            return single ? (float) value : value;
        });
        double digits = random.nextInt(4) == 0 ? 1 : random.nextDouble(1, 2);
        int below = random.nextInt(random.nextBoolean() ? 12 : 70);
        double amount = kind == ErrorBound.Kind.SI || kind == ErrorBound.Kind.STORED
                ? Math.scalb(digits, centre - below)
                : Math.scalb(digits, -1 - below);
        return new Case(new ErrorBound(kind, amount), random.nextBoolean() ? 1 : random.nextDouble(-9, 9), values);
    }

    /** Returns how many elements have changed. */
    private static int check(Case given, Dataset stored) {
        double[] found = stored.load().toDoubles();
        int parts = stored.type().isComplex() ? 2 : 1;
        BigDecimal amount = new BigDecimal(given.bound.amount());
        BigDecimal unit = new BigDecimal(given.bound.kind() == ErrorBound.Kind.SI ? given.unit : 1);
        double[] finite =
                DoubleStream.of(given.values).filter(Double::isFinite).sorted().toArray();
        BigDecimal range = new BigDecimal(finite[finite.length - 1]).subtract(new BigDecimal(finite[0]));
        int changed = 0;
        for (int element = 0; element < found.length; element += parts) {
            BigDecimal error = BigDecimal.ZERO;
            BigDecimal size = BigDecimal.ZERO;
            for (int at = element; at < element + parts; at++) {
                if (Double.isFinite(given.values[at])) {
                    BigDecimal exact = new BigDecimal(given.values[at]);
                    error = error.add(new BigDecimal(found[at]).subtract(exact).pow(2));
                    size = size.add(exact.pow(2));
                } else {
                    assertThat(Double.compare(found[at], given.values[at])).isZero();
                }
            }
            BigDecimal asked = switch (given.bound.kind()) {
                case SI, STORED -> amount.pow(2);
                case RELATIVE -> amount.pow(2).multiply(size);
                case RANGE -> amount.multiply(range).pow(2);
            };
            BigDecimal recorded = new BigDecimal(stored.maxAbsoluteError())
                    .pow(2)
                    .add(new BigDecimal(stored.maxRelativeError()).pow(2).multiply(size));
            assertThat(error.multiply(unit.pow(2)).compareTo(asked) <= 0 && error.compareTo(recorded) <= 0)
                    .as("%s became %s at %s", given.values[element], found[element], given.bound)
                    .isTrue();
            changed += error.signum();
        }
        return changed;
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.h5", "s.bp5", "s.zarr", "s.json"})
    void everyWayOfStoringRoundsAlikeAndLeavesTheCallersArray(String name) {
        double[] values = wave(0);
        List<Double> items = DoubleStream.of(values).boxed().toList();
        Options options = Options.parse("dataset = { max_error = 0.125 }");
        Path file = write(name, options, iteration -> {
            Mesh mesh = iteration.createMesh("m", Grid.cartesian("x"));
            long count = values.length;
            Box all = Box.whole(count);
            mesh.createComponent("whole", DataType.FLOAT64, count).store(values);
            mesh.createComponent("deferred", DataType.FLOAT64, count).storeDeferred(values);
            mesh.createComponent("items", DataType.FLOAT64, count).store(all, items, Double::doubleValue);
            mesh.createComponent("filled", DataType.FLOAT64, count)
                    .storeInPlace(
                            all,
                            (piece, bytes) ->
                                    bytes.asDoubleBuffer().put(values, (int) piece.offset(0), (int) piece.count()));
            Component tiles = mesh.createComponent("tiles", DataType.FLOAT64, count);
            all.split(1000).forEach(tile -> tiles.store(tile, Source.of(values).region(tile)));
            Component grown = mesh.createComponent("grown", DataType.FLOAT64, 0);
            all.split(1000).forEach(tile -> grown.append(Source.of(values).region(tile)));
        });
        assertThat(values).isEqualTo(wave(0));
        double[] expected = DoubleStream.of(values)
                .map(value -> Math.rint(4 * value) / 4 + 0.0)
                .toArray();
        try (Series series = Series.open(file)) {
            assertThat(series.iteration(0).mesh("m").components()).hasSize(6).allSatisfy(component -> {
                assertThat(component.load()).isEqualTo(Values.of(DataType.FLOAT64, expected));
                assertThat(component.maxAbsoluteError()).isEqualTo(0.125);
            });
        }
    }

    @Test
    void aUnitThatWouldBreakTheBoundIsRefused() {
        write("s.h5", Options.defaults().withDatasets(bounded(ErrorBound.absolute(1))), iteration -> {
            Component rho = iteration.createMesh("rho", Grid.cartesian("x")).createScalar(DataType.FLOAT64, 2);
            rho.store(new double[] {0.4, 7.3});
            assertThatThrownBy(() -> rho.setUnitSI(10))
                    .isInstanceOf(MisuseException.class)
                    .hasMessageContaining("set unitSI before");
            assertThat(rho.setUnitSI(0.5).maxAbsoluteError()).isEqualTo(1);
        });
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "--max-error=*=1%| meshes/E/x particles/e/momentum/x",
                "--max-error=particles/*/*=1%| particles/e/momentum/x",
                "--max-error=particles/*/position=1%| particles/e/position/x",
                "--max-error=particles/e/weighting=1%,*=2%,meshes=none| particles/e/momentum/x particles/e/weighting",
                "--outconfig=dataset.max_error='1%'| meshes/E/x particles/e/momentum/x",
                "--outconfig=dataset=[{select='.*/position/.*',cfg.max_error='1%'}]| particles/e/position/x"
            })
    void positionsAndWeightsAreRoundedOnlyWhenNamed(String flag, String rounded) {
        Path input = sample("in.h5", 0);
        Cli.run("convert", input, folder.resolve("out.zarr"), flag, "--compress", "zstd")
                .succeeded();
        try (Series before = Series.open(input);
                Series after = Series.open(folder.resolve("out.zarr"))) {
            List<Dataset> all = after.iteration(0)
                    .group()
                    .walk()
                    .filter(Dataset.class::isInstance)
                    .map(Dataset.class::cast)
                    .toList();
            assertThat(all)
                    .filteredOn(each -> !each.load()
                            .equals(before.iteration(0)
                                    .group()
                                    .dataset(each.path())
                                    .load()))
                    .isEqualTo(all.stream()
                            .filter(each -> each.maxAbsoluteError() > 0)
                            .toList())
                    .map(Dataset::path)
                    .containsExactlyInAnyOrder(rounded.split(" "));
        }
    }

    @Test
    void aConversionTakesTheBoundInSiAndListsIt() {
        Path input = sample("in.h5", 0);
        Path once = folder.resolve("once.h5");
        Cli.run("convert", input, once, "--max-error", "meshes/E=1e3", "--compress", "deflate")
                .succeeded();
        assertThat(largestError(input, once) * UNIT).isBetween(900.0, 1000.0);
        assertThat(Cli.run("ls", once).succeeded()).containsPattern("meshes/E/x .* max error 1000\n");
        assertThat(Cli.run("ls", "--json", once).succeeded()).containsPattern("\"maxAbsoluteError\" ?: ?4.0");
        assertThat(Cli.run("check", once).succeeded()).contains("0 errors");

        Path twice = folder.resolve("twice.bp5");
        Child again = Cli.run("convert", once, twice, "--max-error", "meshes/E=25%:relative");
        assertThat(again.err()).contains("rounded but not compressed");
        assertThat(Cli.run("ls", twice).succeeded()).contains("max error 1250 + 25% of each value");
    }

    @Test
    void aBoundInSiGoesByTheUnitThatTheOutputGets() {
        Path input = sample("in.h5", 0);
        Path output = folder.resolve("out.h5");
        Cli.run("convert", input, output, "--max-error", "meshes/E=1e3", "--set", "meshes/E/x@unitSI=8000")
                .succeeded();
        assertThat(largestError(input, output) * 8000).isBetween(900.0, 1000.0);
    }

    @Test
    void aBoundForAFileWithoutIterationsIsRefused() {
        Path input = folder.resolve("bare.h5");
        try (Series series = Series.create(input)) {
            series.root().createDataset("table", DataType.FLOAT64, 1).store(new double[] {0.3});
        }
        assertThat(Cli.run("convert", input, folder.resolve("out.h5"), "--max-error", "table=1")
                        .err())
                .contains("no array");
    }

    @Test
    void theRangeIsThatOfTheWholeArrayForAnyNumberOfRanks() {
        Path input = write(
                "in.zarr",
                Options.parse("dataset.chunks = [8, 200]"),
                iteration -> field(iteration, 0).store(wave(0)));
        Conversion.of(input, folder.resolve("one.bp5"))
                .withMaxError("meshes", ErrorBound.ofRange(0.01))
                .run();
        ThreadRanks.run(
                3,
                rank -> Conversion.of(input, folder.resolve("three.bp5"))
                        .withOutputOptions(Options.defaults().withRank(rank))
                        .withMaxError("meshes", ErrorBound.ofRange(0.01))
                        .run());
        Cli.run("diff", folder.resolve("one.bp5"), folder.resolve("three.bp5")).succeeded();
        assertThat(recorded(folder.resolve("three.bp5"))).isEqualTo(0.01 * rangeOf(wave(0)));
    }

    @Test
    void aSelectionIsRoundedByItsOwnRange() {
        double[] values = {1.1, 2.3, 5.1, 1e9};
        Path input = write("in.h5", Options.defaults(), iteration -> {
            iteration
                    .createMesh("f", Grid.cartesian("x"))
                    .createScalar(DataType.FLOAT64, 4)
                    .store(values);
            ParticleSpecies species = iteration.createSpecies("e", 4);
            for (String record : List.of("position", "momentum")) {
                species.createRecord(record)
                        .createComponent("x", DataType.FLOAT64)
                        .store(values);
            }
        });
        for (String[] cut : new String[][] {{"f", "x=:2", "meshes/f"}, {"e", "x=:6", "particles/e/momentum/x"}}) {
            Path output = folder.resolve(cut[0] + ".h5");
            Cli.run(
                            "export",
                            input,
                            cut[0],
                            "--where",
                            cut[1],
                            "--max-error",
                            cut[2] + "=1%",
                            "--float32",
                            "-o",
                            output)
                    .succeeded();
            try (Series series = Series.open(output)) {
                Dataset saved = series.iteration(0).group().dataset(cut[2]);
                assertThat(saved.load().toDoubles()).containsExactly(Arrays.copyOf(values, 3), within(0.04));
                assertThat(saved.maxAbsoluteError()).isCloseTo(0.04, within(1e-6));
                assertThat(saved.maxRelativeError()).isEqualTo(0x1p-24);
            }
        }
    }

    @Test
    void ranksThatRoundByTheirOwnRangeRecordTheWidestBound() {
        Path file = folder.resolve("ranks.zarr");
        ThreadRanks.run(2, rank -> {
            try (Series series = Series.create(
                            file, Options.defaults().withRank(rank).withDatasets(bounded(ErrorBound.ofRange(0.125))));
                    Iteration iteration = series.createIteration(0)) {
                iteration
                        .createMesh("E", Grid.cartesian("x"))
                        .createComponent("x", DataType.FLOAT64, 4)
                        .store(Box.whole(4).withRange(0, 2L * rank.number(), 2), new double[] {0, 8 + 8 * rank.number()
                        });
                iteration.commit();
            }
        });
        assertThat(recorded(file)).isEqualTo(2);
    }

    @Test
    void aMergeRoundsByTheRangeOfAllInputsAndKeepsEarlierBounds() {
        List<Path> inputs = List.of(sample("a.h5", 0), sample("b.h5", 1));
        Path exact = folder.resolve("exact.h5");
        Path rounded = folder.resolve("rounded.h5");
        Cli.run("merge", inputs.get(0), inputs.get(1), "-o", exact).succeeded();
        Cli.run("merge", inputs.get(0), inputs.get(1), "-o", rounded, "--max-error", "meshes/*=1%")
                .succeeded();
        double bound = 0.01
                * rangeOf(DoubleStream.concat(DoubleStream.of(wave(0)), DoubleStream.of(wave(1)))
                        .toArray());
        assertThat(recorded(rounded)).isEqualTo(bound);
        assertThat(largestError(exact, rounded)).isBetween(bound / 2.1, bound);

        Cli.run("convert", inputs.get(0), folder.resolve("a.zarr"), "--max-error", "meshes=1:stored")
                .succeeded();
        Cli.run("convert", inputs.get(1), folder.resolve("b.zarr"), "--max-error", "meshes=2:stored")
                .succeeded();
        Cli.run("merge", folder.resolve("a.zarr"), folder.resolve("b.zarr"), "-o", folder.resolve("c.h5"))
                .succeeded();
        assertThat(recorded(folder.resolve("c.h5"))).isEqualTo(2);
    }

    @Test
    void iterationsThatDifferOnlyInTheirBoundsAreListedOnce() {
        Path file = folder.resolve("s.h5");
        try (Series series = Series.create(file, Options.defaults().withDatasets(bounded(ErrorBound.ofRange(0.01))))) {
            for (int step = 0; step < 3; step++) {
                Iteration iteration = series.createIteration(step);
                field(iteration, 0).store(wave(step));
                iteration.commit();
            }
        }
        assertThat(Cli.run("ls", file).succeeded()).contains("with other bounds on the error, in 2 more iterations");
    }

    @ParameterizedTest
    @CsvSource({
        "0.1%, PATTERN=BOUND",
        "meshes=-1, is no bound",
        "meshes=nan, is no bound",
        "meshes=1e999, must be finite",
        "meshes=100%, below 1",
        "meshes=1%:si, is a share",
        "meshes/e=1, no array"
    })
    void aWrongBoundLeavesNoOutput(String rule, String message) {
        Child result = Cli.run("convert", sample("in.h5", 0), folder.resolve("out.h5"), "--max-error", rule);
        assertThat(result.status()).isEqualTo(2);
        assertThat(result.err()).contains(message);
        assertThat(folder.resolve("out.h5")).doesNotExist();
    }

    @Test
    @Tag(Peers.TAG)
    void roundedDataIsSmallAndNeedsNoPlugin() throws IOException {
        Path input = write(
                "in.h5", Options.defaults(), iteration -> field(iteration, 0).store(wave(0)));
        Path small = folder.resolve("small.h5");
        Cli.run("convert", input, small, "--max-error", "meshes/*=0.1%", "--compress", "deflate")
                .succeeded();
        assertThat(Files.size(small)).isLessThan(Files.size(input) / 4);
        double error = Double.parseDouble(Peers.python("testdata/peers/integrity/largest_error.py", input, small));
        assertThat(error).isBetween(0.0004, 0.001);
    }

    private static DatasetOptions bounded(ErrorBound bound) {
        return DatasetOptions.defaults().withMaxError(bound);
    }

    /** It grows from row to row, so no piece has the range of the whole. */
    private static double[] wave(int number) {
        double[] values = new double[ROWS * COLUMNS];
        Arrays.setAll(values, at -> (1 + number) * 0.01 * at * Math.sin(0.05 * at));
        return values;
    }

    private static double rangeOf(double[] values) {
        return DoubleStream.of(values).max().orElseThrow()
                - DoubleStream.of(values).min().orElseThrow();
    }

    private static Component field(Iteration iteration, int rank) {
        return iteration
                .createMesh("E", Grid.cartesian("y", "x").withOffset(ROWS * rank, 0))
                .createComponent("x", DataType.FLOAT64, ROWS, COLUMNS)
                .setUnitSI(UNIT);
    }

    private Path sample(String name, int rank) {
        return write(name, Options.defaults(), iteration -> {
            double[] values = wave(rank);
            field(iteration, rank).store(values);
            ParticleSpecies species = iteration.createSpecies("e", values.length);
            species.createRecord("position")
                    .createComponent("x", DataType.FLOAT64)
                    .store(values);
            species.createRecord("momentum")
                    .createComponent("x", DataType.FLOAT64)
                    .store(values);
            species.createRecord("weighting").createScalar(DataType.FLOAT64).store(values);
            species.createRecord("id").createScalar(DataType.FLOAT64).store(values);
            species.createRecord("level")
                    .createScalar(DataType.INT32)
                    .store(new Random(1).ints(values.length).toArray());
            species.setPatches(List.of(
                    new Patch(0, 1, Map.of("x", -0.1), Map.of("x", 0.3)),
                    new Patch(1, values.length - 1, Map.of("x", -300.7), Map.of("x", 600.1))));
        });
    }

    private Path write(String name, Options options, Consumer<Iteration> content) {
        try (Series series = Series.create(folder.resolve(name), options);
                Iteration iteration = series.createIteration(0)) {
            content.accept(iteration);
            iteration.commit();
        }
        return folder.resolve(name);
    }

    private static double recorded(Path file) {
        try (Series series = Series.open(file)) {
            return series.iteration(0).mesh("E").component("x").maxAbsoluteError();
        }
    }

    private static double largestError(Path exact, Path rounded) {
        try (Series left = Series.open(exact);
                Series right = Series.open(rounded)) {
            double[] differences =
                    left.iteration(0).mesh("E").component("x").load().toDoubles();
            double[] others = right.iteration(0).mesh("E").component("x").load().toDoubles();
            Arrays.setAll(differences, at -> Math.abs(differences[at] - others[at]));
            return DoubleStream.of(differences).max().orElseThrow();
        }
    }
}
