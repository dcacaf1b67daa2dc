package io.openpmd4j.internal.bulk;

import io.openpmd4j.error.UnsupportedFeatureException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;

/** A little-endian buffer on loan from a small pool that the whole process shares. Its content is arbitrary. */
public final class Scratch implements AutoCloseable {
    /** Small enough to stay in a core's cache between the system call and the copy. */
    public static final int TRANSFER_BYTES = 256 << 10;

    private static final long MAX_POOLED_HEAP =
            Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 6);
    static final int PAGE_BYTES = 4096;
    private static final int MAX_POOLED_DIRECT = 32;
    private static final Deque<ByteBuffer> DIRECT = new ArrayDeque<>();
    private static final Deque<ByteBuffer> HEAP = new ArrayDeque<>();
    private static long pooledHeap;

    private final ByteBuffer buffer;

    private Scratch(ByteBuffer buffer, int length) {
        this.buffer = buffer.clear().limit(length).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Lends a direct buffer of {@link #TRANSFER_BYTES}, for system calls. */
    public static Scratch direct() {
        ByteBuffer pooled;
        synchronized (DIRECT) {
            pooled = DIRECT.pollFirst();
        }
        return new Scratch(pooled != null ? pooled : newDirect(), TRANSFER_BYTES);
    }

    /** The allocator's buffers start 16 bytes into a page, and on AMD processors the kernel copies to them slowly. */
    private static ByteBuffer newDirect() {
        return ByteBuffer.allocateDirect(TRANSFER_BYTES + PAGE_BYTES).alignedSlice(PAGE_BYTES);
    }

    /** Lends a heap buffer, for codecs, with its limit at {@code length} and its array offset 0. */
    public static Scratch heap(int length) {
        synchronized (HEAP) {
            for (Iterator<ByteBuffer> pooled = HEAP.iterator(); pooled.hasNext(); ) {
                ByteBuffer candidate = pooled.next();
                if (candidate.capacity() >= length && candidate.capacity() / 4 <= length) {
                    pooled.remove();
                    pooledHeap -= candidate.capacity();
                    return new Scratch(candidate, length);
                }
            }
        }
        return new Scratch(allocate(length), length);
    }

    /** A file chooses both the size of a chunk and how many codecs need room for it, so the heap may be too small. */
    static ByteBuffer allocate(int length) {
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
            return;
        }
        synchronized (HEAP) {
            HEAP.addFirst(buffer);
            pooledHeap += buffer.capacity();
            while (pooledHeap > MAX_POOLED_HEAP || HEAP.size() > 64) {
                pooledHeap -= HEAP.removeLast().capacity();
            }
        }
    }
}
