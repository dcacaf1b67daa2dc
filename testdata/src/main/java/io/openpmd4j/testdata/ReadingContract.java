package io.openpmd4j.testdata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.openpmd4j.Dataset;
import io.openpmd4j.Follower;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Node;
import io.openpmd4j.Series;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.DatasetLayout;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** What a reader of every backend and encoding must do when storage fails it, or changes under it. */
public abstract class ReadingContract extends CrashContract {
    @Test
    public void aFailedReadOrLookUpIsAnErrorAndNeverAbsence() {
        SimulatedDisk disk = new SimulatedDisk(directory);
        on(disk, () -> {
            writeForFailures();
            return null;
        });
        FailingStorage sound = new FailingStorage(disk, -1);
        List<Object> expected = on(sound, this::readAll);
        for (long request = 0; request < sound.requests(); request++) {
            try {
                // A hint may be skipped without harm, so success is allowed, but only with the whole answer.
                List<Object> found = on(new FailingStorage(disk, request), this::readAll);
                assertThat(found).as("with request %d failing", request).isEqualTo(expected);
            } catch (StorageException e) {
                assertThat(e.reason()).contains("Input/output error");
                assertThat(e.place()).startsWith(directory.toString());
            }
        }
    }

    @Test
    public void aFailedReadOrLookUpNeverMakesAWriterDropWhatIsStored() {
        SimulatedDisk original = new SimulatedDisk(directory);
        on(original, () -> {
            try (Series series = create()) {
                Sample.write(series, 1, 2);
            }
            return null;
        });
        Supplier<Object> restart = () -> {
            try (Series series = Series.append(path(), options().withThreads(1))) {
                Sample.write(series, 3);
            }
            return 3;
        };
        FailingStorage sound = new FailingStorage(original.afterKill(), -1);
        on(sound, restart);
        for (long request = 0; request < sound.requests(); request++) {
            SimulatedDisk disk = original.afterKill();
            FailingStorage failing = new FailingStorage(disk, request);
            Throwable failure = catchThrowable(() -> on(failing, restart));
            List<Long> found = on(disk.afterKill(), () -> Sample.wholeIterations(path()));
            assertThat(found).as("with request %d failing", request).startsWith(1L, 2L);
            if (failure == null) {
                assertThat(found).endsWith(3L);
            } else {
                assertThat(failure).isInstanceOf(StorageException.class).hasMessageContaining("Input/output error");
            }
        }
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

    private static void writeValue(Series series, long index, int value) {
        Iteration iteration = series.createIteration(index);
        iteration.group().createDataset("a", DataType.INT32, 1).store(new int[] {value});
        iteration.commit();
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
            series.setAuthor("after the last iteration");
        }
    }

    private List<Object> readAll() {
        try (Series series = Series.open(path(), Options.defaults().withThreads(1))) {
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

    private <T extends @Nullable Object> T on(ReadableStorage storage, Supplier<T> action) {
        Mounts.Mount mount = Mounts.mount(directory, storage);
        try (mount) {
            return action.get();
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
}
