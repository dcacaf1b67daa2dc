package io.openpmd4j.hdf5.internal.structure;

import io.openpmd4j.internal.storage.ByteRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToIntFunction;

/**
 * A version 2 B-tree (section III.A.2), whose records index dense links and attributes, huge heap objects or chunks.
 * jhdf can only list a whole tree, and fails on a group's from about 24,000 links.
 *
 * <pre>
 * header: "BTHD"  version:u8  type:u8  nodeSize:u32  recordSize:u16  depth:u16  percentages:2  root:address
 *         rootRecords:u16  allRecords:length  checksum:u32
 * leaf:   "BTLF"  version:u8  type:u8  record*  checksum:u32
 * inner:  "BTIN"  version:u8  type:u8  record*  (child:address  records  [allRecords])*  checksum:u32
 * </pre>
 *
 * The two counts of a child are as wide as their largest possible values need.
 */
public final class BTreeV2 {
    private static final String NAME = "version 2 B-tree";
    private static final int NODE_PREFIX = 6;
    private static final int NODE_OVERHEAD = NODE_PREFIX + 4;
    private static final int MAX_DEPTH = 40;
    private static final int MAX_PREFETCHED_NODES = 256;

    private final Hdf5File file;
    private final long nodeBytes;
    private final int recordBytes;
    private final int depth;
    private final long root;
    private final int rootRecords;
    private final int countWidth;

    /** The size of a child pointer in a node of each depth. */
    private final int[] pointerBytes;

    public BTreeV2(Hdf5File file, long address, int type) {
        this.file = file;
        Cursor in = file.readChecked(address, 22L + file.addressWidth() + file.lengthWidth(), "BTHD", NAME);
        in.version(0, 0);
        int storedType = in.u8();
        nodeBytes = in.u32();
        recordBytes = in.u16();
        depth = in.u16();
        in.skip(2);
        root = in.address();
        rootRecords = in.u16();
        if (storedType != type) {
            throw in.damaged("its records have type " + storedType + ", not " + type);
        }
        if (recordBytes == 0 || nodeBytes < NODE_OVERHEAD + recordBytes || depth > MAX_DEPTH) {
            throw in.damaged(
                    "it has depth " + depth + ", nodes of " + nodeBytes + " bytes and records of " + recordBytes);
        }
        long subtreeCapacity = (nodeBytes - NODE_OVERHEAD) / recordBytes;
        countWidth = Cursor.widthFor(subtreeCapacity);
        pointerBytes = new int[depth + 1];
        for (int level = 1; level <= depth; level++) {
            int pointer = file.addressWidth() + countWidth + (level > 1 ? Cursor.widthFor(subtreeCapacity) : 0);
            long capacity = (nodeBytes - NODE_OVERHEAD - pointer) / (recordBytes + pointer);
            subtreeCapacity = (capacity + 1) * subtreeCapacity + capacity;
            pointerBytes[level] = pointer;
        }
    }

    public int recordBytes() {
        return recordBytes;
    }

    public void forEach(Consumer<Cursor> visitor) {
        if (file.storage().isRemote()) {
            prefetch(List.of());
        }
        search(record -> 0, visitor);
    }

    /**
     * Returns the records that equal a target.
     *
     * @param order reads a record and gives a negative number if it comes before the target, and a positive one if after
     */
    public List<Cursor> find(ToIntFunction<Cursor> order) {
        List<Cursor> records = new ArrayList<>(1);
        search(order, records::add);
        return records;
    }

    ByteRange rootRange() {
        return file.rangeOf(root, nodeBytes);
    }

    /** Fetches the nodes a level at a time, and some other ranges with the first of them. */
    void prefetch(List<ByteRange> others) {
        List<ByteRange> ranges = new ArrayList<>(others);
        Map<Long, Long> nodes = root == Hdf5File.UNDEFINED ? Map.of() : Map.of(root, (long) rootRecords);
        for (int level = depth; level > 0 && nodes.size() <= MAX_PREFETCHED_NODES; level--) {
            Map<Long, Long> children = new HashMap<>();
            for (Map.Entry<Long, Long> parent : nodes.entrySet()) {
                long records = parent.getValue();
                Cursor node = node(parent.getKey(), level, records);
                for (long i = 0; i <= records; i++) {
                    node.seek(NODE_PREFIX + records * recordBytes + i * pointerBytes[level]);
                    children.put(node.address(), node.unsigned(countWidth));
                }
            }
            for (long address : children.keySet()) {
                ranges.add(file.rangeOf(address, nodeBytes));
            }
            file.storage().prefetch(ranges);
            ranges.clear();
            nodes = children;
        }
        file.storage().prefetch(ranges);
    }

    private Cursor node(long address, int level, long records) {
        long size = NODE_OVERHEAD + records * recordBytes + (records + 1) * pointerBytes[level];
        return file.readChecked(address, size, level == 0 ? "BTLF" : "BTIN", NAME);
    }

    private void search(ToIntFunction<Cursor> order, Consumer<Cursor> visitor) {
        if (root != Hdf5File.UNDEFINED) {
            search(root, depth, rootRecords, order, visitor, new HashSet<>());
        }
    }

    private void search(
            long address,
            int level,
            long records,
            ToIntFunction<Cursor> order,
            Consumer<Cursor> visitor,
            Set<Long> seen) {
        Cursor node = node(address, level, records);
        if (!seen.add(address)) {
            throw node.damaged("the node at address " + address + " has two parents");
        }
        long low = 0;
        for (long high = records; low < high; ) {
            long middle = (low + high) >>> 1;
            if (order.applyAsInt(record(node, middle)) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        for (long i = low; ; i++) {
            if (level > 0) {
                long child = node.seek(NODE_PREFIX + records * recordBytes + i * pointerBytes[level])
                        .address();
                search(child, level - 1, node.unsigned(countWidth), order, visitor, seen);
            }
            if (i == records || order.applyAsInt(record(node, i)) != 0) {
                return;
            }
            visitor.accept(record(node, i));
        }
    }

    private Cursor record(Cursor node, long index) {
        return node.seek(NODE_PREFIX + index * recordBytes).part(recordBytes, NAME);
    }
}
