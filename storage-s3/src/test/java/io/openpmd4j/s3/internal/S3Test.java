package io.openpmd4j.s3.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.openpmd4j.Iteration;
import io.openpmd4j.Repair;
import io.openpmd4j.Series;
import io.openpmd4j.convert.Conversion;
import io.openpmd4j.convert.SeriesEdit;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.storage.UrlPath;
import io.openpmd4j.options.Options;
import io.openpmd4j.options.Rank;
import io.openpmd4j.options.StorageOptions;
import io.openpmd4j.testdata.CrashRun;
import io.openpmd4j.testdata.Sample;
import io.openpmd4j.testdata.server.ObjectServer;
import io.openpmd4j.testdata.server.TestServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The contracts on the JDK's server, and a writer's failure at each request. */
class S3Test extends S3Contract {
    @AutoClose
    private static final ObjectServer SERVER = new ObjectServer();

    private static final Runnable EMPTY = SERVER.snapshot();

    /** Every so many requests get a fault. CI sets it to 1. */
    private static final int STEP = Integer.getInteger("faults.step", 4);

    /** About so many of the states that a kill can leave are tried. Those within the upload of one directory are alike. */
    private static final int KILLS = Integer.getInteger("s3.kills", 24 / STEP);

    /** The other backends run on MinIO. */
    @Nested
    @ParameterizedClass
    @ValueSource(strings = "run_%T.bp5")
    class Backends extends BackendsInS3 {
        @Override
        TestServer server() {
            return SERVER;
        }
    }

    @BeforeEach
    void reset() {
        EMPTY.run();
        SERVER.reset();
    }

    @Override
    StorageOptions server() {
        return SERVER.options();
    }

    private Options once() {
        return options().withStorage(options().storage().withRetries(0));
    }

    private static void commit(Path path, Options options, long index) {
        try (Series series = Series.append(path, options)) {
            Iteration iteration = series.createIteration(index);
            iteration.group().createDataset("d", DataType.INT64, 1).store(new long[] {index});
            iteration.commit();
        }
    }

    private List<Long> stored(Path path) {
        try (Series series = Series.open(path, options())) {
            List<Long> indices =
                    series.iterations().stream().map(Iteration::index).toList();
            for (long index : indices) {
                assertThat(series.iteration(index).group().dataset("d").load().toLongs())
                        .containsExactly(index);
            }
            assertThat(series.problems()).isEmpty();
            return indices;
        }
    }

    /** What is checked after a run that had a fault. */
    private interface Check {
        void after(Throwable failure) throws IOException;
    }

    /** Runs an action once for each of its requests, from the same state, with a fault that starts there. */
    private static void atEachRequest(Runnable action, IntFunction<TestServer.Fault> fault, Check check)
            throws IOException {
        Runnable restore = SERVER.snapshot();
        SERVER.reset();
        action.run();
        int count = SERVER.requests().size();
        for (int request = 0; request < count; request += STEP) {
            restore.run();
            SERVER.inject(fault.apply(request));
            Throwable failure = catchThrowable(action::run);
            SERVER.reset();
            check.after(failure);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.zarr", "s_%T.h5", "s_%T.bp5"})
    void aWriterCutOffAtAnyRequestLeavesWholeIterationsAndCanBeRestarted(String name) throws IOException {
        Path path = home().resolve(name);
        commit(path, options(), 1);
        atEachRequest(
                () -> commit(path, once(), 2),
                first -> (number, exchange) -> number >= first && TestServer.answer(exchange, 500),
                failure -> {
                    List<Long> found = stored(path);
                    assertThat(found).isIn(List.of(1L), List.of(1L, 2L));
                    assertThat(failure == null ? found.size() == 2 : failure instanceof StorageException)
                            .isTrue();
                    if (SERVER.keys().stream().anyMatch(key -> key.endsWith(Claim.SUFFIX)) && found.size() == 1) {
                        expireClaims();
                        Runnable killed = SERVER.snapshot();
                        assertThat(Repair.run(path, options())).hasSize(1);
                        assertThat(SERVER.keys()).noneMatch(key -> key.matches(".*(/2|_2\\.bp5)[/~].*"));
                        killed.run();
                        commit(path, options(), 2);
                        assertThat(stored(path)).containsExactly(1L, 2L);
                    }
                });
    }

    /** The bucket before a request, with what a reader must and may find in it. */
    private record Wreck(String when, Runnable restore, Set<Long> promised, Set<Long> allowed) {}

    @ParameterizedTest
    @ValueSource(strings = {"s.zarr", "s_%T.h5", "s_%T.bp5"})
    void killAtAnyRequestLosesNoCommitAndShowsNoPartialIteration(String name) throws IOException {
        Path path = home().resolve(name);
        CrashRun run = new CrashRun();
        List<Wreck> wrecks = new CopyOnWriteArrayList<>();
        SERVER.inject((number, exchange) -> {
            if (!List.of("GET", "HEAD").contains(exchange.getRequestMethod())) {
                String when = "killed before " + exchange.getRequestMethod() + " " + exchange.getRequestURI();
                wrecks.add(new Wreck(when, SERVER.snapshot(), Set.copyOf(run.promised), Set.copyOf(run.allowed)));
            }
            return false;
        });
        run.write(path, options().withThreads(1));
        SERVER.reset();
        assertThat(run.promised).containsExactly(0L, 10L, 15L);
        for (int i = 0; i < wrecks.size(); i += 1 + wrecks.size() / KILLS) {
            Wreck wreck = wrecks.get(i);
            wreck.restore().run();
            expireClaims();
            try {
                CrashRun.assertRecovers(path, options(), wreck.promised(), wreck.allowed());
            } catch (RuntimeException | AssertionError e) {
                throw new AssertionError(wreck.when() + ": " + e.getMessage(), e);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.zarr", "s_%T.h5"})
    void killAtAnyRequestOfAnOverwritingConversionLeavesTheOldSeriesOrTheNew(String name) throws IOException {
        Path path = home().resolve(name);
        Path input = directory.resolve("in.h5");
        commit(path, options(), 1);
        commit(path, options(), 2);
        commit(input, options(), 2);
        commit(input, options(), 3);
        List<Runnable> states = new CopyOnWriteArrayList<>();
        SERVER.inject((number, exchange) -> {
            if (!List.of("GET", "HEAD").contains(exchange.getRequestMethod())) {
                states.add(SERVER.snapshot());
            }
            return false;
        });
        Conversion conversion =
                Conversion.of(input, path).withOutputOptions(options().withOverwrite(true));
        conversion.run();
        SERVER.reset();
        Set<List<Long>> outcomes = new HashSet<>();
        for (int i = 0, turn = 0; i < states.size(); i += 1 + states.size() / KILLS, turn++) {
            states.get(i).run();
            expireClaims();
            boolean ready = SERVER.keys().stream().anyMatch(key -> key.endsWith("/ready"));
            if (turn % 3 == 2) {
                conversion.run();
            } else if (turn % 3 == 1) {
                Series.append(path, options()).close();
                assertThat(stored(path)).isIn(List.of(2L, 3L), ready ? List.of(2L, 3L) : List.of(1L, 2L));
            }
            Repair.run(path, options());
            List<Long> found = stored(path);
            assertThat(found).isIn(List.of(2L, 3L), ready || turn % 3 == 2 ? List.of(2L, 3L) : List.of(1L, 2L));
            assertThat(SERVER.keys()).noneMatch(key -> key.contains(".staged") || key.endsWith(Claim.SUFFIX));
            outcomes.add(found);
        }
        assertThat(outcomes).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.zarr", "s_%T.h5", "s_%T.bp5"})
    void aForbiddenRequestNeverMakesAWriterDropWhatIsStored(String name) throws IOException {
        Path path = home().resolve(name);
        commit(path, options(), 1);
        atEachRequest(
                () -> commit(path, once(), 2),
                refused -> (number, exchange) -> number == refused && TestServer.answer(exchange, 403),
                failure -> {
                    assertThat(stored(path)).isIn(List.of(1L, 2L), failure == null ? List.of(1L, 2L) : List.of(1L));
                    if (failure != null) {
                        assertThat(failure).isInstanceOf(StorageException.class).hasMessageContaining("403");
                    }
                });
    }

    @ParameterizedTest
    @ValueSource(strings = {"s_%T.h5", "s_%T.bp5"})
    void aRepeatedRequestKnowsItsOwnFirstAttempt(String name) throws IOException {
        Path path = home().resolve(name);
        atEachRequest(
                () -> commit(path, options(), 1),
                lost -> (number, exchange) -> number == lost && SERVER.loseAnswer(exchange),
                failure -> {
                    assertThat(failure).isNull();
                    assertThat(stored(path)).containsExactly(1L);
                });
    }

    @Test
    void repairAbortsTheMultipartUploadOfADeadWriter() throws IOException {
        Path path = home().resolve("s_%T.h5");
        boolean[] dead = {false};
        SERVER.inject((number, exchange) -> {
            dead[0] |= exchange.getRequestURI().toString().contains("partNumber");
            return dead[0] && TestServer.answer(exchange, 500);
        });
        assertThatThrownBy(() -> {
                    try (Series series = Series.create(path, once())) {
                        Iteration iteration = series.createIteration(1);
                        iteration
                                .group()
                                .createDataset("d", DataType.INT8, 17 << 20)
                                .store(new byte[17 << 20]);
                        iteration.commit();
                    }
                })
                .isInstanceOf(StorageException.class);
        SERVER.reset();
        assertThat(SERVER.unfinishedUploads()).isOne();
        expireClaims();
        assertThat(Repair.run(path, options())).hasSize(1);
        assertThat(SERVER.unfinishedUploads()).isZero();
        assertThat(SERVER.keys()).isEmpty();
    }

    @Test
    void aLiveUploadIsLeftAloneAndOneThatWasTakenOverStops() {
        Path path = home().resolve("s_%T.bp5");
        UrlPath target = (UrlPath) home().resolve("s_1.bp5");
        Requests requests = new Requests(server());
        Claim.Note note = new Claim.Note("", Claim.LONGEST_SILENCE, "md.idx", List.of());
        Claim live = Claim.take(requests, new Uploads(requests, server().timeout()), target, note);
        // A sign of life comes before each look at the claim.
        SERVER.inject((number, exchange) -> {
            if (exchange.getRequestMethod().equals("GET")
                    && exchange.getRequestURI().getPath().endsWith(Claim.SUFFIX)) {
                live.declare(note);
            }
            return false;
        });
        assertThatThrownBy(() -> Repair.run(path, options())).hasMessageContaining("being written by another writer");
        live.abandon();
        SERVER.put(target.key() + Claim.SUFFIX, "1\nother\nmd.idx".getBytes(StandardCharsets.UTF_8));
        assertThatThrownBy(() -> live.declare(note)).hasMessageContaining("taken over");
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.zarr", "s_%T.h5", "s_%T.bp5"})
    void aKnownIterationIsReadWithoutListingTheOthers(String name) throws IOException {
        Path source = directory.resolve("source");
        try (Series series = Series.create(source.resolve(name))) {
            for (long index = 0; index < 25; index++) {
                Iteration iteration = series.createIteration(index);
                iteration
                        .createMesh("E", Grid.cartesian("x"))
                        .createComponent("x", DataType.FLOAT64, 6)
                        .store(Sample.values(index, 6));
                iteration.commit();
            }
        }
        try (Stream<Path> files = Files.walk(source)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                SERVER.put(directory.getFileName() + "/" + source.relativize(file), Files.readAllBytes(file));
            }
        }
        try (Series series = Series.open(home().resolve(name), options())) {
            assertThat(series.iteration(9).mesh("E").component("x").load().toDoubles())
                    .isEqualTo(Sample.values(9, 6));
            assertThat(SERVER.requests()).hasSizeLessThanOrEqualTo(12).noneMatch(line -> line.contains("delimiter"));
            assertThat(series.iterations()).hasSize(25);
        }
    }

    @Test
    void whatCannotBeCommittedIsRefusedBeforeAnyRequest() {
        for (String name : List.of("s.h5", "s.bp5", "s.json")) {
            assertThatThrownBy(() -> Series.create(home().resolve(name), options()))
                    .isInstanceOf(UnsupportedFeatureException.class)
                    .hasMessageContainingAll("%T", "Zarr");
        }
        assertThatThrownBy(
                        () -> Series.create(home().resolve("s.zarr"), options().withRank(Rank.of(1, 2))))
                .hasMessageContaining("ranks");
        assertThatThrownBy(() -> Series.create(home().resolve("a.zip/s.zarr"), options()))
                .hasMessageContaining("only read");
        assertThatThrownBy(() -> Series.open("s3://key:secret@bucket/s.h5", options()))
                .isInstanceOf(MisuseException.class)
                .hasMessageNotContaining("secret");
        assertThat(SERVER.requests()).isEmpty();
        assertThatThrownBy(() -> Series.open("s3://other/s.zarr", options())).hasMessageContaining("NoSuchBucket");
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.zarr", "s_%T.h5"})
    void anIterationCanBeRemovedButNotEdited(String name) {
        Path path = home().resolve(name);
        commit(path, options(), 1);
        commit(path, options(), 2);
        SeriesEdit dryRun = SeriesEdit.of(path).withOptions(options()).withDryRun(true);
        assertThatThrownBy(dryRun.withSet("@dt=2")::run).hasMessageContaining("convert it back");
        assertThat(dryRun.withRemoveIterations(index -> true).run().removed()).isEqualTo(2);
        try (Series series = Series.edit(path, options())) {
            assertThatThrownBy(() -> series.editIteration(1)).isInstanceOf(UnsupportedFeatureException.class);
            assertThatThrownBy(() -> series.editRoot(root -> root.setAttribute("author", "me")))
                    .hasMessageContaining("convert it back");
            series.removeIteration(1);
        }
        assertThat(stored(path)).containsExactly(2L);
    }
}
