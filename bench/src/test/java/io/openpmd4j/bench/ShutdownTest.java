package io.openpmd4j.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Series;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Sample;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@DisabledOnOs(value = OS.WINDOWS, disabledReason = "it has no SIGTERM")
class ShutdownTest {
    private static final String ENDLESS_BATCH = "batch = 1000000\nbuffer_bytes = 100000000\n";

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"s.h5", "s_%T.h5", "s.bp5", "s.zarr"})
    void sigtermInTheMiddleOfABatchFlushesAllOfItsCommits(String name) throws Exception {
        Path path = directory.resolve(name);
        assertThat(terminatedRun(path, ENDLESS_BATCH)).isLessThanOrEqualTo(RunningWriter.countWhole(path));
    }

    @Test
    void theHookCanBeTurnedOff() throws Exception {
        Path path = directory.resolve("s.h5");
        terminatedRun(path, ENDLESS_BATCH + "flush_on_exit = false");
        assertThat(RunningWriter.countWhole(path)).isZero();
    }

    @Test
    void anExitFlushesAndTheProgramsOwnHookStillWritesACheckpoint() {
        Path path = directory.resolve("s.bp5");
        Child.run(Child.java(List.of(), Checkpointing.class, path)).succeeded();
        assertThat(Sample.wholeIterations(path)).containsExactly(1L, 2L, 3L);
    }

    private static long terminatedRun(Path path, String options) throws Exception {
        try (RunningWriter writer = new RunningWriter(path, options, 1_000_000)) {
            writer.awaitCommits(10);
            writer.terminate();
            return writer.awaitEnd();
        }
    }

    static final class Checkpointing {
        private Checkpointing() {}

        public static void main(String[] arguments) {
            Series series =
                    Series.create(Path.of(arguments[0]), Options.defaults().withBatch(100));
            Runtime.getRuntime().addShutdownHook(new Thread(() -> Sample.write(series, 3)));
            Sample.write(series, 1, 2);
            Sample.fill(series.createIteration(4));
        }
    }
}
