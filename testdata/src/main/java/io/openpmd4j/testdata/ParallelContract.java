package io.openpmd4j.testdata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Iteration;
import io.openpmd4j.Repair;
import io.openpmd4j.Series;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.storage.ForwardingFile;
import io.openpmd4j.internal.storage.ForwardingStorage;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Options;
import io.openpmd4j.options.Rank;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a backend with parts must do for ranks, which here are threads. */
public abstract class ParallelContract extends SharedIterationContract {
    private static final Duration SHORT = Duration.ofMillis(300);

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    public void ranksWriteOneSeriesAndReadWhatTheyHaveCommitted(boolean background) {
        ThreadRanks.run(4, rank -> {
            Options options = on(rank).withBackground(background).withBufferBytes(2048L << (4 * rank.number()));
            try (Series series = Series.create(path(), options)) {
                series.setAuthor("rank " + rank.number());
                for (long index : new long[] {1, 2}) {
                    commit(series, index, rank);
                    SplitSample.check(series.iteration(index));
                }
                Iteration later = SplitSample.fill(series.createIteration(4), rank.number(), 4);
                commit(series, 3, rank);
                later.commit();
                assertThatThrownBy(this::append).hasMessageContaining("being written by another writer");
            }
            assertStored(1L, 2L, 3L, 4L);
        });
        try (Series series = open()) {
            assertThat(series.root().attribute("author").asString()).isEqualTo("rank 0");
        }
        assertNothingHidden();
    }

    @Test
    public void aRestartContinuesWithAnyNumberOfRanks() {
        restart(3, 0, 1, 2, 3);
        restart(5, 2, 3, 4);
        restart(1, 4, 5);
        assertStored(1L, 2L, 3L, 4L, 5L);
        restart(2, 0, 6);
        assertStored(6L);
        assertNothingHidden();
    }

    @Test
    public void aRankMayDiscardItsPartAndWriteItAgain() {
        ThreadRanks.run(3, rank -> {
            try (Series series = Series.create(path(), on(rank))) {
                if (rank.number() != 1) {
                    Iteration wrong = SplitSample.fill(series.createIteration(1), 3, 4);
                    series.flush();
                    wrong.discard();
                }
                commit(series, 1, rank);
            }
        });
        assertStored(1L);
    }

    @Test
    public void aMissingRankIsNamedAndItsRunLeavesNothingThatTheNextCounts() {
        restart(4, 0, 1);
        CompletableFuture<Series> silent = new CompletableFuture<>();
        List<Optional<Throwable>> outcomes = ThreadRanks.outcomes(4, rank -> {
            Series series = Series.append(path(), on(rank).withRankTimeout(Duration.ofSeconds(2)));
            if (rank.number() == 2) {
                SplitSample.fill(series.createIteration(2), 2, 4);
                series.flush();
                silent.complete(series);
                return;
            }
            try (series) {
                commit(series, 2, rank);
            }
        });
        for (int rank : new int[] {0, 1, 3}) {
            assertThat(outcomes.get(rank).orElseThrow())
                    .isInstanceOf(StorageException.class)
                    .hasMessageContaining("timed out after 2 s waiting for rank 2 of 4 to commit iteration 2")
                    .hasMessageContaining("safe iterations: 1");
        }
        assertStored(1L);
        assertThatThrownBy(silent.join()::close).isInstanceOf(OpenPmdException.class);
        restart(4, 1, 2, 3);
        assertStored(1L, 2L, 3L);
        assertNothingHidden();
    }

    @Test
    public void theOthersNameRankZeroIfItHangs() {
        CompletableFuture<Series> silent = new CompletableFuture<>();
        List<Optional<Throwable>> outcomes = ThreadRanks.outcomes(2, rank -> {
            Series series = Series.create(path(), on(rank).withRankTimeout(Duration.ofSeconds(1)));
            if (rank.number() == 0) {
                silent.complete(series);
                return;
            }
            try (series) {
                commit(series, 1, rank);
            }
        });
        assertThat(outcomes.get(1).orElseThrow())
                .hasMessageContaining("timed out after 2 s waiting for rank 0 of 2 to commit iteration 1");
        assertThatThrownBy(silent.join()::close).hasMessageContaining("but rank 1 to commit iteration 1");
        restart(2, 0, 2);
        assertStored(2L);
    }

    @Test
    public void nothingIsOverwrittenUntilAllRanksOfTheSameJobHaveCome() {
        restart(1, 0, 1);
        List<Optional<Throwable>> outcomes = ThreadRanks.outcomes(2, rank -> {
            Rank stranger = new Rank(rank.number(), 2, "job " + rank.number());
            Series.create(path(), on(stranger).withOverwrite(true).withRankTimeout(SHORT));
        });
        assertThat(outcomes.get(0).orElseThrow()).hasMessageEndingWith("waiting for rank 1 of 2 to open the series");
        assertThat(outcomes.get(1).orElseThrow()).hasMessageEndingWith("waiting for rank 0 of 2 to open the series");
        assertThatThrownBy(() -> Series.append(path(), on(Rank.of(0, 4)).withRankTimeout(SHORT)))
                .hasMessageEndingWith("timed out after 0.3 s waiting for ranks 1, 2, 3 of 4 to open the series");
        assertStored(1L);
        assertThat(Repair.run(path(), Options.defaults())).hasSize(1);
        assertNothingHidden();
    }

    @Test
    public void everyRankLearnsWhyTheSeriesCannotBeCreated() {
        restart(1, 0, 1);
        assertAllFail(ThreadRanks.outcomes(3, rank -> Series.create(path(), on(rank))), "exists already");
        assertStored(1L);
    }

    @Test
    public void ranksThatTakeDifferentStepsAllFail() {
        restart(1, 0, 1);
        assertAllFail(
                ThreadRanks.outcomes(3, rank -> {
                    try (Series series = Series.append(path(), on(rank))) {
                        if (rank.number() != 2) {
                            commit(series, 2, rank);
                        }
                    }
                }),
                "rank 0 is about to commit iteration 2, but rank 2 to close the series");
        assertAllFail(
                ThreadRanks.outcomes(3, rank -> {
                    try (Series series = Series.append(path(), on(rank))) {
                        series.createIteration(2)
                                .setTime(rank.number() == 2 ? 1 : 0)
                                .commit();
                    }
                }),
                "the attribute time is float64 1.0 in rank 2, but float64 0.0");
        assertStored(1L);
    }

    @Test
    public void aRankThatCannotWriteTellsTheOthers() {
        restart(1, 0, 1);
        AtomicBoolean failed = new AtomicBoolean();
        Mounts.Mount mount = Mounts.mount(directory, new ForwardingStorage(Storages.LOCAL) {
            @Override
            protected WritableFile wrap(ReadableFile file, boolean writable) {
                if (file.path().toString().contains("rank1-") && !failed.getAndSet(true)) {
                    file.close();
                    throw new StorageException("Disk quota exceeded");
                }
                return new ForwardingFile(file) {};
            }
        });
        try (mount) {
            assertAllFail(
                    ThreadRanks.outcomes(3, rank -> {
                        try (Series series = Series.append(path(), on(rank))) {
                            commit(series, 2, rank);
                        }
                    }),
                    "Disk quota exceeded");
        }
        assertStored(1L);
    }

    @Test
    public void alignedBoxesAreWrittenOnceAndByTheirOwnRank() {
        int count = 1 << 17;
        ThreadRanks.run(4, rank -> {
            try (Series series = Series.create(path(), on(rank))) {
                Iteration iteration = series.createIteration(1);
                iteration
                        .group()
                        .createDataset(
                                "a",
                                DataType.INT64,
                                new long[] {4L * count},
                                DatasetOptions.defaults().withChunks(count))
                        .store(Box.of((long) rank.number() * count, count), new long[count]);
                iteration.commit();
                assertThat(series.statistics().bytesWritten()).isBetween(8L * count, 8L * count + 16_384);
                assertThat(series.statistics().bytesRead()).isLessThan(16_384);
            }
        });
    }

    private static void assertAllFail(List<Optional<Throwable>> outcomes, String message) {
        assertThat(outcomes)
                .allSatisfy(outcome -> assertThat(outcome.orElseThrow())
                        .isInstanceOf(OpenPmdException.class)
                        .hasMessageContaining(message));
    }

    private void restart(int count, long checkpoint, long... indices) {
        ThreadRanks.run(count, rank -> {
            try (Series series = Series.append(path(), on(rank))) {
                series.truncateAfter(checkpoint);
                series.iterations().forEach(SplitSample::check);
                LongStream.of(indices).forEach(index -> commit(series, index, rank));
            }
        });
    }

    private Options on(Rank rank) {
        return options().withRank(rank).withRankTimeout(Duration.ofMinutes(1));
    }

    private static void commit(Series series, long index, Rank rank) {
        try (Iteration iteration = series.createIteration(index)) {
            SplitSample.fill(iteration, rank.number(), rank.count()).commit();
        }
    }
}
