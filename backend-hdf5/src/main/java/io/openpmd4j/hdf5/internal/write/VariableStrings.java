package io.openpmd4j.hdf5.internal.write;

import io.openpmd4j.hdf5.internal.structure.Message;
import io.openpmd4j.internal.array.StringBox;
import io.openpmd4j.internal.memory.ByteSink;
import java.util.List;

/**
 * Stores a dataset of strings as h5py does: a contiguous array of references into collections of the global heap. See
 * {@link GlobalHeap} for the bytes. With a fixed length, one long string would widen every element.
 */
final class VariableStrings {
    static final int REFERENCE_BYTES = 16;

    private static final int HEADER_BYTES = 16;

    /** libhdf5 reads this much of any collection. */
    private static final int MIN_COLLECTION_BYTES = 4096;

    /** libhdf5 reads a collection whole. At this size its objects also keep below the 65,535 that it can number. */
    private static final int FULL_COLLECTION_BYTES = 512 << 10;

    private VariableStrings() {}

    /** Stores the strings, and adds the messages that make a header their dataset's. */
    static void describe(StringBox values, FileSpace space, Header header) {
        List<byte[]> strings = values.strings();
        ByteSink references = new ByteSink(REFERENCE_BYTES * Math.max(1, strings.size()));
        store(strings, space, references);
        long address = strings.isEmpty() ? FileSpace.UNDEFINED : space.append(references);

        Dataspaces.put(values.box().extent(), false, header.message(Message.DATASPACE));
        header.endMessage();
        Datatypes.putVariableText(REFERENCE_BYTES, values.isUtf8(), header.message(Message.DATATYPE));
        header.endMessage();
        header.message(Message.FILL_VALUE).u8(3).u8(0x0A);
        header.endMessage();
        header.message(Message.LAYOUT).u8(3).u8(1).u64(address).u64((long) REFERENCE_BYTES * strings.size());
        header.endMessage();
    }

    /** Stores strings in the heap, and adds a reference to each. */
    static void store(List<byte[]> strings, FileSpace space, ByteSink references) {
        for (int next = 0; next < strings.size(); ) {
            next += addCollection(strings.subList(next, strings.size()), space, references);
        }
    }

    /** Stores a collection with the first of the strings, and returns how many it took. */
    private static int addCollection(List<byte[]> strings, FileSpace space, ByteSink references) {
        ByteSink collection =
                new ByteSink(MIN_COLLECTION_BYTES).text("GCOL").u32(1).u64(0);
        int count = 0;
        while (count < strings.size() && collection.size() < FULL_COLLECTION_BYTES) {
            byte[] string = strings.get(count++);
            collection.u64(count).u64(string.length).bytes(string).align(8);
        }
        if (collection.size() < MIN_COLLECTION_BYTES) {
            // Object 0 is the free space, and its size includes its own header.
            int end = Math.max(MIN_COLLECTION_BYTES, collection.size() + HEADER_BYTES);
            int free = end - collection.size();
            collection.u64(0).u64(free).padTo(end);
        }
        collection.setU64(8, collection.size());
        long address = space.append(collection);
        for (int i = 0; i < count; i++) {
            references.u32(strings.get(i).length).u64(address).u32(i + 1);
        }
        return count;
    }
}
