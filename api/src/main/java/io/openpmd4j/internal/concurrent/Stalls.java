package io.openpmd4j.internal.concurrent;

/**
 * Remembers that helpers have held a caller up. Where the cores are busy, with a simulation or a fresh JVM's compilers, a helper
 * may lose its core for longer than the whole work takes. Times are those of {@link System#nanoTime}.
 */
final class Stalls {
    /** Helpers rest this many times as long as they have cost. */
    private static final int PAUSE_PER_LOSS = 40;

    private static final long MAX_PAUSE_NANOS = 100_000_000;

    private volatile long pausedUntil;

    Stalls(long now) {
        pausedUntil = now;
    }

    /** Notes shared work, which would have taken the caller {@code aloneNanos} by itself. */
    void note(long start, long end, long aloneNanos) {
        long lost = end - start - aloneNanos;
        if (lost > 0) {
            pausedUntil = end + Math.min(MAX_PAUSE_NANOS, PAUSE_PER_LOSS * lost);
        }
    }

    boolean areRecent(long now) {
        return now - pausedUntil < 0;
    }
}
