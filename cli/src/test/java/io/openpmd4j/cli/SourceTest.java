package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.Source;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stores and loads through the shapes that programs keep their numbers in. */
class SourceTest {
    private static final Box INSIDE = Box.of(new long[] {1, 2, 1}, new long[] {2, 3, 4});
    private static final double[] COUNTING =
            IntStream.range(0, 24).asDoubleStream().toArray();

    @TempDir
    Path directory;

    private static final class Particle {
        double x;
        long id;
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.h5", "s.bp5", "s.zarr", "s.json"})
    void guardCellsStayOutOfAStoreAndSurviveALoad(String name) {
        double[][][] nested = new double[4][7][6];
        double[] flat = new double[4 * 7 * 6];
        for (int i = 0; i < flat.length; i++) {
            int z = i / 42 - 1;
            int y = i / 6 % 7 - 2;
            int x = i % 6 - 1;
            flat[i] = z >= 0 && z < 2 && y >= 0 && y < 3 && x >= 0 && x < 4 ? z * 12 + y * 4 + x : -1;
            nested[i / 42][i / 6 % 7][i % 6] = flat[i];
        }
        write(name, group -> {
            group.createDataset("flat", DataType.FLOAT64, 2, 3, 4)
                    .store(Source.of(flat, 4, 7, 6).region(INSIDE));
            group.createDataset("nested", DataType.FLOAT64, 2, 3, 4)
                    .storeDeferred(Source.of(nested).region(INSIDE));
            group.createDataset("narrow", DataType.FLOAT32, 2, 3, 4)
                    .store(Source.of(nested).region(INSIDE).narrowed());
            group.createDataset("face", DataType.FLOAT64, 2, 3)
                    .store(Source.of(flat, 4, 7, 6).region(INSIDE.withRange(2, 2, 1)));
            group.createDataset("nestedFace", DataType.FLOAT64, 2, 3)
                    .store(Source.of(nested).region(INSIDE.withRange(2, 2, 1)));
        });
        try (Series series = Series.open(directory.resolve(name))) {
            Group group = series.iteration(0).group();
            for (String dataset : List.of("flat", "nested", "narrow")) {
                Dataset stored = group.dataset(dataset);
                assertThat(stored.load().toDoubles()).isEqualTo(COUNTING);
                double[] into = new double[flat.length];
                Arrays.fill(into, -1);
                stored.loadInto(
                        stored.box(), Source.of(into, 4, 7, 6).region(INSIDE).narrowed());
                assertThat(into).isEqualTo(flat);
                double[][][] deep = new double[2][3][4];
                stored.loadInto(stored.box(), Source.of(deep).narrowed());
                assertThat(deep[1][2]).containsExactly(20, 21, 22, 23);
            }
            assertThat(group.dataset("face").load().toDoubles()).containsExactly(1, 5, 9, 13, 17, 21);
            assertThat(group.dataset("nestedFace").load())
                    .isEqualTo(group.dataset("face").load());
        }
    }

    @Test
    void spareCapacityPlanesBooleansAndComplexNumbers() {
        write("s.h5", group -> {
            Dataset rows = group.createDataset("rows", DataType.FLOAT32, 0, 2);
            rows.append(Source.of(COUNTING).region(Box.of(4, 4)).narrowed());
            rows.append(Source.of(new float[] {8, 9, 0, 0}).first(2));
            rows.append(new float[][] {{10, 11}});
            rows.append(new float[0][]);
            group.createDataset("planes", DataType.INT32, 2, 2, 2).store(new int[][] {{1, 2, 3, 4}, {5, 6, 7, 8}});
            group.createDataset("flags", DataType.BOOL, 2, 1).store(new boolean[][] {{false}, {true}});
            group.createDataset("waves", DataType.COMPLEX64, 2)
                    .store(Source.of(new double[][] {{1, 2}, {3, 4}}).narrowed());
        });
        try (Series series = Series.open(directory.resolve("s.h5"))) {
            Group group = series.iteration(0).group();
            assertThat(group.dataset("rows").load().toFloats()).containsExactly(4, 5, 6, 7, 8, 9, 10, 11);
            assertThat(group.dataset("planes").load().toInts()).containsExactly(1, 2, 3, 4, 5, 6, 7, 8);
            assertThat(group.dataset("waves").load().toFloats()).containsExactly(1, 2, 3, 4);
            boolean[] flags = {true, true, false, false};
            group.dataset("flags").loadInto(Box.whole(2, 1), Source.of(flags).region(Box.of(1, 2)));
            assertThat(flags).containsExactly(true, false, true, false);
        }
    }

    @Test
    void aListOfObjectsIsStoredAndFilled() {
        List<Particle> particles =
                Stream.generate(Particle::new).limit(3).collect(Collectors.toCollection(LinkedList::new));
        particles.get(1).x = 0.1;
        particles.get(2).id = Long.MAX_VALUE;
        write("s.bp5", group -> {
            group.createDataset("x", DataType.FLOAT64, 0).append(particles, particle -> particle.x);
            group.createDataset("id", DataType.UINT64, 3).storeLongs(Box.whole(3), particles, particle -> particle.id);
            Dataset narrow = group.createDataset("narrow", DataType.FLOAT32, 0);
            assertThatThrownBy(() -> narrow.append(particles, particle -> particle.x))
                    .isInstanceOf(MisuseException.class)
                    .hasMessageContaining("item 1 gives 0.1");
            Dataset small = group.createDataset("small", DataType.INT32, 0);
            assertThatThrownBy(() -> small.appendLongs(particles, particle -> particle.id))
                    .hasMessageContaining("does not fit int32");
            assertThat(narrow.shape()).containsExactly(0);
            narrow.append(particles, particle -> (float) particle.x);
        });
        try (Series series = Series.open(directory.resolve("s.bp5"))) {
            Group group = series.iteration(0).group();
            List<Particle> loaded = Stream.generate(Particle::new).limit(3).toList();
            group.dataset("x").loadInto(Box.whole(3), loaded, (particle, x) -> particle.x = x);
            group.dataset("id").loadLongsInto(Box.whole(3), loaded, (particle, id) -> particle.id = id);
            assertThat(loaded).usingRecursiveComparison().isEqualTo(particles);
            assertThat(group.dataset("narrow").load().toFloats()).containsExactly(0, 0.1f, 0);
        }
    }

    @Test
    void memoryOfTheWrongShapeIsRefused() {
        write("s.h5", group -> {
            Dataset dataset = group.createDataset("d", DataType.FLOAT32, 2, 3);
            Map<Object, String> reasons = Map.of(
                    new float[][] {{1, 2, 3}, {4, 5}},
                    "ragged",
                    new float[][] {{1, 2, 3}, null},
                    "has a null",
                    new float[3][2],
                    "does not have the shape [3, 2]",
                    new double[2][3],
                    "needs float[]",
                    Source.of(new float[6], 3, 2),
                    "does not have the shape [3, 2]",
                    Source.of(new float[6], 4, 4),
                    "cannot have the shape [4, 4]",
                    Source.of(new float[5]).first(6),
                    "is not inside",
                    Source.of(new float[9]).first(5),
                    "the array holds 5");
            reasons.forEach((array, reason) -> assertThatThrownBy(() -> dataset.store(array))
                    .isInstanceOf(MisuseException.class)
                    .hasMessageContaining(reason)
                    .hasMessageContaining("s.h5"));
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.h5", "s.bp5", "s.zarr"})
    void threadsStoreIntoOneDatasetWhileItIsFlushed(String name) {
        int rows = 600;
        int width = 3000;
        try (Series series = Series.create(
                        directory.resolve(name), Options.defaults().withBufferBytes(1 << 20));
                Iteration iteration = series.createIteration(0)) {
            Dataset dataset = iteration.group().createDataset("d", DataType.INT32, rows, width);
            IntStream.range(0, 4)
                    .mapToObj(first -> CompletableFuture.runAsync(
                            () -> {
                                int[] reused = new int[width];
                                for (int row = first; row < rows; row += 4) {
                                    int start = row * width;
                                    Arrays.setAll(reused, i -> start + i);
                                    dataset.store(dataset.box().withRange(0, row, 1), reused);
                                }
                            },
                            work -> new Thread(work).start()))
                    .toList()
                    .forEach(CompletableFuture::join);
            iteration.commit();
        }
        try (Series series = Series.open(directory.resolve(name))) {
            assertThat(Arrays.mismatch(
                            series.iteration(0).group().dataset("d").load().toInts(),
                            IntStream.range(0, rows * width).toArray()))
                    .isEqualTo(-1);
        }
    }

    private void write(String name, Consumer<Group> fill) {
        try (Series series = Series.create(directory.resolve(name));
                Iteration iteration = series.createIteration(0)) {
            fill.accept(iteration.group());
            iteration.commit();
        }
    }
}
