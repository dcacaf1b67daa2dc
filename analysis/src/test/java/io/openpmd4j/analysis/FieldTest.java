package io.openpmd4j.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.openpmd4j.Mesh;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.error.MisuseException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FieldTest extends Fixtures {
    /** The stored value at (z, y, x) is its row-major index, and the unit is 10 V/m. */
    private Field ramp(int nz, int ny, int nx) {
        Grid grid = Grid.cartesian("z", "y", "x")
                .withSpacing(1, 2, 4)
                .withOffset(10, 20, 30)
                .withUnitSI(0.5, 0.5, 0.5);
        return Field.of(
                iteration(iteration -> iteration
                                .createMesh("E", grid)
                                .setUnitDimension(UnitDimension.ELECTRIC_FIELD)
                                .createComponent("x", DataType.FLOAT64, nz, ny, nx)
                                .setUnitSI(10)
                                .setPosition(0, 0, 0.5)
                                .store(values(nz * ny * nx, i -> i)))
                        .mesh("E"),
                "x");
    }

    @Test
    void aRangeIncludesTheSamplesThatItsEndsMean() {
        for (int sign : new int[] {1, -1}) {
            Field line = Field.of(iteration(iteration -> iteration
                            .createMesh(
                                    "f",
                                    Grid.cartesian("z").withSpacing(sign * 1e-7).withOffset(sign * -2e-6))
                            .createScalar(DataType.FLOAT64, 100))
                    .mesh("f"));
            for (int tenths = -20; tenths < 79; tenths++) {
                double one = sign * Units.parse(tenths + "e-1um", "m");
                double other = sign * Units.parse((tenths + 1) + "e-1um", "m");
                assertThat(line.between("z", Math.min(one, other), Math.max(one, other))
                                .shape())
                        .containsExactly(2);
            }
            assertThatThrownBy(() -> line.between("z", 1.1e-7, 1.9e-7)).hasMessageContaining("no sample lies");
        }
    }

    @Test
    void valuesAndStaggeredCoordinatesAreInSi() {
        Field field = ramp(2, 3, 4);
        assertThat(field.name()).isEqualTo("E/x");
        assertThat(field.unit()).isEqualTo("V/m");
        assertThat(field.load()).containsExactly(values(24, i -> 10 * i));
        assertThat(field.axis("z").coordinates()).containsExactly(5, 5.5);
        assertThat(field.axis("x").coordinates()).containsExactly(16, 18, 20, 22);
    }

    @Test
    void fortranOrderReversesTheAttributesOfTheAxes() {
        Field field = Field.of(iteration(iteration -> {
                    Mesh mesh = iteration.createMesh(
                            "rho", Grid.cartesian("x", "z").withSpacing(1, 10).withOffset(0, 100));
                    mesh.createScalar(DataType.FLOAT64, 2, 3)
                            .setPosition(0.5, 0)
                            .store(new double[6]);
                    mesh.setAttribute("dataOrder", "F");
                })
                .mesh("rho"));
        assertThat(field.axes()).extracting(Axis::label).containsExactly("z", "x");
        assertThat(field.axis("z").coordinates()).containsExactly(100, 110);
        assertThat(field.axis("x").coordinates()).containsExactly(0.5, 1.5, 2.5);
    }

    @Test
    void slicesRangesAndStridesCompose() {
        Field field = ramp(2, 3, 4);
        assertThat(field.slice("z", 1).sliceAt("x", 18.9).load()).containsExactly(130, 170, 210);
        Field part = field.slice("y", 2).between("x", 17, 30).stride("x", 2);
        assertThat(part.shape()).containsExactly(2, 2);
        assertThat(part.load()).containsExactly(90, 110, 210, 230);
        assertThat(part.axis("x").coordinates()).containsExactly(18, 22);
    }

    @Test
    void stridesHoldAcrossPieces() {
        Field field = ramp(9, 300, 500).stride("z", 4).stride("y", 7).stride("x", 3);
        assertThat(field.shape()).containsExactly(3, 43, 167);
        assertThat(field.load())
                .isEqualTo(values(
                        3 * 43 * 167, i -> 10.0 * (i / (43 * 167) * 4 * 150_000 + i / 167 % 43 * 3500 + i % 167 * 3)));
    }

    @Test
    void aSliceReadsOnlyItself() {
        Field plane = ramp(50, 100, 100).slice("z", 20);
        long before = series.statistics().bytesRead();
        assertThat(plane.load()).hasSize(10_000);
        assertThat(series.statistics().bytesRead() - before).isBetween(80_000L, 160_000L);
    }

    @Test
    void aPointIsInterpolatedAndIsNanOutsideTheGrid() {
        Field field = ramp(2, 3, 4);
        assertThat(field.valueAt(Map.of("z", 5.25, "y", 11.5, "x", 17.0))).isCloseTo(125, within(1e-12));
        assertThat(field.valueAt(Map.of("z", 7.0, "y", 11.0, "x", 17.0))).isNaN();
    }

    @Test
    void statisticsLeaveOutAndCountWhatIsNotFinite() {
        Field field = Field.of(iteration(iteration -> iteration
                        .createMesh("rho", Grid.cartesian("x"))
                        .createScalar(DataType.FLOAT32, 4)
                        .store(new float[] {Float.NaN, -1, 7, Float.POSITIVE_INFINITY}))
                .mesh("rho"));
        assertThat(field.statistics()).isEqualTo(new Summary(2, 2, -1, 7, 3, 4));
        assertThat(field.statistics().rms()).isEqualTo(5);
    }

    @Test
    void integersConstantsAndComplexValuesBecomeReal() {
        Mesh mesh = iteration(iteration -> {
                    Mesh created = iteration.createMesh("m", Grid.cartesian("x"));
                    created.createComponent("u", DataType.UINT16, 2)
                            .setUnitSI(0.5)
                            .store(new short[] {1, -1});
                    created.createConstant("k", Attribute.of(3.0), 2).setUnitSI(2);
                    created.createComponent("c", DataType.COMPLEX64, 2).store(new float[] {3, 4, 0, -2});
                })
                .mesh("m");
        assertThat(Field.of(mesh, "u").load()).containsExactly(0.5, 32_767.5);
        assertThat(Field.of(mesh, "k").load()).containsExactly(6, 6);
        assertThat(Field.of(mesh, "c").load()).containsExactly(5, 2);
        assertThat(Field.of(mesh, "c").real().load()).containsExactly(3, 0);
        assertThat(Field.of(mesh, "c").imaginary().load()).containsExactly(4, -2);
    }

    @Test
    void aWrongRequestSaysWhatThereIs() {
        Field field = ramp(2, 3, 4);
        Map<String, Runnable> requests = Map.of(
                "the axes are [z, y, x]", () -> field.slice("r", 0),
                "which has 4 samples", () -> field.slice("x", 4),
                "x from 16 m to 22 m", () -> field.sliceAt("x", 0),
                "no sample lies between", () -> field.between("x", 16.5, 17.5),
                "thetaMode", () -> field.mode(1),
                "needs the coordinates", () -> field.valueAt(Map.of("x", 1.0)));
        for (String message : List.copyOf(requests.keySet())) {
            assertThatThrownBy(requests.get(message)::run)
                    .isInstanceOf(MisuseException.class)
                    .hasMessageContaining(message);
        }
    }
}
