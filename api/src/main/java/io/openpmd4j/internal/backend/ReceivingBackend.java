package io.openpmd4j.internal.backend;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.format.StreamFormat;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.queue.TaskReplay;
import io.openpmd4j.internal.storage.MeteredStorage;
import io.openpmd4j.internal.text.Messages;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.IndexSet;
import io.openpmd4j.internal.tree.Scope;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A series that arrives over a stream. It holds one step at a time, and shows that step's root and iterations. */
public final class ReceivingBackend extends AbstractBackend {
    /** Longer waits would overflow a count of nanoseconds. */
    private static final Duration LONGEST_WAIT = Duration.ofDays(36_500);

    private final StreamFormat.Receiver receiver;
    private final Duration timeout;

    /** Held to read the step, and exclusively to release or replace it. */
    private final ReentrantReadWriteLock stepLock = new ReentrantReadWriteLock();

    /** Held while waiting for a step. */
    private final Object arrival = new Object();

    private volatile @Nullable Current current;
    private boolean released;
    private boolean closed;

    /** Whether the current step has come for a query about the root, and its iterations are still to be given. */
    private boolean early;

    private long reportedDiscards;

    private record Current(StreamFormat.Step step, OpenContainer container) {}

    private ReceivingBackend(
            Location location, FormatContext context, StreamFormat.Receiver receiver, Duration timeout) {
        super(location, context);
        this.receiver = receiver;
        this.timeout = timeout;
    }

    /** Joins a stream; see {@link StreamFormat#receive}. */
    public static OpenSeries open(Location found, Options options, Duration appearance, Duration timeout) {
        MeteredStorage storage = new MeteredStorage(found.storage());
        ProblemLog problems = new ProblemLog();
        FormatContext context = new FormatContext(storage, options, problems);
        try {
            StreamFormat.Receiver receiver = found.format()
                    .streams()
                    .receive(context, found.path(), bounded(appearance), bounded(timeout), storage::countRead);
            Backend backend = new ReceivingBackend(found.through(storage), context, receiver, bounded(timeout));
            return new OpenSeries(backend, storage, problems, null, false);
        } catch (OpenPmdException e) {
            throw e.at(found.path().toString());
        }
    }

    private static Duration bounded(Duration wait) {
        return wait.isNegative() ? Duration.ZERO : wait.compareTo(LONGEST_WAIT) > 0 ? LONGEST_WAIT : wait;
    }

    /** Releases the current step and waits for the next. Returns its iterations; none at the end, or at the timeout. */
    public long[] advance() {
        synchronized (arrival) {
            if (!early) {
                releaseCurrent();
            }
            boolean arrived = early || receive();
            early = false;
            if (!arrived) {
                reportDiscards();
            }
            return arrived ? iterations().toArray() : new long[0];
        }
    }

    /** Whether the writer has closed the stream, and all of it was received. */
    public boolean hasEnded() {
        return receiver.hasEnded();
    }

    private boolean receive() {
        try {
            for (StreamFormat.Step step = receiver.next(timeout); step != null; step = receiver.next(timeout)) {
                Current next = new Current(step, new OpenContainer(step, context, path(), step.number()));
                boolean empty = next.container.layout().indices().size() == 0;
                if (empty && current != null) {
                    next.container.close();
                    continue;
                }
                replaceCurrent(next);
                if (!empty) {
                    return true;
                }
                releaseCurrent();
            }
            return false;
        } catch (OpenPmdException e) {
            throw e.at(path().toString());
        }
    }

    private void replaceCurrent(Current next) {
        stepLock.writeLock().lock();
        try {
            Current outdated = closed ? next : current;
            current = closed ? current : next;
            released = false;
            if (outdated != null) {
                outdated.container.close();
            }
        } finally {
            stepLock.writeLock().unlock();
        }
    }

    private void releaseCurrent() {
        stepLock.writeLock().lock();
        try {
            Current held = current;
            if (held != null && !released) {
                released = true;
                held.step.release();
                context.chunkCache().clear();
            }
        } finally {
            stepLock.writeLock().unlock();
        }
    }

    /** The root comes with the first step, so a question about it waits for that. */
    private Current awaitCurrent() {
        if (current == null) {
            synchronized (arrival) {
                if (current == null) {
                    early = receive();
                }
            }
        }
        Current held = current;
        if (held == null) {
            throw new StorageException(
                            receiver.hasEnded()
                                    ? "the writer has closed the stream without sending an iteration"
                                    : "no iteration came within " + Messages.seconds(timeout))
                    .at(path().toString());
        }
        return held;
    }

    @Override
    public <T> T inspect(Scope scope, String path, Function<ScopeView, T> query) {
        awaitCurrent();
        stepLock.readLock().lock();
        try {
            Current held = requireNonNull(current);
            if (closed) {
                throw new MisuseException("the series is closed").at(path().toString());
            }
            if (!scope.isRoot() && !held.container.layout().indices().contains(scope.index())) {
                throw new MisuseException("the iteration was released when the follower moved on")
                        .at(scope.describe(path(), path));
            }
            if (!scope.isRoot()) {
                held.step.requireComplete();
            }
            return held.container.inspect(scope, scope.index(), path, query);
        } catch (OpenPmdException e) {
            throw e.place().isEmpty() ? e.at(scope.describe(path(), path)) : e;
        } finally {
            stepLock.readLock().unlock();
        }
    }

    @Override
    public boolean isStream() {
        return true;
    }

    @Override
    public long discardedIterations() {
        return receiver.discarded();
    }

    @Override
    public Encoding encoding() {
        return SingleFileBackend.declaredEncoding(awaitCurrent().container);
    }

    @Override
    public String iterationFormat() {
        return encoding() == Encoding.VARIABLE ? "/data" : "/data/%T/";
    }

    @Override
    public IndexSet iterations() {
        Current held = current;
        return held == null ? new IndexSet() : held.container.layout().indices();
    }

    @Override
    public Set<String> keptPaths() {
        return Set.of();
    }

    @Override
    public boolean refresh() {
        return !hasEnded();
    }

    @Override
    public Limits limits() {
        throw onlyRead();
    }

    @Override
    void store(TaskReplay.Work work) {
        throw onlyRead();
    }

    @Override
    ContainerWriter writerOf(Draft iteration) {
        throw onlyRead();
    }

    @Override
    public void remove(long first, long last) {
        throw onlyRead();
    }

    private static UnsupportedOperationException onlyRead() {
        return new UnsupportedOperationException("a received stream is only read");
    }

    private synchronized void reportDiscards() {
        if (receiver.discarded() > reportedDiscards) {
            reportedDiscards = receiver.discarded();
            context.problems()
                    .accept(Problem.warning(
                            path().toString(),
                            reportedDiscards + " of the writer's iterations were discarded on the way"));
        }
    }

    @Override
    public void close() {
        // First, since it ends the waits of other threads.
        receiver.close();
        reportDiscards();
        stepLock.writeLock().lock();
        try {
            closed = true;
            Current held = current;
            if (held != null) {
                held.container.close();
            }
            context.chunkCache().clear();
        } finally {
            stepLock.writeLock().unlock();
        }
    }
}
