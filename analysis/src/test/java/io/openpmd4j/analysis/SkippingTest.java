package io.openpmd4j.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Component;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Patch;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SkippingTest extends Fixtures {
    private static final int PATCHES = 20;
    private static final int EACH = 20_000;

    /** Patch k holds the particles with z from k to k + 1. */
    private Particles inPatches(IntFunction<Patch> patch) {
        return particles(PATCHES * EACH, e -> {
            store(e, "position/z", values(PATCHES * EACH, i -> (i + 0.5) / EACH));
            e.setPatches(IntStream.range(0, PATCHES).mapToObj(patch).toList());
        });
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
}
