package io.openpmd4j.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Patch;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Peers;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SkippingTest extends Fixtures {
    private static final int PATCHES = 20;
    private static final int EACH = 20_000;

    /** Patch k holds the particles with z from k to k + 1. */
    private Particles inPatches(IntFunction<Patch> patch) {
        return particles(PATCHES * EACH, e -> {
                    store(e, "position/z", values(PATCHES * EACH, i -> (i + 0.5) / EACH));
                    e.setPatches(IntStream.range(0, PATCHES).mapToObj(patch).toList());
                })
                .trustingBounds();
    }

    private static Patch patch(int index, long count, double offset, double extent) {
        return new Patch((long) index * EACH, count, Map.of("z", offset), Map.of("z", extent));
    }

    private long bytesToCount(Particles particles, long expected) {
        long before = series.statistics().bytesRead();
        assertThat(particles.count()).isEqualTo(expected);
        return series.statistics().bytesRead() - before;
    }

    @Test
    void aNarrowFilterReadsOnlyTheMatchingPatches() {
        Particles narrow = inPatches(k -> patch(k, EACH, k, 1)).between("z", 7.5, 8.5);
        assertThat(narrow.candidates()).containsExactly(Box.of(7 * EACH, 2 * EACH));
        assertThat(bytesToCount(narrow, EACH)).isBetween(2L * EACH * 8, 3L * EACH * 8);
        assertThat(bytesToCount(narrow.withoutSkipping(), EACH)).isGreaterThanOrEqualTo(8L * PATCHES * EACH);
    }

    @Test
    void aNarrowFilterReadsOnlyTheMatchingBlocksOfBp() {
        write(".bp5", 1, iteration -> {
            ParticleSpecies e = iteration.createSpecies("e", PATCHES * EACH);
            store(e, "position/z", new double[PATCHES * EACH]);
            Component pz = create(e, "momentum/z", DataType.FLOAT64).setUnitSI(MC);
            for (int k = 0; k < PATCHES; k++) {
                double first = k;
                pz.store(Box.of(k * EACH, EACH), values(EACH, i -> first + (i + 0.5) / EACH));
            }
            makeElectrons(e);
        });
        Particles narrow = Particles.of(series.iteration(0).species("e")).between("uz", 7.5, 8.5);
        assertThat(narrow.candidates()).containsExactly(Box.of(7 * EACH, 2 * EACH));
        assertThat(bytesToCount(narrow, EACH)).isBetween(2L * EACH * 8, 3L * EACH * 8);
    }

    @Test
    void patchesInTheWrongUnitAreNotBelieved() {
        assertThat(inPatches(k -> patch(k, EACH, 64 * k, 64))
                        .between("z", 7.5, 8.5)
                        .count())
                .isEqualTo(EACH);
    }

    @Test
    void patchesThatLeaveParticlesOutAreNotBelieved() {
        assertThat(inPatches(k -> patch(k, EACH - 1, k, 1))
                        .between("z", 7.5, 8.5)
                        .candidates())
                .containsExactly(Box.whole(PATCHES * EACH));
    }

    @Test
    void patchesThatLagBehindAMovingWindowLoseNothingUnlessTheyAreTrusted() {
        double[] y = {50, 105, 50, 150, 205, 150};
        Particles all = particles(6, e -> {
            store(e, "position/y", y);
            e.setPatches(List.of(
                    new Patch(0, 3, Map.of("y", 0.0), Map.of("y", 100.0)),
                    new Patch(3, 3, Map.of("y", 100.0), Map.of("y", 100.0))));
        });
        assertThat(all.between("y", 101, 120).load("y")).containsExactly(105);
        assertThat(all.between("y", 101, 120).trustingBounds().count()).isZero();
    }

    @Tag(Peers.TAG)
    @ParameterizedTest
    @ValueSource(strings = {"s.bp4", "s.bp5", "s_%T.bp5", "s.h5"})
    void randomFiltersSelectTheSameInForeignFilesWithNanAndWrongPatches(String name) {
        Peers.python("testdata/peers/analysis/misleading.py", directory.resolve(name));
        try (Series foreign = Series.open(directory.resolve(name))) {
            assertThat(compareRandomFilters(foreign).lostByTrust()).isPositive();
        }
    }

    @Test
    void randomFiltersSelectTheSameInOurOwnFilesAndStillSkip() {
        Random random = new Random(5);
        write(".bp5", 2, iteration -> {
            ParticleSpecies e = iteration.createSpecies("e", 8 * 5000);
            for (String path : List.of("position/x", "positionOffset/x", "momentum/x")) {
                Component component = create(e, path, DataType.FLOAT64).setUnitSI(path.startsWith("m") ? -2 : 0.5);
                for (int block : new int[] {0, 2, 4, 6, 1, 3, 5, 7}) {
                    component.store(
                            Box.of(block * 5000, 5000),
                            values(5000, i -> random.nextInt(50) == 0 ? Double.NaN : block + random.nextDouble()));
                }
            }
            e.setPatches(IntStream.range(0, 8)
                    .mapToObj(k -> new Patch(k * 5000L, 5000, Map.of("x", k - 0.3), Map.of("x", 1.0)))
                    .toList());
        });
        assertThat(compareRandomFilters(series).skipped()).isPositive();
    }

    @ParameterizedTest
    @EnumSource(names = {"VARIABLE", "GROUP"})
    void ourOwnExtremesAreCertainInEveryEncoding(Encoding encoding) {
        Path path = directory.resolve("own.bp5");
        try (Series created = Series.create(path, Options.defaults().withEncoding(encoding))) {
            for (int index = 0; index < 2; index++) {
                Iteration iteration = created.createIteration(index);
                store(iteration.createSpecies("e", 4), "position/x", 1, 100, Double.NaN, 4);
                iteration.commit();
            }
        }
        try (Series read = Series.open(path)) {
            for (Iteration iteration : read.iterations()) {
                Particles all = Particles.of(iteration.species("e"));
                assertThat(all.above("x", 50).count()).isEqualTo(1);
                assertThat(all.above("x", 101).candidates()).isEmpty();
            }
        }
    }

    private record Comparison(long skipped, long lostByTrust) {}

    private static Comparison compareRandomFilters(Series series) {
        Random random = new Random(14);
        long skipped = 0;
        long lost = 0;
        for (int round = 0; round < 300; round++) {
            ParticleSpecies species = series.iteration(random.nextInt(2)).species("e");
            Particles all = Particles.of(species);
            Particles chosen = all;
            boolean[] dropped = new boolean[(int) species.count()];
            for (int filters = 1 + random.nextInt(2); filters > 0; filters--) {
                String quantity = random.nextBoolean() ? "x" : "px";
                double[] values = all.load(quantity);
                double[] finite = Arrays.stream(values).filter(Double::isFinite).toArray();
                double end = finite[random.nextInt(finite.length)];
                double low = random.nextInt(4) == 0
                        ? Double.NEGATIVE_INFINITY
                        : end - random.nextInt(2) * random.nextDouble();
                double high = random.nextInt(4) == 0
                        ? Double.POSITIVE_INFINITY
                        : end + random.nextInt(2) * random.nextDouble();
                chosen = chosen.between(quantity, low, high);
                for (int i = 0; i < values.length; i++) {
                    dropped[i] |= !(values[i] >= low && values[i] <= high);
                }
            }
            int[] expected =
                    IntStream.range(0, dropped.length).filter(i -> !dropped[i]).toArray();
            assertThat(indices(chosen))
                    .as("round %d", round)
                    .isEqualTo(expected)
                    .isEqualTo(indices(chosen.withoutSkipping()));
            skipped += species.count()
                    - chosen.candidates().stream().mapToLong(Box::count).sum();
            lost += expected.length - chosen.trustingBounds().count();
        }
        return new Comparison(skipped, lost);
    }

    private static int[] indices(Particles particles) {
        IntStream.Builder indices = IntStream.builder();
        particles.forEachBatch(
                batch -> IntStream.range(0, batch.size()).forEach(i -> indices.add((int) batch.index(i))));
        return indices.build().toArray();
    }
}
