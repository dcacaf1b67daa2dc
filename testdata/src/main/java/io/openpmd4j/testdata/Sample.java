package io.openpmd4j.testdata;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Iteration;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** A small iteration whose every value follows from its index, so that any reader can tell whether it is whole. */
public final class Sample {
    private static final int CELLS = 6;

    private Sample() {}

    public static double[] values(long index, int count) {
        double[] values = new double[count];
        Arrays.setAll(values, i -> (double) (index % 100_000) * 1000 + i + 0.5);
        return values;
    }

    /** Fills an open iteration. */
    public static Iteration fill(Iteration iteration) {
        long index = iteration.index();
        iteration.setTime(values(index, 1)[0]);
        iteration
                .createMesh("E", Grid.cartesian("y", "x"))
                .createComponent("x", DataType.FLOAT64, 2, CELLS / 2)
                .store(values(index, CELLS));
        ParticleSpecies species = iteration.createSpecies("e");
        species.createRecord("position").createComponent("x", DataType.FLOAT64).append(values(index, particles(index)));
        return iteration;
    }

    public static void write(Series series, long... indices) {
        for (long index : indices) {
            fill(series.createIteration(index)).commit();
        }
    }

    public static void assertWhole(Iteration iteration) {
        long index = iteration.index();
        assertThat(iteration.time()).isEqualTo(values(index, 1)[0]);
        assertThat(iteration.mesh("E").component("x").load().toDoubles()).isEqualTo(values(index, CELLS));
        ParticleSpecies species = iteration.species("e");
        assertThat(species.record("position").component("x").load().toDoubles())
                .isEqualTo(values(index, particles(index)));
        assertThat(species.record("positionOffset")
                        .component("x")
                        .attribute("shape")
                        .asLong())
                .isEqualTo(particles(index));
    }

    /** Checks every iteration of a series, and returns their indices. */
    public static List<Long> wholeIterations(Series series) {
        series.iterations().forEach(Sample::assertWhole);
        return series.iterations().stream().map(Iteration::index).toList();
    }

    public static List<Long> wholeIterations(Path path) {
        try (Series series = Series.open(path, Options.defaults())) {
            return wholeIterations(series);
        }
    }

    private static int particles(long index) {
        return 1 + (int) Long.remainderUnsigned(index, 4);
    }
}
