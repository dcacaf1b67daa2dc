package io.openpmd4j.testdata;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Component;
import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Memory;
import io.openpmd4j.Node;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.DatasetLayout;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Options;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a reader of every backend and encoding must get, from every storage. */
public abstract class ReadingContract extends Subject {
    @Test
    public void randomTreesMatchTheModel() {
        // The fourth is the first to write in the background.
        for (int seed = isLocal() ? 1 : 4; seed <= (isLocal() ? 12 : 4); seed++) {
            matchTheModel(pathIn("seed" + seed), seed);
        }
    }

    private void matchTheModel(Path path, long seed) {
        Random random = new Random(seed);
        Options options = options()
                .withPlainTree(true)
                .withBufferBytes(1024L << random.nextInt(10))
                .withBatch(1 + random.nextInt(2))
                .withBackground(seed % 4 == 0);
        int steps = isLocal() ? 400 : 100;
        Map<Long, RandomTree> committed = new HashMap<>();
        Map<Iteration, RandomTree> open = new LinkedHashMap<>();
        try (Series series = Series.create(path, options)) {
            series.root().setAttribute("openPMD", "1.1.0");
            for (int step = 0; step < steps || !open.isEmpty(); step++) {
                long index = random.nextInt(50);
                boolean taken =
                        series.hasIteration(index) || open.keySet().stream().anyMatch(other -> other.index() == index);
                if (step < steps && !taken && (open.isEmpty() || (open.size() < 3 && random.nextInt(40) == 0))) {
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
        try (Series series = open(path)) {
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
        assertThat(wholeIterations()).containsExactly(0L, 2L, 10L, Long.MIN_VALUE, -1L);
        try (Series series = open()) {
            assertThat(series.problems()).isEmpty();
        }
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
    public void randomBoxPatternsSurviveAnyOptionsAndTooLittleMemory() {
        long budget = Memory.budget();
        List<BoxPatterns> patterns = List.of(BoxPatterns.values());
        Random random = new Random(Long.getLong("patterns.seed", name().hashCode()));
        int first = isLocal() ? 0 : random.nextInt(patterns.size());
        try {
            for (int round = 0; round < Integer.getInteger("patterns.rounds", isLocal() ? 12 : 2); round++) {
                Memory.setBudget(random.nextBoolean() ? 1 << 20 : budget);
                BoxPatterns pattern = patterns.get((first + round) % patterns.size());
                DataType type = RandomBoxes.type(random);
                Box shape = RandomBoxes.shape(
                        random,
                        isText() ? 2000 : (1 + random.nextInt(isLocal() ? 2_500_000 : 400_000)) / type.size() + 1);
                Options options =
                        options().withBufferBytes(64 << 10 << random.nextInt(6)).withBackground(random.nextInt(4) == 0);
                DatasetOptions layout = RandomBoxes.layout(shape, compressions(), random);
                String title = round + ": " + pattern + " of " + type + shape + " with " + layout + " and " + options;
                Path series = pathIn("round" + round);
                List<Box> boxes = pattern.boxes(shape, random);
                Slab model = RandomBoxes.store(series, options, layout, type, shape, boxes, random);
                try (Series reader = open(series)) {
                    RandomBoxes.check(reader, model, boxes, title);
                }
            }
        } finally {
            Memory.setBudget(budget);
        }
    }

    @Test
    public void aSmallBoxReadsOnlyWhatItTouches() {
        int edge = isText() ? 64 : isLocal() ? 1024 : 256;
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
        try (Series series = open()) {
            Group group = series.iteration(0).group();
            for (String name : group.childNames().stream()
                    .filter(child -> child.startsWith("d"))
                    .toList()) {
                Dataset dataset = group.dataset(name);
                long before = series.statistics().bytesRead();
                assertThat(dataset.load(Box.of(new long[] {35, 7}, new long[] {2, 1}))
                                .toDoubles())
                        .containsExactly(values[35 * edge + 7], values[36 * edge + 7]);
                assertThat(series.statistics().bytesRead() - before)
                        .as("bytes read of %s", name)
                        .isLessThan(values.length * 8L / 7);
                assertThat(dataset.load().toDoubles()).isEqualTo(values);
            }
        }
    }

    @Test
    public void rowsThatLieFarApartAreReadWithoutTheirGaps() {
        int row = isText() ? 10 : 1100;
        double[] values = new Random(2).doubles(5L * 6 * row).toArray();
        try (Series series = create()) {
            Iteration iteration = series.createIteration(0);
            iteration.group().createDataset("d", DataType.FLOAT64, 5, 6, row).store(values);
            iteration.commit();
        }
        try (Series series = open()) {
            Dataset dataset = series.iteration(0).group().dataset("d");
            long before = series.statistics().bytesRead();
            double[] plane = dataset.load(Box.of(new long[] {0, 4, 3}, new long[] {5, 1, 7}))
                    .toDoubles();
            for (int i = 0; i < plane.length; i++) {
                assertThat(plane[i]).isEqualTo(values[(i / 7 * 6 + 4) * row + 3 + i % 7]);
            }
            if (isLocal()) {
                assertThat(series.statistics().bytesRead() - before).isLessThan(8L * row);
            }
        }
    }

    @Test
    public void aDatasetTellsHowItIsStored() {
        List<Compression> compressions = new ArrayList<>(compressions());
        compressions.add(Compression.NONE);
        try (Series series = create();
                Iteration iteration = series.createIteration(0)) {
            for (int i = 0; i < compressions.size(); i++) {
                DatasetOptions options =
                        DatasetOptions.defaults().withChunks(4, 8).withCompression(compressions.get(i));
                iteration
                        .group()
                        .createDataset("d" + i, DataType.FLOAT64, new long[] {8, 16}, options)
                        .store(new double[128]);
            }
            iteration.commit();
        }
        try (Series series = open()) {
            for (int i = 0; i < compressions.size(); i++) {
                DatasetLayout layout =
                        series.iteration(0).group().dataset("d" + i).layout();
                assertThat(layout.codecs().isEmpty())
                        .as(layout.toString())
                        .isEqualTo(compressions.get(i).equals(Compression.NONE));
                assertThat(layout.kind() == DatasetLayout.Kind.TEXT).isEqualTo(isText());
                assertThat(layout.chunkShape())
                        .isEqualTo(layout.kind() == DatasetLayout.Kind.CHUNKED ? new long[] {4, 8} : new long[0]);
            }
        }
    }

    @Test
    public void aSeriesIsFoundByItsDirectoryOrWithoutItsPadding() {
        Path written = pathIn("my diags+\u00fc").resolveSibling(name().replace("%T", "%06T"));
        try (Series series = Series.create(written, options())) {
            Sample.write(series, 0, 100);
        }
        Path folder = Staging.parentOf(publish(written));
        for (Path name : List.of(folder, folder.resolve(name()), folder.resolve(name().replaceFirst("\\w+$", "%E")))) {
            try (Series series = Series.open(name, readOptions())) {
                Sample.assertWhole(series.iteration(100));
                assertThatThrownBy(() -> series.iteration(7)).isInstanceOf(MisuseException.class);
                assertThat(Sample.wholeIterations(series)).containsExactly(0L, 100L);
                assertThat(series.problems()).isEmpty();
            }
        }
        assertThatThrownBy(() -> readAll(folder.resolve("other_" + name()), readOptions()))
                .isInstanceOf(StorageException.class)
                .hasMessageContaining("other_" + name())
                .hasMessageMatching(".*(no such file|no file matches).*");
    }

    @Test
    public void aFailedReadOrLookUpIsAnErrorAndNeverAbsence() {
        writeForFailures();
        Path series = publish(path());
        Options once =
                readOptions().withThreads(1).withStorage(readOptions().storage().withRetries(0));
        List<Object> expected = readAll(series, once);
        // A hint may be skipped without harm, so success is allowed, but only with the whole answer.
        failEachRequest(series, () -> assertThat(readAll(series, once)).isEqualTo(expected));
    }

    /** Runs a reader of a series once for each of its requests, which fails. Any error must name that cause and its place. */
    protected void failEachRequest(Path series, Runnable reader) {
        Path top = series.startsWith(directory) ? directory : series.getRoot();
        ReadableStorage storage = Storages.of(top);
        for (long request = 0; ; request++) {
            FailingStorage failing = new FailingStorage(storage, request);
            Mounts.Mount mount = Mounts.mount(top, failing);
            try (mount) {
                reader.run();
            } catch (StorageException e) {
                assertThat(e.reason()).contains("Input/output error");
                assertThat(e.place()).startsWith(top.toString());
            }
            if (failing.requests() <= request) {
                assertThat(request).isPositive();
                return;
            }
        }
    }

    private void writeForFailures() {
        try (Series series = create()) {
            Sample.write(series, 1);
            Iteration iteration = series.createIteration(2);
            DatasetOptions chunked = DatasetOptions.defaults()
                    .withChunks(2)
                    .withCompression(
                            compressions().isEmpty()
                                    ? Compression.NONE
                                    : compressions().get(0));
            iteration
                    .group()
                    .createDataset("holes", DataType.INT32, new long[] {6}, chunked)
                    .store(Box.of(2, 2), new int[] {7, 8});
            iteration.commit();
            if (isLocal() || !isFileBased()) {
                series.setAuthor("after the last iteration");
            }
        }
    }

    private static List<Object> readAll(Path path, Options options) {
        try (Series series = Series.open(path, options)) {
            List<Object> found = new ArrayList<>(List.of(series.root().attributes()));
            series.iterations().forEach(iteration -> readAll(iteration.group(), found));
            found.add(series.problems());
            return found;
        }
    }

    private static void readAll(Node node, List<Object> found) {
        found.addAll(List.of(node.toString(), node.attributes()));
        if (node instanceof Group group) {
            group.childNames().forEach(name -> readAll(group.child(name), found));
        } else {
            found.addAll(List.of(((Dataset) node).blocks(), ((Dataset) node).load()));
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
