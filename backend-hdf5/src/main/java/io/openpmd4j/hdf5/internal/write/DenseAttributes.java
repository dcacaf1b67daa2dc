package io.openpmd4j.hdf5.internal.write;

import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.hdf5.internal.structure.Lookup3;
import io.openpmd4j.hdf5.internal.structure.Message;
import io.openpmd4j.internal.memory.ByteSink;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Stores an object's attributes outside its header, where a message may be larger than 64 KiB. The messages lie in an
 * {@link AttributeHeap}, and a B-tree leads from the hash of a name to a message's id in that heap.
 *
 * <pre>record:  id:u64  messageFlags:u8  creationOrder:u32  hash:u32</pre>
 */
final class DenseAttributes {
    private static final int NAME_RECORD_TYPE = 8;

    private record Entry(byte[] name, int hash, long id) {}

    private DenseAttributes() {}

    /** Stores messages of which at least one is too large for a header, and makes the header point to them. */
    static void put(Collection<byte[]> messages, IdentityHashMap<byte[], Long> hugeAddresses, Header header) {
        int count = messages.size();
        if (count > SingleLeafTree.MAX_RECORDS) {
            throw new UnsupportedFeatureException(
                    "an object with an attribute over 64 KiB can have " + SingleLeafTree.MAX_RECORDS
                            + " attributes, not " + count + "; store the large values as datasets");
        }
        var heap = new AttributeHeap(header.space(), hugeAddresses);
        List<Entry> entries = new ArrayList<>(count);
        for (byte[] message : messages) {
            byte[] name = Attributes.nameOf(message);
            entries.add(new Entry(name, Lookup3.of(ByteBuffer.wrap(name)), heap.add(message)));
        }
        entries.sort(Comparator.comparing(Entry::hash, Integer::compareUnsigned)
                .thenComparing(Entry::name, Arrays::compareUnsigned));
        ByteSink records = new ByteSink(512);
        for (Entry entry : entries) {
            records.u64(entry.id()).u8(0).u32(0).u32(entry.hash());
        }
        long index = SingleLeafTree.write(NAME_RECORD_TYPE, records, count, header.space());
        header.storageInfo(Message.ATTRIBUTE_INFO, heap.finish(), index);
    }
}
