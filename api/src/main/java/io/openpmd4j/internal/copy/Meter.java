package io.openpmd4j.internal.copy;

/** Counts a job's work as it happens, and tells a listener, from one thread at a time. */
public final class Meter {
    private final Listener listener;
    private long iterations;
    private long total = -1;
    private long bytes;

    /** Gets a negative total while that is unknown. */
    public interface Listener {
        void moved(long iterations, long total, long bytes);
    }

    public Meter(Listener listener) {
        this.listener = listener;
    }

    public synchronized void expect(long count) {
        total = count;
    }

    public synchronized void addIteration() {
        listener.moved(++iterations, total, bytes);
    }

    synchronized void addBytes(long count) {
        bytes += count;
        listener.moved(iterations, total, bytes);
    }
}
