package io.openpmd4j.bp.internal;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.Series;
import io.openpmd4j.Source;
import io.openpmd4j.bp.internal.bp5.PendingRoot;
import io.openpmd4j.bp.internal.bp5.StepContent;
import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.bp.internal.write.BpWriter;
import io.openpmd4j.bp.internal.write.ExistingContainer;
import io.openpmd4j.bp.internal.write.StepLog;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.format.ContainerReader;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Durability;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.CountingStorage;
import io.openpmd4j.testdata.Sample;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class WritingTest {
    @TempDir
    Path directory;

    private Path path() {
        return directory.resolve("run.bp5");
    }

    private Series create(Encoding encoding) {
        return Series.create(path(), Options.defaults().withEncoding(encoding));
    }

    private Series open() {
        return Series.open(path(), Options.defaults());
    }

    @Test
    void stepsHoldWhatTheyWereGivenAndNothingOfEarlierOnes() {
        Path groups = directory.resolve("groups.bp5");
        try (Series steps = create(Encoding.VARIABLE);
                Series plain = Series.create(groups, Options.defaults().withEncoding(Encoding.GROUP))) {
            Changing.write(steps, 0, 10, 20, 30, 40);
            Changing.write(plain, 0, 10, 20, 30, 40);
        }
        assertThat(View.of(path())).isEqualTo(View.of(groups));
        try (Series series = open()) {
            assertThat(series.iteration(10).mesh("rho").attributes()).doesNotContainKeys("value", "shape");
            assertThat(series.iteration(20).group().group("meshes").childNames())
                    .containsExactlyInAnyOrder("E", "rho");
        }
    }

    @Test
    void whatStepsCannotHoldIsRefusedAlsoAfterAnAppend() {
        try (Series series = create(Encoding.VARIABLE)) {
            Iteration first = series.createIteration(0);
            first.setAttribute("flag", Attribute.of(true));
            first.group().createDataset("d", DataType.BOOL, 2);
            first.createMesh("rho", Grid.cartesian("x")).createConstant(Mesh.SCALAR, Attribute.of(1.0), 2);
            first.commit();
        }
        try (Series series = Series.append(path(), Options.defaults())) {
            Iteration next = series.createIteration(1);
            Group group = next.group();
            DatasetOptions zstd = DatasetOptions.defaults().withCompression(Compression.zstd(1));
            List<Runnable> refused = List.of(
                    () -> group.setAttribute("flag", Attribute.of(DataType.UINT8, 1L)),
                    () -> group.setAttribute("snapshot", 1),
                    () -> group.setAttribute("d", 1),
                    () -> group.createGroup("flag"),
                    () -> group.createDataset("d", DataType.UINT8, 2),
                    () -> group.createDataset("d", DataType.BOOL, 2, 2),
                    () -> group.createDataset("d", DataType.BOOL, new long[] {2}, zstd),
                    () -> group.createGroup("meshes").createGroup("rho").createDataset("x", DataType.INT8, 1));
            for (Runnable change : refused) {
                assertThatThrownBy(change::run)
                        .isInstanceOf(UnsupportedFeatureException.class)
                        .hasMessageContaining("group or file encoding");
            }
            assertThatThrownBy(() -> series.root().setAttribute("software", 1)).hasMessageContaining("file encoding");
            assertThatThrownBy(() -> group.setAttribute("meshes", 1)).hasMessageContaining("hides a child");
            assertThatThrownBy(() -> group.setAttribute("text", "a\0b")).hasMessageContaining("NUL");
            group.setAttribute("flag", Attribute.of(false));
            group.createDataset("d", DataType.BOOL, 3);
            next.commit();
        }
    }

    /** Whole rows of the caller's array lie together, and the inside of a row does not. */
    @ParameterizedTest
    @CsvSource({"6, 0", "6, 1", "600, 0", "600, 1"})
    void extremesLeaveGuardCellsOut(int edge, int guardColumns) {
        int width = edge + 2 * guardColumns;
        double[] cells = new double[(edge + 2) * width];
        Arrays.fill(cells, 1e9);
        for (int cell = 0; cell < edge * edge; cell++) {
            cells[(cell / edge + 1) * width + guardColumns + cell % edge] = cell;
        }
        Box inside = Box.of(new long[] {1, guardColumns}, new long[] {edge, edge});
        try (Series series = create(Encoding.VARIABLE)) {
            Iteration iteration = series.createIteration(0);
            iteration
                    .group()
                    .createDataset("d", DataType.FLOAT64, edge, edge)
                    .storeDeferred(Source.of(cells, edge + 2, width).region(inside));
            iteration.commit();
        }
        try (Series series = open()) {
            assertThat(series.iteration(0).group().dataset("d").blocks())
                    .containsExactly(new Block(Box.whole(edge, edge), 0, 0, edge * edge - 1));
        }
    }

    @Test
    void blocksHaveExtremesWithoutNanAndRoundedOutwards() {
        double[] large = new Random(1).doubles(300_000).toArray();
        large[0] = Double.NaN;
        large[70_000] = -1;
        large[299_999] = 2;
        try (Series series = create(Encoding.VARIABLE)) {
            Iteration iteration = series.createIteration(0);
            Group group = iteration.group();
            group.createDataset("large", DataType.FLOAT64, large.length).store(large);
            group.createDataset("bytes", DataType.UINT8, 3).store(new byte[] {-1, 3, 100});
            group.createDataset("ids", DataType.UINT64, 2).store(new long[] {Long.MIN_VALUE + 1, 5});
            group.createDataset("shorts", DataType.INT16, 4).store(Box.of(1, 2), new short[] {7, -9});
            iteration.commit();
        }
        try (Series series = open()) {
            Group group = series.iteration(0).group();
            assertThat(group.dataset("large").blocks()).containsExactly(new Block(Box.of(0, large.length), 0, -1, 2));
            assertThat(group.dataset("bytes").blocks()).containsExactly(new Block(Box.of(0, 3), 0, 3, 255));
            assertThat(group.dataset("ids").blocks())
                    .containsExactly(new Block(Box.of(0, 2), 0, 5, Math.nextUp(0x1p63)));
            assertThat(group.dataset("shorts").blocks()).containsExactly(new Block(Box.of(1, 2), 0, -9, 7));
            short[] target = {1, 1, 1, 1};
            group.dataset("shorts").loadInto(Box.of(0, 4), target);
            assertThat(target).isEqualTo(new short[] {0, 7, -9, 0});
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "lz4"})
    void overlappingStoresBecomeDisjointBlocksWithTheLatestValues(String compression) {
        Random random = new Random(2);
        DatasetOptions options = DatasetOptions.defaults().withCompression(Compression.parse(compression));
        Box whole = Box.whole(6, 7, 8);
        double[][] expected = new double[40][(int) whole.count()];
        try (Series series = create(Encoding.VARIABLE)) {
            for (int index = 0; index < expected.length; index++) {
                Iteration iteration = series.createIteration(index);
                Dataset dataset = iteration.group().createDataset("d", DataType.FLOAT64, whole.extent(), options);
                Slab model = Slab.of(whole, Values.of(DataType.FLOAT64, expected[index]));
                for (int store = 0; store <= index; store++) {
                    Box box = whole;
                    for (int axis = 0; axis < whole.rank(); axis++) {
                        long offset = random.nextBoolean() ? 0 : random.nextLong(whole.extent(axis));
                        long room = whole.extent(axis) - offset;
                        box = box.withRange(axis, offset, random.nextBoolean() ? room : 1 + random.nextLong(room));
                    }
                    double[] values = random.doubles(box.count(), 1, 2).toArray();
                    dataset.store(box, values);
                    Slab.of(box, Values.of(DataType.FLOAT64, values)).copyTo(model);
                    series.flush();
                }
                iteration.commit();
            }
        }
        try (Series series = open()) {
            for (int index = 0; index < expected.length; index++) {
                Dataset dataset = series.iteration(index).group().dataset("d");
                assertThat(dataset.load().toDoubles()).isEqualTo(expected[index]);
                long covered = 0;
                for (Block block : dataset.blocks()) {
                    DoubleSummaryStatistics values =
                            Arrays.stream(dataset.load(block.box()).toDoubles()).summaryStatistics();
                    assertThat(block).isEqualTo(new Block(block.box(), 0, values.getMin(), values.getMax()));
                    covered += block.box().count();
                }
                assertThat(covered)
                        .isEqualTo(Arrays.stream(expected[index])
                                .filter(value -> value != 0)
                                .count());
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"VARIABLE", "GROUP"})
    void bookkeepingOfALaterVersionIsRefused(Encoding encoding) {
        try (Series series = create(encoding)) {
            Sample.write(series, 0);
        }
        try (ExistingContainer existing = ExistingContainer.of(Fixtures.context(), path());
                StepLog log = StepLog.resume(Fixtures.context(), path(), existing.steps(), false)) {
            assertThat(existing.catalog().rootAttributes())
                    .containsEntry(FlatNames.VERSION, Attribute.of(DataType.UINT8, 2L));
            StepContent step = new StepContent();
            step.define(FlatNames.VERSION, Attribute.of(DataType.UINT8, 3L));
            log.add(step);
            log.commit();
        }
        assertThatThrownBy(this::open)
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("version is 3");
    }

    @ParameterizedTest
    @EnumSource(names = {"VARIABLE", "GROUP"})
    void anEditAloneRaisesTheVersionForGood(Encoding encoding) {
        try (Series series = create(encoding)) {
            Sample.write(series, 0, 1);
        }
        // As if release 0.1.0 had written to it last.
        try (ExistingContainer existing = ExistingContainer.of(Fixtures.context(), path());
                StepLog log = StepLog.resume(Fixtures.context(), path(), existing.steps(), false)) {
            StepContent step = new StepContent();
            step.define(FlatNames.VERSION, Attribute.of(DataType.UINT8, 1L));
            log.add(step);
            log.commit();
        }
        assertThat(storedVersion()).isOne();

        try (Series series = Series.edit(path());
                Iteration iteration = series.editIteration(0)) {
            iteration.group().createDataset("names", DataType.STRING, 1).store(new String[] {"a"});
            iteration.commit();
        }
        assertThat(storedVersion()).isEqualTo(2);

        try (Series series = Series.edit(path())) {
            series.removeIteration(1);
        }
        assertThat(storedVersion()).isEqualTo(2);
    }

    private long storedVersion() {
        try (ExistingContainer existing = ExistingContainer.of(Fixtures.context(), path())) {
            return existing.catalog().rootAttributes().get(FlatNames.VERSION).asLong();
        }
    }

    @Test
    void aThousandDatasetsWithAFlushAfterEachAreOneWholeStep() {
        try (Series series = create(Encoding.VARIABLE)) {
            Iteration iteration = series.createIteration(0);
            for (int i = 0; i < 1000; i++) {
                iteration.group().createDataset("d" + i, DataType.FLOAT64, 5).store(Sample.values(i, 5));
                series.flush();
            }
            iteration.commit();
        }
        try (Series series = open()) {
            for (int i = 0; i < 1000; i++) {
                assertThat(series.iteration(0).group().dataset("d" + i).load().toDoubles())
                        .isEqualTo(Sample.values(i, 5));
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"VARIABLE", "GROUP"})
    void aCommitCostsTheSameHoweverManyCameBefore(Encoding encoding) {
        try (CountingStorage counts = new CountingStorage(directory);
                Series series = create(encoding)) {
            long[] bytes = new long[3];
            for (int round = 0; round < bytes.length; round++) {
                counts.reset();
                Sample.write(
                        series,
                        LongStream.range(1000 + 200 * round, 1200 + 200 * round).toArray());
                bytes[round] = counts.bytesWritten.get();
            }
            assertThat(counts.writes.get()).isLessThanOrEqualTo(200L * (encoding == Encoding.VARIABLE ? 3 : 5));
            assertThat(bytes[2]).isLessThan(bytes[1] + bytes[1] / 50);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"VARIABLE", "GROUP"})
    void aHundredBatchedCommitsCostTheSyncsOfOne(Encoding encoding) {
        Options options = Options.defaults()
                .withEncoding(encoding)
                .withDurability(Durability.SYNC)
                .withBatch(100);
        try (CountingStorage counts = new CountingStorage(directory);
                Series series = Series.create(path(), options)) {
            long[] syncs = new long[3];
            for (int round = 0; round < syncs.length; round++) {
                counts.reset();
                Sample.write(
                        series,
                        LongStream.range(0, round == 2 ? 100 : 1)
                                .map(i -> i + series.iterations().size())
                                .toArray());
                series.flush();
                syncs[round] = counts.syncs.get();
            }
            assertThat(syncs[2]).isEqualTo(syncs[1]).isEqualTo(4);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"VARIABLE", "GROUP"})
    void theRootIsPublishedWithoutAStepOfItsOwn(Encoding encoding) {
        try (Series series = create(encoding)) {
            series.setAuthor("first").flush();
            assertRoot("first", encoding);
        }
        assertRoot("first", encoding);
        try (Series series = Series.append(path(), Options.defaults())) {
            Sample.write(series, 5);
            series.root().createDataset("table", DataType.INT32, 2).store(new int[] {4, 5});
            series.setAuthor("second").flush();
            assertRoot("second", encoding, 5L);
        }
        assertRoot("second", encoding, 5L);
        try (ExistingContainer existing = ExistingContainer.of(Fixtures.context(), path())) {
            assertThat(existing.steps().count()).isOne();
            assertThat(path().resolve(PendingRoot.FILE)).doesNotExist();
        }
        try (Series series = Series.append(path(), Options.defaults())) {
            series.truncateAfter(0);
            assertRoot("second", encoding);
            Sample.write(series, 7);
        }
        assertRoot("second", encoding, 7L);
        try (Series series = open()) {
            assertThat(series.root().dataset("table").load().toInts()).containsExactly(4, 5);
        }
    }

    private void assertRoot(String author, Encoding encoding, Long... iterations) {
        try (Series series = open()) {
            assertThat(series.root().attribute("author").asString()).isEqualTo(author);
            assertThat(series.encoding()).isEqualTo(encoding);
            assertThat(Sample.wholeIterations(series)).containsExactly(iterations);
            assertThat(series.problems()).isEmpty();
        }
    }

    @Test
    void theActiveFlagIsSetOnlyOnRequestAndARefreshReadsOnlyWhatIsNew() {
        try (Series series = create(Encoding.GROUP);
                ContainerReader reader = openContainer(series)) {
            assertThat(reader.writerActive()).isFalse();
        }
        try (CountingStorage counts = new CountingStorage(directory)) {
            Series series = Series.append(path(), Options.defaults().withSetting(BpWriter.LIVE_READERS, "true"));
            Sample.write(series, LongStream.range(0, 300).toArray());
            try (series;
                    ContainerReader reader =
                            new BpFormat().open(new FormatContext(counts, Options.defaults(), problem -> {}), path())) {
                assertThat(reader.writerActive()).isTrue();
                Sample.write(series, 300);
                series.close();
                counts.reset();
                reader.refresh();
                assertThat(counts.bytesRead.get()).isLessThan(50_000);
                assertThat(reader.writerActive()).isFalse();
                assertThat(((StoredGroup) requireNonNull(reader.root().child("data"))).childNames())
                        .hasSize(301);
            }
        }
    }

    private ContainerReader openContainer(Series series) {
        series.flush();
        return new BpFormat().open(Fixtures.context(), path());
    }

    @ParameterizedTest
    @EnumSource(names = {"VARIABLE", "GROUP"})
    void tenThousandIterationsNeedLittleMemory(Encoding encoding) {
        assertThat(Child.run(Child.java(
                                List.of("-Xmx24m", "-XX:TieredStopAtLevel=1"), Many.class, path(), encoding.name()))
                        .succeeded())
                .isEqualTo("10000");
    }

    /** Writes and reads many iterations. */
    public static final class Many {
        private Many() {}

        public static void main(String[] arguments) {
            Path path = Path.of(arguments[0]);
            try (Series series = Series.create(path, Options.defaults().withEncoding(Encoding.valueOf(arguments[1])))) {
                Sample.write(series, LongStream.range(0, 10_000).toArray());
            }
            System.out.print(Sample.wholeIterations(path).size());
        }
    }
}
