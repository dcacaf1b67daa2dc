package io.openpmd4j.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.openpmd4j.Dataset;
import io.openpmd4j.Mesh;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The units of axes, missing attributes, and complex modes. */
class MeshMeaningTest extends Fixtures {
    @ParameterizedTest
    @CsvSource({
        "cartesian,t,s,a time in seconds",
        "cartesian,y,m,",
        "cylindrical,t,rad,an angle",
        "other,phi,rad,",
        "cartesian,px,'',not known",
        "cartesian,u1,m,a length"
    })
    void anAxisHasTheUnitOfItsKind(String geometry, String label, String unit, String said) {
        Field field = Field.of(iteration(iteration ->
                        iteration.createMesh("f", Grid.of(geometry, label)).createScalar(DataType.FLOAT64, 2))
                .mesh("f"));
        assertThat(field.axis(label).unit()).isEqualTo(unit);
        assertThat(field.gridAssumptions()).hasSize(said == null ? 0 : 1).allMatch(text -> text.contains(said));
    }

    @Test
    void aStatedDimensionWins() {
        Field field = Field.of(iteration(iteration -> {
                    Mesh mesh = iteration.createMesh("f", Grid.cartesian("z", "px"));
                    mesh.setAttribute(
                            "gridUnitDimension",
                            Attribute.of(new double[] {0, 0, 1, 0, 0, 0, 0, 1, 1, -1, 0, 0, 0, 0}));
                    mesh.createScalar(DataType.FLOAT64, 2, 2);
                })
                .mesh("f"));
        assertThat(field.axes()).map(Axis::unit).containsExactly("s", "kg m/s");
        assertThat(field.gridAssumptions()).isEmpty();
    }

    @Test
    void attributesAreFoundNearbyOrSaidToBeMissing() {
        Field field = Field.of(
                iteration(iteration -> {
                            var record = iteration.group().createGroup("meshes").createGroup("E");
                            record.setAttribute("position", Attribute.of(new double[] {0.5}));
                            Dataset x = record.createDataset("x", DataType.FLOAT64, 2);
                            x.setAttribute("axisLabels", Attribute.of(List.of("z")));
                            x.setAttribute("gridSpacing", Attribute.of(new double[] {4}));
                            x.setAttribute("gridUnitSI", 0.5);
                        })
                        .mesh("E"),
                "x");
        assertThat(field.axis("z").coordinates()).containsExactly(1, 3);
        assertThat(field.gridAssumptions()).containsExactly("gridGlobalOffset is missing; [0.0] is assumed");
        assertThat(field.assumptions())
                .containsExactly(
                        "unitSI is missing; the stored values are taken for SI",
                        "unitDimension is missing; the unit is not known");
    }

    /** The envelope is (1 + 2i) t + (3 + 4i) r exp(-iθ), so its sine has the factor (4 - 3i) r. */
    @Test
    void complexModesAreSummedBeforeAPartIsTaken() {
        Field field = Field.of(iteration(iteration -> {
                            Mesh mesh = iteration.createMesh("a", Grid.of(Grid.THETA_MODE, "t", "r"));
                            mesh.setAttribute("envelopeField", "electric_field");
                            double[] factors = {1, 2, 3, 4, 4, -3};
                            mesh.createScalar(DataType.COMPLEX128, 3, 2, 3)
                                    .store(values(36, i -> factors[i / 12 * 2 + i % 2] * (i < 12 ? i / 6 : i / 2 % 3)));
                        })
                        .mesh("a"))
                .atAngle(0.7);
        assertThat(field.axes()).map(Axis::unit).containsExactly("s", "m");
        assertThat(field.name()).isEqualTo("|a|");
        double[] real = values(10, i -> (i < 5 ? 0 : 1) + (i % 5 - 2) * 5 * Math.cos(Math.atan2(4, 3) - 0.7));
        double[] imaginary = values(10, i -> (i < 5 ? 0 : 2) + (i % 5 - 2) * 5 * Math.sin(Math.atan2(4, 3) - 0.7));
        assertThat(field.real().load()).containsExactly(real, within(1e-13));
        assertThat(field.imaginary().load()).containsExactly(imaginary, within(1e-13));
        assertThat(field.load()).containsExactly(values(10, i -> Math.hypot(real[i], imaginary[i])), within(1e-13));
        assertThat(field.imaginary().mode(0).statistics().mean()).isEqualTo(1);
    }
}
