package io.openpmd4j.testdata;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Memory;
import io.openpmd4j.Series;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Options;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** On every backend and encoding, any boxes give the right values, at a cost that follows the bytes and not the boxes. */
public abstract class PatternContract extends ReadingContract {
    private static final List<DataType> TYPES = List.of(DataType.UINT8, DataType.INT16, DataType.INT32, DataType.INT64);

    @Test
    public void randomBoxPatternsCostWhatTheirBytesCost() {
        Random random = new Random(name().hashCode());
        for (BoxPatterns pattern : BoxPatterns.values()) {
            DataType type = TYPES.get(random.nextInt(TYPES.size()));
            Box shape = randomShape(random, isText() ? 4000 : 3_000_000 / type.size());
            List<Box> boxes = pattern.boxes(shape, random);
            String title = pattern + " of " + type + shape;
            long stored = boxes.stream().mapToLong(Box::count).sum() * type.size();
            Path place = directory.resolve(pattern.name());
            try (CountingStorage counts = new CountingStorage(place)) {
                Slab model =
                        store(place.resolve(name()), options(), DatasetOptions.defaults(), type, shape, boxes, random);
                if (!isText()) {
                    assertThat(counts.writes.get())
                            .as("write calls for " + title)
                            .isLessThan(80 + stored / (128 << 10));
                    assertThat(sizeOf(place))
                            .as("bytes for " + title)
                            .isLessThan(Math.min(model.byteCount(), 24_000L * boxes.size() + 2 * stored)
                                    + stored / 2
                                    + 600_000);
                }
                counts.reset();
                check(place.resolve(name()), model, boxes, title);
                if (!isText()) {
                    assertThat(counts.reads.get()).as("read calls for " + title).isLessThan(400);
                }
            }
        }
    }

    @Test
    public void randomBoxPatternsSurviveAnyOptionsAndTooLittleMemory() {
        long budget = Memory.budget();
        List<BoxPatterns> patterns = List.of(BoxPatterns.values());
        Random random = new Random(Long.getLong("patterns.seed", name().hashCode()));
        try {
            for (int round = 0; round < Integer.getInteger("patterns.rounds", 12); round++) {
                Memory.setBudget(random.nextBoolean() ? 1 << 20 : budget);
                BoxPatterns pattern = patterns.get(round % patterns.size());
                DataType type = TYPES.get(random.nextInt(TYPES.size()));
                Box shape = randomShape(random, isText() ? 2000 : (1 + random.nextInt(2_500_000)) / type.size() + 1);
                Options options =
                        options().withBufferBytes(64 << 10 << random.nextInt(6)).withBackground(random.nextInt(4) == 0);
                DatasetOptions layout = randomLayout(shape, random);
                String title = round + ": " + pattern + " of " + type + shape + " with " + layout + " and " + options;
                Path series = directory.resolve("round" + round).resolve(name());
                List<Box> boxes = pattern.boxes(shape, random);
                check(series, store(series, options, layout, type, shape, boxes, random), boxes, title);
            }
        } finally {
            Memory.setBudget(budget);
        }
    }

    @Test
    public void interleavedAppendsAreGathered() {
        int appends = isText() ? 500 : 20_000;
        try (CountingStorage counts = new CountingStorage(directory);
                Series series = Series.create(path(), options().withBufferBytes(256 << 10));
                Iteration iteration = series.createIteration(0)) {
            Dataset even = iteration.group().createDataset("even", DataType.INT64, 0);
            Dataset odd = iteration.group().createDataset("odd", DataType.INT64, 0, 2);
            for (long i = 0; i < appends; i++) {
                even.append(new long[] {4 * i, 4 * i + 2});
                odd.append(new long[] {4 * i + 1, 4 * i + 3});
            }
            iteration.commit();
            assertThat(counts.writes.get()).isLessThan(40);
        }
        try (Series series = open()) {
            Group group = series.iteration(0).group();
            assertThat(group.dataset("even").load().toLongs())
                    .isEqualTo(LongStream.range(0, 2L * appends).map(i -> 2 * i).toArray());
            assertThat(group.dataset("odd").load().toLongs())
                    .isEqualTo(LongStream.range(0, 2L * appends)
                            .map(i -> 2 * i + 1)
                            .toArray());
            assertThat(group.dataset("odd").blocks()).hasSizeLessThan(4);
        }
    }

    @Test
    public void aCommitAddsWhatChangedInTheRootAndNoMore() {
        if (gaps().contains(Gap.DATASETS_IN_THE_ROOT)) {
            return;
        }
        boolean rewritesRoot = isText() || isFileBased();
        int commits = rewritesRoot ? 10 : 300;
        String deck = "x".repeat(30_000);
        Random random = new Random(1);
        long[] scattered = new long[20_000];
        DatasetOptions packed = compressions().isEmpty()
                ? DatasetOptions.defaults()
                : DatasetOptions.defaults().withCompression(compressions().get(0));
        try (Series series = create()) {
            Group root = series.root();
            root.setAttribute("deck", deck);
            Dataset history = root.createDataset("history", DataType.INT64, 0);
            Dataset compressed = root.createDataset("compressed", DataType.INT64, new long[] {0}, packed);
            Dataset table = root.createDataset("table", DataType.INT64, scattered.length);
            for (long i = 0; i < commits; i++) {
                root.setAttribute("last", i);
                root.setAttribute("note" + i, i);
                history.append(new long[] {i});
                compressed.append(new long[] {i});
                int at = random.nextInt(scattered.length);
                scattered[at] = i + 1;
                table.store(Box.of(at, 1), new long[] {i + 1});
                series.createIteration(i).commit();
            }
        }
        try (Series series = open()) {
            Group root = series.root();
            assertThat(root.attribute("deck").asString()).isEqualTo(deck);
            assertThat(root.attribute("last").asLong()).isEqualTo(commits - 1);
            for (long i = 0; i < commits; i++) {
                assertThat(root.attribute("note" + i).asLong()).isEqualTo(i);
            }
            assertThat(root.dataset("history").load().toLongs())
                    .isEqualTo(LongStream.range(0, commits).toArray());
            assertThat(root.dataset("compressed").load().toLongs())
                    .isEqualTo(LongStream.range(0, commits).toArray());
            assertThat(root.dataset("table").load().toLongs()).isEqualTo(scattered);
        }
        if (!rewritesRoot) {
            assertThat(sizeOf(directory)).isLessThan((4 << 20) + commits * 12_000L);
        }
    }

    @Test
    public void aHugeSparseDatasetCostsWhatIsStored() {
        if (isText()) {
            return;
        }
        Random random = new Random(3);
        List<Box> patches = new ArrayList<>();
        for (long i = 0; i < 1500; i++) {
            patches.add(Box.of(new long[] {64 * i, random.nextInt(2000)}, new long[] {4, 4}));
        }
        long[] values = LongStream.rangeClosed(1, 16).toArray();
        Path place = directory.resolve("sparse");
        try (CountingStorage counts = new CountingStorage(place)) {
            try (Series series = Series.create(place.resolve(name()), options());
                    Iteration iteration = series.createIteration(0)) {
                Dataset dataset = iteration.group().createDataset("d", DataType.INT64, 100_000, 2048);
                patches.forEach(patch -> dataset.store(patch, values));
                iteration.commit();
            }
            assertThat(counts.opened.size()).as("files").isLessThan(300);
            assertThat(sizeOf(place)).isLessThan(30_000_000);
            try (Series series = Series.open(place.resolve(name()))) {
                Dataset dataset = series.iteration(0).group().dataset("d");
                patches.forEach(
                        patch -> assertThat(dataset.load(patch).toLongs()).isEqualTo(values));
            }
        } finally {
            // The libraries that check what a test leaves would load all 1.6 GB.
            Storages.LOCAL.deleteTree(place);
        }
    }

    private DatasetOptions randomLayout(Box shape, Random random) {
        DatasetOptions layout = DatasetOptions.defaults().withResizable(random.nextInt(4) == 0);
        if (!compressions().isEmpty() && random.nextBoolean()) {
            layout = layout.withCompression(compressions().get(0));
        }
        long[] chunk = shape.extent();
        Arrays.setAll(
                chunk,
                axis -> 1 + shape.extent(axis) / (2 + random.nextInt(shape.rank() == 1 ? 900 : 40 / shape.rank())));
        if (random.nextBoolean()) {
            layout = layout.withChunks(chunk);
        }
        return random.nextInt(3) == 0
                ? layout.withShards(
                        Arrays.stream(chunk).map(extent -> 3 * extent).toArray())
                : layout;
    }

    private static Box randomShape(Random random, long count) {
        long[] shape = new long[1 + random.nextInt(3)];
        long rest = count;
        for (int axis = shape.length - 1; axis > 0; axis--) {
            shape[axis] = 1 + (long) (Math.pow((double) count, 1.0 / shape.length) * (0.5 + random.nextDouble()));
            rest /= shape[axis];
        }
        shape[0] = Math.max(1, rest);
        return Box.whole(shape);
    }

    /** Stores random values, and returns what the dataset must then hold. */
    private static Slab store(
            Path path,
            Options options,
            DatasetOptions layout,
            DataType type,
            Box shape,
            List<Box> boxes,
            Random random) {
        Slab model = Slab.of(shape, Values.allocate(type, shape.count()));
        byte[] noise = new byte[(int) model.byteCount() + 4096];
        random.nextBytes(noise);
        try (Series series = Series.create(path, options);
                Iteration iteration = series.createIteration(0)) {
            Dataset dataset = iteration.group().createDataset("d", type, shape.extent(), layout);
            for (Box box : boxes) {
                ByteBuffer values = ByteBuffer.wrap(noise, random.nextInt(4096), (int) box.count() * type.size())
                        .slice()
                        .order(ByteOrder.LITTLE_ENDIAN);
                Slab.ofBytes(type, box, values).copyTo(model);
                if (random.nextBoolean()) {
                    dataset.store(box, values);
                } else {
                    dataset.storeDeferred(box, values);
                }
            }
            iteration.commit();
        }
        return model;
    }

    private static void check(Path path, Slab model, List<Box> boxes, String title) {
        try (Series series = Series.open(path)) {
            Dataset dataset = series.iteration(0).group().dataset("d");
            assertThat(dataset.load().buffer().equals(model.buffer())).as(title).isTrue();
            List<Supplier<Values>> loads =
                    boxes.stream().map(dataset::loadDeferred).toList();
            for (int i = 0; i < boxes.size(); i++) {
                Slab expected = Slab.of(
                        boxes.get(i), Values.allocate(model.type(), boxes.get(i).count()));
                model.copyTo(expected);
                if (!loads.get(i).get().buffer().equals(expected.buffer())) {
                    throw new AssertionError("the box " + boxes.get(i) + " differs in " + title);
                }
            }
        }
    }

    private static long sizeOf(Path directory) {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.filter(Files::isRegularFile)
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
