package io.openpmd4j.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.openpmd4j.Mesh;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The field is E = (2 + x, 3 + y, z + x y): in cylindrical components, it has the modes 0, 1 and 2. */
class ThetaModeTest extends Fixtures {
    private static final int NR = 4;
    private static final int NZ = 5;

    private Mesh mesh(boolean radiusFirst, String imag, double position) {
        double sign = imag.equals("+") ? 1 : -1;
        DoubleBinaryOperator zero = (r, z) -> 0;
        Map<String, DoubleBinaryOperator[]> planes = Map.of(
                "r", new DoubleBinaryOperator[] {(r, z) -> r, (r, z) -> 2, (r, z) -> 3 * sign, zero, zero},
                "t", new DoubleBinaryOperator[] {zero, (r, z) -> 3, (r, z) -> -2 * sign, zero, zero},
                "z", new DoubleBinaryOperator[] {(r, z) -> z, zero, zero, zero, (r, z) -> sign * r * r / 2});
        Grid grid = Grid.of(Grid.THETA_MODE, radiusFirst ? "r" : "z", radiusFirst ? "z" : "r")
                .withParameters("m=3;imag=" + imag);
        return iteration(iteration -> {
                    Mesh mesh = iteration.createMesh("E", grid);
                    planes.forEach((name, formulas) -> mesh.createComponent(
                                    name, DataType.FLOAT64, 5, radiusFirst ? NR : NZ, radiusFirst ? NZ : NR)
                            .setPosition(position, position)
                            .store(values(
                                    5 * NR * NZ,
                                    i -> formulas[i / (NR * NZ)].applyAsDouble(
                                            position + (radiusFirst ? i / NZ % NR : i % NR),
                                            position + (radiusFirst ? i % NZ : i / NR % NZ)))));
                })
                .mesh("E");
    }

    @ParameterizedTest
    @CsvSource({"true,+,0.5", "true,-,0", "false,+,0", "false,-,0.5"})
    void cartesianComponentsFollowTheFormulaOnBothSidesOfTheAxis(boolean radiusFirst, String imag, double position) {
        Mesh mesh = mesh(radiusFirst, imag, position);
        for (double angle : new double[] {0, 0.7, -2}) {
            double cos = Math.cos(angle);
            double sin = Math.sin(angle);
            assertFollows(Field.of(mesh, "x").atAngle(angle), (r, z) -> 2 + r * cos);
            assertFollows(Field.of(mesh, "y").atAngle(angle), (r, z) -> 3 + r * sin);
            assertFollows(Field.of(mesh, "z").atAngle(angle), (r, z) -> z + r * r * cos * sin);
            assertFollows(Field.of(mesh, "z").atAngle(angle).stride("r", 3), (r, z) -> z + r * r * cos * sin);
        }
    }

    @ParameterizedTest
    @CsvSource({"true,+,0.5", "false,-,0"})
    void aCartesianGridFollowsTheFormulaInsideTheCylinder(boolean radiusFirst, String imag, double position) {
        Mesh mesh = mesh(radiusFirst, imag, position);
        Field volume = Field.of(mesh, "y").cartesian().withNanGaps();
        assertThat(volume.axes()).map(Axis::label).containsExactly("x", "y", "z");
        assertThat(volume.valueAt(Map.of("x", -1.5, "y", 2.5, "z", 1.0))).isCloseTo(3 + 2.5, within(1e-12));
        assertThat(volume.slice("x", 0).slice("y", 0).load()).containsOnly(Double.NaN);
        double ez = Field.of(mesh, "z").cartesian().valueAt(Map.of("x", 0.5, "y", -0.5, "z", 2 + position));
        assertThat(Field.of(mesh).cartesian().valueAt(Map.of("x", 0.5, "y", -0.5, "z", 2 + position)))
                .isCloseTo(Math.sqrt(2.5 * 2.5 + 2.5 * 2.5 + ez * ez), within(1e-12));
        // x y is a parabola in r, from which a line between two radii departs by an eighth at most.
        assertThat(ez).isCloseTo(2 + position - 0.25, within(0.125));
        assertThatThrownBy(() -> Field.of(mesh, "y").slice("z", 0).cartesian()).hasMessageContaining("before slices");
    }

    @Test
    void anIntegralGoesAroundTheAxis() {
        Field ex = Field.of(mesh(true, "+", 0.5), "x");
        assertThat(ex.integral().value()).isCloseTo(2 * Math.PI * NR * NR * NZ, within(1e-10));
        for (Field inner : new Field[] {ex.between("r", 0, 2), ex.between("r", -2, 2), ex.between("r", -9, 2)}) {
            assertThat(inner.integral().value()).isCloseTo(2 * Math.PI * 4 * NZ, within(1e-10));
        }
        assertThat(ex.slice("z", 1).integral().unit()).isEqualTo("m^2");
        assertThatThrownBy(() -> ex.between("r", -2, 0).integral()).hasMessageContaining("positive r");
    }

    @Test
    void eachModeComesAlone() {
        Field field = Field.of(mesh(true, "+", 0.5), "z").atAngle(Math.PI / 4);
        assertFollows(field.mode(0), (r, z) -> z);
        assertFollows(field.mode(1), (r, z) -> 0);
        assertFollows(field.mode(2), (r, z) -> r * r / 2);
        assertThatThrownBy(() -> field.mode(3)).hasMessageContaining("the modes are 0 to 2");
    }

    @Test
    void aSampleOnTheAxisAppearsOnce() {
        assertThat(Field.of(mesh(true, "+", 0), "r").axis("r").coordinates()).containsExactly(-3, -2, -1, 0, 1, 2, 3);
    }

    /** Guard cells, a first sample that rounding has moved off the axis, and a hole. */
    @ParameterizedTest
    @CsvSource({"-0.2,0,-0.3,7", "-0.3,0,-0.2,5", "-0.2,0.5,-0.35,8", "1e-17,0,-0.5,11", "0.4,0,-0.9,12"})
    void theRadiiRiseWhereverTheGridStarts(double offset, double position, double first, int count) {
        Grid grid = Grid.of(Grid.THETA_MODE, "r", "z").withSpacing(0.1, 1).withOffset(offset, 0);
        Field field = Field.of(iteration(iteration -> iteration
                        .createMesh("f", grid)
                        .createScalar(DataType.FLOAT64, 1, 6, 2)
                        .setPosition(position, 0)
                        .store(values(12, i -> 1 + offset + 0.1 * (i / 2 + position))))
                .mesh("f"));
        assertThat(field.axis("r").coordinates()).hasSize(count).isSorted();
        assertThat(field.axis("r").coordinate(0)).isCloseTo(first, within(1e-12));
        assertThat(field.unwrittenCount()).isZero();
        assertThat(field.gridAssumptions()).hasSize(offset < 0 ? 1 : 0);
        assertFollows(field, (r, z) -> 1 + Math.abs(r));
        double outer = 0.05 - first;
        double inner = Math.max(0, offset - 0.05);
        double area = Math.PI * (outer * outer - inner * inner);
        assertThat(field.integral().value() / 2).isBetween(area * (1 + inner), area * (1 + outer));
    }

    @Test
    void aPointMayBeCartesian() {
        Field field = Field.of(mesh(true, "+", 0.5), "y");
        assertThat(field.valueAt(Map.of("x", -1.0, "y", 2.0, "z", 1.0))).isCloseTo(5, within(1e-12));
    }

    private static void assertFollows(Field field, DoubleBinaryOperator formula) {
        double[] r = field.axis("r").coordinates();
        double[] z = field.axis("z").coordinates();
        boolean radiusFirst = field.axes().get(0).label().equals("r");
        double[] expected = values(
                r.length * z.length,
                i -> radiusFirst
                        ? formula.applyAsDouble(r[i / z.length], z[i % z.length])
                        : formula.applyAsDouble(r[i % r.length], z[i / r.length]));
        assertThat(field.load()).isNotEmpty().containsExactly(expected, within(1e-13));
    }
}
