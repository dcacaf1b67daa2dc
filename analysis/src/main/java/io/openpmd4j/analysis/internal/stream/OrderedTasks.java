package io.openpmd4j.analysis.internal.stream;

import com.google.common.util.concurrent.Uninterruptibles;
import java.lang.reflect.UndeclaredThrowableException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs tasks on several threads and merges their results in the tasks' order, so that neither the outcome nor the error
 * depends on the number of threads. A thread takes no new task until its last result is merged, which bounds the memory
 * and lets a result use the thread's buffers.
 */
public final class OrderedTasks<T, R> {

    /** Inside a task, its share of the threads. */
    private static final ThreadLocal<Integer> SHARE = new ThreadLocal<>();

    private final Iterator<T> tasks;
    private final Supplier<Function<T, R>> workers;
    private final Consumer<R> merge;
    private final List<Thread> helpers = new ArrayList<>();
    private final int threads;
    private long taken;
    private long merged;
    private @Nullable Throwable failure;

    private OrderedTasks(int threads, Iterator<T> tasks, Supplier<Function<T, R>> workers, Consumer<R> merge) {
        this.threads = threads;
        this.tasks = tasks;
        this.workers = workers;
        this.merge = merge;
    }

    /**
     * Returns when all tasks are merged, or throws the failure of the first that failed.
     *
     * @param workers makes the function of one thread
     */
    public static <T, R> void run(int threads, Iterator<T> tasks, Supplier<Function<T, R>> workers, Consumer<R> merge) {
        Integer share = SHARE.get();

        OrderedTasks<T, R> run =
                new OrderedTasks<>(share == null ? threads : Math.min(threads, share), tasks, workers, merge);
        try {
            run.work();
        } finally {
            SHARE.set(share);
        }
        run.finish();
    }

    private void work() {
        try {
            Function<T, R> worker = workers.get();
            boolean more = true;
            while (more) {
                more = runNext(worker);
            }
        } catch (Throwable e) {
            synchronized (this) {
                failure = failure == null ? e : failure;
                notifyAll();
            }
        }
    }

    private boolean runNext(Function<T, R> worker) {
        T task;
        long turn;
        synchronized (this) {
            if (failure != null || !tasks.hasNext()) {
                return false;
            }
            task = tasks.next();
            turn = taken++;
            boolean more = tasks.hasNext();
            if (more && helpers.size() + 1 < threads) {
                Thread helper = new Thread(this::work, "openpmd4j-analysis");
                helper.setDaemon(true);
                helper.start();
                helpers.add(helper);
            }
            SHARE.set(more || turn > 0 ? 1 : threads);
        }
        R result;
        try {
            result = worker.apply(task);
        } catch (Throwable e) {
            awaitTurn(turn);
            throw e;
        }
        if (awaitTurn(turn)) {
            merge.accept(result);
            synchronized (this) {
                merged++;
                notifyAll();
            }
        }
        return true;
    }

    /** Waits until all earlier tasks are merged, and returns false if one has failed. */
    private synchronized boolean awaitTurn(long turn) {
        boolean interrupted = false;
        while (merged != turn && failure == null) {
            try {
                wait();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return failure == null;
    }

    private void finish() {
        // No helper starts once the calling thread has found the tasks used up, or a failure.
        helpers.forEach(Uninterruptibles::joinUninterruptibly);
        if (failure instanceof RuntimeException e) {
            throw e;
        } else if (failure instanceof Error e) {
            throw e;
        } else if (failure != null) {
            // Other JVM languages throw checked exceptions from a function.
            throw new UndeclaredThrowableException(failure);
        }
    }
}
