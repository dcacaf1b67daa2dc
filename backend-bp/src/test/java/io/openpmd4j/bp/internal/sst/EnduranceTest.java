package io.openpmd4j.bp.internal.sst;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Follower;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each side in a JVM of its own with 64 MiB of heap. {@code -Dsst.steps} and {@code -Dsst.kills} make the runs longer. */
class EnduranceTest {
    private static final int STEPS = Integer.getInteger("sst.steps", 150);
    private static final int KILLS = Integer.getInteger("sst.kills", 2);

    /** A step has 512 KiB, so 150 of them would not fit the heap. */
    private static final int CELLS = 1 << 16;

    @TempDir
    Path directory;

    /** Takes the role, the stream, the steps, the milliseconds of work for each, and settings. Prints its counts. */
    public static void main(String[] arguments) throws InterruptedException {
        Path stream = Path.of(arguments[1]);
        long pause = Long.parseLong(arguments[3]);
        Options options = Streams.with(Arrays.copyOfRange(arguments, 4, arguments.length));
        long count = 0;
        if (arguments[0].equals("write")) {
            Series series = Series.create(stream, options);
            try (series) {
                for (; count < Long.parseLong(arguments[2]); count++) {
                    Iteration iteration = Sample.fill(series.createIteration(count));
                    iteration
                            .createMesh("rho", Grid.cartesian("x"))
                            .createScalar(DataType.FLOAT64, CELLS)
                            .store(Sample.values(count, CELLS));
                    iteration.commit();
                    Thread.sleep(pause);
                }
            }
            System.out.println(count + " " + series.discardedIterations());
            return;
        }
        try (Follower follower = Follower.open(stream, options, Duration.ofMinutes(10))) {
            for (Iteration iteration : follower) {
                Sample.assertWhole(iteration);
                assertThat(Arrays.equals(
                                iteration.mesh("rho").scalar().load().toDoubles(),
                                Sample.values(iteration.index(), CELLS)))
                        .isTrue();
                if (count++ == 0) {
                    System.out.println("started");
                }
                Thread.sleep(pause);
            }
            System.out.println(count + " " + follower.series().discardedIterations());
        }
    }

    private Process start(String role, long steps, int pause, String... settings) throws IOException {
        List<Object> command = Child.java(
                List.of("-Xmx64m", "-XX:TieredStopAtLevel=1"),
                EnduranceTest.class,
                role,
                directory.resolve("s.sst"),
                steps,
                pause);
        command.addAll(List.of(settings));
        return new ProcessBuilder(command.stream().map(String::valueOf).toList())
                .redirectErrorStream(true)
                .start();
    }

    private static String outcome(Process process, long seconds) throws InterruptedException {
        assertThat(process.waitFor(seconds, TimeUnit.SECONDS))
                .as("it has ended")
                .isTrue();
        return process.inputReader().lines().collect(Collectors.joining("\n"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"block", "discard"})
    void aReaderThatIsTenTimesSlowerFillsNoHeap(String policy) throws IOException, InterruptedException {
        // With no limit on the steps, that on the bytes must hold alone.
        Process writer = start("write", STEPS, 1, "queue_steps=0", "queue_full=" + policy);
        Process reader = start("read", 0, 10);
        try {
            String written = outcome(writer, 120 + STEPS / 10);
            assertThat(written).matches(STEPS + " \\d+");
            long discarded = Long.parseLong(written.substring(written.indexOf(' ') + 1));
            assertThat(discarded > 0).isEqualTo(policy.equals("discard"));
            assertThat(outcome(reader, 120)).isEqualTo("started\n" + (STEPS - discarded) + " " + discarded);
        } finally {
            List.of(writer, reader).forEach(Process::destroyForcibly);
        }
    }

    /** The timeouts are ten minutes, so none of them ends a wait here. */
    @Test
    void killingOneSideNeverHangsTheOther() throws IOException, InterruptedException {
        Random random = new Random(Long.getLong("sst.seed", 1));
        for (int kill = 0; kill < KILLS; kill++) {
            // The port that a killed writer's file names may be another program's by now.
            Files.deleteIfExists(directory.resolve("s.sst"));
            boolean killsWriter = kill % 2 == 0;
            Process writer = start("write", killsWriter ? Long.MAX_VALUE : 300, 0);
            Process reader = start("read", 0, 1);
            try {
                assertThat(reader.inputReader().readLine()).isEqualTo("started");
                Thread.sleep(random.nextInt(250));
                (killsWriter ? writer : reader).destroyForcibly().waitFor();
                if (killsWriter) {
                    assertThat(outcome(reader, 120))
                            .contains("StorageException", "has died")
                            .doesNotContain("Assertion");
                } else {
                    assertThat(outcome(writer, 120)).matches("300 \\d+");
                }
            } finally {
                List.of(writer, reader).forEach(Process::destroyForcibly);
            }
        }
    }
}
