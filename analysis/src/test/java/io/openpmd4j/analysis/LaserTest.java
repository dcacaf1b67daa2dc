package io.openpmd4j.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.analysis.internal.mesh.Coordinates;
import io.openpmd4j.analysis.internal.mesh.Derived;
import io.openpmd4j.analysis.internal.mesh.Held;
import io.openpmd4j.analysis.internal.mesh.Samples;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.UnitDimension;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Gaussian pulses, whose figures and energy are known in closed form. */
class LaserTest extends Fixtures {
    private static final double C = Constants.SPEED_OF_LIGHT;
    private static final double OMEGA = 2 * Math.PI * C / 0.8e-6;
    private static final double A0 = 2.5;
    private static final double E0 = A0 * MC * OMEGA / Constants.ELEMENTARY_CHARGE;
    private static final double WAIST = 3e-6;
    private static final double LENGTH = 2e-6;
    private static final double DZ = 0.07e-6;
    private static final int NZ = 301;

    /** A cosine. Added to 2, it has the envelope √(5 + 4 cos). */
    private static final double[] WAVE = {1, 0, -1, 0};

    private static double pulse(double r, double zIndex) {
        double z = (zIndex - 140) * DZ;
        return E0 * Math.exp(-r * r / (WAIST * WAIST) - z * z / (LENGTH * LENGTH)) * Math.cos(OMEGA / C * z + 0.3);
    }

    /** z is the slowest axis, and the pulse lies some cells off the middle in y. */
    static void writeVolume(Iteration iteration, int offCentre) {
        Mesh e = iteration.createMesh(
                "E", Grid.cartesian("z", "y", "x").withSpacing(DZ, 1.5e-6, 1e-6).withOffset(0, -12e-6, -10e-6));
        e.setUnitDimension(UnitDimension.ELECTRIC_FIELD);
        fill(
                e.createComponent("x", DataType.FLOAT64, NZ, 17, 21),
                at -> pulse(Math.hypot((at[1] - 8 - offCentre) * 1.5e-6, (at[2] - 10) * 1e-6), at[0]));
    }

    static void writeModes(Iteration iteration) {
        Mesh e = iteration.createMesh("E", Grid.thetaMode(2).withSpacing(0.25e-6, DZ));
        e.setUnitDimension(UnitDimension.ELECTRIC_FIELD);
        for (String name : List.of("r", "t", "z")) {
            // Er = Ex cos θ, and Et = -Ex sin θ.
            fill(
                    e.createComponent(name, DataType.FLOAT64, 3, 48, NZ).setPosition(0.5, 0),
                    at -> (name.equals("r") && at[0] == 1 ? 1 : name.equals("t") && at[0] == 2 ? -1 : 0)
                            * pulse((at[1] + 0.5) * 0.25e-6, at[2]));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPulseHasItsOwnFiguresAndEnergy(boolean modes) {
        Mesh e = iteration(modes ? LaserTest::writeModes : iteration -> writeVolume(iteration, 2))
                .mesh("E");
        Laser laser = Laser.of(Field.of(e, "x"));
        assertThat(laser.a0()).isCloseTo(A0, withinPercentage(modes ? 0.2 : 1e-6));
        assertThat(laser.angularFrequency()).isCloseTo(OMEGA, withinPercentage(1e-6));
        assertThat(laser.duration()).isCloseTo(LENGTH / C, withinPercentage(1e-6));
        assertThat(laser.waist(modes ? "r" : "y")).isCloseTo(WAIST, withinPercentage(1e-6));
        assertThat(laser.caveats()).isEmpty();
        assertThat(figures(laser).get("centre.z")).isCloseTo(140 * DZ, withinPercentage(1e-6));

        double energy = 8.8541878188e-12 / 4 * E0 * E0 * Math.pow(Math.PI / 2, 1.5) * WAIST * WAIST * LENGTH;
        assertThat(Field.of(e).energy().value()).isCloseTo(energy, withinPercentage(modes ? 0.2 : 1e-4));
        assertThat(Field.of(e, "x").energy().value())
                .isCloseTo(Field.of(e).energy().value(), withinPercentage(1e-10));
        assertThat(Field.of(e).energy().unit()).isEqualTo("J");
        assertThatThrownBy(() -> Laser.of(Field.of(e))).hasMessageContaining("polarisation");
    }

    /** The field has more samples than one piece, in either order of its axes. */
    @ParameterizedTest
    @CsvSource({"z,x,1024,600", "x,z,600,1000"})
    void anEnvelopeIsTheSameInEveryPart(String slow, String fast, int rows, int columns) {
        int along = slow.equals("z") ? 0 : 1;
        int length = along == 0 ? rows : columns;
        Field wave = Field.of(iteration(iteration -> fill(
                        iteration
                                .createMesh("E", Grid.cartesian(slow, fast))
                                .createScalar(DataType.FLOAT64, rows, columns),
                        at -> (at[1 - along] + 1) * Math.sin(2 * Math.PI * 37 * at[along] / length)))
                .mesh("E"));
        Field envelope = Laser.of(wave).envelope();
        assertThat(envelope.statistics().mean()).isCloseTo(300.5, within(1e-8));
        assertThat(envelope.slice("z", 99).stride("x", 100).load())
                .containsExactly(new double[] {1, 101, 201, 301, 401, 501}, within(1e-8));
        assertThat(envelope.range("z", 5, 2).slice("x", 9).load()).containsExactly(new double[] {10, 10}, within(1e-8));
        assertThatThrownBy(() -> Laser.of(envelope)).hasMessageContaining("not the envelope");
        Laser line = Laser.of(wave.slice("x", 0));
        assertThat(line.angularFrequency()).isCloseTo(2 * Math.PI * 37 / length * C, withinPercentage(1e-10));
        assertThat(line.duration()).isNaN();
        assertThat(line.caveats()).singleElement().asString().contains("no Gaussian fits the envelope along z");
        assertThatThrownBy(line::a0).hasMessageContaining("V/m");
    }

    @Test
    void aComplexEnvelopeAddsItsPhaseToItsCarrier() {
        double tau = 30e-15;
        double shift = 0.02 * OMEGA;
        Mesh mesh = iteration(iteration -> {
                    Mesh envelope = iteration.createMesh(
                            "laserEnvelope", Grid.cartesian("t").withSpacing(2e-15));
                    envelope.setAttribute("angularFrequency", OMEGA);
                    envelope.setAttribute("envelopeField", "normalized_vector_potential");
                    envelope.createScalar(DataType.COMPLEX128, 200).store(values(400, i -> {
                        int sample = i / 2;
                        double t = (sample - 100) * 2e-15;
                        return A0
                                * Math.exp(-t * t / (tau * tau))
                                * (i % 2 == 0 ? Math.cos(shift * t) : -Math.sin(shift * t));
                    }));
                })
                .mesh("laserEnvelope");
        Map<String, Double> figures = figures(Laser.of(Field.of(mesh)));
        assertThat(figures.get("a0")).isCloseTo(A0, within(1e-12));
        assertThat(figures.get("omega")).isCloseTo(OMEGA + shift, withinPercentage(1e-8));
        assertThat(figures.get("duration.fwhm")).isCloseTo(tau * Math.sqrt(Math.log(4)), withinPercentage(1e-6));
    }

    @Test
    void darknessHasNoFigures() {
        Mesh e = iteration(iteration -> iteration
                        .createMesh("E", Grid.cartesian("x", "z"))
                        .setUnitDimension(UnitDimension.ELECTRIC_FIELD)
                        .createConstant("x", Attribute.of(0.0), 3, 2))
                .mesh("E");
        Map<String, Double> figures = figures(Laser.of(Field.of(e, "x")));
        assertThat(figures.remove("amplitude")).isZero();
        assertThat(figures.values()).hasSize(7).containsOnly(Double.NaN);
        assertThat(Laser.of(Field.of(e, "x")).caveats()).containsExactly("the field is zero, so there is no pulse");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            static  | no wave runs along z
            offset  | a static field outweighs the wave
            leaving | the pulse reaches an end of the grid along z
            spoiled | that hold NaN or infinity are left out
            ring    | the envelope along x is far from a Gaussian
            narrow  | too few samples along x for a fit, so waist.x is NaN
            strided | the stride along z
            """)
    void aFigureThatIsNanOrInDoubtSaysWhy(String kind, String caveat) {
        Field field = Field.of(iteration(iteration -> fill(
                        iteration
                                .createMesh("E", Grid.cartesian("x", "z").withSpacing(1e-6, DZ))
                                .setUnitDimension(UnitDimension.ELECTRIC_FIELD)
                                .createScalar(DataType.FLOAT64, 41, NZ),
                        at -> {
                            double x = (at[0] - 20) * 1e-6;
                            return switch (kind) {
                                case "static" -> pulse(x, 140) * Math.exp(-Math.pow((at[1] - 150) / 30, 2));
                                case "offset" -> pulse(x, at[1]) + pulse(x, 140) / 5;
                                case "leaving" -> pulse(x, at[1] - 150);
                                case "spoiled" -> x == 0 && at[1] == 7 ? Double.NaN : pulse(x, at[1]);
                                case "ring" -> pulse(Math.abs(x) - 6e-6, at[1]);
                                default -> pulse(x, at[1]);
                            };
                        }))
                .mesh("E"));
        Laser laser = Laser.of(
                kind.equals("narrow") ? field.range("x", 20, 1) : field.stride("z", kind.equals("strided") ? 9 : 1));
        assertThat(laser.caveats()).anyMatch(text -> text.contains(caveat));
        assertThat(Double.isNaN(laser.a0())).isEqualTo(kind.equals("static"));
    }

    /** Runs in row-major order cut the lines, or in the second shape even the planes across them. */
    @ParameterizedTest
    @CsvSource({"2,64,9000,1", "1,4,300000,2"})
    void aLargeEnvelopeReadsEachLineOnce(int planes, int length, int width, int step) {
        long[] read = {0};
        Samples wave =
                new Derived(List.of(new Held(
                        "wave",
                        "",
                        "memory",
                        List.of(
                                Coordinates.even("y", "m", planes, 0, 1),
                                Coordinates.even("z", "m", length, 0, 1),
                                Coordinates.even("x", "m", (long) width * step, 0, 1)),
                        new double[0]))) {
                    @Override
                    protected Samples on(List<Samples> others) {
                        return this;
                    }

                    @Override
                    public BiConsumer<Box, double[]> reader(int capacity) {
                        return (box, into) -> {
                            read[0] += box.count();
                            for (int i = 0; i < box.count(); i++) {
                                long z = box.offset(1) + i / box.extent(2) % box.extent(1);
                                into[i] = size(box.offset(0), box.offset(2) + i % box.extent(2))
                                        * (2 + WAVE[(int) z % 4]);
                            }
                        };
                    }
                };
        Field envelope = Laser.of(new Field(wave)).envelope().stride("x", step);
        double[] values = envelope.load();
        assertThat(read[0]).isLessThanOrEqualTo(wave.box().count());
        double worst = 0;
        for (int i = 0; i < values.length; i++) {
            long z = i / width % length;
            double exact = size(i / width / length, (long) (i % width) * step) * Math.sqrt(5 + 4 * WAVE[(int) z % 4]);
            worst = Math.max(worst, Math.abs(values[i] - exact));
        }
        assertThat(worst).isLessThan(1e-6);
    }

    private static double size(long y, long x) {
        return 1e6 * (double) y + (double) x;
    }

    private static Map<String, Double> figures(Laser laser) {
        return laser.figures().stream().collect(Collectors.toMap(Figure::name, Figure::value));
    }
}
