package io.openpmd4j.hdf5.internal.write;

import io.jhdf.checksum.ChecksumUtils;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.hdf5.internal.read.Lookup3;
import io.openpmd4j.hdf5.internal.read.Message;
import io.openpmd4j.internal.memory.ByteSink;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/**
 * Stores an object's attributes outside its header, where a message may be larger than 64 KiB.
 *
 * <p>Each message is a "huge" object of a fractal heap (III.G), which means that it lies on its own in the file, and the
 * heap needs no blocks. Two version 2 B-trees (III.A.2), of one leaf each, lead from the hash of a name to an object's
 * number, and from there to its address.
 *
 * <pre>
 * by number (type 1):  address:u64  length:u64  number:u64
 * by name (type 8):    0x10  number:u56  messageFlags:u8  creationOrder:u32  hash:u32
 * </pre>
 */
final class DenseAttributes {
    private static final int MAX_COUNT = 0xFFFF;
    private static final int HUGE_OBJECT = 0x10;
    private static final int BY_NUMBER = 1;
    private static final int BY_NAME = 8;
    private static final int USUAL_NODE_BYTES = 512;

    private record Entry(byte[] name, int hash, long number) {}

    private DenseAttributes() {}

    static void put(Collection<byte[]> messages, Header header) {
        int count = messages.size();
        if (count > MAX_COUNT) {
            throw new UnsupportedFeatureException("an object with an attribute over 64 KiB can have " + MAX_COUNT
                    + " attributes, not " + count + "; store the large values as datasets");
        }
        FileSpace space = header.space();
        List<Entry> entries = new ArrayList<>(count);
        ByteSink byNumber = new ByteSink(USUAL_NODE_BYTES);
        long totalBytes = 0;
        for (byte[] message : messages) {
            byte[] name = Attributes.nameOf(message);
            entries.add(new Entry(name, ChecksumUtils.checksum(name), entries.size() + 1L));
            byNumber.u64(space.append(ByteBuffer.wrap(message)))
                    .u64(message.length)
                    .u64(entries.size());
            totalBytes += message.length;
        }
        entries.sort(Comparator.comparing(Entry::hash, Integer::compareUnsigned)
                .thenComparing(Entry::name, Arrays::compareUnsigned));
        ByteSink byName = new ByteSink(USUAL_NODE_BYTES);
        for (Entry entry : entries) {
            byName.u64(HUGE_OBJECT | entry.number() << 8).u8(0).u32(0).u32(entry.hash());
        }
        long heap = writeHeap(writeTree(BY_NUMBER, byNumber, count, space), count, totalBytes, space);
        header.storageInfo(Message.ATTRIBUTE_INFO, heap, writeTree(BY_NAME, byName, count, space));
    }

    private static long writeTree(int type, ByteSink records, int count, FileSpace space) {
        ByteSink leaf = new ByteSink(USUAL_NODE_BYTES);
        Lookup3.append(leaf.text("BTLF").u8(0).u8(type).bytes(records.view()));
        leaf.padTo(Math.max(USUAL_NODE_BYTES, leaf.size()));
        ByteSink tree = new ByteSink(64).text("BTHD").u8(0).u8(type);
        tree.u32(leaf.size()).u16(records.size() / count).u16(0); // node size, record size, depth
        tree.u8(100).u8(40); // how full, in percent, a node is when it is split and merged
        return space.append(
                Lookup3.append(tree.u64(space.append(leaf)).u16(count).u64(count)));
    }

    /** The heap has the parameters that libhdf5 gives it, since libhdf5 may add to it. */
    private static long writeHeap(long hugeIndex, int count, long totalBytes, FileSpace space) {
        ByteSink heap = new ByteSink(160).text("FRHP").u8(0);
        heap.u16(8).u16(0).u8(2).u32(4096); // size of an ID, no filters, checksummed blocks, largest object in a block
        heap.u64(count).u64(hugeIndex); // the last number given out
        heap.u64(0).u64(FileSpace.UNDEFINED).u64(0).u64(0).u64(0).u64(0); // no free space, blocks or objects in them
        heap.u64(totalBytes).u64(count).u64(0).u64(0); // huge and tiny objects
        heap.u16(4).u64(1024).u64(65536).u16(40).u16(1); // width, block sizes, address bits, starting rows
        return space.append(Lookup3.append(heap.u64(FileSpace.UNDEFINED).u16(0))); // no root block
    }
}
