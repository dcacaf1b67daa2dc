package io.openpmd4j.cli.internal.option;

import io.openpmd4j.Follower;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Whether a command follows a running writer, and its timeout. */
public final class FollowOptions {
    @Option(names = "--follow", description = "Go on with each iteration that a running writer commits, until it ends.")
    private boolean follow;

    @Option(
            names = "--timeout",
            paramLabel = "SECONDS",
            description = "With --follow or a stream, the longest wait for an iteration. Default: 3600.")
    private @Nullable Double seconds;

    /** As {@link #timeout()}, for an input that may be a stream. That is followed anyway, with the usual timeouts if none is given. */
    public Optional<Duration> timeout(Path input, Options options) {
        follow |= seconds != null && Follower.isStream(input, options);
        return timeout();
    }

    /** Returns the timeout, if the command is to follow. */
    public Optional<Duration> timeout() {
        if (seconds != null && !(follow && seconds >= 0)) {
            throw new MisuseException("--timeout takes a number of seconds from 0 up, and goes with --follow");
        }
        return follow
                ? Optional.of(Duration.ofMillis((long) (1000 * (seconds == null ? 3600 : seconds))))
                : Optional.empty();
    }
}
