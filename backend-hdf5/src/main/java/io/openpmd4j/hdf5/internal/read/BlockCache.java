package io.openpmd4j.hdf5.internal.read;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The most recently used blocks of a file's metadata, up to a fixed number of bytes. Thread-safe. */
final class BlockCache {
    private static final int CAPACITY = 256 << 10;
    private static final int ENTRY_OVERHEAD = 96;

    private final Map<Long, byte[]> blocks = new LinkedHashMap<>(16, 0.75f, true);
    private long bytes;

    synchronized byte @Nullable [] get(long address) {
        return blocks.get(address);
    }

    /** Adds a block. The two newest stay whatever their size, since a walk returns to its node and its leaf. */
    synchronized void put(long address, byte[] block) {
        byte[] replaced = blocks.put(address, block);
        bytes += replaced == null ? block.length + ENTRY_OVERHEAD : block.length - replaced.length;
        Iterator<byte[]> oldest = blocks.values().iterator();
        while (bytes > CAPACITY && blocks.size() > 2) {
            bytes -= oldest.next().length + ENTRY_OVERHEAD;
            oldest.remove();
        }
    }
}
