package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.Options;
import io.openpmd4j.options.Rank;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.SplitSample;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills one of four ranks under {@code mpiexec} at a random moment. {@code -Dranks.kills=50} does so more often. */
@Tag(Peers.TAG)
class RankKillTest {
    private static final int RANKS = 4;
    private static final List<String> SERIES = List.of("run.h5", "run_%T.h5");

    @Test
    void h5pyFindsEveryAcknowledgedIterationWholeWithoutRepair(@TempDir Path directory) throws Exception {
        Random random = new Random(Long.getLong("ranks.seed", 1));
        Map<Path, Integer> stored = new HashMap<>();
        for (int kill = 0; kill < Integer.getInteger("ranks.kills", 2); kill++) {
            // Each run continues what the kill before it has left, and may be killed while it tidies that up.
            Path series = directory.resolve(SERIES.get(kill % SERIES.size()));
            boolean early = stored.containsKey(series) && random.nextInt(4) == 0;
            long acknowledged = Math.max(stored.getOrDefault(series, 0), runAndKill(series, early, random));
            List<String> found = List.of(Peers.python("testdata/peers/parallel/check.py", series)
                    .strip()
                    .split(" "));
            assertThat((long) found.size()).as("kill %d", kill).isBetween(acknowledged, acknowledged + 1);
            assertThat(found)
                    .isEqualTo(IntStream.rangeClosed(1, found.size())
                            .mapToObj(index -> index + "/" + RANKS)
                            .toList());
            stored.put(series, found.size());
        }
    }

    /** Returns the last iteration whose commit has returned on any rank. An early kill does not wait for one. */
    private static long runAndKill(Path series, boolean early, Random random) throws IOException, InterruptedException {
        List<Object> command = new ArrayList<>(List.of(Peers.inProject("testdata/peers/parallel/on-ranks"), RANKS));
        command.addAll(Child.java(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"), Writer.class, series));
        Process launcher = new ProcessBuilder(Lists.transform(command, Object::toString))
                .redirectErrorStream(true)
                .start();
        List<ProcessHandle> ranks = new ArrayList<>();
        List<String> printed = new ArrayList<>();
        try (BufferedReader lines = launcher.inputReader()) {
            while (ranks.size() < RANKS
                    || !(early || printed.stream().anyMatch(line -> line.startsWith("committed ")))) {
                String line = lines.readLine();
                assertThat(line).as("after %s", printed).isNotNull();
                printed.add(line);
                if (line.startsWith("process ")) {
                    ranks.add(ProcessHandle.of(numberIn(line)).orElseThrow());
                }
            }
            Thread.sleep(random.nextInt(early ? 2000 : 400));
            ranks.get(random.nextInt(RANKS)).destroyForcibly();
            // The others go on for a moment, as they do until a scheduler notices.
            Thread.sleep(random.nextInt(200));
            ranks.forEach(ProcessHandle::destroyForcibly);
            lines.lines().forEach(printed::add);
        } finally {
            launcher.descendants().forEach(ProcessHandle::destroyForcibly);
            launcher.destroyForcibly().waitFor();
        }
        assertThat(printed).noneMatch(line -> line.contains("Exception"));
        return printed.stream()
                .filter(line -> line.startsWith("committed "))
                .mapToLong(RankKillTest::numberIn)
                .max()
                .orElse(0);
    }

    private static long numberIn(String line) {
        return Long.parseLong(line.substring(line.indexOf(' ') + 1));
    }

    /** A rank that adds iterations to a series until it is killed, or its test has plainly ended. */
    static final class Writer {
        private static final int MAX_ITERATIONS = 2000;

        private Writer() {}

        public static void main(String[] arguments) {
            Rank rank = Rank.fromLauncher();
            Compression deflate = Compression.deflate(1);
            Options options = Options.defaults().withRank(rank).withRankTimeout(Duration.ofMinutes(3));
            System.out.print("process " + ProcessHandle.current().pid() + "\n");
            try (Series series = Series.append(arguments[0], options)) {
                for (int left = MAX_ITERATIONS; left > 0; left--) {
                    Iteration iteration =
                            series.createIteration(series.iterations().size() + 1L);
                    SplitSample.fill(iteration, rank.number(), rank.count(), deflate);
                    SplitSample.addLargeMesh(iteration, rank.number(), rank.count(), deflate)
                            .commit();
                    System.out.print("committed " + iteration.index() + "\n");
                }
            }
        }
    }
}
