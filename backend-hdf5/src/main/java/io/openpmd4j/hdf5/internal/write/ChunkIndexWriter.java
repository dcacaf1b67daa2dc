package io.openpmd4j.hdf5.internal.write;

import io.openpmd4j.data.Box;
import io.openpmd4j.hdf5.internal.structure.Message;
import io.openpmd4j.internal.memory.ByteSink;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Where the chunks of a dataset are. It is stored as a version 1 B-tree (III.A.1), the one index that serves any rank,
 * growth on any axis, holes and filters, and that every reader knows. Thread-safe.
 *
 * <pre>
 * node:    "TREE"  type:u8=1  level:u8  count:u16  left:u64  right:u64  (key  child:u64)[capacity]  key
 * key:     storedSize:u32  skippedFilters:u32  offset:u64[rank]  0:u64
 * layout:  version:u8=3  class:u8=2  rank+1:u8  tree:u64  chunkExtent:u32[rank]  elementSize:u32
 * </pre>
 *
 * A key names the first chunk below the child after it; the very last key lies one chunk further on every axis.
 */
final class ChunkIndexWriter {
    private static final int NODE_PREFIX_BYTES = 24;

    /** A stored chunk; while the tree is built, also a node, with the offset and the size of its first chunk. */
    record Entry(long[] offset, long address, int size) {}

    private final long[] chunkShape;
    private final int elementBytes;
    private final SortedMap<long[], Entry> chunks = new TreeMap<>(Arrays::compare);

    ChunkIndexWriter(long[] chunkShape, int elementBytes) {
        this.chunkShape = chunkShape;
        this.elementBytes = elementBytes;
    }

    synchronized @Nullable Entry get(Box chunk) {
        return chunks.get(chunk.offset());
    }

    synchronized void put(Box chunk, long address, int size) {
        long[] offset = chunk.offset();
        chunks.put(offset, new Entry(offset, address, size));
    }

    /** Stores the tree, bottom up, and adds the layout message to a header. */
    synchronized void write(Header header, int capacity) {
        long tree = FileSpace.UNDEFINED;
        if (!chunks.isEmpty()) {
            List<Entry> entries = new ArrayList<>(chunks.values());
            int level = 0;
            do {
                entries = writeLevel(entries, level++, capacity, header.space());
            } while (entries.size() > 1);
            tree = entries.get(0).address();
        }
        ByteSink layout = header.message(Message.LAYOUT)
                .u8(3)
                .u8(2)
                .u8(chunkShape.length + 1)
                .u64(tree);
        for (long extent : chunkShape) {
            layout.u32((int) extent);
        }
        layout.u32(elementBytes);
        header.endMessage();
    }

    private List<Entry> writeLevel(List<Entry> children, int level, int capacity, FileSpace space) {
        int keyBytes = 8 + 8 * (chunkShape.length + 1);
        int nodeBytes = NODE_PREFIX_BYTES + capacity * (keyBytes + 8) + keyBytes;
        long address = space.reserve((long) nodeBytes * ((children.size() + capacity - 1) / capacity));
        List<Entry> nodes = new ArrayList<>();
        ByteSink sink = new ByteSink(nodeBytes);
        for (int from = 0; from < children.size(); from += capacity, address += nodeBytes) {
            int to = Math.min(children.size(), from + capacity);
            boolean last = to == children.size();
            sink.rewind(0).text("TREE").u8(1).u8(level).u16(to - from);
            sink.u64(from == 0 ? FileSpace.UNDEFINED : address - nodeBytes);
            sink.u64(last ? FileSpace.UNDEFINED : address + nodeBytes);
            for (Entry child : children.subList(from, to)) {
                putKey(child, sink).u64(child.address());
            }
            if (last) {
                putLastKey(sink);
            } else {
                putKey(children.get(to), sink);
            }
            space.file().write(sink.padTo(nodeBytes).view(), address);
            Entry first = children.get(from);
            nodes.add(new Entry(first.offset(), address, first.size()));
        }
        return nodes;
    }

    private static ByteSink putKey(Entry entry, ByteSink sink) {
        sink.u32(entry.size()).u32(0);
        for (long offset : entry.offset()) {
            sink.u64(offset);
        }
        return sink.u64(0);
    }

    private void putLastKey(ByteSink sink) {
        long[] offset = chunks.lastKey();
        sink.u32(0).u32(0);
        for (int axis = 0; axis < offset.length; axis++) {
            sink.u64(offset[axis] + chunkShape[axis]);
        }
        sink.u64(elementBytes);
    }
}
