package io.openpmd4j.internal.concurrent;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Shares work between the calling thread and a bounded number of daemon threads. Calls may nest. */
public final class Workers {
    private final int threads;
    private final Semaphore idleHelpers;

    private static final class Pool {
        static final ExecutorService THREADS = Executors.newCachedThreadPool(work -> {
            Thread thread = new Thread(work, "openpmd4j-worker");
            thread.setDaemon(true);
            return thread;
        });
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
        AtomicInteger next = new AtomicInteger();
        AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
        Runnable work = () -> {
            try {
                for (int i = next.getAndIncrement();
                        i < items.size() && failure.get() == null;
                        i = next.getAndIncrement()) {
                    action.accept(items.get(i));
                }
            } catch (RuntimeException | Error e) {
                failure.compareAndSet(null, e);
            }
        };
        Semaphore finished = new Semaphore(0);
        int helpers = 0;
        for (; helpers < items.size() - 1 && idleHelpers.tryAcquire(); helpers++) {
            Pool.THREADS.execute(() -> {
                work.run();
                idleHelpers.release();
                finished.release();
            });
        }
        work.run();
        finished.acquireUninterruptibly(helpers);
        if (failure.get() instanceof RuntimeException e) {
            throw e;
        } else if (failure.get() instanceof Error e) {
            throw e;
        }
    }
}
