package io.openpmd4j.internal.parallel;

import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.format.Names;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntPredicate;

/** One wait for other ranks. The pauses grow with it, so that it adds little to a short wait and spares the file system in a long one. */
final class Patience {
    private static final long SHORTEST_PAUSE_NANOS = 200_000;
    private static final long LONGEST_PAUSE_NANOS = 200_000_000;

    private final long start = System.nanoTime();
    private Duration timeout;
    private boolean extended;

    Patience(Duration timeout) {
        this.timeout = timeout;
    }

    /** Sleeps a little, or returns false if the time is up. */
    boolean pause() {
        long waited = System.nanoTime() - start;
        if (Duration.ofNanos(waited).compareTo(timeout) >= 0) {
            return false;
        }
        LockSupport.parkNanos(Math.max(SHORTEST_PAUSE_NANOS, Math.min(LONGEST_PAUSE_NANOS, waited / 4)));
        if (Thread.currentThread().isInterrupted()) {
            throw new StorageException("interrupted while waiting for the other ranks");
        }
        return true;
    }

    /**
     * Ends a wait whose time is up by naming the ranks that are missing. If all but rank 0 are known to be there, that
     * one is given the same time again, once, since the last of them may only just have come.
     */
    void blame(int count, IntPredicate present, String step) {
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
        throw timedOut(missing.isEmpty() ? List.of("0") : missing, count, step);
    }

    StorageException timedOut(List<String> missing, int count, String step) {
        String seconds =
                BigDecimal.valueOf(timeout.toMillis(), 3).stripTrailingZeros().toPlainString();
        return new StorageException("timed out after " + seconds + " s waiting for rank"
                + (missing.size() > 1 ? "s " : " ") + Names.list(missing) + " of " + count + " to " + step);
    }
}
