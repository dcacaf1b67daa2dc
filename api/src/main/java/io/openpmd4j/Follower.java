package io.openpmd4j;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.backend.OpenSeries;
import io.openpmd4j.internal.backend.ReceivingBackend;
import io.openpmd4j.internal.concurrent.Backoff;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.locate.Locator;
import io.openpmd4j.internal.memory.LongMap;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.internal.tree.IndexSet;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.OptionalLong;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads a series while another process writes it. Iterating gives each iteration as soon as it is committed, starting with
 * those that exist; it ends when the writer closes the series or dies, or at the timeout. An iteration comes once, unless a
 * restart writes it again.
 *
 * <p>A follower of files only reads them, so however slow it is, it costs the writer nothing. For one thread.
 *
 * <p>A name that ends in {@code .sst} is a stream. It gives the iterations that are committed after the follower has joined, in
 * the writer's order. The writer keeps an iteration until the follower asks for the next, and from then on it cannot be loaded.
 * A writer that dies gives a {@link StorageException}.
 */
public final class Follower implements Iterable<Iteration>, AutoCloseable {
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(2);
    private static final Duration SERVER_PAUSE = Duration.ofSeconds(1);
    private static final Duration USUAL_APPEARANCE = Duration.ofMinutes(1);
    private static final Duration USUAL_TIMEOUT = Duration.ofHours(1);

    private final Series series;
    private final @Nullable ReceivingBackend stream;
    private final Duration timeout;
    private final IndexSet given = new IndexSet();
    private final LongMap identities = new LongMap();
    private final Deque<Long> waiting = new ArrayDeque<>();
    private LongConsumer onRollback = first -> {};
    private boolean ended;

    /** Whether the first that waits is known to go on from those given. */
    private boolean checked;

    private boolean timedOut;

    private Follower(Series series, @Nullable ReceivingBackend stream, Duration timeout) {
        this.series = series;
        this.stream = stream;
        this.timeout = timeout;
    }

    /**
     * Opens a series to follow, waiting for it to appear.
     *
     * @param timeout the longest wait for the series, and then for each next iteration
     */
    public static Follower open(Path path, Options options, Duration timeout) {
        return open(path, options, timeout, timeout);
    }

    /** Opens a series to follow, with the default options; see {@link #open(Path, Options)}. */
    public static Follower open(String path) {
        return open(Series.pathOf(path), Options.defaults());
    }

    /** Opens a series to follow, waiting up to a minute for it to appear, and then up to an hour for each next iteration. */
    public static Follower open(Path path, Options options) {
        return open(path, options, USUAL_APPEARANCE, USUAL_TIMEOUT);
    }

    /** Returns whether a name is that of a stream, which only a follower can read. */
    public static boolean isStream(Path path, Options options) {
        return Locator.toStream(path, options) != null;
    }

    private static Follower open(Path path, Options options, Duration appearance, Duration timeout) {
        Location stream = Locator.toStream(path, options);
        if (stream != null) {
            OpenSeries joined = ReceivingBackend.open(stream, options, appearance, timeout);
            return new Follower(Series.on(joined, options), (ReceivingBackend) joined.backend(), timeout);
        }
        for (Backoff wait = backoffFor(Storages.restoreUrl(path)); ; ) {
            try {
                return new Follower(Series.open(path, options), null, timeout);
            } catch (StorageException | DamagedDataException notThereYet) {
                if (!wait.pause(appearance)) {
                    throw notThereYet;
                }
            }
        }
    }

    /** Returns the series, as far as it has been seen. That of a stream lists only the latest step, and a question about its root waits for the first. */
    public Series series() {
        return series;
    }

    /** Returns whether iterating ended at the timeout or by an interrupt, while the writer still seemed alive. */
    public boolean timedOut() {
        return timedOut;
    }

    /**
     * Sets what to do when a restart has dropped iterations that were given already. The action gets the lowest such index: that
     * one and all given above it are void, and come again if they are written again. It runs inside {@code hasNext} or {@code next}.
     */
    public Follower onRollback(LongConsumer action) {
        onRollback = action;
        return this;
    }

    /** Lets iterating go on after it has ended: for a job that is restarted, or another program, whose end cannot be seen. */
    public Follower resume() {
        ended = false;
        timedOut = false;
        return this;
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
                if (stream == null) {
                    given.add(waiting.element());
                }
                checked = false;
                return series.iteration(waiting.remove());
            }
        };
    }

    @Override
    public void close() {
        series.close();
    }

    private boolean receive(ReceivingBackend from) {
        if (waiting.isEmpty() && !ended) {
            // Deferred loads need the step that is about to be released.
            series.flush();
            for (long index : from.advance()) {
                waiting.add(index);
            }
            ended = waiting.isEmpty();
            timedOut = ended && !from.hasEnded();
        }
        return !waiting.isEmpty();
    }

    private boolean await() {
        if (stream != null) {
            return receive(stream);
        }
        Backoff wait = backoffFor(series.path());
        while (!checked) {
            boolean justListed = waiting.isEmpty() && !ended;
            if (justListed) {
                ended = !series.refresh();
                withdrawRewritten();
                listNew();
            }
            if (!waiting.isEmpty()) {
                checkNext(justListed);
            } else if (ended) {
                return false;
            } else if (!wait.pause(timeout)) {
                ended = true;
                timedOut = true;
            }
        }
        return true;
    }

    private static Backoff backoffFor(Path path) {
        return new Backoff(Storages.isUrl(path) ? SERVER_PAUSE : SHORTEST_PAUSE);
    }

    private void listNew() {
        for (long index : series.indices()) {
            if (!given.contains(index)) {
                waiting.add(index);
            }
        }
    }

    /** Notes the identity of the next iteration before it looks back, so that a restart at any moment shows in one of the two. */
    private void checkNext(boolean justListed) {
        long identity = identityOf(waiting.element());
        // One that stays listed without being there is damaged, which the caller learns by reading it.
        checked = (identity != LongMap.NONE || justListed) && !withdrawRewritten();
        if (checked) {
            identities.put(waiting.element(), identity);
        } else {
            waiting.clear();
            ended = false;
        }
    }

    /** A restart removes iterations from the highest down, so the search ends at the first that is still the same. */
    private boolean withdrawRewritten() {
        OptionalLong lowest = OptionalLong.empty();
        for (OptionalLong last = given.last();
                last.isPresent() && identityOf(last.getAsLong()) != identities.get(last.getAsLong());
                last = given.last()) {
            given.removeLast();
            lowest = last;
        }
        lowest.ifPresent(onRollback);
        return lowest.isPresent();
    }

    private long identityOf(long index) {
        try {
            OptionalLong identity = series.identityOf(index);
            return identity.isPresent() ? identity.getAsLong() & Long.MAX_VALUE : LongMap.NONE;
        } catch (DamagedDataException | UnsupportedFeatureException thrownAgainWhenTheCallerReadsIt) {
            return 0;
        }
    }
}
