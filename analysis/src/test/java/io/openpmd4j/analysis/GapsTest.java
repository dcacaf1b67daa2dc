package io.openpmd4j.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.openpmd4j.Component;
import io.openpmd4j.Mesh;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Cells that nobody wrote, and the extremes of blocks. */
class GapsTest extends Fixtures {
    private static final double NAN = Double.NaN;

    private static Box box(long row, long column, long rows, long columns) {
        return Box.of(new long[] {row, column}, new long[] {rows, columns});
    }

    private Field patch(String suffix) {
        return Field.of(write(
                        suffix,
                        1,
                        iteration -> iteration
                                .createMesh("rho", Grid.cartesian("z", "x").withSpacing(0.1, 0.1))
                                .createScalar(DataType.FLOAT64, 8, 8)
                                .store(box(3, 4, 2, 2), new double[] {5, 5, 0, 6}))
                .iteration(0)
                .mesh("rho"));
    }

    @Test
    void onlyThePatchCounts() {
        Field field = patch(".bp5");
        assertThat(field.statistics().count()).isEqualTo(4);
        assertThat(field.statistics().mean()).isEqualTo(4);
        assertThat(field.statistics().notFinite()).isZero();
        assertThat(field.unwrittenCount()).isEqualTo(60);
        Field row = field.slice("z", 4).between("x", 0.25, 0.65);
        assertThat(row.load()).containsExactly(0, 0, 6, 0);
        assertThat(row.withNanGaps().load()).containsExactly(NAN, 0, 6, NAN);
        assertThat(field.slice("z", 0).statistics().mean()).isNaN();
        assertThat(field.valueAt(Map.of("z", 0.3, "x", 0.5))).isEqualTo(5);
        assertThat(field.valueAt(Map.of("z", 0.25, "x", 0.5))).isNaN();
    }

    @Test
    void aFillValueIsData() {
        Field field = patch(".h5");
        assertThat(field.unwrittenCount()).isZero();
        assertThat(field.statistics().mean()).isEqualTo(0.25);
    }

    @ParameterizedTest
    @ValueSource(strings = {".bp5", ".h5"})
    void overlappingPatchesMatchAModel(String suffix) {
        int side = 1500;
        Random random = new Random(3);
        double[] all = values(side * side, i -> suffix.equals(".h5") ? 0 : NAN);
        Mesh mesh = write(suffix, 1, iteration -> {
                    Component rho = iteration
                            .createMesh("rho", Grid.cartesian("z", "x"))
                            .createScalar(DataType.FLOAT64, side, side);
                    for (int n = 0; n < 80; n++) {
                        Box box = box(
                                random.nextInt(500),
                                random.nextInt(side - 90),
                                1 + random.nextInt(90),
                                1 + random.nextInt(90));
                        double[] values = values((int) box.count(), i -> 1 + random.nextInt(1000));
                        rho.store(box, values);
                        for (int i = 0; i < values.length; i++) {
                            all[
                                            (int) ((box.offset(0) + i / box.extent(1)) * side
                                                    + box.offset(1)
                                                    + i % box.extent(1))] =
                                    values[i];
                        }
                    }
                })
                .iteration(0)
                .mesh("rho");
        Field field = Field.of(mesh).between("z", 100, 1299).stride("x", 2);
        double[] shown = values(1200 * 750, i -> all[(100 + i / 750) * side + i % 750 * 2]);
        assertThat(Arrays.equals(field.withNanGaps().load(), shown)).isTrue();
        double[] written = Arrays.stream(shown).filter(Double::isFinite).toArray();
        assertThat(field.statistics().count()).isEqualTo(written.length);
        assertThat(field.statistics().mean())
                .isCloseTo(Arrays.stream(written).average().orElseThrow(), within(1e-10));
        double[] minima = values(7 * 11, i -> NAN);
        double[] maxima = minima.clone();
        for (int i = 0; i < shown.length; i++) {
            int block = i / 750 * 7 / 1200 * 11 + i % 750 * 11 / 750;
            if (!Double.isNaN(shown[i])) {
                minima[block] = minima[block] < shown[i] ? minima[block] : shown[i];
                maxima[block] = maxima[block] > shown[i] ? maxima[block] : shown[i];
            }
        }
        assertThat(field.extremes(7, 11).minima()).containsExactly(minima);
        assertThat(field.extremes(7, 11).maxima()).containsExactly(maxima);
    }

    @Test
    void modesHaveGapsOnBothSidesOfTheAxis() {
        Field field = Field.of(write(".bp5", 1, iteration -> {
                    Component rho =
                            iteration.createMesh("rho", Grid.thetaMode(2)).createScalar(DataType.FLOAT64, 3, 3, 2);
                    rho.store(Box.whole(1, 3, 1), new double[] {4, 4, 4});
                    rho.store(Box.of(new long[] {1, 0, 0}, new long[] {2, 2, 1}), new double[] {0, 1, 0, 0});
                })
                .iteration(0)
                .mesh("rho"));
        assertThat(field.slice("z", 0).withNanGaps().load()).containsExactly(NAN, 3, 4, 5, NAN);
        assertThat(field.statistics().count()).isEqualTo(3);
        assertThat(field.statistics().mean()).isEqualTo(4);
        assertThat(field.mode(0).statistics().count()).isEqualTo(5);
    }
}
