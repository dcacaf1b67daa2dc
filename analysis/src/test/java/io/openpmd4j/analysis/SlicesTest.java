package io.openpmd4j.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SlicesTest extends Fixtures {
    /** In the slice k, x = ±(k + 1) and ux = ±2 in all four pairs of signs, so that the emittance is 2 (k + 1). */
    @Test
    void eachSliceHasItsOwnEmittanceAndSpread() {
        int count = 300_000;
        Particles beam = particles(count, species -> {
            store(species, "position/z", values(count, i -> i / 4 % 3 + 0.5));
            store(species, "position/x", values(count, i -> (i / 4 % 3 + 1) * (i % 2 * 2 - 1)));
            store(species, "momentum/x", values(count, i -> i / 2 % 2 * 4 - 2)).setUnitSI(MC);
            store(species, "momentum/z", values(count, i -> 100 + i / 4 % 3 * (i % 2 * 2 - 1)))
                    .setUnitSI(MC);
            store(species, "weighting", values(count, i -> i / 4 % 3 == 2 ? 2 : 1));
            makeElectrons(species);
        });
        Slices slices = beam.slices(Bins.of("z", 4).between(0, 4));
        assertThat(slices.axis().coordinates()).containsExactly(0.5, 1.5, 2.5, 3.5);
        assertThat(slices.asField("emittance.x").range("z", 0, 3).load())
                .containsExactly(new double[] {2, 4, 6}, within(1e-10));
        assertThat(slices.asField("uz.spread").range("z", 0, 3).load())
                .containsExactly(new double[] {0, 1, 2}, within(1e-10));
        assertThat(slices.asField("count").load()).containsExactly(100_000, 100_000, 100_000, 0);
        assertThat(beam.slices(Bins.of("z", 2).between(1, 3)))
                .extracting(Slices::binned, Slices::missed)
                .containsExactly(200_000L, 100_000L);
        assertThat(slices.statistics().get(3).normalizedEmittance("x")).isNaN();
        assertThat(slices.average("emittance.x")).isCloseTo((2 + 4 + 2 * 6) / 4.0, within(1e-10));
        assertThatThrownBy(() -> slices.asField("emittance")).hasMessageContaining("emittance.x");
        assertThatThrownBy(() -> beam.slices(Bins.of("z", 1_000_000))).hasMessageContaining("10000 slices");
    }

    /** Each of the 3,000 slices starts with a light stray, and then has x = 10⁹ ± 1. */
    @Test
    void thinSlicesKeepTheirDigitsFarFromTheOrigin() {
        int count = 27_000;
        Slices slices = particles(count, species -> {
                    store(species, "position/z", values(count, i -> i * 7 % 3000 + 0.5));
                    store(species, "position/x", values(count, i -> i < 3000 ? -1e15 : 1e9 + i / 3000 % 2 * 2 - 1));
                    store(species, "weighting", values(count, i -> i < 3000 ? 1e-60 : 3));
                })
                .slices(Bins.of("z", 3000).between(0, 3000));
        assertThat(slices.asField("x.mean").load()).containsOnly(new double[] {1e9}, within(1e-6));
        assertThat(slices.asField("x.spread").load()).containsOnly(new double[] {1}, within(1e-12));
    }

    @Test
    void aSliceHasTheFiguresOfTheSameSelection() {
        Random random = new Random(3);
        Particles beam = particles(1000, species -> {
            for (String axis : List.of("x", "y", "z")) {
                store(species, "position/" + axis, random.doubles(1000).toArray());
                store(
                                species,
                                "momentum/" + axis,
                                values(
                                        1000,
                                        i -> i % 100 == 7
                                                ? Double.NaN
                                                : random.nextGaussian(axis.equals("y") ? 50 : 0, 1)))
                        .setUnitSI(MC);
            }
            makeElectrons(species);
        });
        Slices slices = beam.slices(Bins.of("y", 2).between(0, 1));
        assertThat(slices.missed()).isEqualTo(10);
        List<Figure> slice = slices.statistics().get(1).figures();
        List<Figure> selection = beam.between("y", 0.5, 1).statistics().figures();
        assertThat(slice)
                .map(Figure::name)
                .contains("emittance.z")
                .isEqualTo(selection.stream().map(Figure::name).toList());
        for (int i = 0; i < slice.size(); i++) {
            assertThat(slice.get(i).value())
                    .as(slice.get(i).name())
                    .isCloseTo(selection.get(i).value(), withinPercentage(1e-8));
        }
    }
}
