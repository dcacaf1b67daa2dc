package io.openpmd4j.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.error.Problem;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A process that runs {@code write-many}, and says which commits have returned. */
final class RunningWriter implements AutoCloseable {
    static final Size SIZE = Size.many();
    static final double[] VALUES = SIZE.signal();

    private final Process process;
    private final BufferedReader acknowledgements;
    private long acknowledged;

    RunningWriter(Path series, String options, long iterations) throws IOException {
        List<String> quickStart = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx256m");
        ProcessBuilder builder = new ProcessBuilder(
                Child.java(quickStart, Main.class, "workload", "write-many", series, options).stream()
                        .map(String::valueOf)
                        .toList());
        builder.environment().putAll(Map.of("ACKNOWLEDGE", "1", "ITERATIONS", Long.toString(iterations)));
        process = builder.start();
        acknowledgements = process.errorReader();
        // Ends every read below if the writer hangs.
        process.onExit().orTimeout(3, TimeUnit.MINUTES).whenComplete((ended, late) -> kill());
    }

    void awaitCommits(long count) throws IOException {
        while (acknowledged < count) {
            assertThat(acknowledgements.readLine()).isEqualTo(Long.toString(acknowledged++));
        }
    }

    /** Sends SIGKILL, through the handle: the process's own method would close its streams. */
    void kill() {
        process.toHandle().destroyForcibly();
    }

    /** Sends SIGTERM. */
    void terminate() {
        process.toHandle().destroy();
    }

    boolean isAlive() {
        return process.isAlive();
    }

    /** Waits for the end of the process, and returns the number of commits that it acknowledged. */
    long awaitEnd() throws IOException, InterruptedException {
        for (String line = acknowledgements.readLine(); line != null; line = acknowledgements.readLine()) {
            assertThat(line).isEqualTo(Long.toString(acknowledged++));
        }
        process.waitFor();
        return acknowledged;
    }

    static void assertWhole(Iteration iteration) {
        for (String axis : Size.AXES) {
            assertThat(iteration.mesh("E").component(axis).load().toDoubles()).isEqualTo(VALUES);
            for (String record : Size.RECORDS) {
                Component component =
                        iteration.species("electrons").record(record).component(axis);
                assertThat(component.load().toDoubles()).isEqualTo(Arrays.copyOf(VALUES, SIZE.particles()));
            }
        }
    }

    /** Checks that a series holds whole iterations from 0 on and no others, and returns their number. */
    static int countWhole(Path path) {
        try (Series series = Series.open(path, Options.defaults())) {
            int count = 0;
            for (Iteration iteration : series.iterations()) {
                assertThat(iteration.index()).isEqualTo(count++);
                assertWhole(iteration);
            }
            assertThat(series.problems()).noneMatch(problem -> problem.severity() == Problem.Severity.ERROR);
            return count;
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
