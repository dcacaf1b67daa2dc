package io.openpmd4j.internal.queue;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.IoStatistics;
import io.openpmd4j.error.FlushFailure;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.concurrent.Workers;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.storage.MeteredStorage;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.IndexSet;
import io.openpmd4j.internal.tree.Scope;
import io.openpmd4j.options.Options;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The one queue of a series, and the one place that hands it to the backend. Its monitor also guards the frontend's
 * open iterations, so that a check and the task that follows from it are one step.
 *
 * <p>With background writing there are two queues: a thread of its own drains one while callers fill the other.
 */
public final class IoHandler {

    /** From this size on a copy costs more than a flush does, and there is enough to share between threads. */
    private static final int UNBUFFERED_BYTES = 4 << 20;

    private final TaskRunner backend;
    private final AtomicLong flushes = new AtomicLong();
    private final AtomicLong ioNanos = new AtomicLong();
    private TaskQueue queue;
    private TaskQueue spare;
    private @Nullable CompletableFuture<?> draining;
    private int batch;
    private boolean waitsForDisk;
    /** The threads that are inside a callback of {@link #storeInPlace}. */
    private final Set<Thread> filling = new HashSet<>();

    private long peakBytes;
    private volatile @Nullable OpenPmdException failure;
    private boolean failureReported;

    public IoHandler(TaskRunner backend, Options options) {
        this.backend = backend;
        waitsForDisk = !options.background();
        batch = options.batch();
        long capacity = waitsForDisk ? options.bufferBytes() : options.bufferBytes() / 2;
        // Whoever chooses a size gets it, whatever the budget.
        boolean budgeted = options.bufferBytes() == Options.defaults().bufferBytes();
        queue = new TaskQueue(capacity, budgeted);
        spare = new TaskQueue(capacity, budgeted);
    }

    /** Throws if an earlier flush has failed, since what the backend holds is unknown from then on. */
    public synchronized void requireUsable() {
        if (isFilling()) {
            throw new MisuseException("the callback of storeInPlace must not change or flush the series")
                    .at(backend.path().toString());
        }
        OpenPmdException failed = failure;
        if (failed != null) {
            failureReported = true;
            // A copy, since try-with-resources cannot attach an error to itself.
            throw failed.at(failed.place());
        }
    }

    public boolean hasFailed() {
        return failure != null;
    }

    /** Queues a task that holds no array. */
    public synchronized void enqueue(Task task) {
        long extra = task instanceof Task.SetAttribute set ? sizeOf(set.value()) : 0;
        makeRoom(extra);
        queue.add(task, extra);
    }

    /**
     * Queues a copy of a box. One that is large is written at once, straight from the caller's memory.
     *
     * @return the copying, if it is still to do. The caller runs it next, best outside the lock, so that threads copy side by side
     */
    public synchronized @Nullable Runnable store(Task.WriteBox write) {
        BoxValues from = write.from();
        boolean large = batch == 1 && from.byteCount() >= UNBUFFERED_BYTES;
        if (waitsForDisk && (large || !queue.hasRoomFor(from.byteCount()))) {
            requireUsable();
            queue.addLent(write);
            flush();
        } else if (from.byteCount() <= queue.largestPiece()) {
            makeRoom(from.byteCount());
            return queue.addCopy(write);
        } else {
            for (Box piece : piecesOf(from.box(), from.type())) {
                int length = (int) piece.count() * from.type().size();
                makeRoom(length);
                Slab room = Slab.ofBytes(from.type(), piece, queue.reserve(length));
                from.copyTo(room);
                queue.add(new Task.WriteBox(write.scope(), write.dataset(), room), 0);
            }
        }
        return null;
    }

    /** Queues a box whose memory stays the caller's until the next flush or commit returns. */
    public synchronized void lend(Task.WriteBox write) {
        makeRoom(0);
        queue.addLent(write);
    }

    /**
     * Lets {@code filler} write a box into memory that then joins the buffer, in as many pieces as the buffer's size demands. It
     * runs without the lock, so that other threads go on, and a shutdown hook can flush if it never returns.
     *
     * @param stillOpen throws if the iteration has ended
     */
    public void storeInPlace(
            Scope scope,
            DraftNode dataset,
            Box box,
            boolean zeroed,
            BiConsumer<Box, ByteBuffer> filler,
            Runnable stillOpen) {
        DataType type = dataset.spec().type();
        for (Box piece : piecesOf(box, type)) {
            int length = (int) piece.count() * type.size();
            synchronized (this) {
                makeRoom(length);
                filling.add(Thread.currentThread());
            }
            PooledBuffer block = null;
            try {
                block = PooledBuffer.heap(length);
                ByteBuffer room = block.buffer().slice().order(ByteOrder.LITTLE_ENDIAN);
                Task.WriteBox write = new Task.WriteBox(scope, dataset, Slab.ofBytes(type, piece, room));
                if (zeroed) {
                    Slab.zero(room);
                }
                filler.accept(piece, room);
                synchronized (this) {
                    filling.remove(Thread.currentThread());
                    stillOpen.run();
                    makeRoom(length);
                    queue.addFilled(write, block);
                    block = null;
                }
            } finally {
                if (block != null) {
                    block.close();
                }
                synchronized (this) {
                    filling.remove(Thread.currentThread());
                }
            }
        }
    }

    /** Pieces of a power of two tend to end where chunks do, and leave no sliver. */
    private synchronized Iterable<Box> piecesOf(Box box, DataType type) {
        int most = queue.largestPiece() / type.size();
        return box.split(box.count() <= most ? most : Integer.highestOneBit(most));
    }

    private boolean isFilling() {
        return !filling.isEmpty() && filling.contains(Thread.currentThread());
    }

    /** Ends an iteration whose tree takes so much memory, and flushes unless the batch has room for more. */
    public synchronized void commit(Scope scope, long treeBytes) {
        requireUsable();
        queue.add(new Task.Commit(scope), treeBytes);
        boolean due = queue.commits() >= batch || !queue.hasRoomFor(0);
        if ((due && (waitsForDisk || queue.hasLoads())) || !queue.endLoans()) {
            flush();
        } else if (due) {
            send();
        }
    }

    /** Ends an iteration without storing it. The queue holds on to its tree until the next flush. */
    public synchronized void discard(Scope scope, long treeBytes) {
        queue.dropLoans(scope);
        queue.add(new Task.Discard(scope), treeBytes);
        if (!isFilling() && failure == null) {
            makeRoom(0);
        }
    }

    /** Hands the queue to the backend in one call, and returns when all that was queued is stored. */
    public synchronized void flush() {
        List<Task> tasks = queue.hasLoads() ? queue.tasks() : List.of();
        drain();
        for (Task task : tasks) {
            if (task instanceof Task.ReadBox read) {
                outcomeOf(read);
            }
        }
    }

    /** Flushes if commits are waiting, so that they can be read. */
    public synchronized void publishCommits() {
        if (failure == null && !isFilling() && (queue.commits() > 0 || draining != null)) {
            drain();
        }
    }

    /** Waits for the batch that is written in the background, if there is one. */
    public synchronized void awaitBackground() {
        awaitDraining();
    }

    /** Makes the backend hold all that was done to an iteration so far. Other commits may go on waiting. */
    public synchronized void settle(Scope scope) {
        awaitDraining();
        requireUsable();
        if (queue.tasks().stream().anyMatch(task -> task.scope().equals(scope))) {
            drain();
        }
    }

    /** Runs a load at once and without the lock, so that several threads can read. */
    public void load(Task.ReadBox read) {
        long start = System.nanoTime();
        backend.execute(List.of(read));
        ioNanos.addAndGet(System.nanoTime() - start);
        outcomeOf(read);
    }

    /** Waits for a queued load, flushing if it has not run, and throws its own failure only. */
    public void await(Task.ReadBox read) {
        synchronized (this) {
            if (!read.outcome().isDone()) {
                drain();
            }
        }
        outcomeOf(read);
    }

    /** Makes every commit from now on wait for the disk, and flushes those that are waiting. */
    public synchronized void stopDeferring() {
        batch = 1;
        waitsForDisk = true;
        publishCommits();
    }

    /** Runs a change that bypasses the queue; its failure ends writing like that of a flush. */
    public synchronized void runAlone(Runnable change, long... doubtful) {
        flush();
        guarded(change, List.of(), doubtful);
        requireUsable();
    }

    /** Flushes for the last time. A failure that a call has thrown already is not thrown again. */
    public synchronized void finish() {
        try {
            if (!failureReported) {
                flush();
            }
        } finally {
            awaitDraining();
            queue.clear(true);
            spare.clear(true);
        }
    }

    public synchronized IoStatistics statistics(MeteredStorage storage) {
        return new IoStatistics(
                storage.bytesWritten(),
                storage.bytesRead(),
                flushes.get(),
                storage.syncs(),
                Duration.ofNanos(ioNanos.get()),
                Math.max(peakBytes, queue.bytes()));
    }

    private void makeRoom(long valueBytes) {
        requireUsable();
        if (!queue.hasRoomFor(valueBytes)) {
            if (!waitsForDisk && !queue.hasLoads() && queue.endLoans()) {
                send();
            } else {
                drain();
            }
        }
    }

    private void drain() {
        awaitDraining();
        requireUsable();
        if (!queue.tasks().isEmpty()) {
            peakBytes = Math.max(peakBytes, queue.bytes());
            run(queue);
            requireUsable();
        }
    }

    /** Starts draining the queue in the background, after waiting for the one before: a slow disk slows the caller. */
    private void send() {
        peakBytes = Math.max(peakBytes, queue.bytes() + (draining != null ? spare.bytes() : 0));
        awaitDraining();
        requireUsable();
        TaskQueue full = queue;
        queue = spare;
        spare = full;
        draining = CompletableFuture.runAsync(() -> run(full), Workers.daemons());
    }

    private void awaitDraining() {
        CompletableFuture<?> running = draining;
        if (running != null) {
            draining = null;
            // A failure is in the field by now.
            running.exceptionally(recorded -> null).join();
        }
    }

    private void run(TaskQueue full) {
        List<Task> tasks = full.tasks();
        flushes.incrementAndGet();
        try {
            full.awaitCopies();
            guarded(() -> backend.execute(tasks), tasks);
        } finally {
            full.clear(false);
        }
    }

    private void guarded(Runnable work, List<Task> tasks, long... changed) {
        long start = System.nanoTime();
        try {
            work.run();
        } catch (RuntimeException | Error e) {
            failure = explain(e, tasks, changed);
            if (e instanceof Error) {
                throw e;
            }
        } finally {
            ioNanos.addAndGet(System.nanoTime() - start);
        }
    }

    private OpenPmdException explain(Throwable cause, List<Task> tasks, long[] changed) {
        IndexSet doubtful = new IndexSet();
        Arrays.stream(changed)
                .filter(index -> !backend.iterations().contains(index))
                .forEach(doubtful::add);
        for (Task task : tasks) {
            if (task instanceof Task.Commit
                    && !backend.iterations().contains(task.scope().index())) {
                doubtful.add(task.scope().index());
            }
        }
        OpenPmdException error;
        if (cause instanceof StorageException || cause instanceof UnsupportedFeatureException) {
            error = (OpenPmdException) cause;
        } else if (cause instanceof OpenPmdException other) {
            error = new StorageException(other.reason(), cause).at(other.place());
        } else {
            error = new StorageException("writing failed with " + cause, cause);
        }
        return (error.place().isEmpty() ? error.at(backend.path().toString()) : error)
                .after(new FlushFailure(backend.iterations().toList(), doubtful.toList()));
    }

    private static void outcomeOf(Task.ReadBox read) {
        try {
            read.outcome().getNow(read.into());
        } catch (CompletionException e) {
            throw (OpenPmdException) requireNonNull(e.getCause());
        }
    }

    /** Returns roughly what an attribute takes in memory beyond a task. */
    public static long sizeOf(Attribute value) {
        if (value.type() != DataType.STRING) {
            return (long) value.count() * value.type().size();
        }
        long bytes = 0;
        for (byte[] text : value.textBytes()) {
            bytes += text.length + 16L;
        }
        return bytes;
    }
}
