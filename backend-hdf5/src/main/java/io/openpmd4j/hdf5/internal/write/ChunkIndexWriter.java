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
    private final int capacity;
    private final boolean republished;

    /** The nodes that are stored, by level and by position in it. */
    private final List<List<Node>> levels = new ArrayList<>();

    private long tree = FileSpace.UNDEFINED;
    private boolean changed;
    private @Nullable Entry beyond;
    private final SortedMap<long[], Entry> chunks = new TreeMap<>(Arrays::compare);

    /** A stored node, with the entries that it shows: its children, and then the one whose key ends it. */
    private record Node(List<Entry> shown, Entry entry) {}

    /**
     * @param republished whether the tree is stored again after changes. Only changed nodes are then written, so they cannot
     *     point to their siblings; libhdf5 needs those pointers for nothing but its statistics
     */
    ChunkIndexWriter(long[] chunkShape, int elementBytes, int capacity, boolean republished) {
        this.capacity = capacity;
        this.republished = republished;
        this.chunkShape = chunkShape;
        this.elementBytes = elementBytes;
    }

    long[] chunkShape() {
        return chunkShape;
    }

    synchronized @Nullable Entry get(Box chunk) {
        return chunks.get(chunk.offset());
    }

    synchronized void put(Box chunk, long address, int size) {
        changed = true;
        long[] offset = chunk.offset();
        chunks.put(offset, new Entry(offset, address, size));
    }

    /** Stores the tree, bottom up, and adds the layout message to a header. */
    synchronized void write(Header header) {
        if (changed) {
            changed = false;
            List<Entry> entries = new ArrayList<>(chunks.values());
            int level = 0;
            do {
                entries = writeLevel(entries, level++, header.space());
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

    private List<Entry> writeLevel(List<Entry> children, int level, FileSpace space) {
        if (level == levels.size()) {
            levels.add(new ArrayList<>());
        }
        List<Node> stored = levels.get(level);

        List<Entry> entries = new ArrayList<>();
        for (int from = 0; from < children.size(); from += capacity) {
            int to = Math.min(children.size(), from + capacity);
            List<Entry> shown = new ArrayList<>(children.subList(from, to));
            shown.add(to < children.size() ? children.get(to) : beyondLast());
            int position = entries.size();
            if (position == stored.size()) {
                stored.add(writeNode(shown, level, from == 0, to == children.size(), space));
            } else if (!areSame(shown, stored.get(position).shown())) {
                stored.set(position, writeNode(shown, level, from == 0, to == children.size(), space));
            }
            entries.add(stored.get(position).entry());
        }
        return entries;
    }

    private Node writeNode(List<Entry> shown, int level, boolean first, boolean last, FileSpace space) {
        int keyBytes = 8 + 8 * (chunkShape.length + 1);
        int nodeBytes = NODE_PREFIX_BYTES + capacity * (keyBytes + 8) + keyBytes;
        long address = space.end();
        int count = shown.size() - 1;
        ByteSink sink = new ByteSink(nodeBytes).text("TREE").u8(1).u8(level).u16(count);
        sink.u64(first || republished ? FileSpace.UNDEFINED : address - nodeBytes);
        sink.u64(last || republished ? FileSpace.UNDEFINED : address + nodeBytes);
        for (int i = 0; i < count; i++) {
            putKey(shown.get(i), sink).u64(0).u64(shown.get(i).address());
        }
        putKey(shown.get(count), sink).u64(last ? elementBytes : 0);
        space.append(sink.padTo(nodeBytes));
        return new Node(
                shown, new Entry(shown.get(0).offset(), address, shown.get(0).size()));
    }

    @SuppressWarnings("ReferenceEquality") // An entry that changes is replaced.
    private static boolean areSame(List<Entry> first, List<Entry> second) {
        boolean same = first.size() == second.size();
        for (int i = 0; same && i < first.size(); i++) {
            same = first.get(i) == second.get(i);
        }
        return same;
    }

    private static ByteSink putKey(Entry entry, ByteSink sink) {
        sink.u32(entry.size()).u32(0);
        for (long offset : entry.offset()) {
            sink.u64(offset);
        }
        return sink;
    }

    private Entry beyondLast() {
        long[] offset = chunks.lastKey().clone();
        for (int axis = 0; axis < offset.length; axis++) {
            offset[axis] += chunkShape[axis];
        }
        if (beyond == null || !Arrays.equals(beyond.offset(), offset)) {
            beyond = new Entry(offset, FileSpace.UNDEFINED, 0);
        }
        return beyond;
    }
}
