package io.openpmd4j.hdf5.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.openpmd4j.Dataset;
import io.openpmd4j.Iteration;
import io.openpmd4j.Part;
import io.openpmd4j.Series;
import io.openpmd4j.SharedIteration;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.hdf5.internal.jhdf.JhdfComparison;
import io.openpmd4j.internal.array.Runs;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.storage.ForwardingFile;
import io.openpmd4j.internal.storage.ForwardingStorage;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Mounts;
import io.openpmd4j.testdata.ParallelContract;
import io.openpmd4j.testdata.ThreadRanks;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The contract for parallel writing, and what follows from writing straight into one file. jhdf reads every result too. */
abstract class Hdf5ParallelContract extends ParallelContract {
    private static final long[] SHAPE = {24, 40, 160};
    private static final Box ALL = Box.whole(SHAPE);

    /** More than the headers, indices and messages of a small iteration take. */
    private static final int METADATA_BYTES = 32 << 10;

    @Override
    protected boolean assembles() {
        return true;
    }

    @AfterEach
    void jhdfReadsWhatTheTestLeft() throws IOException {
        JhdfComparison.assertSameInAll(directory);
    }

    @ParameterizedTest
    @CsvSource({"0, 5, 16", "1, 7, 29", "2, 37, 101", "2, 40, 80"})
    void unevenBoxesOfAKnownShapeAreWrittenOnce(int axis, long firstCut, long secondCut) {
        long[] cuts = {0, firstCut, secondCut, SHAPE[axis]};
        ThreadRanks.run(3, rank -> {
            try (Series series = Series.create(path(), options().withRank(rank))) {
                int own = rank.number();
                Box box = ALL.withRange(axis, cuts[own], cuts[own + 1] - cuts[own]);
                store(series.createIteration(1), box, 0).commit();
                assertThat(series.statistics().bytesWritten())
                        .isBetween(8 * box.count(), 8 * box.count() + METADATA_BYTES);
                assertThat(series.statistics().bytesRead()).isLessThan(METADATA_BYTES);
            }
        });
        assertThat(load(1)).isEqualTo(ramp(ALL, 0));
        assertThat(storedBytes()).isLessThan(8 * ALL.count() + METADATA_BYTES);
    }

    /** A rename over a file makes ext4 write the whole new one to the disk. */
    @Test
    void noValuesAreRenamedOverAnotherFile() {
        AtomicLong renamedOver = new AtomicLong();
        Mounts.Mount mount = Mounts.mount(directory, new ForwardingStorage(Storages.LOCAL) {
            @Override
            protected WritableFile wrap(ReadableFile file, boolean writable) {
                return new ForwardingFile(file) {};
            }

            @Override
            public void rename(Path from, Path to) {
                if (kind(to) == FileStatus.Kind.FILE) {
                    renamedOver.addAndGet(status(from).size());
                }
                super.rename(from, to);
            }
        });
        try (mount) {
            ThreadRanks.run(2, rank -> {
                try (Series series = Series.create(path(), options().withRank(rank))) {
                    store(series.createIteration(1), ALL.withRange(0, 12L * rank.number(), 12), 0)
                            .commit();
                }
            });
        }
        assertThat(load(1)).isEqualTo(ramp(ALL, 0));
        assertThat(renamedOver.get()).isLessThan(METADATA_BYTES);
    }

    /** Rank 0 stores nothing itself, and the compressed chunks each span two ranks. */
    @ParameterizedTest
    @ValueSource(strings = {"none", "lz4"})
    void rankZeroAssemblesAloneForManyRanksThatHaveLittle(String compression) {
        DatasetOptions layout = DatasetOptions.defaults()
                .withCompression(Compression.parse(compression))
                .withChunks(24, 40, 4);
        Box stored = ALL.withRange(2, 0, 36);
        ThreadRanks.run(19, rank -> {
            try (Series series = Series.create(path(), options().withRank(rank))) {
                Iteration iteration = series.createIteration(1);
                Dataset columns = iteration.group().createDataset("a", DataType.FLOAT64, SHAPE, layout);
                if (rank.number() > 0) {
                    Box box = ALL.withRange(2, 2L * (rank.number() - 1), 2);
                    columns.store(box, ramp(box, 0));
                }
                iteration.commit();
                assertThat(series.statistics().bytesRead() >= 8 * stored.count() / 18)
                        .as("whether rank %d has read values", rank.number())
                        .isEqualTo(rank.number() == 0);
            }
        });
        try (Series series = open()) {
            assertThat(series.iteration(1).group().dataset("a").load(stored).toDoubles())
                    .isEqualTo(ramp(stored, 0));
        }
    }

    @Test
    void theTilesOfAnEvenDecompositionBecomeChunks() {
        ThreadRanks.run(4, rank -> {
            try (Series series = Series.create(path(), options().withRank(rank))) {
                store(series.createIteration(1), ALL.withRange(2, 40L * rank.number(), 40), 0)
                        .commit();
            }
        });
        try (Series series = open()) {
            assertThat(series.iteration(1).group().dataset("a").blocks())
                    .extracting(block -> block.box().offset(2))
                    .containsExactly(0L, 40L, 80L, 120L);
        }
    }

    @Test
    void aSparseDatasetTakesOnlyTheRoomOfItsBoxes() {
        Box patch = Box.whole(80, 80);
        ThreadRanks.run(2, rank -> {
            try (Series series = Series.create(path(), options().withRank(rank))) {
                Iteration iteration = series.createIteration(1);
                iteration
                        .group()
                        .createDataset("a", DataType.FLOAT64, 1500, 1500)
                        .store(patch.withRange(0, 1000L * rank.number(), 80), new double[6400]);
                iteration.commit();
            }
        });
        assertThat(storedBytes()).isLessThan(4 * 8 * patch.count());
    }

    /** Large boxes, so that they are claimed. Ranks race for them; tasks come in a random order, and some fail first. */
    @ParameterizedTest
    @MethodSource("seeds")
    void overlappingBoxesMatchTheModelWhoeverWritesFirst(long seed) {
        Random random = new Random(seed);
        DatasetOptions layout = DatasetOptions.defaults()
                .withCompression(random.nextInt(3) == 0 ? Compression.parse("lz4") : Compression.NONE)
                .withChecksums(seed % 4 == 0);
        DatasetOptions chosen = random.nextBoolean() ? layout : layout.withChunks(5, 9, 70);
        double[] model = new double[(int) ALL.count()];
        List<Consumer<Iteration>> writers = new ArrayList<>();
        for (int writer = 0; writer < 4; writer++) {
            writers.add(randomWriter(random, chosen, model));
        }
        Options eager = options().withBufferBytes(1 << (12 + random.nextInt(12)));
        try (Series series = create();
                SharedIteration shared = series.shareIteration(1)) {
            List<Integer> order = new ArrayList<>(List.of(0, 1, 2, 3));
            Collections.shuffle(order, random);
            for (int number : order) {
                if (random.nextInt(6) == 0) {
                    attempt(shared, number, eager, randomWriter(random, chosen, model.clone()));
                }
                attempt(shared, number, eager, writers.get(number));
            }
            shared.commit(4);
        }
        ThreadRanks.run(4, rank -> {
            try (Series series = Series.append(path(), eager.withRank(rank))) {
                Iteration iteration = series.createIteration(2);
                writers.get(rank.number()).accept(iteration);
                iteration.commit();
            }
        });
        assertThat(Arrays.mismatch(load(1), model)).isEqualTo(-1);
        assertThat(Arrays.mismatch(load(2), model)).isEqualTo(-1);
    }

    static LongStream seeds() {
        return LongStream.rangeClosed(1, Long.getLong("ranks.seeds", 10));
    }

    @Test
    void whatARankHasDiscardedReadsAsZero() {
        Box kept = ALL.withRange(0, 0, 12);
        ThreadRanks.run(2, rank -> {
            try (Series series = Series.create(path(), options().withRank(rank))) {
                if (rank.number() == 1) {
                    Iteration wrong = store(series.createIteration(1), ALL.withRange(0, 12, 12), 7);
                    series.flush();
                    wrong.discard();
                    series.createIteration(1).commit();
                } else {
                    store(series.createIteration(1), kept, 0).commit();
                }
            }
        });
        assertThat(load(1)).isEqualTo(Arrays.copyOf(ramp(kept, 0), (int) ALL.count()));
    }

    @Test
    void aDriverWritesItsOwnIterationsWhileTasksWriteTwoOthers() {
        try (Series series = create();
                SharedIteration first = series.shareIteration(1);
                SharedIteration second = series.shareIteration(2)) {
            ThreadRanks.run(7, rank -> {
                int number = rank.number() % 3;
                if (rank.number() == 6) {
                    LongStream.of(3, 4)
                            .forEach(index -> store(series.createIteration(index), ALL, index)
                                    .commit());
                } else {
                    SharedIteration shared = rank.number() < 3 ? first : second;
                    Box box = ALL.withRange(0, 8L * number, 8);
                    attempt(shared, number, options(), part -> store(part, box, part.index()));
                }
            });
            second.commit(3);
            Iteration edited = series.editIteration(2);
            edited.group().dataset("a").store(ALL.withRange(1, 3, 5), ramp(ALL.withRange(1, 3, 5), 2));
            edited.commit();
            first.commit(3);
        }
        for (long index = 1; index <= 4; index++) {
            assertThat(load(index)).isEqualTo(ramp(ALL, index));
        }
        assertNothingHidden();
    }

    /** The attempt has the file open and its range reserved, and stops just before it writes. */
    @ParameterizedTest
    @ValueSource(strings = {"retried", "closed", "killed"})
    void anAttemptThatWakesUpLateHarmsNothing(String fate) {
        Semaphore stopped = new Semaphore(0);
        Semaphore woken = new Semaphore(0);
        AtomicBoolean first = new AtomicBoolean(true);
        AtomicBoolean driverDead = new AtomicBoolean();
        Mounts.Mount mount = Mounts.mount(directory, new ForwardingStorage(Storages.LOCAL) {
            @Override
            protected WritableFile wrap(ReadableFile file, boolean writable) {
                return new ForwardingFile(file) {
                    @Override
                    public void write(ByteBuffer from, long position) {
                        if (from.remaining() > METADATA_BYTES && first.getAndSet(false)) {
                            stopped.release();
                            woken.acquireUninterruptibly();
                        }
                        super.write(from, position);
                    }
                };
            }

            @Override
            public void rename(Path from, Path to) {
                if (driverDead.get()) {
                    throw new StorageException("dead");
                }
                super.rename(from, to);
            }
        });
        try (mount) {
            Series series = create();
            SharedIteration shared = series.shareIteration(1);
            var late = CompletableFuture.runAsync(
                    () -> attempt(shared, 0, options().withThreads(1), part -> store(part, ALL, 7)),
                    work -> new Thread(work).start());
            stopped.acquireUninterruptibly();
            if (fate.equals("retried")) {
                attempt(shared, 0, options(), part -> store(part, ALL, 0));
                shared.commit(1);
                series.close();
            } else {
                driverDead.set(fate.equals("killed"));
                shared.discard();
                Throwable failure = catchThrowable(series::close);
                assertThat(failure != null).isEqualTo(driverDead.getAndSet(false) && !isFileBased());
                try (Series next = append()) {
                    store(next.createIteration(1), ALL, 0).commit();
                }
            }
            woken.release();
            assertThatThrownBy(late::join).hasCauseInstanceOf(StorageException.class);
        }
        assertThat(load(1)).isEqualTo(ramp(ALL, 0));
        assertNothingHidden();
    }

    private static Consumer<Iteration> randomWriter(Random random, DatasetOptions layout, double[] model) {
        Map<Box, Long> boxes = new LinkedHashMap<>();
        for (int left = random.nextInt(5); left > 0; left--) {
            Box box = ALL;
            for (int axis = 0; axis < 3; axis++) {
                int start = random.nextInt((int) SHAPE[axis]);
                box = random.nextBoolean()
                        ? box
                        : box.withRange(axis, start, 1 + random.nextInt((int) SHAPE[axis] - start));
            }
            boxes.put(box, 1_000_000L * random.nextInt(1000));
        }
        boxes.forEach((box, base) -> {
            for (double value : ramp(box, base)) {
                model[(int) (value - base)] = value;
            }
        });
        return iteration -> {
            Dataset dataset = iteration.group().createDataset("a", DataType.FLOAT64, SHAPE, layout);
            boxes.forEach((box, base) -> dataset.store(box, ramp(box, base)));
        };
    }

    private static void attempt(SharedIteration shared, int number, Options options, Consumer<Iteration> content) {
        try (Part part = shared.token().createPart(number, options)) {
            content.accept(part.iteration());
            part.iteration().commit();
        }
    }

    private static Iteration store(Iteration iteration, Box box, long base) {
        iteration.group().createDataset("a", DataType.FLOAT64, SHAPE).store(box, ramp(box, base));
        return iteration;
    }

    /** Returns for each element of a box its place in the dataset, plus {@code base}. */
    private static double[] ramp(Box box, long base) {
        double[] values = new double[(int) box.count()];
        for (Runs runs = new Runs(box, box, ALL); runs.next(); ) {
            for (int i = 0; i < runs.length(); i++) {
                values[(int) runs.first() + i] = (double) (base + runs.second() + i);
            }
        }
        return values;
    }

    private double[] load(long index) {
        try (Series series = open()) {
            return series.iteration(index).group().dataset("a").load().toDoubles();
        }
    }

    private long storedBytes() {
        return Storages.LOCAL.list(directory).stream()
                .mapToLong(
                        name -> Storages.LOCAL.status(directory.resolve(name)).size())
                .sum();
    }
}
