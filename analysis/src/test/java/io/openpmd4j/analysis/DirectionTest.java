package io.openpmd4j.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DirectionTest extends Fixtures {
    /** Across the beam: positions of ±1 and ±2, with momenta that make the ellipse lean outwards. */
    private static final double[] ACROSS = {1, -1, 2, -2};

    private static final double[] SIDEWAYS = {2, -2, 1, -1};
    private static final double FORWARD = 1000;

    /** The second plane is three times as wide as the first. */
    private Particles beam(double[] along, double[] first, double[] second) {
        return particles(4, e -> {
            for (int axis = 0; axis < 3; axis++) {
                int a = axis;
                store(
                        e,
                        "position/" + "xyz".charAt(a),
                        values(4, i -> ACROSS[i] * (first[a] + 3 * second[a]) + i * along[a]));
                store(
                        e,
                        "momentum/" + "xyz".charAt(a),
                        values(4, i -> MC * (SIDEWAYS[i] * (first[a] + second[a]) + FORWARD * along[a])));
            }
            makeElectrons(e);
        });
    }

    private static double[] vector(String text) {
        return Direction.parse(text).vector();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    z | x | y | x | y
    -z | x | y | x | y
    y | x | z | x | z
    -x | y | z | y | z
    3,0,4 | 4,0,-3 | y | x | y
    0,-4,3 | x | 0,3,4 | x | z
    """)
    void aBeamHasTheSameFiguresWhereverItGoes(String along, String first, String second, String plane, String other) {
        Particles particles = beam(vector(along), vector(first), vector(second));
        BeamStatistics beam = particles.statistics();
        assertThat(beam.direction().vector()).containsExactly(vector(along), within(1e-12));
        assertThat(beam.figures().stream().map(Figure::name).filter(name -> name.startsWith("emittance")))
                .containsExactly("emittance." + plane, "emittance." + other);
        assertThat(beam.normalizedEmittance(plane)).isCloseTo(1.5, within(1e-9));
        assertThat(beam.normalizedEmittance(other)).isCloseTo(4.5, within(1e-9));
        assertThat(beam.twiss(plane).alpha()).isCloseTo(-2 / 1.5, within(1e-9));
        assertThat(beam.twiss(plane).beta()).isCloseTo(2.5 / 1.5 * FORWARD, within(1e-6));
        assertThat(beam.divergence(other)).isCloseTo(Math.sqrt(2.5) / FORWARD, within(1e-8));
        assertThat(particles.load(other + "p")).containsExactly(values(4, i -> SIDEWAYS[i] / FORWARD), within(1e-12));
        assertThat(particles.assumptions().isEmpty()).isEqualTo(along.equals("z"));
    }

    @Test
    void aNamedDirectionWins() {
        Particles particles = beam(vector("y"), vector("x"), vector("z")).along(Direction.parse("x"));
        assertThat(particles.quantities()).contains("yp", "zp").doesNotContain("xp");
        assertThat(particles.load("zp")).containsExactly(values(4, i -> 1), within(1e-12));
        assertThatThrownBy(() -> particles.statistics().twiss("x")).hasMessageContaining("across x are y and z");
        assertThatThrownBy(() -> Direction.parse("up")).hasMessageContaining("is no direction");
        assertThatThrownBy(() -> Direction.parse("0,0,0")).hasMessageContaining("not zero");
    }

    @Test
    void aPlasmaAtRestHasNoDirectionAndSaysSo() {
        Random random = new Random(3);
        Particles plasma = particles(500, e -> {
            for (String path : List.of("position/x", "momentum/x", "momentum/y", "momentum/z")) {
                store(e, path, values(500, i -> random.nextGaussian()));
            }
        });
        assertThat(plasma.statistics().direction()).hasToString("z");
        assertThat(plasma.assumptions()).containsExactly("no direction of propagation stands out; z is assumed");
    }
}
