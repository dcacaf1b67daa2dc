package io.openpmd4j.testdata;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Component;
import io.openpmd4j.Dataset;
import io.openpmd4j.Follower;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Options;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every backend and encoding must do. A subclass names the series and declares its gaps. */
public abstract class BackendContract extends EditContract {
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12})
    public void randomTreesMatchTheModel(long seed) {
        Random random = new Random(seed);
        Options options = options()
                .withPlainTree(true)
                .withBufferBytes(1024L << random.nextInt(10))
                .withBatch(1 + random.nextInt(2))
                .withBackground(seed % 4 == 0);
        Map<Long, RandomTree> committed = new HashMap<>();
        Map<Iteration, RandomTree> open = new LinkedHashMap<>();
        try (Series series = Series.create(path(), options)) {
            series.root().setAttribute("openPMD", "1.1.0");
            for (int step = 0; step < 400 || !open.isEmpty(); step++) {
                long index = random.nextInt(50);
                boolean taken =
                        series.hasIteration(index) || open.keySet().stream().anyMatch(other -> other.index() == index);
                if (step < 400 && !taken && (open.isEmpty() || (open.size() < 3 && random.nextInt(40) == 0))) {
                    Iteration iteration = series.createIteration(index);
                    open.put(iteration, new RandomTree(this, random, iteration));
                }
                if (open.isEmpty()) {
                    continue;
                }
                Iteration iteration = List.copyOf(open.keySet()).get(random.nextInt(open.size()));
                int action = random.nextInt(100);
                if (action == 0 && !committed.isEmpty()) {
                    open.remove(iteration);
                    iteration.discard();
                } else if (action < 3) {
                    committed.put(iteration.index(), requireNonNull(open.remove(iteration)));
                    iteration.commit();
                } else if (action < 10) {
                    series.flush();
                } else {
                    requireNonNull(open.get(iteration)).change();
                }
            }
            committed.forEach((index, model) -> model.assertMatches(series.iteration(index)));
        }
        try (Series series = open()) {
            assertThat(series.iterations().stream().map(Iteration::index))
                    .containsExactlyElementsOf(new TreeSet<>(committed.keySet()));
            committed.forEach((index, model) -> model.assertMatches(series.iteration(index)));
        }
    }

    @Test
    public void whatItDeclaresAsAGapIsRefusedAtTheCallAndAllElseComesBack() {
        Map<Gap, Attribute> attributes = Map.of(
                Gap.ATTRIBUTES_OF_HIGHER_RANK,
                        Attribute.of(new double[] {1, 2, 3, 4, 5, 6}).withShape(3, 2),
                Gap.EMPTY_NUMBER_LISTS, Attribute.of(new double[0]),
                Gap.EMPTY_STRING_LISTS, Attribute.of(List.of()),
                Gap.TEXT_THAT_IS_NOT_UTF8,
                        Attribute.ofTextBytes(List.of(new byte[] {'a', (byte) 0xff, (byte) 0xc3}))
                                .withShape());
        Map<String, Attribute> expected = new HashMap<>(Map.of(
                "special",
                        Attribute.of(new double[] {
                            Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, Double.NaN, -0.0, Double.MIN_VALUE
                        }),
                "largest", Attribute.of(DataType.UINT64, -1L),
                "long", Attribute.of(Sample.values(1, 20_000))));
        try (Series series = create()) {
            attempt(
                    Gap.DATASETS_IN_THE_ROOT,
                    () -> series.root()
                            .createGroup("extra")
                            .createDataset("d", DataType.INT32, 2)
                            .store(new int[] {4, 5}));
            Iteration iteration = series.createIteration(1);
            Group group = iteration.group().createGroup("g");
            expected.forEach(group::setAttribute);
            attributes.forEach((gap, value) -> attempt(gap, () -> {
                group.setAttribute(gap.name(), value);
                expected.put(gap.name(), value);
            }));
            attempt(
                    Gap.DATASETS_OF_RANK_ZERO,
                    () -> group.createDataset("single", DataType.FLOAT64).store(new double[] {7}));
            for (DataType type : refusedDatasetTypes()) {
                assertRefused(() -> group.createDataset("refused", type, 1));
            }
            for (DataType type : refusedAttributeTypes()) {
                assertRefused(
                        () -> group.setAttribute("refused", Attribute.ofBytes(type, ByteBuffer.allocate(type.size()))));
            }
            group.createDataset("changing", DataType.FLOAT64, 1);
            iteration.commit();
            Iteration next = series.createIteration(2);
            attempt(
                    Gap.CHANGE_OF_TYPE,
                    () -> next.group().createGroup("g").createDataset("changing", DataType.INT8, 1));
            next.commit();
        }
        try (Series series = open()) {
            Group group = series.iteration(1).group().group("g");
            assertThat(group.attributes()).isEqualTo(expected);
            assertThat(group.childNames()).doesNotContain("refused");
            if (!gaps().contains(Gap.DATASETS_OF_RANK_ZERO)) {
                assertThat(group.dataset("single").load().toDoubles()).containsExactly(7);
            }
            if (!gaps().contains(Gap.DATASETS_IN_THE_ROOT)) {
                assertThat(series.root().dataset("extra/d").load().toInts()).containsExactly(4, 5);
            }
        }
    }

    @Test
    public void indicesAreUnsignedAndMayComeInAnyOrder() {
        try (Series series = create()) {
            Sample.write(series, 10, -1, 2, 0, Long.MIN_VALUE);
        }
        assertThat(Sample.wholeIterations(path())).containsExactly(0L, 2L, 10L, Long.MIN_VALUE, -1L);
        try (Series series = open()) {
            assertThat(series.problems()).isEmpty();
        }
    }

    @Test
    public void anIterationIsVisibleWholeOrNotAtAll() {
        try (Series series = create()) {
            Sample.write(series, 1);
            Iteration iteration = Sample.fill(series.createIteration(2));
            series.flush();
            Sample.write(series, 3);
            assertThat(Sample.wholeIterations(path())).containsExactly(1L, 3L);
            assertThatThrownBy(iteration::close)
                    .isInstanceOf(MisuseException.class)
                    .hasMessageContaining("commit() or discard()");
        }
        assertThat(Sample.wholeIterations(path())).containsExactly(1L, 3L);
        assertThat(directory).isDirectoryNotContaining("glob:**/.*");
    }

    @Test
    public void laterChangesToTheRootArePublished() {
        try (Series series = create()) {
            Sample.write(series, 1);
            series.setAuthor("early");
            Sample.write(series, 2);
            series.root().setAttribute("comment", "after the last iteration");
        }
        try (Series series = open()) {
            assertThat(series.root().attribute("author").asString()).isEqualTo("early");
            assertThat(series.root().attribute("comment").asString()).isEqualTo("after the last iteration");
            assertThat(Sample.wholeIterations(series)).containsExactly(1L, 2L);
        }
    }

    @Test
    public void aRestartDropsLaterIterationsAndContinues() {
        try (Series series = create()) {
            series.setAuthor("first run");
            Sample.write(series, 0, 30, 10, 20);
        }
        try (Series series = append()) {
            assertThatThrownBy(() -> series.createIteration(20)).hasMessageContaining("exists already");
            series.truncateAfter(10);
            assertThat(series.lastIteration().orElseThrow().index()).isEqualTo(10);
            assertThat(Sample.wholeIterations(path())).containsExactly(0L, 10L);
            Iteration again = Sample.fill(series.createIteration(20));
            again.setAttribute("comment", "second run");
            again.commit();
            assertThat(Sample.wholeIterations(series)).containsExactly(0L, 10L, 20L);
        }
        try (Series series = open()) {
            assertThat(Sample.wholeIterations(series)).containsExactly(0L, 10L, 20L);
            assertThat(series.root().attribute("author").asString()).isEqualTo("first run");
            assertThat(series.iteration(20).attribute("comment").asString()).isEqualTo("second run");
            assertThat(series.iteration(10).attributes()).doesNotContainKey("comment");
        }
    }

    @Test
    public void anExistingSeriesIsReplacedOnlyOnRequestAndHasOneWriter() throws IOException {
        Path neighbour = Files.writeString(directory.resolve("notes_1.txt"), "keep");
        try (Series series = create()) {
            Sample.write(series, 1, 2);
            assertThatThrownBy(this::append)
                    .isInstanceOf(StorageException.class)
                    .hasMessageContaining("another writer");
        }
        assertThatThrownBy(this::create).isInstanceOf(MisuseException.class).hasMessageContaining("exists already");
        try (Series series = Series.create(path(), options().withOverwrite(true))) {
            Sample.write(series, 5);
        }
        assertThat(Sample.wholeIterations(path())).containsExactly(5L);
        assertThat(neighbour).hasContent("keep");
    }

    @Test
    public void aFollowerGetsEachIterationOnceAndEndsWithTheWriter() {
        List<Long> seen = new ArrayList<>();
        Series series = create();
        Sample.write(series, 5);
        try (series;
                Follower follower = Follower.open(path(), Options.defaults(), Duration.ofMinutes(1))) {
            for (Iteration iteration : follower) {
                Sample.assertWhole(iteration);
                seen.add(iteration.index());
                if (seen.size() < 4) {
                    Sample.write(series, iteration.index() - 1);
                } else {
                    series.close();
                }
            }
            assertThat(follower.timedOut()).isFalse();
        }
        assertThat(seen).containsExactly(5L, 4L, 3L, 2L);
    }

    @Test
    public void threadsShareASeriesAndAnInterruptHarmsNone() {
        int rows = 64;
        double[] all = Sample.values(3, rows * 500);
        try (Series series = Series.create(path(), options().withBufferBytes(16 << 10))) {
            Iteration iteration = series.createIteration(0);
            Component rho =
                    iteration.createMesh("rho", Grid.cartesian("y", "x")).createScalar(DataType.FLOAT64, rows, 500);
            IntStream.range(0, rows)
                    .parallel()
                    .forEach(row -> rho.store(rho.box().withRange(0, row, 1), DoubleBuffer.wrap(all, row * 500, 500)));
            iteration.commit();
        }
        try (Series series = open()) {
            IntStream.range(0, rows).parallel().forEach(row -> {
                Component rho = series.iteration(0).mesh("rho").scalar();
                Thread.currentThread().interrupt();
                double[] loaded = rho.load(rho.box().withRange(0, row, 1)).toDoubles();
                assertThat(Thread.interrupted()).isTrue();
                assertThat(loaded).isEqualTo(Arrays.copyOfRange(all, row * 500, row * 500 + 500));
            });
        }
    }

    @Test
    public void aSmallBoxReadsOnlyWhatItTouches() {
        int edge = isText() ? 64 : 1024;
        double[] values = new Random(1).doubles((long) edge * edge).toArray();
        List<Compression> compressions = new ArrayList<>(compressions());
        compressions.add(Compression.NONE);
        try (Series series = create()) {
            Iteration iteration = series.createIteration(0);
            for (int i = 0; i < compressions.size() && (i == 0 || !isText()); i++) {
                DatasetOptions stored = DatasetOptions.defaults()
                        .withCompression(compressions.get(i))
                        .withChunks(edge / 16, edge);
                if (compressions.get(i).algorithm() != Compression.Algorithm.BZIP2) {
                    iteration
                            .group()
                            .createDataset("d" + i, DataType.FLOAT64, new long[] {edge, edge}, stored)
                            .store(values);
                }
            }
            iteration.commit();
        }
        try (CountingStorage counts = new CountingStorage(directory);
                Series series = open()) {
            Group group = series.iteration(0).group();
            for (String name : group.childNames().stream()
                    .filter(child -> child.startsWith("d"))
                    .toList()) {
                Dataset dataset = group.dataset(name);
                counts.reset();
                assertThat(dataset.load(Box.of(new long[] {33, 7}, new long[] {2, 1}))
                                .toDoubles())
                        .containsExactly(values[33 * edge + 7], values[34 * edge + 7]);
                assertThat(counts.bytesRead.get()).as("bytes read of %s", name).isLessThan(values.length * 8L / 7);
                assertThat(dataset.load().toDoubles()).isEqualTo(values);
            }
        }
    }

    @Test
    public void oneOfManyIterationsIsReadWithoutTheOthersAndNoFileStaysOpen() {
        int count = 200;
        try (CountingStorage counts = new CountingStorage(directory)) {
            try (Series series = Series.create(path(), options().withBatch(count))) {
                List<Iteration> open = LongStream.range(0, count)
                        .mapToObj(index -> Sample.fill(series.createIteration(index)))
                        .toList();
                long flushes = series.statistics().flushes();
                series.flush();
                series.flush();
                assertThat(series.statistics().flushes()).isEqualTo(flushes + 1);
                open.forEach(Iteration::commit);
            }
            assertThat(counts.syncs).hasValue(0);
            assertThat(counts.peakOpenFiles).hasValueLessThan(100);
            counts.reset();
            try (Series series = open()) {
                Sample.assertWhole(series.iteration(count - 1));
                assertThat(counts.opened).hasSizeLessThan(30);
                assertThat(Sample.wholeIterations(series)).hasSize(count);
            }
            assertThat(counts.peakOpenFiles).hasValueLessThan(100);
            assertThat(counts.openFiles).hasValue(0);
        }
    }

    private void attempt(Gap gap, Runnable change) {
        if (gaps().contains(gap)) {
            assertRefused(change);
        } else {
            change.run();
        }
    }

    private static void assertRefused(Runnable change) {
        assertThatThrownBy(change::run).isInstanceOf(UnsupportedFeatureException.class);
    }
}
