package io.openpmd4j.bp.internal.sst.send;

import io.openpmd4j.internal.memory.MemoryBudget;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The memory for the values of one writer's steps. It is direct, so that a socket takes it as it is. Thread-safe. */
final class PagePool implements AutoCloseable {
    static final int PAGE_BYTES = 64 << 10;

    private final Deque<ByteBuffer> idle = new ArrayDeque<>();
    private boolean closed;

    /** Returns a page of arbitrary content; null if the memory budget has no room. */
    @Nullable
    ByteBuffer take() {
        synchronized (this) {
            if (!idle.isEmpty()) {
                return idle.pop();
            }
        }
        if (!MemoryBudget.tryReserve(PAGE_BYTES)) {
            return null;
        }
        try {
            return ByteBuffer.allocateDirect(PAGE_BYTES);
        } catch (OutOfMemoryError directMemoryIsLimited) {
            MemoryBudget.unreserve(PAGE_BYTES);
            return null;
        }
    }

    synchronized void give(ByteBuffer page) {
        if (closed) {
            MemoryBudget.unreserve(PAGE_BYTES);
        } else {
            idle.push(page);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        MemoryBudget.unreserve((long) PAGE_BYTES * idle.size());
        idle.clear();
    }
}
