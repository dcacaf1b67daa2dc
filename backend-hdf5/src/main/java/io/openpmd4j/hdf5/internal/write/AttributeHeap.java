package io.openpmd4j.hdf5.internal.write;

import com.google.common.math.IntMath;
import io.openpmd4j.hdf5.internal.structure.Lookup3;
import io.openpmd4j.internal.memory.ByteSink;
import java.nio.ByteBuffer;
import java.util.IdentityHashMap;

/**
 * Builds the fractal heap (III.G) of one object's attribute messages. As in libhdf5, small messages are "managed"
 * objects, which lie in a block of the heap, and large ones are "huge" objects, which lie on their own in the file and
 * are found by their number in a B-tree.
 *
 * <p>libhdf5 starts with a block of 1 KiB and calls a message huge from 4 KiB. Here the first block is made large enough
 * to be the only one, and it takes any message that would fit in a header, because jhdf fails on a heap with two huge
 * objects. Both sizes are stored in the heap, and libhdf5 follows them when it adds to it.
 *
 * <pre>
 * block:        "FHDB"  version:u8  heap:u64  offset:u40  checksum:u32  message*
 * managed id:   0x00  offset:u40  length:u16
 * huge id:      0x10  number:u56
 * huge record:  address:u64  length:u64  number:u64
 * </pre>
 */
final class AttributeHeap {
    private static final int HEADER_BYTES = 146;
    private static final int MIN_BLOCK_BYTES = 1024;

    /** A reader checks the whole block to get one message, so it must fit in a cache. What is left over becomes huge. */
    private static final int MAX_BLOCK_BYTES = 128 << 10;

    private static final int BLOCK_CHECKSUM_OFFSET = 18;
    private static final int BLOCK_PREFIX_BYTES = BLOCK_CHECKSUM_OFFSET + 4;
    private static final int HUGE_ID = 0x10;
    private static final int HUGE_RECORD_TYPE = 1;

    private final FileSpace space;
    private final IdentityHashMap<byte[], Long> hugeAddresses;
    private final ByteSink managed = new ByteSink(MIN_BLOCK_BYTES);
    private final ByteSink hugeRecords = new ByteSink(64);
    private int managedCount;
    private int hugeCount;
    private long hugeBytes;

    /** @param hugeAddresses where messages are stored already, by their identity; those that this heap stores are added */
    AttributeHeap(FileSpace space, IdentityHashMap<byte[], Long> hugeAddresses) {
        this.hugeAddresses = hugeAddresses;
        this.space = space;
    }

    /** Adds a message and returns its id. */
    long add(byte[] message) {
        long offset = BLOCK_PREFIX_BYTES + (long) managed.size();
        if (message.length <= Header.MAX_MESSAGE_BYTES && offset + message.length <= MAX_BLOCK_BYTES) {
            managed.bytes(message);
            managedCount++;
            return offset << 8 | (long) message.length << 48;
        }
        hugeCount++;
        hugeBytes += message.length;
        hugeRecords
                .u64(hugeAddresses.computeIfAbsent(message, bytes -> space.append(ByteBuffer.wrap(bytes))))
                .u64(message.length)
                .u64(hugeCount);
        return HUGE_ID | (long) hugeCount << 8;
    }

    /** Stores the heap, which must have a huge object, and returns its address. */
    long finish() {
        long hugeIndex = SingleLeafTree.write(HUGE_RECORD_TYPE, hugeRecords, hugeCount, space);
        int blockBytes = Math.max(MIN_BLOCK_BYTES, IntMath.ceilingPowerOfTwo(BLOCK_PREFIX_BYTES + managed.size()));
        int allocated = managedCount == 0 ? 0 : blockBytes;
        // The header and the block point to each other, so both addresses are needed first.
        long address = space.reserve(HEADER_BYTES + (long) allocated);
        long block = allocated == 0 ? FileSpace.UNDEFINED : address + HEADER_BYTES;

        ByteSink heap = new ByteSink(HEADER_BYTES + allocated).text("FRHP").u8(0);
        heap.u16(8).u16(0).u8(2); // size of an id, no filters, blocks have checksums
        heap.u32(Header.MAX_MESSAGE_BYTES); // the largest managed object
        heap.u64(hugeCount).u64(hugeIndex); // the last number given to a huge object
        heap.u64(0).u64(FileSpace.UNDEFINED); // the rest of the block is not offered as free space
        heap.u64(allocated).u64(allocated).u64(0).u64(managedCount); // block bytes: in all, stored, before the next
        heap.u64(hugeBytes).u64(hugeCount).u64(0).u64(0); // no tiny objects
        heap.u16(4).u64(blockBytes).u64(MAX_BLOCK_BYTES); // blocks in a row, size of the first and of the largest
        heap.u16(40).u16(1); // bits in an offset, rows that a table of blocks starts with
        Lookup3.append(heap.u64(block).u16(0)); // no rows: the root is the block itself
        if (allocated > 0) {
            heap.bytes(block(address, blockBytes));
        }
        space.file().write(heap.view(), address);
        return address;
    }

    private ByteBuffer block(long heapAddress, int blockBytes) {
        ByteSink block = new ByteSink(blockBytes).text("FHDB").u8(0).u64(heapAddress);
        block.padTo(BLOCK_PREFIX_BYTES).bytes(managed.view()).padTo(blockBytes);
        block.setU32(BLOCK_CHECKSUM_OFFSET, Lookup3.of(block.view()));
        return block.view();
    }
}
