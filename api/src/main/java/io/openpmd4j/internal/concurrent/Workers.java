package io.openpmd4j.internal.concurrent;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Shares work between the calling thread and a bounded number of daemon threads. Calls may nest. */
public final class Workers {
    private static final long MIN_SHARED_COPY_BYTES = 2 << 20;
    private static final long MAX_BRIEF_COPY_BYTES = 64 << 20;

    private final int threads;
    private final Semaphore idleHelpers;
    private final Stalls stalls = new Stalls(System.nanoTime());

    /** Loaded when work is first shared. */
    private static final class Pool {
        static final ExecutorService THREADS = Executors.newCachedThreadPool(work -> {
            Thread thread = new Thread(work, "openpmd4j-worker");
            thread.setDaemon(true);
            return thread;
        });
    }

    /** The items of one call. A helper that starts late finds none left, and nobody waits for it. */
    private final class Job<T> implements Runnable {
        private final List<T> items;
        private final Consumer<? super T> action;
        private final AtomicInteger next = new AtomicInteger();
        private final Semaphore finished = new Semaphore(0);
        private volatile @Nullable Throwable failure;

        Job(List<T> items, Consumer<? super T> action) {
            this.items = items;
            this.action = action;
        }

        @Override
        public void run() {
            work(true);
        }

        /** Returns how many items this thread has taken. */
        int work(boolean helping) {
            int done = 0;
            for (int i = next.getAndIncrement(); i < items.size(); i = next.getAndIncrement(), done++) {
                try {
                    if (failure == null) {
                        action.accept(items.get(i));
                    }
                } catch (RuntimeException | Error e) {
                    fail(e);
                }
            }
            if (helping) {
                idleHelpers.release();
            }
            finished.release(done);
            return done;
        }

        void finish() {
            finished.acquireUninterruptibly(items.size());
            if (failure instanceof RuntimeException e) {
                throw e;
            } else if (failure instanceof Error e) {
                throw e;
            }
        }

        private synchronized void fail(Throwable error) {
            if (failure == null) {
                failure = error;
            }
        }
    }

    public Workers(int threads) {
        this.threads = threads;
        idleHelpers = new Semaphore(threads - 1);
    }

    /** Runs work on threads that never keep the JVM alive. */
    public static java.util.concurrent.Executor daemons() {
        return Pool.THREADS;
    }

    public int threads() {
        return threads;
    }

    /**
     * Runs {@code action} on every item, in parallel if the items come to enough {@code bytes} to be worth waking a
     * thread. Returns once no action is running; the first failure stops the rest and is thrown.
     */
    public <T> void forEach(List<T> items, long bytes, Consumer<? super T> action) {
        if (threads == 1 || items.size() < 2 || bytes < 256 << 10) {
            items.forEach(action);
            return;
        }
        Job<T> job = start(items, action);
        job.work(false);
        job.finish();
    }

    /** As {@link #forEach}, for equal shares of a plain copy. A brief one is done alone after helpers have caused {@link Stalls}. */
    public <T> void forEachShare(List<T> shares, long bytes, Consumer<? super T> action) {
        long called = System.nanoTime();
        if (threads == 1
                || shares.size() < 2
                || bytes < MIN_SHARED_COPY_BYTES
                || (bytes <= MAX_BRIEF_COPY_BYTES && stalls.areRecent(called))) {
            shares.forEach(action);
            return;
        }
        Job<T> job = start(shares, action);
        long begun = System.nanoTime();
        int done = job.work(false);
        long worked = System.nanoTime() - begun;
        job.finish();
        if (done > 0) {
            stalls.note(called, System.nanoTime(), worked / done * shares.size());
        }
    }

    private <T> Job<T> start(List<T> items, Consumer<? super T> action) {
        Job<T> job = new Job<>(items, action);
        for (int helpers = 0; helpers < items.size() - 1 && idleHelpers.tryAcquire(); helpers++) {
            Pool.THREADS.execute(job);
        }
        return job;
    }
}
