package io.openpmd4j.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Peers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kills real writers at random moments. The property {@code kills} gives the number for each backend and encoding. */
@Tag(Peers.TAG)
class KillTest {
    private static final int KILLS = Integer.getInteger("kills", 2);

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "s_%T.h5, file",
        "s.h5, group",
        "s_%T.bp5, file",
        "s.bp5, group",
        "s.bp5, variable",
        "s_%T.zarr, file",
        "s.zarr, group",
        "s_%T.json, file",
        "s.json, group",
        "s_%T.toml, file",
        "s.toml, group"
    })
    void peersReadWhatAKillLeavesAndAppendContinuesIt(String name, String encoding) throws Exception {
        Random random = new Random((name + encoding).hashCode());
        Map<Path, Integer> counts = new LinkedHashMap<>();
        for (int kill = 0; kill < KILLS; kill++) {
            Path path = directory.resolve("kill" + kill).resolve(name);
            try (RunningWriter writer = new RunningWriter(path, "encoding = '" + encoding + "'", 1_000_000)) {
                writer.awaitCommits(1 + random.nextInt(3));
                LockSupport.parkNanos(random.nextInt(15_000_000));
                writer.kill();
                long acknowledged = writer.awaitEnd();
                counts.put(path, RunningWriter.countWhole(path));
                assertThat((long) counts.get(path)).isBetween(acknowledged, acknowledged + 1);
            }
        }
        assertPeersSee(counts);

        counts.replaceAll((path, count) -> {
            try (Series series = Series.append(path, Options.defaults());
                    Iteration next = series.createIteration(count)) {
                RunningWriter.SIZE.fill(next, RunningWriter.VALUES);
                next.commit();
            }
            assertThat(RunningWriter.countWhole(path)).isEqualTo(count + 1);
            return count + 1;
        });
        assertPeersSee(counts);
    }

    private static void assertPeersSee(Map<Path, Integer> counts) {
        for (List<Path> paths : Lists.partition(List.copyOf(counts.keySet()), 25)) {
            List<Object> arguments = new ArrayList<>(List.of(Arrays.toString(RunningWriter.VALUES)));
            arguments.addAll(paths);
            assertThat(Peers.python("bench/src/test/python/count_whole.py", arguments.toArray())
                            .lines())
                    .containsExactlyElementsOf(paths.stream()
                            .map(path -> IntStream.range(0, counts.get(path))
                                    .boxed()
                                    .toList()
                                    .toString())
                            .toList());
        }
    }
}
