package io.openpmd4j.hdf5.internal.write;

import io.openpmd4j.hdf5.internal.structure.Lookup3;
import io.openpmd4j.internal.memory.ByteSink;

/** Writes a version 2 B-tree (III.A.2) whose node size is chosen so that one leaf holds all records. */
final class SingleLeafTree {
    /** A node counts its records in 16 bits. */
    static final int MAX_RECORDS = 0xFFFF;

    private static final int MIN_NODE_BYTES = 512;

    private SingleLeafTree() {}

    /** Stores at least one record, all of one size and sorted, and returns the tree's address. */
    static long write(int recordType, ByteSink records, int count, FileSpace space) {
        ByteSink leaf = new ByteSink(MIN_NODE_BYTES);
        Lookup3.append(leaf.text("BTLF").u8(0).u8(recordType).bytes(records.view()));
        leaf.padTo(Math.max(MIN_NODE_BYTES, leaf.size()));
        ByteSink tree = new ByteSink(64).text("BTHD").u8(0).u8(recordType);
        tree.u32(leaf.size()).u16(records.size() / count).u16(0); // node size, record size, depth
        tree.u8(100).u8(40); // how full, in percent, a node is when it is split and merged
        return space.append(
                Lookup3.append(tree.u64(space.append(leaf)).u16(count).u64(count)));
    }
}
