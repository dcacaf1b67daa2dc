package io.openpmd4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.backend.Backend;
import io.openpmd4j.internal.backend.OpenSeries;
import io.openpmd4j.options.Options;
import java.lang.reflect.Proxy;
import java.nio.DoubleBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Counts what reaches the backend, and when. */
class QueueTest {
    @TempDir
    Path directory;

    private final AtomicInteger calls = new AtomicInteger();

    @Test
    void aFlushOverAThousandChangedIterationsIsOneCallAndAnEmptyFlushIsNone() {
        try (Series series = create(Options.defaults())) {
            List<Iteration> open =
                    LongStream.range(0, 1000).mapToObj(series::createIteration).toList();
            open.forEach(iteration -> rho(iteration, 2).store(new double[] {1, iteration.index()}));
            assertThat(calls).hasValue(0);
            series.flush();
            assertThat(calls).hasValue(1);
            series.flush();
            assertThat(calls).hasValue(1);
            open.forEach(Iteration::discard);
        }
    }

    @Test
    void openingAThousandIterationsAndLoadingOneComponentParsesOne() {
        try (Series series = create(Options.defaults().withBatch(1000))) {
            LongStream.range(0, 1000).forEach(index -> commit(series, index));
        }
        assertThat(calls).hasValue(1);
        try (Series series = Series.open(path(), Options.defaults())) {
            assertThat(series.iterations()).hasSize(1000);
            assertThat(container().parsed).isEmpty();
            assertThat(loaded(series, 700)).containsExactly(700);
            assertThat(container().parsed).containsExactly("700");
        }
    }

    @Test
    void aStoreCopiesAndADeferredStoreLendsUntilTheCommitEvenInABatch() {
        double[] values = {1};
        try (Series series = create(Options.defaults().withBatch(10))) {
            Iteration iteration = series.createIteration(0);
            Component rho = rho(iteration, 3);
            rho.store(Box.of(0, 1), values);
            rho.storeDeferred(Box.of(1, 1), values);
            rho.storeInPlace(Box.of(2, 1), (box, bytes) -> bytes.putDouble(7));
            values[0] = 2;
            iteration.commit();
            values[0] = 3;
            assertThat(calls).hasValue(0);
            assertThat(loaded(series, 0)).containsExactly(1, 2, 7);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anIterationLargerThanTheBufferGoesOutInManyFlushes(boolean background) {
        double[] values = new Random(1).doubles(30_000).toArray();
        try (Series series = create(Options.defaults().withBufferBytes(8192).withBackground(background))) {
            Iteration iteration = series.createIteration(0);
            Component rho = rho(iteration, values.length);
            rho.store(Box.of(0, 10_000), DoubleBuffer.wrap(values, 0, 10_000));
            for (int first = 10_000; first < 20_000; first += 100) {
                rho.store(Box.of(first, 100), DoubleBuffer.wrap(values, first, 100));
            }
            rho.storeInPlace(
                    Box.of(20_000, 10_000),
                    (box, bytes) -> bytes.asDoubleBuffer().put(values, (int) box.offset(0), (int) box.count()));
            iteration.commit();
            assertThat(loaded(series, 0)).isEqualTo(values);
            assertThat(calls).hasValueGreaterThan(20);
            assertThat(series.statistics().peakBufferBytes()).isBetween(2048L, 8192L + 512);
        }
    }

    @Test
    void deferredLoadsShareOneCall() {
        try (Series series = create(Options.defaults())) {
            LongStream.range(0, 3).forEach(index -> commit(series, index));
            calls.set(0);
            List<Supplier<Values>> handles = series.iterations().stream()
                    .map(iteration -> iteration.mesh("rho").scalar().loadDeferred(Box.of(0, 1)))
                    .toList();
            assertThat(calls).hasValue(0);
            assertThat(handles)
                    .extracting(handle -> handle.get().toDoubles()[0])
                    .containsExactly(0.0, 1.0, 2.0);
            assertThat(calls).hasValue(1);
        }
    }

    @Test
    @Timeout(60)
    void aBackgroundCommitReturnsWhileTheDiskStallsAndTheNextOneWaits() throws Exception {
        Semaphore disk = new Semaphore(0);
        try (Series series = create(Options.defaults().withBackground(true))) {
            container().beforePublishing = disk::acquireUninterruptibly;
            commit(series, 0);
            Thread second = new Thread(() -> commit(series, 1));
            second.start();
            while (second.getState() != Thread.State.WAITING || !disk.hasQueuedThreads()) {
                assertThat(second.getState()).isNotEqualTo(Thread.State.TERMINATED);
                Thread.yield();
            }
            assertThat(calls).hasValue(1);
            disk.release(2);
            second.join();
            assertThat(loaded(series, 1)).containsExactly(1);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFailedFlushSurfacesNamesTheSafeIterationsAndEndsWriting(boolean background) {
        try (Series series = create(Options.defaults().withBackground(background))) {
            commit(series, 5);
            series.flush();
            container().beforePublishing = () -> {
                throw new StorageException("the disk is full");
            };
            assertThatThrownBy(() -> {
                        commit(series, 6);
                        series.flush();
                    })
                    .isInstanceOf(StorageException.class)
                    .hasMessageContainingAll("s.mem", "the disk is full", "safe iterations: 5", "not stored: 6");
            assertThatThrownBy(() -> series.createIteration(7)).hasMessageContaining("no more writes");
        }
    }

    @Test
    void closingReportsAFailureThatNoCallHasShown() {
        Series series = create(Options.defaults().withBatch(10));
        commit(series, 0);
        container().beforePublishing = () -> {
            throw new StorageException("the disk is full");
        };
        assertThatThrownBy(series::close).hasMessageContaining("the disk is full");
    }

    private Series create(Options options) {
        OpenSeries real = OpenSeries.toWrite(path(), options, false);
        Backend counted = (Backend) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Backend.class}, (proxy, method, arguments) -> {
                    calls.addAndGet(method.getName().equals("execute") ? 1 : 0);
                    try {
                        return method.invoke(real.backend(), arguments);
                    } catch (ReflectiveOperationException e) {
                        throw e.getCause();
                    }
                });
        Series series =
                Series.on(new OpenSeries(counted, real.storage(), real.problems(), real.lock(), false), options);
        calls.set(0);
        return series;
    }

    private Path path() {
        return directory.resolve("s.mem");
    }

    private MemoryFormat.Container container() {
        return MemoryFormat.at(path());
    }

    private static Component rho(Iteration iteration, long cells) {
        return iteration.createMesh("rho", Grid.cartesian("x")).createScalar(DataType.FLOAT64, cells);
    }

    private static void commit(Series series, long index) {
        Iteration iteration = series.createIteration(index);
        rho(iteration, 1).store(new double[] {index});
        iteration.commit();
    }

    private static double[] loaded(Series series, long index) {
        return series.iteration(index).mesh("rho").scalar().load().toDoubles();
    }
}
