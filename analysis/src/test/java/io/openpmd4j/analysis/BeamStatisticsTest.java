package io.openpmd4j.analysis;

import static io.openpmd4j.analysis.Constants.ELEMENTARY_CHARGE;
import static io.openpmd4j.analysis.Constants.SPEED_OF_LIGHT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class BeamStatisticsTest extends Fixtures {
    private static final int COUNT = 200_000;
    private static final double EMITTANCE = 2e-9;
    private static final double ALPHA = -1.5;
    private static final double BETA = 4;
    private static final double UZ = 1000;

    /**
     * Rings of eight particles at the quantiles of a Gaussian's action, scaled to a mean of one emittance, so that the
     * moments are known exactly. The rings grow, and so each batch differs from the last.
     */
    private Particles gaussianBeam(double centre) {
        double[] actions = values(COUNT, i -> -Math.log(1 - (i / 8 + 0.5) * 8 / COUNT));
        double scale = EMITTANCE / Arrays.stream(actions).average().orElseThrow();
        double[] cos = values(COUNT, i -> Math.sqrt(2 * scale * actions[i]) * Math.cos(i % 8 * Math.PI / 4));
        double[] sin = values(COUNT, i -> Math.sqrt(2 * scale * actions[i]) * Math.sin(i % 8 * Math.PI / 4));
        return particles(COUNT, e -> {
            store(e, "position/x", values(COUNT, i -> centre + Math.sqrt(BETA) * cos[i]));
            store(e, "position/z", values(COUNT, i -> (i + 0.5) / COUNT));
            store(e, "momentum/x", values(COUNT, i -> -UZ * MC * (ALPHA * cos[i] + sin[i]) / Math.sqrt(BETA)));
            store(e, "momentum/z", values(COUNT, i -> UZ * MC));
            e.createRecord("weighting").setConstant(50);
            makeElectrons(e);
        });
    }

    @Test
    void aGaussianBeamGivesBackItsParameters() {
        BeamStatistics beam = gaussianBeam(0).statistics();
        double gamma = (1 + ALPHA * ALPHA) / BETA;
        assertThat(beam.count()).isEqualTo(COUNT);
        assertThat(beam.charge()).isCloseTo(-50 * ELEMENTARY_CHARGE * COUNT, withinPercentage(1e-9));
        assertThat(beam.normalizedEmittance("x")).isCloseTo(UZ * EMITTANCE, withinPercentage(1e-9));
        assertThat(beam.twiss("x").emittance()).isCloseTo(EMITTANCE, withinPercentage(1e-9));
        assertThat(beam.twiss("x").alpha()).isCloseTo(ALPHA, withinPercentage(1e-9));
        assertThat(beam.twiss("x").beta()).isCloseTo(BETA, withinPercentage(1e-9));
        assertThat(beam.twiss("x").gamma()).isCloseTo(gamma, withinPercentage(1e-9));
        assertThat(beam.divergence("x")).isCloseTo(Math.sqrt(gamma * EMITTANCE), withinPercentage(1e-5));
        assertThat(beam.summary("uz").spread()).isZero();
        assertThatThrownBy(() -> beam.twiss("y")).hasMessageContaining("has no position/y");
    }

    /** The centre is 10^8 spreads away, where a sum of squares about zero has no correct digit. */
    @Test
    void aBeamFarFromTheOriginKeepsItsEmittance() {
        BeamStatistics beam = gaussianBeam(1e4).statistics();
        assertThat(beam.summary("x").mean()).isCloseTo(1e4, within(1e-11));
        assertThat(beam.summary("x").spread()).isCloseTo(Math.sqrt(BETA * EMITTANCE), withinPercentage(1e-7));
        assertThat(beam.normalizedEmittance("x")).isCloseTo(UZ * EMITTANCE, withinPercentage(1e-7));
    }

    @Test
    void aUniformBeamHasAFlatCurrent() {
        double amperes = -50 * ELEMENTARY_CHARGE * COUNT * SPEED_OF_LIGHT * UZ / Math.hypot(1, UZ);
        assertThat(gaussianBeam(0).current(Bins.of("z", 4).between(0, 1)).values())
                .containsExactly(values(4, i -> amperes), within(-1e-8 * amperes));
    }

    @Test
    void statisticsReadEachValueOnce() {
        Particles beam = gaussianBeam(0);
        long before = series.statistics().bytesRead();
        assertThat(beam.statistics().count()).isEqualTo(COUNT);
        assertThat(series.statistics().bytesRead() - before).isCloseTo(4L * COUNT * Double.BYTES, withinPercentage(5));
    }

    /** openPMD-beamphysics divides by the zero emittance, and has an infinite gamma. */
    @Test
    void aBeamFromOnePointHasNoEllipse() {
        Particles fan = particles(2, e -> {
            store(e, "position/x", 1, 1);
            store(e, "momentum/x", -1, 1);
            store(e, "momentum/z", 8, 8);
        });
        assertThat(fan.statistics().twiss("x")).isEqualTo(new Twiss(0, Double.NaN, Double.NaN, Double.NaN));
    }

    /** openPMD-beamphysics divides covariances by Σw - Σw²/Σw, which would give a spread of √8 here. */
    @Test
    void momentsAreDividedByTheSumOfTheWeightsAndLeaveOutNan() {
        BeamStatistics beam = particles(4, e -> {
                    store(e, "position/x", 0, 4, Double.NaN, 9);
                    store(e, "weighting", 3, 1, 1, Double.NaN);
                })
                .statistics();
        assertThat(beam.count()).isEqualTo(2);
        assertThat(beam.notFinite()).isEqualTo(2);
        assertThat(beam.summary("x")).isEqualTo(new Summary(2, 0, 0, 4, 1, Math.sqrt(3)));
    }
}
