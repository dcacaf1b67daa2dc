package io.openpmd4j.internal.memory;

import io.openpmd4j.error.UnsupportedFeatureException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** A little-endian buffer on loan from a small pool that the whole process shares. Its content is arbitrary. */
public final class PooledBuffer implements AutoCloseable {
    /** What one system call moves. The kernel takes less at a higher cost, and more falls out of the processor's caches. */
    public static final int TRANSFER_BYTES = 1 << 20;

    public static final int PAGE_BYTES = 4096;
    private static final int MAX_POOLED_DIRECT = 16;
    private static final Deque<ByteBuffer> DIRECT = new ArrayDeque<>();
    private static final IdleBuffers HEAP = new IdleBuffers();

    private final ByteBuffer buffer;

    private PooledBuffer(ByteBuffer buffer, int length) {
        this.buffer = buffer.clear().limit(length).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Lends a direct buffer of {@link #TRANSFER_BYTES}, for system calls. */
    public static PooledBuffer direct() {
        ByteBuffer pooled;
        synchronized (DIRECT) {
            pooled = DIRECT.pollFirst();
        }
        return new PooledBuffer(pooled != null ? pooled : newDirect(), TRANSFER_BYTES);
    }

    /** The allocator's buffers start 16 bytes into a page, and on AMD processors the kernel copies to them slowly. */
    private static ByteBuffer newDirect() {
        return ByteBuffer.allocateDirect(TRANSFER_BYTES + PAGE_BYTES).alignedSlice(PAGE_BYTES);
    }

    /** Lends a heap buffer, for codecs, with its limit at {@code length} and its array offset 0. It counts in the budget. */
    public static PooledBuffer heap(int length) {
        ByteBuffer buffer = HEAP.take(length);
        if (buffer == null) {
            long bytes = MemoryBudget.footprint(length);
            MemoryBudget.charge(bytes);
            try {
                buffer = allocate(length);
            } catch (RuntimeException | Error e) {
                MemoryBudget.release(bytes);
                throw e;
            }
        }
        return new PooledBuffer(buffer, length);
    }

    /** A file chooses both the size of a chunk and how many codecs need room for it, so the heap may be too small. */
    public static ByteBuffer allocate(int length) {
        try {
            return ByteBuffer.allocate(length);
        } catch (OutOfMemoryError e) {
            if (length < TRANSFER_BYTES) {
                // Something else has filled the heap.
                throw e;
            }
            throw new UnsupportedFeatureException(
                    "the heap has no room for a buffer of " + length + " bytes for a chunk; raise it with -Xmx", e);
        }
    }

    /** As {@link #heap}, for data that could also go to the disk: null if the budget has no room. {@link #unreserve} ends the loan. */
    public static @Nullable PooledBuffer tryReserve(int length) {
        return MemoryBudget.tryReserveCharged(length) ? heap(length) : null;
    }

    public void unreserve(int length) {
        MemoryBudget.unreserveCharged(length);
        close();
    }

    public ByteBuffer buffer() {
        return buffer;
    }

    @Override
    public void close() {
        if (buffer.isDirect()) {
            synchronized (DIRECT) {
                if (DIRECT.size() < MAX_POOLED_DIRECT) {
                    DIRECT.addFirst(buffer);
                }
            }
        } else {
            HEAP.add(buffer);
        }
    }

    /** The heap buffers that nobody has on loan, the one returned last first. */
    private static final class IdleBuffers extends MemoryBudget.Cache {
        private static final int MAX_COUNT = 512;
        private static final int MAX_BYTES = 128 << 20;

        private final Deque<ByteBuffer> buffers = new ArrayDeque<>();
        private long bytes;
        private volatile long lastUse;

        synchronized @Nullable ByteBuffer take(int length) {
            for (Iterator<ByteBuffer> idle = buffers.iterator(); idle.hasNext(); ) {
                ByteBuffer candidate = idle.next();
                if (candidate.capacity() >= length && candidate.capacity() / 4 <= length) {
                    idle.remove();
                    bytes -= MemoryBudget.footprint(candidate.capacity());
                    return candidate;
                }
            }
            return null;
        }

        synchronized void add(ByteBuffer buffer) {
            buffers.addFirst(buffer);
            bytes += MemoryBudget.footprint(buffer.capacity());
            lastUse = MemoryBudget.now();
            shed(Math.max(
                    Math.max(bytes - MAX_BYTES, MemoryBudget.used() - MemoryBudget.capacity()),
                    buffers.size() - MAX_COUNT));
        }

        @Override
        long lastUse() {
            return lastUse;
        }

        @Override
        synchronized void shed(long wanted) {
            for (long goal = bytes - wanted; bytes > goal && !buffers.isEmpty(); ) {
                long freed = MemoryBudget.footprint(buffers.removeLast().capacity());
                bytes -= freed;
                MemoryBudget.release(freed);
            }
            MemoryBudget.track(this, !buffers.isEmpty());
        }
    }
}
