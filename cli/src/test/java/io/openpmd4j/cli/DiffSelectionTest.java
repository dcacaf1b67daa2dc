package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Longs;
import io.openpmd4j.Iteration;
import io.openpmd4j.Memory;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Patch;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Sample;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Comparing parts of two series, and particles in any order. */
class DiffSelectionTest {
    @TempDir
    Path directory;

    /** Writes particles in the order of some ids, with a patch for each rank. The one with the id {@code moved} is off by 1. */
    private Path particles(String name, long[] ids, int ranks, long moved) {
        Path path = directory.resolve(name);
        try (Series series = Series.create(path);
                Iteration iteration = series.createIteration(0)) {
            ParticleSpecies species = iteration.createSpecies("e", ids.length);
            species.createRecord("id").createScalar(DataType.UINT64).store(ids);
            species.createRecord("position")
                    .createComponent("x", DataType.FLOAT64)
                    .store(Arrays.stream(ids)
                            .mapToDouble(id -> (double) (id % 1000) + (id == moved ? 1 : 0))
                            .toArray());
            species.createRecord("charge").setConstant(-1);
            species.setPatches(IntStream.range(0, ranks)
                    .mapToObj(rank -> new Patch(
                            (long) rank * (ids.length / ranks), ids.length / ranks, Map.of("x", 0.0), Map.of("x", 1e3)))
                    .toList());
            series.root().createDataset("rankTable", DataType.CHAR, ranks, 8);
            iteration.commit();
        }
        return path;
    }

    private static long[] shuffled(long[] ids) {
        long[] copy = ids.clone();
        Collections.shuffle(Longs.asList(copy), new Random(4));
        return copy;
    }

    private static Child diff(Object... arguments) {
        return Cli.run(Stream.concat(Stream.of("diff", "--ignore", "date"), Stream.of(arguments))
                .toArray());
    }

    @ParameterizedTest
    @ValueSource(longs = {1 << 20, 1 << 28})
    void aRunOnFourRanksEqualsOneOnOne(long budget) {
        long[] ids = LongStream.range(0, 100_000).map(i -> (1L << 60) + i).toArray();
        Path one = particles("one.h5", ids, 1, -1);
        Path four = particles("four.bp5", shuffled(ids), 4, -1);
        Path other = particles("other.zarr", shuffled(Arrays.copyOfRange(ids, 2, ids.length)), 4, ids[500]);
        long before = Memory.budget();
        Memory.setBudget(budget);
        try {
            assertThat(diff(one, four).status()).isEqualTo(1);
            assertThat(diff(one, four, "--by-id").succeeded()).isEqualTo("0 differences\n");
            assertThat(diff(one, other, "--by-id").out())
                    .contains("2 of 100000 particles are only on the left; the first has the id " + ids[0])
                    .contains("position/x: 1 of 99998 particles differs; the first, with the id " + ids[500]
                            + ", is 476.0 on the left and 477.0")
                    .endsWith("\n2 differences\n");
            assertThat(diff(other, one, "--by-id", "--atol", 1, "--include", "particles/e/position")
                            .out())
                    .contains("only on the right")
                    .endsWith("\n1 difference\n");
        } finally {
            Memory.setBudget(before);
        }
    }

    @Test
    void repeatedIdsAreNotMatchedByChance() {
        Path repeated = particles("a.h5", new long[] {5, 7, 5}, 1, -1);
        Child result = diff(repeated, particles("b.h5", new long[] {7, 5, 5}, 1, -1), "--by-id");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out()).contains("ids repeat; the lowest that does is 5");
    }

    @Test
    void onlyWhatIsChosenIsCompared() {
        Path all = directory.resolve("all.h5");
        try (Series series = Series.create(all)) {
            Sample.write(series, 1, 2, 3);
        }
        Path some = directory.resolve("some_%T.zarr");
        Cli.run("convert", all, some, "--iterations", "2:", "--include", "meshes")
                .succeeded();
        assertThat(diff(all, some, "--iterations", "2:").out())
                .contains("particles/e: is only on the left")
                .endsWith("2 differences\n");
        assertThat(diff(all, some, "--include", "meshes/E").out())
                .endsWith("iteration 1: is only on the left\n1 difference\n");
        diff(all, some, "--iterations", "2:", "--include", "meshes/*/x").succeeded();
        diff(some, all, "--iterations", "3", "--exclude", "particles").succeeded();
        assertThat(diff(all, some, "--include", "meshes/B").err()).contains("nothing matches");
        assertThat(diff(all, some, "--iterations", "9").status()).isEqualTo(2);
    }
}
