package io.openpmd4j.internal.codec;

import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Keeps a few native compression contexts, which cost more to set up than a small chunk costs to compress. */
final class Pool<T> {
    private static final int MAX_IDLE = Math.min(32, Runtime.getRuntime().availableProcessors() + 1);

    private final Deque<T> idle = new ArrayDeque<>();

    synchronized @Nullable T take() {
        return idle.pollFirst();
    }

    /** Returns false if the pool is full, and the caller must release the context. */
    synchronized boolean offer(T context) {
        return idle.size() < MAX_IDLE && idle.offerFirst(context);
    }
}
