package io.openpmd4j.testdata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.openpmd4j.Dataset;
import io.openpmd4j.Follower;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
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
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What readers, followers and writers of every backend and encoding see when a local series is cut, continued or written over. */
public abstract class RestartContract extends WritingContract {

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

    @Test
    public void aFollowerRepeatsWhatARestartWritesAgainAndNothingElse() {
        List<Integer> seen = new ArrayList<>();
        Series series = create();
        writeValue(series, 0, 0);
        writeValue(series, 1, 1);
        writeValue(series, 2, 2);
        try (series;
                Follower follower = Follower.open(path(), Options.defaults(), Duration.ofMinutes(1))) {
            for (Iteration iteration : follower) {
                seen.add(iteration.group().dataset("a").load().toInts()[0]);
                if (seen.size() == 3) {
                    series.truncateAfter(0);
                    LongStream.of(1, 2, 3).forEach(index -> writeValue(series, index, 10 + (int) index));
                } else if (seen.size() == 6) {
                    series.setAuthor("a late change to the root").close();
                }
            }
        }
        assertThat(seen).containsExactly(0, 1, 2, 11, 12, 13);
    }

    @Test
    public void aCommitIntoADeletedSeriesFails() {
        Path inner = directory.resolve("inner");
        try (Series series = Series.create(inner.resolve(name()), options())) {
            writeValue(series, 1, 1);
            Storages.LOCAL.deleteTree(inner);
            StorageException failure = catchThrowableOfType(StorageException.class, () -> writeValue(series, 2, 2));
            assertThat(failure.flushFailure().orElseThrow().doubtfulIterations())
                    .contains(2L);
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
