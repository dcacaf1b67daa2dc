package io.openpmd4j.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Results are equal if they hold the same numbers, whichever series they come from. */
class ValuesTest extends Fixtures {
    @Test
    void binsAreValues() {
        assertValue(
                Bins.of("x", 2),
                Bins.of("x", 2),
                Bins.of("x", 3),
                Bins.of("y", 2),
                Bins.of("x", 2).between(0, 1));
        assertThat(Bins.of("x", 2).between(0, 1)).hasToString("2 bins of x from 0.0 to 1.0");
    }

    @Test
    void axesAreEqualIfTheirSamplesAre() {
        Field field = Field.of(iteration(iteration ->
                        iteration.createMesh("rho", Grid.cartesian("x")).createScalar(DataType.FLOAT64, 4))
                .mesh("rho"));
        assertValue(
                field.between("x", 0, 1).axis("x"),
                field.between("x", -5, 1.5).axis("x"),
                field.between("x", 1, 2).axis("x"),
                field.stride("x", 2).axis("x"),
                field.axis("x"));
    }

    @Test
    void histogramsAreValues() {
        Bins bins = Bins.of("x", 2).between(0, 4);
        Histogram histogram = beam(1, 3, 9).histogram(bins);
        assertValue(
                histogram,
                beam(0.5, 2.5, 7).histogram(bins),
                beam(1, 1, 9).histogram(bins),
                beam(1, 3).histogram(bins),
                beam(1, 3, 9).histogram(bins.between(0, 5)));
        assertThat(histogram)
                .hasToString("particles in [2 bins of x from 0.0 to 4.0]: 2 macroparticles binned, 1 missed");
    }

    @Test
    void statisticsAreValues() {
        assertValue(beam(1, 3).statistics(), beam(1, 3).statistics(), beam(1, 4).statistics());
        assertValue(beam().statistics("x"), beam().statistics("x"), beam(1).statistics("x"));
        assertThat(beam(1, 3).statistics().toString())
                .endsWith("particles/e: 2 macroparticles of weight 2.0, 0 not finite, with [x]");
    }

    @Test
    void historiesAreValues() {
        assertValue(history("a", Double.NaN), history("a", Double.NaN), history("a", 1), history("b", Double.NaN));
        assertThat(history("a", 1)).hasToString("[a] in 1 iteration from 0.0 to 0.0 s");
        assertThat(Timeline.of(series)).hasToString("timeline of " + series + ", 1 iteration");
    }

    private Particles beam(double... x) {
        return particles(x.length, species -> store(species, "position/x", x));
    }

    private History history(String name, double value) {
        beam(1);
        return Timeline.of(series).ofSpecies("e", particles -> List.of(new Figure(name, value, "m")));
    }

    private static void assertValue(Object value, Object equal, Object... different) {
        assertThat(value).isEqualTo(equal).hasSameHashCodeAs(equal).isNotIn(different);
    }
}
