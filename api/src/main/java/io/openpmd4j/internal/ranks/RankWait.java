package io.openpmd4j.internal.ranks;

import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.concurrent.Backoff;
import io.openpmd4j.internal.text.Messages;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** One wait for other ranks, which ends by naming those that are missing. */
final class RankWait {
    private final Backoff backoff = new Backoff(Duration.ofNanos(200_000));
    private Duration timeout;
    private boolean extended;

    RankWait(Duration timeout) {
        this.timeout = timeout;
    }

    /** Sleeps a little, or returns false if the time is up. */
    boolean pause() {
        boolean inTime = backoff.pause(timeout);
        if (Thread.currentThread().isInterrupted()) {
            throw new StorageException("interrupted while waiting for the other ranks");
        }
        return inTime;
    }

    /**
     * Ends a wait whose time is up by naming the ranks that are missing. If all but rank 0 are known to be there, that
     * one is given the same time again, once, since the last of them may only just have come.
     */
    void failNamingMissingRanks(int count, IntPredicate present, String action) {
        List<String> missing = new ArrayList<>();
        for (int rank = 1; rank < count; rank++) {
            if (!present.test(rank)) {
                missing.add(Integer.toString(rank));
            }
        }
        if (missing.isEmpty() && !extended) {
            extended = true;
            timeout = timeout.multipliedBy(2);
            return;
        }
        throw timedOut(missing.isEmpty() ? List.of("0") : missing, count, action);
    }

    StorageException timedOut(List<String> missing, int count, String action) {
        return new StorageException("timed out after " + Messages.seconds(timeout) + " waiting for rank"
                + (missing.size() > 1 ? "s " : " ") + Messages.list(missing) + " of " + count + " to " + action);
    }
}
