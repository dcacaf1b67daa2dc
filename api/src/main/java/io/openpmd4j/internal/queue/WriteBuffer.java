package io.openpmd4j.internal.queue;

import io.openpmd4j.internal.memory.MemoryBudget;
import io.openpmd4j.internal.memory.PooledBuffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** The memory for the copied values of one batch. It comes in blocks, as far as it is needed. Not thread-safe. */
final class WriteBuffer {
    private static final int FIRST_BLOCK_BYTES = 64 << 10;

    /** With its header, such an array fills whole regions of G1. */
    private static final int BLOCK_BYTES = (4 << 20) - 64;

    private final List<PooledBuffer> used = new ArrayList<>();
    private final Deque<PooledBuffer> spare = new ArrayDeque<>();
    private ByteBuffer current = ByteBuffer.allocate(0);
    private long footprint;

    /** Returns the heap that the blocks in use take. */
    long footprint() {
        return footprint;
    }

    /** Returns little-endian room, with arbitrary content. */
    ByteBuffer reserve(int length) {
        if (length > BLOCK_BYTES / 4) {
            return block(length).slice(0, length).order(ByteOrder.LITTLE_ENDIAN);
        }
        int aligned = (length + 7) & -8;
        if (current.remaining() < aligned) {
            current = block((int) Math.min(BLOCK_BYTES, Math.max(aligned, Math.max(FIRST_BLOCK_BYTES, 3 * footprint))));
        }
        ByteBuffer room = current.slice(current.position(), length).order(ByteOrder.LITTLE_ENDIAN);
        current.position(current.position() + aligned);
        return room;
    }

    /** Takes over a block that is filled already. */
    void adopt(PooledBuffer block) {
        used.add(block);
        footprint += MemoryBudget.footprint(block.buffer().capacity());
    }

    /** Starts afresh. Blocks that are kept serve the next batch, and go back to the pool if it has no use for them. */
    void clear(boolean keepBlocks) {
        for (PooledBuffer block : spare) {
            block.close();
        }
        spare.clear();
        for (PooledBuffer block : used) {
            if (keepBlocks) {
                spare.add(block);
            } else {
                block.close();
            }
        }
        used.clear();
        current = ByteBuffer.allocate(0);
        footprint = 0;
    }

    private ByteBuffer block(int length) {
        while (!spare.isEmpty() && spare.element().buffer().capacity() < length) {
            spare.remove().close();
        }
        PooledBuffer block = spare.isEmpty() ? PooledBuffer.heap(length) : spare.remove();
        used.add(block);
        footprint += MemoryBudget.footprint(block.buffer().capacity());
        return block.buffer().clear();
    }
}
