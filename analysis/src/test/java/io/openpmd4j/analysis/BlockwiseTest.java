package io.openpmd4j.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.common.collect.Lists;
import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.internal.Arctangent;
import io.openpmd4j.analysis.internal.stream.OrderedTasks;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.Values;
import io.openpmd4j.options.Options;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Statistics against exact sums, and across threads and ways to store the same values. */
class BlockwiseTest extends Fixtures {
    private static final int COUNT = 900_001;
    private static final Grid PLANE = Grid.cartesian("y", "x");

    private final Random random = new Random(7);

    /** Returns what a query gives on the last series, which must be the same for 1, 2 and 7 threads. */
    private <T> T onAnyThreads(Function<Series, T> query) {
        List<T> results = new ArrayList<>();
        for (int threads : new int[] {1, 2, 7}) {
            try (Series opened = Series.open(series.path(), Options.defaults().withThreads(threads))) {
                results.add(query.apply(opened));
            }
        }
        assertThat(results).containsOnly(results.get(0));
        return results.get(0);
    }

    private static Particles electrons(Series opened) {
        return Particles.of(opened.iteration(0).species("e"));
    }

    private static Field rho(Series opened) {
        return Field.of(opened.iteration(0).mesh("rho"));
    }

    /** Returns the mean of a and the covariance of a and b, from exact sums over the finite entries. */
    private static double[] exact(double[] a, double[] b, double[] weights) {
        BigDecimal total = BigDecimal.ZERO;
        BigDecimal sumA = BigDecimal.ZERO;
        BigDecimal sumB = BigDecimal.ZERO;
        BigDecimal products = BigDecimal.ZERO;
        for (int i = 0; i < a.length; i++) {
            if (Double.isFinite(a[i]) && Double.isFinite(b[i]) && Double.isFinite(weights[i])) {
                BigDecimal weight = new BigDecimal(weights[i]);
                BigDecimal weighted = weight.multiply(new BigDecimal(a[i]));
                BigDecimal second = new BigDecimal(b[i]);
                total = total.add(weight);
                sumA = sumA.add(weighted);
                sumB = sumB.add(weight.multiply(second));
                products = products.add(weighted.multiply(second));
            }
        }
        BigDecimal central = products.multiply(total).subtract(sumA.multiply(sumB));
        return new double[] {
            sumA.divide(total, MathContext.DECIMAL128).doubleValue(),
            central.divide(total.pow(2), MathContext.DECIMAL128).doubleValue()
        };
    }

    private static void assertExact(Summary summary, double[] values, double[] weights) {
        double[] exact = exact(values, values, weights);
        double spread = Math.sqrt(exact[1]);
        assertThat(summary.mean()).isCloseTo(exact[0], within(Math.ulp(exact[0]) + 1e-14 * spread));
        assertThat(summary.spread()).isCloseTo(spread, within(1e-13 * spread));
        double[] finite = IntStream.range(0, values.length)
                .filter(i -> Double.isFinite(values[i]) && Double.isFinite(weights[i]))
                .mapToDouble(i -> values[i])
                .toArray();
        assertThat(summary.count()).isEqualTo(finite.length);
        assertThat(summary.minimum()).isEqualTo(Arrays.stream(finite).min().orElseThrow());
        assertThat(summary.maximum()).isEqualTo(Arrays.stream(finite).max().orElseThrow());
    }

    @Test
    void aFarBeamWithNanMatchesExactSums() {
        int count = 300_000;
        double[] x = values(count, i -> i % 50_021 == 9 ? Double.NaN : 1e9 + i * 1e-7 + 1e-3 * random.nextGaussian());
        double[] px =
                values(count, i -> MC * (1e6 + (Double.isNaN(x[i]) ? 0 : x[i] - 1e9) + 0.01 * random.nextGaussian()));
        double[] w = values(count, i -> i == 77_777 ? Double.POSITIVE_INFINITY : Math.exp(3 * random.nextGaussian()));
        double[] ux = particles(count, e -> {
                    store(e, "position/x", x);
                    store(e, "momentum/x", px);
                    store(e, "weighting", w);
                    makeElectrons(e);
                })
                .load("ux");
        Arrays.setAll(ux, i -> Double.isNaN(x[i]) ? Double.NaN : ux[i]);
        BeamStatistics beam = onAnyThreads(opened -> electrons(opened).statistics());
        assertThat(beam.notFinite()).isEqualTo(7);
        assertExact(beam.summary("x"), x, w);
        assertExact(beam.summary("ux"), ux, w);
        double determinant = exact(x, x, w)[1] * exact(ux, ux, w)[1] - Math.pow(exact(x, ux, w)[1], 2);
        assertThat(beam.normalizedEmittance("x")).isCloseTo(Math.sqrt(determinant), withinPercentage(1e-10));
    }

    @Test
    void oddWeightsCostNoDigits() {
        int count = 40_000;
        double[] near = values(count, i -> 1e6 + random.nextGaussian());
        // Outliers without weight, a few heavy particles, and weights that cancel within each block.
        double[] far = values(count, i -> i < 9000 || i % 2 == 0 ? 1e30 : near[i]);
        List<double[][]> cases = List.of(
                new double[][] {far, values(count, i -> far[i] == 1e30 ? 0 : 2)},
                new double[][] {
                    values(count, i -> i % 1000 == 1 ? near[i] : 0), values(count, i -> i % 1000 == 1 ? 1e20 : 1)
                },
                new double[][] {near, values(count, i -> i > 30_000 ? 1 : i % 2 == 0 ? 1 + 1e-9 : -1)});
        for (double[][] each : cases) {
            Particles particles = particles(count, e -> {
                store(e, "position/x", each[0]);
                store(e, "weighting", each[1]);
            });
            assertExact(particles.statistics("x"), each[0], each[1]);
        }
    }

    @Test
    void everyRealElementTypeMatchesExactSums() {
        int count = 70_000;
        for (DataType type : DataType.values()) {
            if (type == DataType.STRING || type.isComplex() || type == DataType.LONG_DOUBLE) {
                continue;
            }
            byte[] bytes = new byte[count * type.size()];
            random.nextBytes(bytes);
            ByteBuffer stored = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
            for (int i = 0; i < count; i++) {
                if (type == DataType.FLOAT64) {
                    stored.putDouble(8 * i, random.nextDouble());
                } else if (type == DataType.BOOL) {
                    bytes[i] &= 1;
                }
            }
            double[] expected = Arrays.stream(Values.of(type, stored).toDoubles())
                    .map(value -> value * 0.25)
                    .toArray();
            Particles particles = particles(
                    count, e -> create(e, "position/x", type).setUnitSI(0.25).store(stored));
            assertExact(particles.statistics("x"), expected, values(count, i -> 1));
        }
    }

    @Test
    void particlesGiveTheSameBitsForAnyThreadsAndBlocks() {
        Map<String, double[]> columns = new LinkedHashMap<>();
        // The extremes of the stored blocks exclude some of them from the filter on z.
        columns.put("position/z", values(COUNT, i -> Math.sin(i * 5e-4) + 0.01 * random.nextGaussian()));
        columns.put("position/x", values(COUNT, i -> i % 70_001 == 0 ? Double.NaN : random.nextGaussian()));
        columns.put("momentum/x", values(COUNT, i -> MC * random.nextGaussian()));
        columns.put("momentum/z", values(COUNT, i -> MC * random.nextGaussian()));
        columns.put("weighting", values(COUNT, i -> random.nextDouble()));
        List<List<Object>> results = new ArrayList<>();
        for (int block : new int[] {COUNT, 100_003, 4099}) {
            write(block == COUNT ? ".h5" : ".bp5", 1, iteration -> {
                ParticleSpecies e = iteration.createSpecies("e", COUNT);
                columns.forEach((path, values) -> {
                    Component component = create(e, path, DataType.FLOAT64);
                    List<Box> boxes = Lists.newArrayList(component.box().split(block));
                    for (Box box : Lists.reverse(boxes)) {
                        component.store(box, DoubleBuffer.wrap(values, (int) box.offset(0), (int) box.count()));
                    }
                });
                makeElectrons(e);
            });
            results.add(onAnyThreads(opened -> {
                Particles all = electrons(opened);
                Particles some = all.above("z", 0.5).below("x", 1);
                return List.of(
                        all.statistics(),
                        some.statistics(),
                        some.count(),
                        some.statistics("gamma"),
                        some.histogram(Bins.of("x", 30), Bins.of("uz", 20)),
                        all.current(Bins.of("z", 50)));
            }));
        }
        assertThat(electrons(series).above("z", 0.5).candidates()).hasSizeGreaterThan(60);
        assertThat(results).containsOnly(results.get(0));
        double[] z = columns.get("position/z");
        double[] x = columns.get("position/x");
        IntPredicate selected = i -> z[i] >= 0.5 && x[i] <= 1;
        Particles some = electrons(series).above("z", 0.5).below("x", 1);
        assertThat(Arrays.equals(
                        some.load("x"),
                        IntStream.range(0, COUNT)
                                .filter(selected)
                                .mapToDouble(i -> x[i])
                                .toArray()))
                .isTrue();
        double[] sums = new double[4];
        IntStream.range(0, COUNT)
                .filter(selected.and(i -> x[i] >= -3))
                .forEach(i -> sums[Math.min(3, (int) Math.floor(x[i]) + 3)] += columns.get("weighting")[i]);
        assertThat(some.histogram(Bins.of("x", 4).between(-3, 1)).values()).isEqualTo(sums);
    }

    @Test
    void aFieldGivesTheSameBitsWhetherItsZerosAreStoredOrNot() {
        int side = 1600;
        double[] all = new double[side * side];
        List<Box> patches = new ArrayList<>();
        for (int i = 0; i < 60; i++) {
            long[] extent = {1 + random.nextInt(i == 0 ? 400 : 30), 1 + random.nextInt(30)};
            patches.add(Box.of(new long[] {random.nextInt(side - 400), random.nextInt(side - 30)}, extent));
        }
        write(".h5", 1, iteration -> {
            Component rho = iteration.createMesh("rho", PLANE).createScalar(DataType.FLOAT64, side, side);
            for (Box patch : patches) {
                double[] values = values((int) patch.count(), i -> i == 40 ? Double.NaN : 5 + random.nextGaussian());
                rho.store(patch, values);
                for (int i = 0; i < values.length; i++) {
                    all[
                                    (int) ((patch.offset(0) + i / patch.extent(1)) * side
                                            + patch.offset(1)
                                            + i % patch.extent(1))] =
                            values[i];
                }
            }
        });
        Function<Series, List<Summary>> query = opened -> List.of(
                rho(opened).statistics(),
                rho(opened).between("y", 101, 1500).stride("x", 3).statistics());
        List<Summary> sparse = onAnyThreads(query);
        iteration(iteration -> iteration
                .createMesh("rho", PLANE)
                .createScalar(DataType.FLOAT64, side, side)
                .store(all));
        assertThat(onAnyThreads(query)).isEqualTo(sparse);
        assertExact(sparse.get(0), all, values(all.length, i -> 1));
    }

    @Test
    void aHugeFieldCostsWhatItStores() {
        long side = 500_000_000;
        Iteration written = write(".bp5", 1, iteration -> {
                    Component rho = iteration.createMesh("rho", PLANE).createScalar(DataType.FLOAT64, side, side);
                    for (long i = 0; i < 200; i++) {
                        rho.store(
                                Box.of(new long[] {i / 2 * 4_000_001, i * 2_499_999}, new long[] {4, 4}),
                                values(16, k -> 2));
                    }
                    iteration.createMesh("B", PLANE).createConstant("", Attribute.of(0.1), side, side);
                })
                .iteration(0);
        Summary sparse = Field.of(written.mesh("rho")).statistics();
        assertThat(sparse).isEqualTo(new Summary(3200, 0, 2, 2, 2, 0));
        assertThat(Field.of(written.mesh("rho")).extremes(2, 2).maxima()).containsExactly(2, 2, Double.NaN, 2);
        assertThat(Field.of(written.mesh("B")).extremes(1, 2).minima()).containsExactly(0.1, 0.1);
        assertThat(Field.of(written.mesh("B")).statistics()).isEqualTo(new Summary(side * side, 0, 0.1, 0.1, 0.1, 0));
    }

    @Test
    void aParallelTimelineGivesTheSameHistory() {
        write(".bp5", 150, iteration -> {
            if (iteration.index() % 7 != 3) {
                store(
                        iteration.setTime(random.nextDouble()).createSpecies("e", 9),
                        "position/x",
                        values(9, i -> random.nextGaussian()));
            }
        });
        Function<Particles, List<Figure>> measure =
                particles -> particles.statistics().figures();
        History parallel =
                onAnyThreads(opened -> Timeline.of(opened).inParallel().ofSpecies("e", measure));
        assertThat(parallel).isEqualTo(Timeline.of(series).ofSpecies("e", measure));
    }

    @Test
    void theFirstFailureInOrderIsThrownAndEndsAllThreads() {
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        List<Integer> merged = new ArrayList<>();
        Function<Integer, Integer> worker = task -> {
            threads.add(Thread.currentThread());
            if (task >= 50) {
                throw new IllegalStateException("task " + task);
            }
            return task;
        };
        assertThatThrownBy(() ->
                        OrderedTasks.run(7, IntStream.range(0, 100).boxed().iterator(), () -> worker, merged::add))
                .hasMessage("task 50");
        assertThat(merged).isEqualTo(IntStream.range(0, 50).boxed().toList());
        assertThat(threads)
                .hasSizeLessThanOrEqualTo(7)
                .allMatch(thread -> thread.equals(Thread.currentThread()) || !thread.isAlive());
    }

    @Test
    void anglesAreThoseOfTheJdk() {
        double[] special = {
            0.0, -0.0, 1, -1, Double.MIN_VALUE, Double.MAX_VALUE, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY
        };
        int pairs = special.length * special.length;
        double[] y = values(
                200_000, i -> i < pairs ? special[i % special.length] : random.nextGaussian() * Math.pow(10, -(i % 5)));
        double[] x = values(y.length, i -> i < pairs ? special[i / special.length] : random.nextGaussian());
        double[] angles = new double[y.length];
        Arctangent.of(y, x, angles, y.length);
        for (int i = 0; i < y.length; i++) {
            double expected = StrictMath.atan2(y[i], x[i]);
            assertThat(angles[i]).isCloseTo(expected, within(3 * Math.ulp(expected)));
        }
    }
}
