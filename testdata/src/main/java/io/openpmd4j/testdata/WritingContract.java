package io.openpmd4j.testdata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Dataset;
import io.openpmd4j.Follower;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.options.DatasetOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What every backend and encoding must do wherever a series can be written: on a local disk, and in S3. */
public abstract class WritingContract extends ReadingContract {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /** An iteration that a reader holds, with the version that it showed first. */
    private static final class Held {
        final Iteration iteration;
        int version = -1;

        Held(Iteration iteration) {
            this.iteration = iteration;
        }
    }

    @Test
    public void anIterationIsVisibleWholeOrNotAtAll() {
        try (Series series = create()) {
            Sample.write(series, 1);
            Iteration iteration = Sample.fill(series.createIteration(2));
            series.flush();
            Sample.write(series, 3);
            assertThat(wholeIterations()).containsExactly(1L, 3L);
            assertThatThrownBy(iteration::close)
                    .isInstanceOf(MisuseException.class)
                    .hasMessageContaining("commit() or discard()");
        }
        assertThat(wholeIterations()).containsExactly(1L, 3L);
        assertThat(directory).isDirectoryNotContaining("glob:**/.*");
    }

    /** An object cannot be changed, so with a file for each iteration the last change has nowhere to go. */
    @Test
    public void laterChangesToTheRootArePublishedOrRefused() {
        boolean refused = !isLocal() && isFileBased();
        try (Series series = create()) {
            Sample.write(series, 1);
            series.setAuthor("early");
            Sample.write(series, 2);
            series.root().setAttribute("comment", "after the last iteration");
            if (refused) {
                assertThatThrownBy(series::close)
                        .isInstanceOf(MisuseException.class)
                        .hasMessageContaining("before a commit");
            }
        }
        try (Series series = open()) {
            assertThat(series.root().attribute("author").asString()).isEqualTo("early");
            assertThat(series.root().attributes().get("comment"))
                    .isEqualTo(refused ? null : Attribute.of("after the last iteration"));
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
            assertThat(wholeIterations()).containsExactly(0L, 10L);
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
    public void anExistingSeriesIsReplacedOnlyOnRequest() {
        Path neighbour = path().resolveSibling("other_" + name());
        for (Path path : List.of(path(), neighbour)) {
            try (Series series = Series.create(path, options())) {
                Sample.write(series, 1, 2);
            }
        }
        assertThatThrownBy(this::create).isInstanceOf(MisuseException.class).hasMessageContaining("exists already");
        try (Series series = Series.create(path(), options().withOverwrite(true))) {
            Sample.write(series, 5);
        }
        assertThat(wholeIterations()).containsExactly(5L);
        try (Series series = open(neighbour)) {
            assertThat(Sample.wholeIterations(series)).containsExactly(1L, 2L);
        }
    }

    @Test
    public void noReaderOrFollowerEverSeesAMixture() {
        Random random = new Random(name().hashCode());
        NavigableMap<Long, Integer> model = new TreeMap<>();
        Map<Integer, Long> indexOfVersion = new HashMap<>(Map.of(0, 0L));
        NavigableMap<Long, Integer> followed = new TreeMap<>();
        List<Series> readers = new ArrayList<>();
        List<Held> held = new ArrayList<>();
        Series writer = create();
        write(writer, 0, 0);
        model.put(0L, 0);
        int steps = isLocal() ? 400 : 60;
        int answers = 0;
        try (Follower follower = Follower.open(path(), readOptions(), PATIENCE)
                .onRollback(first -> followed.tailMap(first, true).clear())) {
            for (int version = 1; version < steps; version++) {
                int action = random.nextInt(12);
                if (action < 3) {
                    long index = model.lastKey() + 1 + random.nextInt(2);
                    write(writer, index, version);
                    model.put(index, version);
                    indexOfVersion.put(version, index);
                } else if (action == 3) {
                    long kept = Math.max(0, model.lastKey() - random.nextInt(5));
                    if (random.nextBoolean()) {
                        writer.close();
                        writer = append();
                    }
                    writer.truncateAfter(kept);
                    model.tailMap(kept, false).clear();
                } else if (action == 4) {
                    Series reader = open();
                    readers.add(reader);
                    assertThat(reader.iterations().stream().map(Iteration::index))
                            .containsExactlyElementsOf(model.keySet());
                    reader.iterations().stream()
                            .skip(Math.max(0, model.size() - 3))
                            .map(Held::new)
                            .forEach(held::add);
                    assertThat(read(reader.iteration(0), random)).isZero();
                } else if (action == 5) {
                    while (!followed.entrySet().containsAll(model.entrySet())) {
                        Iteration next = follower.iterator().next();
                        assertThat(followed.put(next.index(), read(next, random)))
                                .as("an iteration that came again with no rollback")
                                .isNull();
                        assertThat(followed.entrySet()).isSubsetOf(model.entrySet());
                    }
                } else if (!held.isEmpty()) {
                    answers += check(
                            held.get(held.size() - 1 - random.nextInt(Math.min(9, held.size()))),
                            indexOfVersion,
                            model,
                            random);
                }
            }
        } finally {
            writer.close();
            readers.forEach(Series::close);
        }
        assertThat(answers).isGreaterThan(steps / 10);
    }

    @Test
    public void afterARestartAHeldNodeGivesItsOldValuesOrAnError() {
        try (Series series = create()) {
            writeValue(series, 1, 10);
            writeValue(series, 2, 20);
        }
        try (Series reader = open()) {
            Dataset kept = reader.iteration(1).group().dataset("a");
            Dataset dropped = reader.iteration(2).group().dataset("a");
            try (Series series = append()) {
                Dataset ofTheWriter = series.iteration(2).group().dataset("a");
                series.truncateAfter(1);
                writeValue(series, 2, 30);
                assertThatThrownBy(ofTheWriter::load).hasMessageContaining("written again");
                assertThat(series.iteration(2).group().dataset("a").load().toInts())
                        .containsExactly(30);
            }
            assertThat(kept.load().toInts()).containsExactly(10);
            try {
                assertThat(dropped.load().toInts()).containsExactly(20);
            } catch (StorageException e) {
                assertThat(e.reason()).contains("written again");
            }
        }
    }

    @Test
    public void anyIterationCanBeRemovedAndWrittenAgain() {
        try (Series series = create()) {
            Sample.write(series, 0, 1, 2, 3);
            series.removeIteration(1);
            series.removeIteration(0);
            assertThatThrownBy(() -> series.removeIteration(1)).hasMessageContaining("there is no iteration 1");
            assertThat(wholeIterations()).containsExactly(2L, 3L);
            Sample.write(series, 1);
        }
        assertThat(wholeIterations()).containsExactly(1L, 2L, 3L);
    }

    @Test
    public void aContinuedSeriesKeepsItsRoot() {
        try (Series series = create()) {
            Group extra = series.root().createGroup("extra");
            extra.createGroup("inner").setAttribute("note", "kept");
            extra.createDataset("d", DataType.INT32, 2).store(new int[] {4, 5});
            write(series, 0, 0);
        }
        for (int index = 1; index <= 2; index++) {
            try (Series series = append()) {
                if (isFileBased() && index == 2) {
                    series.root()
                            .createGroup("extra")
                            .createDataset("d", DataType.INT32, 1)
                            .store(new int[] {6});
                }
                write(series, index, index);
            }
            try (Series series = open()) {
                assertThat(series.root().group("extra/inner").attribute("note").asString())
                        .isEqualTo("kept");
                assertThat(series.root().dataset("extra/d").load().toInts())
                        .isEqualTo(isFileBased() && index == 2 ? new int[] {6} : new int[] {4, 5});
            }
        }
    }

    @Test
    public void whatIsRemovedBeforeACommitIsNeverSeen() {
        try (Series series = create()) {
            // This one is an edit, which S3 refuses.
            if (isLocal()) {
                series.root().removeAttribute("date");
            }
            Iteration iteration = Sample.fill(series.createIteration(1));
            iteration
                    .createMesh("B", Grid.cartesian("x"))
                    .createScalar(DataType.INT32, 2)
                    .store(new int[] {1, 2});
            iteration.setAttribute("comment", "gone");
            series.flush();
            iteration.removeAttribute("comment");
            iteration.group().remove("meshes");
            iteration.group().remove("particles/e");
            assertThatThrownBy(() -> iteration.group().remove("particles/ions")).isInstanceOf(MisuseException.class);
            Sample.fill(iteration).commit();
        }
        try (Series series = open()) {
            Sample.assertWhole(series.iteration(1));
            assertThat(series.iteration(1).meshes()).hasSize(1);
            assertThat(series.iteration(1).attributes()).doesNotContainKey("comment");
            assertThat(series.root().attributes().containsKey("date")).isEqualTo(!isLocal());
        }
    }

    @Test
    public void aCommitAddsWhatChangedInTheRootAndNoMore() {
        if (gaps().contains(Gap.DATASETS_IN_THE_ROOT)) {
            return;
        }
        boolean rewritesRoot = isText() || isFileBased();
        int commits = !isLocal() ? 3 : rewritesRoot ? 10 : 300;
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
        if (isLocal() && !rewritesRoot) {
            assertThat(sizeOf(directory)).isLessThan((4 << 20) + commits * 12_000L);
        }
    }

    /** Returns 1 if the iteration has answered, which it must do as long as it is stored. */
    private static int check(Held held, Map<Integer, Long> indexOfVersion, Map<Long, Integer> model, Random random) {
        try {
            int version = read(held.iteration, random);
            held.version = held.version < 0 ? version : held.version;
            assertThat(version).isEqualTo(held.version);
            assertThat(indexOfVersion).containsEntry(version, held.iteration.index());
            return 1;
        } catch (StorageException | DamagedDataException e) {
            assertThat(model).as(e.getMessage()).doesNotContainEntry(held.iteration.index(), held.version);
            return 0;
        }
    }

    /** Every part of an iteration tells its version, and the parts' sizes vary with it. */
    static void write(Series series, long index, int version) {
        Iteration iteration = series.createIteration(index).setTime(version);
        for (String name : List.of("a", "b")) {
            int[] values = new int[1 + version % 5];
            Arrays.fill(values, version);
            Dataset dataset = iteration.group().createDataset(name, DataType.INT32, values.length);
            dataset.store(values);
            dataset.setAttribute("version", version);
        }
        iteration.commit();
    }

    static int read(Iteration iteration, Random random) {
        int part = random.nextInt(5);
        if (part == 4) {
            return (int) iteration.time();
        }
        Dataset dataset = iteration.group().dataset(part % 2 == 0 ? "a" : "b");
        if (part >= 2) {
            return (int) dataset.attribute("version").asLong();
        }
        int[] values = dataset.load().toInts();
        assertThat(values).containsOnly(values[0]).hasSize(1 + values[0] % 5);
        return values[0];
    }

    static void writeValue(Series series, long index, int value) {
        Iteration iteration = series.createIteration(index);
        iteration.group().createDataset("a", DataType.INT32, 1).store(new int[] {value});
        iteration.commit();
    }

    static long sizeOf(Path directory) {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.filter(Files::isRegularFile)
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
