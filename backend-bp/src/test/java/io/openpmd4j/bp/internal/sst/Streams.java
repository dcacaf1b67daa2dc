package io.openpmd4j.bp.internal.sst;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Follower;
import io.openpmd4j.Iteration;
import io.openpmd4j.internal.concurrent.Workers;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Sample;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** What the tests of streams share. */
final class Streams {
    static final Duration PATIENCE = Duration.ofSeconds(60);
    static final List<String> QUICK_START = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");

    private Streams() {}

    /** Returns options from settings such as {@code queue_steps=1}. */
    static Options with(String... settings) {
        Options options = Options.defaults();
        for (String setting : settings) {
            String[] parts = setting.split("=", 2);
            options = options.withSetting("adios2.sst." + parts[0], parts[1]);
        }
        return options;
    }

    static Follower follow(Path stream, String... settings) {
        return Follower.open(stream, with(settings), PATIENCE);
    }

    /** Checks each remaining {@link Sample}, and returns their indices. */
    static List<Long> drain(Follower follower) {
        try (follower) {
            List<Long> indices = new ArrayList<>();
            for (Iteration iteration : follower) {
                Sample.assertWhole(iteration);
                indices.add(iteration.index());
            }
            assertThat(follower.timedOut()).isFalse();
            return indices;
        }
    }

    static <T> CompletableFuture<T> aside(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, Workers.daemons());
    }

    static CompletableFuture<Void> run(Runnable work) {
        return CompletableFuture.runAsync(work, Workers.daemons());
    }
}
