package io.openpmd4j.testdata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.openpmd4j.Dataset;
import io.openpmd4j.Follower;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.options.Options;
import java.io.IOException;
import java.nio.file.CopyOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What readers, followers and writers of every backend and encoding see when a series is cut, continued or written over. */
public abstract class RestartContract extends Subject {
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
        int answers = 0;
        try (Follower follower = Follower.open(path(), Options.defaults(), PATIENCE)
                .onRollback(first -> followed.tailMap(first, true).clear())) {
            for (int version = 1; version < 400; version++) {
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
        assertThat(answers).isGreaterThan(40);
    }

    @Test
    public void aReaderGivesNothingOfARunThatIsCopiedOverItsFiles() throws IOException {
        for (int iterations = 2; iterations <= 3; iterations++) {
            Path first = writeRun("first" + iterations, 2, 10);
            Path second = writeRun("second" + iterations, iterations, 20);
            try (Series reader = Series.open(first.resolve(name()))) {
                Dataset values = reader.iteration(1).group().dataset("a");
                values.shape();
                copyOver(second, first);
                try {
                    assertThat(values.load().toInts()).containsOnly(11);
                } catch (StorageException e) {
                    assertThat(e.reason()).contains("written again");
                }
            }
        }
    }

    @Test
    public void aCommitArrivesOrFailsWhenTheFilesWereRestoredFromABackup() throws IOException {
        for (boolean inPlace : new boolean[] {true, false}) {
            Path run = directory.resolve("run" + inPlace);
            Path backup = directory.resolve("backup" + inPlace);
            boolean committed;
            try (Series series = Series.create(run.resolve(name()), options())) {
                write(series, 0, 0);
                copyOver(run, backup);
                write(series, 1, 1);
                if (inPlace) {
                    copyOver(backup, run);
                } else {
                    copyOver(backup, run, StandardCopyOption.REPLACE_EXISTING);
                }
                committed = catchThrowableOfType(StorageException.class, () -> write(series, 2, 2)) == null;
            }
            try (Series series = Series.open(run.resolve(name()))) {
                assertThat(read(series.iteration(0), new Random(0))).isZero();
                assertThat(series.hasIteration(2)).isEqualTo(committed);
            }
            Storages.LOCAL.deleteTree(backup);
        }
    }

    @Test
    public void aTruncationOnAFullDiskSaysWhichIterationsAreLeft() {
        SimulatedDisk original = new SimulatedDisk(directory);
        Mounts.Mount first = Mounts.mount(directory, original);
        try (first;
                Series series = create()) {
            Sample.write(series, 1, 2, 3);
        }
        for (long operation = 0; ; operation++) {
            SimulatedDisk disk = original.afterKill();
            Mounts.Mount mount = Mounts.mount(directory, disk);
            try (mount;
                    Series series = append()) {
                disk.fillUpAt(disk.operations() + operation);
                StorageException failure = catchThrowableOfType(StorageException.class, () -> series.truncateAfter(1));
                disk.fillUpAt(Long.MAX_VALUE);
                List<Long> left = Sample.wholeIterations(path());
                assertThat(series.iterations().stream().map(Iteration::index)).containsExactlyElementsOf(left);
                if (failure == null) {
                    assertThat(left).containsExactly(1L);
                    return;
                }
                assertThat(failure.flushFailure().orElseThrow().safeIterations())
                        .isEqualTo(left);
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
            assertThat(Sample.wholeIterations(path())).containsExactly(2L, 3L);
            Sample.write(series, 1);
        }
        assertThat(Sample.wholeIterations(path())).containsExactly(1L, 2L, 3L);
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
    public void closingBesideReadersLeavesNoFileOpen() throws InterruptedException {
        try (Series series = create()) {
            LongStream.range(0, 12).forEach(index -> write(series, index, 0));
        }
        try (CountingStorage counts = new CountingStorage(directory)) {
            for (int round = 0; round < 30; round++) {
                Series series = open();
                CountDownLatch reading = new CountDownLatch(3);
                List<Thread> threads = IntStream.of(0, 4, 8)
                        .mapToObj(start -> new Thread(() -> readUntilClosed(series, start, reading)))
                        .toList();
                threads.forEach(Thread::start);
                reading.await();
                series.close();
                for (Thread thread : threads) {
                    thread.join();
                }
                assertThat(counts.openFiles).hasValue(0);
            }
        }
    }

    private static void readUntilClosed(Series series, int start, CountDownLatch reading) {
        try {
            for (int index = start; ; index++) {
                series.iteration(index % 12).group().dataset("a").load();
                reading.countDown();
            }
        } catch (OpenPmdException closed) {
            reading.countDown();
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
    private static void write(Series series, long index, int version) {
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

    private static int read(Iteration iteration, Random random) {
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

    private Path writeRun(String folder, int iterations, int firstVersion) {
        try (Series series = Series.create(directory.resolve(folder).resolve(name()), options())) {
            IntStream.range(0, iterations).forEach(index -> write(series, index, firstVersion + index));
        }
        return directory.resolve(folder);
    }

    /** Copies the visible files as {@code cp} does, into the same inodes, or with an option into new ones. */
    private static void copyOver(Path from, Path to, CopyOption... options) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path copy = to.resolve(from.relativize(file));
                if (!from.relativize(file).toString().startsWith(".")) {
                    Files.createDirectories(Staging.parentOf(copy));
                    if (options.length == 0) {
                        Files.write(copy, Files.readAllBytes(file));
                    } else {
                        Files.copy(file, copy, options);
                    }
                }
            }
        }
    }
}
