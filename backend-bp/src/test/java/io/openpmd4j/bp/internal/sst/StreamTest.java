package io.openpmd4j.bp.internal.sst;

import static io.openpmd4j.bp.internal.sst.Streams.PATIENCE;
import static io.openpmd4j.bp.internal.sst.Streams.aside;
import static io.openpmd4j.bp.internal.sst.Streams.drain;
import static io.openpmd4j.bp.internal.sst.Streams.follow;
import static io.openpmd4j.bp.internal.sst.Streams.run;
import static io.openpmd4j.bp.internal.sst.Streams.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Component;
import io.openpmd4j.Follower;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.options.Options;
import io.openpmd4j.options.Rank;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Our writer and our reader, on loopback. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StreamTest {
    @TempDir
    Path directory;

    private Path stream() {
        return directory.resolve("s.sst");
    }

    private static void assertWaits(CompletableFuture<?> work) {
        assertThatThrownBy(() -> work.get(150, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
    }

    private static void writeField(Series series, long index, int rows, int columns) {
        Iteration iteration = series.createIteration(index);
        iteration
                .createMesh("rho", Grid.cartesian("y", "x"))
                .createScalar(DataType.FLOAT64, rows, columns)
                .store(Sample.values(index, rows * columns));
        iteration.commit();
    }

    @Test
    void eachSideWaitsForTheOtherAndNothingIsLeftBehind() {
        var early = aside(() -> drain(follow(stream())));
        assertWaits(early);
        try (Series series = Series.create(stream(), with("readers=2"))) {
            var commits = run(() -> Sample.write(series, 7, 3, 9));
            assertWaits(commits);
            var late = aside(() -> drain(follow(stream())));
            commits.join();
            series.close();
            assertThat(late.join()).isEqualTo(early.join()).containsExactly(7L, 3L, 9L);
            assertThat(series.problems()).isEmpty();
        }
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void aLateReaderGetsTheWholeRootAndAnotherMayLeave() {
        Series series = Series.create(stream(), with("readers=0", "queue_steps=0"));
        series.setAuthor("first")
                .root()
                .createDataset("table", DataType.INT64, 2)
                .store(new long[] {4, 5});
        Sample.write(series, 0);
        Follower leaving = follow(stream());
        Sample.write(series, 1);
        Follower late = follow(stream());
        Sample.write(series.setAuthor("second"), 2);
        assertThat(leaving.series().root().attribute("author").asString()).isEqualTo("first");
        assertThat(leaving.iterator().next().index()).isEqualTo(1);
        leaving.close();
        assertThat(late.series().root().attribute("author").asString()).isEqualTo("second");
        assertThat(late.series().root().dataset("table").load().toLongs()).containsExactly(4, 5);
        Sample.write(series, 3);
        series.setAuthor("too late");
        var closing = run(series::close);
        assertWaits(closing);
        assertThat(drain(late)).containsExactly(2L, 3L);
        closing.join();
        assertThat(series.discardedIterations()).isEqualTo(1);
        assertThat(series.problems())
                .map(Problem::message)
                .hasSize(2)
                .anyMatch(message -> message.startsWith("the root was changed"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"queue_steps=2 queue_bytes=100000000", "queue_steps=0 queue_bytes=2500000"})
    void aFullQueueBlocksUntilAStepIsReleased(String limits) {
        try (Series series = Series.create(stream(), with(limits.split(" ", -1)));
                Follower follower = follow(stream())) {
            writeField(series, 0, 128, 1024);
            writeField(series, 1, 128, 1024);
            var third = run(() -> writeField(series, 2, 128, 1024));
            Iterator<Iteration> steps = follower.iterator();
            assertThat(steps.next().index()).isZero();
            assertWaits(third);
            assertThat(steps.next().index()).isEqualTo(1);
            third.join();
            assertThat(steps.next().index()).isEqualTo(2);
            assertThat(series.discardedIterations()).isZero();
        }
    }

    @Test
    void aFullQueueDiscardsOnRequestAndBothSidesCount() {
        Options options = Options.parse("""
                {"backend": "adios2", "adios2": {"engine": {"type": "sst", "parameters":
                    {"QueueLimit": "3", "QueueFullPolicy": "Discard", "DataTransport": "WAN"}}}}""");
        assertThat(options.ignoredKeys()).isEmpty();
        Series series = Series.create(stream(), options);
        Follower follower = Follower.open(stream(), options, PATIENCE);
        Sample.write(series, LongStream.range(0, 10).toArray());
        var closing = run(series::close);
        assertThat(drain(follower)).containsExactly(0L, 1L, 2L);
        closing.join();
        assertThat(series.discardedIterations())
                .isEqualTo(follower.series().discardedIterations())
                .isEqualTo(7);
        assertThat(series.problems()).singleElement().asString().contains("7 of 10 iterations were discarded");
        assertThat(follower.series().problems()).singleElement().asString().contains("7 of the writer's iterations");
    }

    @ParameterizedTest
    @ValueSource(strings = {"round_robin", "on_demand"})
    void stepsCanBeDealtOut(String distribution) {
        Series series = Series.create(stream(), with("readers=2", "distribution=" + distribution));
        var first = aside(() -> drain(follow(stream())));
        var second = aside(() -> drain(follow(stream())));
        try (series) {
            Sample.write(series, LongStream.range(0, 20).toArray());
        }
        assertThat(Stream.concat(first.join().stream(), second.join().stream()))
                .containsExactlyInAnyOrderElementsOf(
                        LongStream.range(0, 20).boxed().toList());
        assertThat(first.join().size())
                .isIn(
                        distribution.equals("round_robin")
                                ? List.of(10)
                                : IntStream.rangeClosed(0, 20).boxed().toList());
    }

    @Test
    void aReaderMaySkipToTheLatest() {
        Series series = Series.create(stream(), with("queue_steps=0"));
        Follower follower = follow(stream(), "latest=true");
        Sample.write(series, 0, 1, 2, 3);
        var closing = run(series::close);
        assertWaits(closing);
        List<Long> received = drain(follower);
        closing.join();
        assertThat(received).endsWith(3L).hasSizeLessThan(4);
        assertThat(follower.series().discardedIterations()).isEqualTo(4 - received.size());
    }

    @Test
    void aStepOverTheLimitSpillsAndALoadFetchesOnlyItsBytes() throws IOException {
        Path spill = Staging.spillBeside(stream());
        try (Series series = Series.create(stream(), with("queue_bytes=1000000"));
                Follower follower = follow(stream())) {
            writeField(series, 1, 256, 4096);
            assertThat(spill).isNotEmptyDirectory();
            if (!OS.WINDOWS.isCurrentOs()) {
                assertThat(Files.getPosixFilePermissions(spill))
                        .isEqualTo(PosixFilePermissions.fromString("rwx------"));
            }
            Component rho = follower.iterator().next().mesh("rho").scalar();
            long before = follower.series().statistics().bytesRead();
            assertThat(rho.load(Box.of(new long[] {29, 7}, new long[] {3, 2})).toDoubles())
                    .containsExactly(LongStream.of(29, 30, 31)
                            .flatMap(row -> LongStream.of(4096 * row + 7, 4096 * row + 8))
                            .mapToDouble(at -> 1000.5 + at)
                            .toArray());
            assertThat(follower.series().statistics().bytesRead() - before).isEqualTo(6 * 8);
            assertThat(rho.load(Box.of(new long[] {0, 4095}, new long[] {256, 1}))
                            .toDoubles())
                    .isEqualTo(IntStream.rangeClosed(1, 256)
                            .mapToDouble(row -> 999.5 + 4096 * row)
                            .toArray());
            assertThat(Arrays.equals(rho.load().toDoubles(), Sample.values(1, 256 * 4096)))
                    .isTrue();
            assertThat(series.statistics().bytesWritten()).isEqualTo(8 << 20);

            var next = run(() -> Sample.write(series, 2));
            Sample.assertWhole(follower.iterator().next());
            next.join();
            assertThat(spill).isEmptyDirectory();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void blocksHaveTheirExtremesOnRequest(boolean wanted) {
        try (Series series = Series.create(stream(), with("statistics=" + wanted));
                Follower follower = follow(stream())) {
            writeField(series, 0, 300, 1000);
            Block block =
                    follower.iterator().next().mesh("rho").scalar().blocks().get(0);
            assertThat(block.maximum()).isEqualTo(wanted ? 299_999.5 : Double.POSITIVE_INFINITY);
        }
    }

    /** Runs of steps that differ only in their values, shapes and times, and between them one change of another kind. */
    @Test
    void aStepThatResemblesTheLastShowsNothingOfIt() {
        try (Series series = Series.create(stream());
                Follower follower = follow(stream())) {
            for (int index = 0; index < 24; index++) {
                String author = index < 4 ? "first" : "second";
                double unit = index < 8 ? 1 : 2;
                String name = index < 12 ? "rho" : "phi";
                double[] values = Sample.values(index, 1 + 100 * index);
                Iteration sent =
                        series.setAuthor(author).createIteration(100 - index).setTime(index);
                if (index < 16) {
                    sent.group().setAttribute("even", Attribute.of(index % 2 == 0));
                }
                sent.createMesh(name, Grid.cartesian("x"))
                        .createScalar(DataType.FLOAT64, values.length)
                        .setUnitSI(unit)
                        .store(values);
                if (index == 20) {
                    series.root().createDataset("table", DataType.INT64, 1).store(new long[] {7});
                }
                sent.commit();

                Iteration received = follower.iterator().next();
                assertThat(follower.series().iterations()).map(Iteration::index).containsExactly(100L - index);
                assertThat(follower.series().root().attribute("author").asString())
                        .isEqualTo(author);
                assertThat(received.time()).isEqualTo(index);
                assertThat(received.group().attributes().get("even"))
                        .isEqualTo(index < 16 ? Attribute.of(index % 2 == 0) : null);
                assertThat(received.meshes()).map(Mesh::name).containsExactly(name);
                assertThat(received.mesh(name).scalar().unitSI()).isEqualTo(unit);
                assertThat(received.mesh(name).scalar().load().toDoubles()).isEqualTo(values);
                if (index >= 20) {
                    assertThat(follower.series().root().dataset("table").load().toLongs())
                            .containsExactly(7);
                }
            }
            assertThat(follower.series().problems()).isEmpty();
        }
    }

    @Test
    void threadsLoadSideBySide() {
        try (Series series = Series.create(stream());
                Follower follower = follow(stream())) {
            writeField(series, 0, 400, 500);
            Component rho = follower.iterator().next().mesh("rho").scalar();
            var loads = IntStream.range(0, 8)
                    .mapToObj(thread -> run(() -> {
                        for (int row = thread; row < 400; row += 8) {
                            assertThat(rho.load(Box.of(new long[] {row, 0}, new long[] {1, 500}))
                                            .toDoubles())
                                    .startsWith(500 * row + 0.5)
                                    .endsWith(500 * row + 499.5);
                        }
                    }))
                    .toList();
            loads.forEach(CompletableFuture::join);
        }
    }

    @Test
    void aFewValuesComeWithTheirStep() {
        Series series = Series.create(stream(), Options.defaults());
        try (Follower follower = follow(stream())) {
            Sample.write(series, 1);
            Iteration held = follower.iterator().next();
            Thread.currentThread().interrupt();
            assertThatThrownBy(series::close).hasMessageContaining("interrupted");
            assertThat(Thread.interrupted()).isTrue();
            Sample.assertWhole(held);
        }
    }

    @Test
    void movingOnRunsDeferredLoadsAndThenReleases() {
        Series series = Series.create(stream());
        try (Follower follower = follow(stream())) {
            Sample.write(series, 1, 2);
            var closing = run(series::close);
            Iterator<Iteration> steps = follower.iterator();
            Component first = steps.next().mesh("E").component("x");
            var deferred = first.loadDeferred(first.box());
            Component last = steps.next().mesh("E").component("x");
            assertThat(deferred.get().toDoubles()).isEqualTo(Sample.values(1, 6));
            assertThat(steps.hasNext()).isFalse();
            for (Component released : List.of(first, last)) {
                assertThatThrownBy(released::load)
                        .isInstanceOf(MisuseException.class)
                        .hasMessageContaining("released");
            }
            closing.join();
        }
    }

    @Test
    void aSilentReaderIsDroppedAndGetsAnError() {
        Series series = Series.create(stream(), with("readers=0", "timeout=1", "queue_steps=1"));
        try (Follower silent = follow(stream())) {
            writeField(series, 0, 100, 100);
            Iteration held = silent.iterator().next();
            Sample.write(series, 1);
            assertThat(series.problems()).singleElement().asString().contains("was silent for 1 s");
            series.close();
            assertThatThrownBy(held.mesh("rho").scalar()::load)
                    .isInstanceOf(StorageException.class)
                    .hasMessageContaining("has dropped this reader");
            assertThatThrownBy(silent.iterator()::hasNext).isInstanceOf(StorageException.class);
        }
    }

    @Test
    void waitsForAnAbsentPeerEnd() {
        assertThatThrownBy(() -> Follower.open(stream(), Options.defaults(), Duration.ofMillis(50)))
                .isInstanceOf(StorageException.class)
                .hasMessage(stream() + ": no writer has started the stream within 0.05 s");
        try (Series series = Series.create(stream());
                Follower follower = Follower.open(series.path(), Options.defaults(), Duration.ofMillis(50))) {
            assertThat(follower).isEmpty();
            assertThat(follower.timedOut()).isTrue();
            assertThatThrownBy(follower.series()::encoding).hasMessageContaining("no iteration came within 0.05 s");
        }
        try (Series series = Series.create(stream(), with("timeout=1"))) {
            assertThatThrownBy(() -> Sample.write(series, 0))
                    .isInstanceOf(StorageException.class)
                    .hasMessageContaining("0 of 1 readers have joined within 1 s");
        }
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void anInterruptOrAnotherThreadEndsAFollowersWait() {
        try (Series series = Series.create(stream())) {
            try (Follower interrupted = follow(stream())) {
                Thread.currentThread().interrupt();
                assertThat(interrupted.iterator().hasNext()).isFalse();
                assertThat(Thread.interrupted()).isTrue();
            }
            Follower closed = follow(stream());
            var waiting = aside(closed.iterator()::hasNext);
            assertWaits(waiting);
            closed.close();
            assertThatThrownBy(waiting::join).hasCauseInstanceOf(MisuseException.class);
            assertThat(series.problems()).isEmpty();
        }
    }

    @Test
    void whatAStreamCannotDoIsRefused() throws IOException {
        assertThatThrownBy(() -> Series.open(stream())).hasMessageContaining("read it with a Follower");
        assertThatThrownBy(() -> Series.create(directory.resolve("s_%T.sst"))).hasMessageContaining("takes no %T");
        assertThatThrownBy(() -> Series.create(stream(), Options.defaults().withRank(Rank.of(0, 2))))
                .hasMessageContaining("ranks cannot send");
        assertThatThrownBy(() -> Series.create(directory.resolve("s.bp5"), Options.parse("adios2.engine.type = 'SST'")))
                .hasMessageContaining("must end in .sst");
        assertThatThrownBy(() -> with("queue_steps=-1")).hasMessageContaining("whole number from 0 up, not '-1'");
        assertThatThrownBy(() -> Options.parse("adios2.sst.port = 70000")).hasMessageContaining("from 0 to 65535");
        assertThatThrownBy(() -> Options.parse("adios2.sst.timeout = '30s'"))
                .hasMessage("'adios2.sst.timeout': it must be a whole number of seconds from 1 up, not '30s'");
        assertThatThrownBy(() -> Series.create(stream(), with("address=127.0.0.1:5000")))
                .hasMessageContaining("takes no port");
        assertThatThrownBy(() -> Options.parse("adios2.sst.queue_step = 1"))
                .hasMessageContaining("nearest is 'adios2.sst.queue_steps'");

        Files.writeString(stream(), "sea surface temperatures");
        assertThatThrownBy(() -> Series.create(stream())).hasMessageContaining("not the contact file");
        assertThatThrownBy(() -> follow(stream())).isInstanceOf(DamagedDataException.class);
        assertThat(stream()).hasContent("sea surface temperatures");

        try (Series series = Series.create(stream(), with("readers=0").withOverwrite(true))) {
            assertThatThrownBy(() -> Series.create(stream())).hasMessageContaining("another writer");
            Sample.write(series, 1);
            assertThatThrownBy(() -> series.iteration(1).meshes()).hasMessageContaining("keeps nothing");
            assertThatThrownBy(() -> series.shareIteration(2)).isInstanceOf(UnsupportedFeatureException.class);
            series.truncateAfter(1);
            assertThatThrownBy(() -> series.removeIteration(1)).hasMessageContaining("cannot be taken back");
        }
    }

    @Test
    void aStoredSeriesWithTheExtensionOfAStreamStillOpens() throws IOException {
        try (Series series = Series.create(directory.resolve("s.bp5"))) {
            Sample.write(series, 1);
        }
        Files.move(directory.resolve("s.bp5"), stream());
        assertThat(Sample.wholeIterations(stream())).containsExactly(1L);
    }
}
