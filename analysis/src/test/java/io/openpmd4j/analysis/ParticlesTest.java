package io.openpmd4j.analysis;

import static io.openpmd4j.analysis.Constants.ELEMENTARY_CHARGE;
import static io.openpmd4j.analysis.Constants.SPEED_OF_LIGHT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ParticlesTest extends Fixtures {
    @Test
    void aPositionHasItsOffsetAddedEachInItsOwnUnit() {
        Particles particles = particles(2, e -> {
            create(e, "position/x", DataType.FLOAT32).setUnitSI(2).store(new float[] {0.25f, 0.5f});
            create(e, "positionOffset/x", DataType.INT32).setUnitSI(4).store(new int[] {1 << 30, -1});
        });
        assertThat(particles.load("x")).containsExactly(0x1p32 + 0.5, -3);
        assertThat(particles.unit("x")).isEqualTo("m");
    }

    /** openPMD-viewer undoes weighting only if the ED-PIC bit is set, and never for the mass in u = p/mc. */
    @Test
    void macroWeightingIsUndoneWhereverARecordDeclaresIt() {
        Particles particles = particles(2, e -> {
            store(e, "position/x", 0, 0);
            store(e, "weighting", 2, 8);
            store(e, "momentum/z", 2 * 0.75 * MC, 8 * -2.4 * MC);
            store(e, "mass", 2 * ELECTRON_MASS, 8 * ELECTRON_MASS);
            store(e, "area", 4, 128);
            List.of("weighting", "momentum", "mass")
                    .forEach(name -> e.record(name).setWeighting(true, 1));
            e.record("area").setWeighting(true, 2);
        });
        assertThat(particles.load("w")).containsExactly(2, 8);
        assertThat(particles.load("area")).containsExactly(1, 2);
        assertThat(particles.load("uz")).containsExactly(new double[] {0.75, -2.4}, within(1e-15));
        assertThat(particles.load("gamma")).containsExactly(new double[] {1.25, 2.6}, within(1e-15));
        assertThat(particles.load("vz")[0]).isCloseTo(0.6 * SPEED_OF_LIGHT, withinPercentage(1e-12));
        assertThat(particles.load("energy")[0]).isCloseTo(1.25 * MC * SPEED_OF_LIGHT, withinPercentage(1e-12));
    }

    @Test
    void theKineticEnergyOfASlowParticleKeepsItsDigits() {
        Particles particles = particles(1, e -> {
            store(e, "position/x", 0);
            store(e, "momentum/x", ELECTRON_MASS);
            makeElectrons(e);
        });
        assertThat(particles.load("kineticEnergy")[0]).isCloseTo(ELECTRON_MASS / 2, withinPercentage(1e-12));
    }

    @Test
    void aMissingMassIsNamedAndCanBeGiven() {
        Particles particles = particles(1, e -> {
            store(e, "position/x", 0);
            store(e, "momentum/x", 3 * MC);
        });
        assertThatThrownBy(() -> particles.load("gamma"))
                .isInstanceOf(MisuseException.class)
                .hasMessageContaining("gamma cannot be computed: the species has no mass record");
        assertThat(particles.quantities()).contains("x", "px").doesNotContain("ux");
        assertThat(particles.statistics().omissions()).hasSize(2);
        assertThat(particles.withMass(ELECTRON_MASS).load("ux")[0]).isCloseTo(3, within(1e-15));
    }

    @Test
    void aMasslessSpeciesStaysInSi() {
        Particles photons = particles(1, e -> {
            store(e, "position/x", 0);
            store(e, "momentum/x", 2);
            e.createRecord("mass").setConstant(0);
        });
        assertThat(photons.load("ux")).containsExactly(2);
        assertThat(photons.load("kineticEnergy")).containsExactly(2 * SPEED_OF_LIGHT);
        assertThatThrownBy(() -> photons.load("gamma")).hasMessageContaining("massless");
    }

    @Test
    void aBunchTakesMassAndChargeFromItsTypeAndWeightsFromCharges() {
        Particles weighted = particles(2, e -> {
            e.setAttribute("speciesType", "electron");
            store(e, "position/x", 0, 0);
            store(e, "weight", ELEMENTARY_CHARGE, 4 * ELEMENTARY_CHARGE);
            store(e, "time", 1, 2);
            store(e, "timeOffset", 10, 10);
        });
        assertThat(weighted.load("w")).containsExactly(1, 4);
        assertThat(weighted.load("t")).containsExactly(11, 12);
        assertThat(weighted.load("mass")[0]).isCloseTo(ELECTRON_MASS, withinPercentage(1e-8));

        Particles even = particles(2, e -> {
            e.setAttribute("speciesType", "electron");
            e.setAttribute("totalCharge", 250.0);
            e.setAttribute("chargeUnitSI", 1e-12);
            store(e, "position/x", 0, 0);
        });
        assertThat(even.statistics().charge()).isCloseTo(-250e-12, withinPercentage(1e-12));
    }

    @Test
    void filtersIdsAndBoxesComposeAcrossBatches() {
        int count = 150_000;
        long base = Long.MAX_VALUE - 100_000;
        Particles all = particles(count, e -> {
            store(e, "position/x", values(count, i -> i));
            store(e, "position/y", values(count, i -> i % 3));
            create(e, "id", DataType.UINT64)
                    .store(LongStream.range(0, count).map(i -> base + i).toArray());
        });
        Particles some = all.above("y", 2).between("x", 65_530, 65_540);
        assertThat(some.load("x")).containsExactly(65_531, 65_534, 65_537, 65_540);
        assertThat(some.within(Box.of(65_532, 6)).ids()).containsExactly(base + 65_534, base + 65_537);
        assertThat(all.withIds(base + 140_001, base + 7, 5).load("x")).containsExactly(7, 140_001);
        assertThat(all.within(Box.of(10, 20)).within(Box.of(25, 100)).count()).isEqualTo(5);
        assertThat(all.within(Box.of(10, 20)).within(Box.of(50, 1)).load("x")).isEmpty();
        List<Long> indices = new ArrayList<>();
        some.forEachBatch(batch -> indices.add(batch.index(batch.size() - 1)));
        assertThat(indices).containsExactly(65_534L, 65_540L);
        assertThatThrownBy(() -> all.within(Box.of(count, 1))).hasMessageContaining("150000 particles");
        assertThatThrownBy(() -> all.load("id")).hasMessageContaining("use ids()");
    }

    @Test
    void anIdThatAFloatMayHaveRoundedIsRefused() {
        Particles particles = particles(2, e -> {
            store(e, "position/x", 0, 1);
            store(e, "id", 7, 0x1p60);
        });
        assertThat(particles.within(Box.of(0, 1)).ids()).containsExactly(7);
        assertThatThrownBy(particles::ids).isInstanceOf(UnsupportedFeatureException.class);
    }

    @Test
    void histogramsAreWeightedAndCountWhatTheyMiss() {
        Particles particles = particles(5, e -> {
            store(e, "position/x", 0, 1, 2, Double.NaN, 0.5);
            store(e, "position/y", 0, 0, 1, 0, 5);
            store(e, "weighting", 1, 2, 4, 8, 16);
        });
        Histogram line = particles.histogram(Bins.of("x", 2));
        assertThat(line.edges(0)).containsExactly(0, 1, 2);
        assertThat(line.values()).containsExactly(17, 6);
        assertThat(line.missed()).isEqualTo(1);
        Histogram plane = particles.histogram(Bins.of("x", 2), Bins.of("y", 3).between(0, 3));
        assertThat(plane.values()).containsExactly(1, 0, 0, 2, 4, 0);
        assertThat(plane.binned()).isEqualTo(3);
        assertThat(plane.asField().sliceAt("x", 1.5).load()).containsExactly(2, 4, 0);
    }

    @Test
    void anEmptySpeciesHasZeroSumsAndNoMoments() {
        Particles none = particles(0, e -> {
            List.of("position/x", "momentum/x", "momentum/z").forEach(path -> store(e, path));
            makeElectrons(e);
        });
        assertThat(none.above("x", 0).load("ux")).isEmpty();
        assertThat(none.histogram(Bins.of("x", 2)).values()).containsExactly(0, 0);
        BeamStatistics statistics = none.statistics();
        assertThat(statistics.charge()).isZero();
        assertThat(statistics.summary("x").mean()).isNaN();
        assertThat(statistics.normalizedEmittance("x")).isNaN();
    }
}
