package io.openpmd4j;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.concurrent.Backoff;
import io.openpmd4j.internal.tree.IndexSet;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.NoSuchElementException;

/**
 * Reads a series while another process writes it. Iterating gives each iteration once, as soon as it is committed,
 * starting with those that exist; it ends when the writer closes the series or dies, or at the timeout.
 *
 * <p>A follower only reads files, so however slow it is, it costs the writer nothing. For one thread.
 */
public final class Follower implements Iterable<Iteration>, AutoCloseable {
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(2);

    private final Series series;
    private final Duration timeout;
    private final IndexSet given = new IndexSet();
    private final Deque<Long> waiting = new ArrayDeque<>();
    private boolean ended;
    private boolean timedOut;

    private Follower(Series series, Duration timeout) {
        this.series = series;
        this.timeout = timeout;
    }

    /**
     * Opens a series to follow, waiting for it to appear.
     *
     * @param timeout the longest wait for the series, and then for each next iteration
     */
    public static Follower open(Path path, Options options, Duration timeout) {
        for (Backoff wait = new Backoff(SHORTEST_PAUSE); ; ) {
            try {
                return new Follower(Series.open(path, options), timeout);
            } catch (StorageException | DamagedDataException notThereYet) {
                if (!wait.pause(timeout)) {
                    throw notThereYet;
                }
            }
        }
    }

    /** Returns the series, as far as it has been seen. */
    public Series series() {
        return series;
    }

    /** Returns whether iterating ended at the timeout or by an interrupt, while the writer still seemed alive. */
    public boolean timedOut() {
        return timedOut;
    }

    /** Returns the iterations that have not been given yet; {@code hasNext} waits for the next one. */
    @Override
    public Iterator<Iteration> iterator() {
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                return await();
            }

            @Override
            public Iteration next() {
                if (!await()) {
                    throw new NoSuchElementException();
                }
                return series.iteration(waiting.remove());
            }
        };
    }

    @Override
    public void close() {
        series.close();
    }

    private boolean await() {
        for (Backoff wait = new Backoff(SHORTEST_PAUSE); waiting.isEmpty() && !ended; ) {
            ended = !series.refresh();
            for (long index : series.indices()) {
                if (given.add(index)) {
                    waiting.add(index);
                }
            }
            if (waiting.isEmpty() && !ended && !wait.pause(timeout)) {
                ended = true;
                timedOut = true;
            }
        }
        return !waiting.isEmpty();
    }
}
