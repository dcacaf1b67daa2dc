package io.openpmd4j.bp.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Follower;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.bp.internal.write.BpWriter;
import io.openpmd4j.error.Problem;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Peers;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag(Peers.TAG)
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LivePeerTest {
    @TempDir
    Path directory;

    private static Process start(String role, Path path) throws IOException {
        Path script = Peers.inProject("testdata/peers/bp/live.py");
        return new ProcessBuilder(
                        Peers.program(Peers.CURRENT, "python").toString(), script.toString(), role, path.toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    @Test
    void followsOpenPmdApi() throws IOException {
        Path path = directory.resolve("live.bp5");
        Process writer = start("write", path);
        try {
            assertThat(writer.inputReader().readLine()).isEqualTo("0");
            List<Double> seen = new ArrayList<>();
            try (Follower follower = Follower.open(path, Options.defaults(), Duration.ofMinutes(1))) {
                for (Iteration iteration : follower) {
                    seen.add(iteration.mesh("rho").scalar().load().toDoubles()[1]);
                    writer.outputWriter().append('\n').flush();
                }
                assertThat(follower.timedOut()).isFalse();
                assertThat(follower.series().problems())
                        .noneMatch(problem -> problem.severity() == Problem.Severity.ERROR);
            }
            assertThat(seen).containsExactly(0.0, 1.0, 2.0);
        } finally {
            writer.destroyForcibly();
        }
    }

    @Test
    void openPmdApiFollowsOnRequest() throws IOException {
        Path path = directory.resolve("live.bp5");
        Series series = Series.create(path, Options.defaults().withSetting(BpWriter.LIVE_READERS, "true"));
        series.flush();
        Process reader = start("read", path);
        try {
            try (series) {
                for (long index = 0; index < 30; index += 10) {
                    Changing.write(series, index);
                    assertThat(reader.inputReader().readLine()).isEqualTo(String.valueOf((double) index / 4));
                    series.setAuthor("after " + index).flush();
                }
            }
            assertThat(reader.inputReader().readLine()).isEqualTo("end");
        } finally {
            reader.destroyForcibly();
        }
    }
}
