package io.openpmd4j.internal.concurrent;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** The pauses of one wait for another process. They grow with the wait, so they add little to a short one and cost little in a long one. */
public final class Backoff {
    private static final long LONGEST_PAUSE_NANOS = 200_000_000;

    private final long start = System.nanoTime();
    private final long shortestNanos;

    public Backoff(Duration shortestPause) {
        shortestNanos = shortestPause.toNanos();
    }

    /** Sleeps for so long, if that is positive. Returns false if an interrupt has cut it short. */
    public static boolean sleep(Duration length) {
        long end = System.nanoTime() + length.toNanos();
        for (long left = length.toNanos(); left > 0; left = end - System.nanoTime()) {
            if (Thread.currentThread().isInterrupted()) {
                return false;
            }
            LockSupport.parkNanos(left);
        }
        return true;
    }

    /** Sleeps a little. Returns false instead if the wait has lasted for {@code timeout}, or the thread is interrupted. */
    public boolean pause(Duration timeout) {
        long waited = System.nanoTime() - start;
        if (Duration.ofNanos(waited).compareTo(timeout) >= 0) {
            return false;
        }
        LockSupport.parkNanos(Math.max(shortestNanos, Math.min(LONGEST_PAUSE_NANOS, waited / 4)));
        return !Thread.currentThread().isInterrupted();
    }
}
