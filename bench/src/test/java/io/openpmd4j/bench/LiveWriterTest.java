package io.openpmd4j.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Follower;
import io.openpmd4j.Iteration;
import io.openpmd4j.Repair;
import io.openpmd4j.Series;
import io.openpmd4j.options.Options;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LiveWriterTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"s.h5", "s_%T.h5", "s.bp5", "s.zarr"})
    void aFollowerSeesEachOfAThousandIterationsOnceAndWhole(String name) throws Exception {
        Path path = directory.resolve(name);
        int seen = 0;
        int seenLive = 0;
        try (RunningWriter writer = new RunningWriter(path, "", 1000);
                Follower follower = Follower.open(path, Options.defaults(), PATIENCE)) {
            for (Iteration iteration : follower) {
                assertThat(iteration.index()).isEqualTo(seen++);
                RunningWriter.assertWhole(iteration);
                seenLive += writer.isAlive() ? 1 : 0;
            }
            assertThat(follower.timedOut()).isFalse();
            assertThat(writer.awaitEnd()).isEqualTo(1000);
        }
        assertThat(seen).isEqualTo(1000);
        assertThat(seenLive).isPositive();
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.h5", "s_%T.bp5", "s.zarr"})
    void aLiveWriterKeepsOthersOutAndADeadOneEndsItsFollowers(String name) throws Exception {
        Path path = directory.resolve(name);
        try (RunningWriter writer = new RunningWriter(path, "", 1_000_000)) {
            writer.awaitCommits(1);
            assertThatThrownBy(() -> Series.append(path, Options.defaults())).hasMessageContaining("writer");
            assertThatThrownBy(() -> Repair.run(path, Options.defaults())).hasMessageContaining("writer");
            try (Follower follower = Follower.open(path, Options.defaults(), PATIENCE)) {
                writer.kill();
                List<Iteration> seen = new ArrayList<>();
                follower.forEach(seen::add);
                assertThat(follower.timedOut()).isFalse();
                assertThat(seen).hasSize(RunningWriter.countWhole(path)).hasSizeGreaterThanOrEqualTo((int)
                        writer.awaitEnd());
            }
        }
        int count = RunningWriter.countWhole(path);
        Repair.run(path, Options.defaults());
        assertThat(Repair.run(path, Options.defaults())).isEmpty();
        assertThat(RunningWriter.countWhole(path)).isEqualTo(count);
        try (Stream<Path> files = Files.list(directory)) {
            assertThat(files).noneMatch(file -> file.getFileName().toString().startsWith("."));
        }
    }
}
