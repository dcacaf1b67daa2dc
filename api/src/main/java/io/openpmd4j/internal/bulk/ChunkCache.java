package io.openpmd4j.internal.bulk;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.memory.LruCache;
import io.openpmd4j.internal.memory.MemoryBudget;
import io.openpmd4j.internal.memory.PooledBuffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/** Reads from compressed chunks, and keeps those that were only partly wanted: the next box will want them too. */
public final class ChunkCache {

    /** A chunk is decoded whole, so no larger one is accepted, whatever a file claims. */
    private static final long MAX_CHUNK_BYTES = Math.min(Integer.MAX_VALUE - 1024, MemoryBudget.heapShare(4));

    /** Keeps all threads together within that size: many large chunks take turns. */
    private static final Semaphore DECODING_BYTES = new Semaphore((int) MAX_CHUNK_BYTES, true);

    private final LruCache<Object, ByteBuffer> cache = new LruCache<>(Long.MAX_VALUE);

    /** Returns the size of a decoded chunk, or refuses it if this JVM cannot hold it. */
    public static int bytesOf(Box chunk, DataType type) {
        if (chunk.count() > MAX_CHUNK_BYTES / type.size()) {
            throw new UnsupportedFeatureException("a compressed chunk of " + chunk.count() + " " + type
                    + " elements is over the limit of " + (MAX_CHUNK_BYTES >> 20)
                    + " MiB (a quarter of the heap, and at most 2 GiB)");
        }
        return (int) chunk.count() * type.size();
    }

    /**
     * Copies the part of a chunk that {@code target} covers.
     *
     * @param key tells this chunk from all others of the series, by {@code equals}
     * @param chunk the box that the decoded bytes fill
     * @param dataset the box of the whole dataset, to tell an edge chunk from one that is partly wanted
     * @param decode fills a heap buffer, from position 0 to its limit, with the little-endian elements
     */
    public void read(Object key, Box chunk, Box dataset, Slab target, Consumer<ByteBuffer> decode) {
        Box region = chunk.intersection(target.box());
        int bytes = bytesOf(chunk, target.type());
        if (region.count() == chunk.intersection(dataset).count()) {
            DECODING_BYTES.acquireUninterruptibly(bytes);
            try (PooledBuffer scratch = PooledBuffer.heap(bytes)) {
                decode.accept(scratch.buffer());
                Slab.ofBytes(target.type(), chunk, scratch.buffer().clear()).copyTo(target);
            } finally {
                DECODING_BYTES.release(bytes);
            }
            return;
        }
        ByteBuffer decoded = cache.get(key);
        if (decoded != null && decoded.capacity() == bytes) {
            Slab.ofBytes(target.type(), chunk, decoded).copyTo(target);
            return;
        }
        DECODING_BYTES.acquireUninterruptibly(bytes);
        try {
            decoded = PooledBuffer.allocate(bytes).order(ByteOrder.LITTLE_ENDIAN);
            decode.accept(decoded);
            cache.put(key, decoded.clear(), MemoryBudget.footprint(bytes));
            Slab.ofBytes(target.type(), chunk, decoded).copyTo(target);
        } finally {
            DECODING_BYTES.release(bytes);
        }
    }

    /** Forgets all chunks, since a key may now stand for other bytes. */
    public void clear() {
        cache.clear();
    }
}
