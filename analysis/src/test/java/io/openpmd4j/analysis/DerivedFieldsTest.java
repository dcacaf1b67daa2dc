package io.openpmd4j.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.UnitDimension;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Magnitudes, projections, refinement levels and energies. */
class DerivedFieldsTest extends Fixtures {
    private static final double HALF_EPSILON = 8.8541878188e-12 / 2;
    private static final Grid PLANE = Grid.cartesian("x", "z");

    /** A Yee grid of 4 by 6 cells with E = (z, 2, x); {@code walls} is 1 if nodes on the far walls are stored. */
    private Mesh yee(int walls) {
        return iteration(iteration -> {
                    Mesh e = iteration.createMesh("E", PLANE).setUnitDimension(UnitDimension.ELECTRIC_FIELD);
                    fill(e.createComponent("x", DataType.FLOAT64, 4, 6 + walls).setPosition(0.5, 0), at -> at[1]);
                    e.createConstant("y", Attribute.of(2.0), 4 + walls, 6 + walls);
                    fill(e.createComponent("z", DataType.FLOAT64, 4 + walls, 6).setPosition(0, 0.5), at -> at[0]);
                })
                .mesh("E");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void staggeredComponentsMeetAtTheCentres(int walls) {
        Field magnitude = Field.of(yee(walls));
        assertThat(magnitude.name()).isEqualTo("|E|");
        assertThat(magnitude.axis("x").coordinates()).containsExactly(0.5, 1.5, 2.5, 3.5);
        double[] expected = values(24, i -> {
            int row = i / 6;
            double x = Math.min(row + 0.5, 3 + walls);
            double z = Math.min(i % 6 + 0.5, 5 + walls);
            return Math.sqrt(z * z + 4 + x * x);
        });
        assertThat(magnitude.load()).containsExactly(expected, within(1e-14));
        assertThat(magnitude.slice("x", 2).stride("z", 4).load())
                .containsExactly(new double[] {expected[12], expected[16]}, within(1e-14));
        assertThat(magnitude.components().get(0).slice("x", 0).range("z", 1, 2).load())
                .containsExactly(1.5, 2.5);
    }

    @Test
    void energyTakesEachComponentAtItsOwnPoints() {
        assertThat(Field.of(yee(0)).energy().value() / HALF_EPSILON).isCloseTo(4 * 55 + 4 * 24 + 6 * 14, within(1e-10));
        Field walled = Field.of(yee(1));
        double whole = 4 * (55 + 18) + 4 * 24 + 6 * (14 + 8);
        assertThat(walled.energy().value() / HALF_EPSILON).isCloseTo(whole, within(1e-10));
        assertThat(walled.energy().unit()).isEqualTo("J/m");
        assertThat(walled.between("z", 0, 2).energy().value()
                        + walled.between("z", 2, 6).energy().value())
                .isCloseTo(whole * HALF_EPSILON, withinPercentage(1e-10));
        Figure line = walled.slice("x", 1).energy();
        assertThat(line.value() / HALF_EPSILON).isCloseTo(73 + 4 * 6 + 6 * 2.5, within(1e-10));
        assertThat(line.unit()).isEqualTo("J/m^2");
    }

    @Test
    void aStrideChangesNoIntegral() {
        for (Field field : List.of(Field.of(yee(1)), Field.of(yee(0)).range("z", 1, 4))) {
            for (int step = 1; step < 8; step++) {
                Field strided = field.stride("z", step).stride("x", step).stride("z", 1);
                assertThat(strided.energy()).isEqualTo(field.energy());
                assertThat(strided.integral()).isEqualTo(field.integral());
                assertThat(strided.slice("z", 0).energy())
                        .isEqualTo(field.slice("z", 0).energy());
            }
        }
    }

    @Test
    void aPlaneWaveHasAsMuchEnergyInBAsInE() {
        Iteration iteration = iteration(created -> {
            fill(
                    created.createMesh("Ex", PLANE)
                            .setUnitDimension(UnitDimension.ELECTRIC_FIELD)
                            .createScalar(DataType.FLOAT64, 1, 8),
                    at -> Math.sin(at[1] * Math.PI / 2));
            fill(
                            created.createMesh("B", PLANE)
                                    .setUnitDimension(UnitDimension.MAGNETIC_FIELD)
                                    .createComponent("y", DataType.FLOAT64, 1, 8),
                            at -> Math.sin(at[1] * Math.PI / 2))
                    .setUnitSI(1 / Constants.SPEED_OF_LIGHT);
            created.createMesh("rho", PLANE).createConstant("", Attribute.of(1.0), 1, 8);
        });
        assertThat(FieldEnergy.of(iteration).stream()
                        .mapToDouble(figure -> figure.value() / HALF_EPSILON)
                        .toArray())
                .containsExactly(new double[] {4, 4, 8}, within(1e-12));
        assertThatThrownBy(() -> Field.of(iteration.mesh("rho")).energy()).hasMessageContaining("V/m or T");
    }

    @ParameterizedTest
    @CsvSource({
        "cylindrical,z,150.79644737231007",
        "cylindrical,theta,25.132741228718345",
        "spherical,theta,268.082573106329"
    })
    void curvedCellsHaveTheirOwnVolumes(String geometry, String second, double volume) {
        Grid grid = Grid.of(geometry, "r", second).withSpacing(1, second.equals("theta") ? Math.PI / 3 : 1);
        Mesh one = iteration(iteration -> iteration
                        .createMesh("one", grid)
                        .createConstant("", Attribute.of(1.0), 4, 3)
                        .setPosition(0.5, 0.5))
                .mesh("one");
        assertThat(Field.of(one).integral().value()).isCloseTo(volume, within(1e-10));
    }

    /** The field has more samples than one piece. */
    @ParameterizedTest
    @ValueSource(strings = {"x", "y", "z"})
    void aProjectionIsTheSumTimesTheSpacing(String label) {
        long[] shape = {7, 300, 280};
        Field rho = Field.of(iteration(iteration -> fill(
                        iteration
                                .createMesh("rho", Grid.cartesian("x", "y", "z").withSpacing(2, 2, 2))
                                .setUnitDimension(UnitDimension.CHARGE_DENSITY)
                                .createScalar(DataType.FLOAT64, shape),
                        at -> at[0] + 10 * at[1] + 10_000 * at[2]))
                .mesh("rho"));
        Field projected = rho.project(label);
        assertThat(projected.unit()).isEqualTo("C/m^2");

        double[] first = rho.slice(label, 0).load();
        double[] last = rho.slice(label, rho.axis(label).length() - 1).load();
        assertThat(projected.load())
                .isEqualTo(values(
                        first.length,
                        i -> (first[i] + last[i]) * (double) rho.axis(label).length()));
        Field total = projected
                .project(projected.axes().get(1).label())
                .project(projected.axes().get(0).label());
        assertThat(total.load()[0]).isEqualTo(rho.integral().value());
        assertThat(total.unit()).isEqualTo(rho.integral().unit()).isEqualTo("C");
        assertThat(rho.slice("x", 1)
                        .range("y", 2, 2)
                        .stride("z", 200)
                        .project("y")
                        .load())
                .containsExactly(104, 8_000_104);
    }

    @ParameterizedTest
    @ValueSource(strings = {".bp5", ".h5"})
    void finerLevelsCoverCoarserOnesWhereTheyWereWritten(String suffix) {
        Iteration iteration = write(suffix, 1, created -> {
                    fill(level(created, "E", 4, 0, 1, 2), at -> 1 + at[1]);
                    level(created, "E_lvl1", 2, 0, 2, 4)
                            .store(Box.of(new long[] {1, 1}, new long[] {1, 2}), new double[] {5, 6});
                    level(created, "E_lvl2", 1, 3, 1, 2).store(new double[] {0, Double.NaN});
                })
                .iteration(0);
        Field field = Field.ofLevels(Field.levels(iteration, "E"), "x");
        assertThat(field.axis("x").coordinates()).containsExactly(0.5, 1.5, 2.5, 3.5);
        assertThat(field.load())
                .containsExactly(
                        1, 1, 1, 1, 2, 2, 2, 2, 1, 1, 1, 1, 2, 2, 2, 2, 1, 1, 5, 5, 6, 6, 2, 2, 1, 1, 5, 0, 6, 6, 2, 2);
        assertThat(field.slice("x", 3).between("z", 3, 5).load()).containsExactly(0, 6);
        assertThat(field.integral().value()).isEqualTo(75);
        assertThat(field.assumptions().toString().contains("zeros are taken for gaps"))
                .isEqualTo(suffix.equals(".h5"));
        assertThatThrownBy(() -> Field.ofLevels(List.of(iteration.mesh("E_lvl1"), iteration.mesh("E")), "x"))
                .hasMessageContaining("no refinement");
    }

    private static Component level(Iteration iteration, String name, double spacing, double offset, long... shape) {
        return iteration
                .createMesh(name, PLANE.withSpacing(spacing, spacing).withOffset(offset, offset))
                .createComponent("x", DataType.FLOAT64, shape)
                .setPosition(0.5, 0.5);
    }

    @Test
    void whatIsDerivedFromAGapIsMissing() {
        Mesh e = write(".bp5", 1, iteration -> {
                    Mesh mesh = iteration.createMesh("E", PLANE);
                    mesh.createConstant("x", Attribute.of(3.0), 2, 4).setPosition(0, 0.5);
                    Component y = mesh.createComponent("y", DataType.FLOAT64, 2, 4);
                    y.store(Box.of(new long[] {0, 0}, new long[] {1, 1}), new double[] {4});
                    y.store(Box.of(new long[] {0, 1}, new long[] {1, 2}), new double[] {4, 4});
                })
                .iteration(0)
                .mesh("E");
        assertThat(Field.of(e).load()).containsExactly(5, 5, 0, 0, 0, 0, 0, 0);
        assertThat(Field.of(e).statistics()).isEqualTo(new Summary(2, 0, 5, 5, 5, 0));
        assertThat(Field.of(e).project("z").withNanGaps().load()).containsExactly(10, Double.NaN);
    }

    @Test
    void aHugeSparseVectorCostsWhatIsStored() {
        long side = 1_000_000;
        Mesh e = write(".bp5", 1, iteration -> {
                    Mesh mesh = iteration.createMesh("E", PLANE);
                    for (String name : List.of("x", "y")) {
                        mesh.createComponent(name, DataType.FLOAT64, side, side)
                                .store(
                                        Box.of(new long[] {9, 9}, new long[] {1, 1}),
                                        new double[] {name.equals("x") ? 3 : 4});
                    }
                })
                .iteration(0)
                .mesh("E");
        assertThat(Field.of(e).statistics()).isEqualTo(new Summary(1, 0, 5, 5, 5, 0));
    }
}
