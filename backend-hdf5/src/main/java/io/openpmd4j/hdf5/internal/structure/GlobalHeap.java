package io.openpmd4j.hdf5.internal.structure;

import io.openpmd4j.error.DamagedDataException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Fetches variable-length text and the mappings of virtual datasets from the collections of the global heap (section III.E). Not thread-safe.
 *
 * <pre>
 * reference:  size:u32  collection:address  index:u32
 * collection: "GCOL"  version:u8  reserved:3  size:length  object*
 * object:     index:u16  references:u16  reserved:4  size:length  data
 * </pre>
 *
 * Both headers and the data are padded to multiples of 8 bytes. Index 0 is the free space at the end.
 */
public final class GlobalHeap {
    private static final String NAME = "global heap";
    private static final int HEADER_BYTES = 16;
    private static final int COLLECTION_BYTES = 256;

    private final Hdf5File file;
    private final Map<Long, Collection> collections = new HashMap<>();
    private long memory;

    /** What has been found of a collection, and where its next object starts. */
    private static final class Collection {
        /** The address of each object by its index; 0 until it is found. A dataset of strings may have millions. */
        long[] objects = new long[16];

        long next;
        long end;

        long find(long index) {
            return index < objects.length ? objects[(int) index] : 0;
        }
    }

    public GlobalHeap(Hdf5File file) {
        this.file = file;
    }

    public byte[] text(Cursor reference) {
        long size = reference.u32();
        long collection = reference.address();
        long index = reference.u32();
        if (size == 0 || collection == 0) {
            return new byte[0];
        }
        long address = locate(collection, index);
        Cursor header = file.read(address, HEADER_BYTES, NAME);
        long stored = header.seek(8).length();
        if (stored != size) {
            throw header.damaged("a string of " + size + " bytes is stored with " + stored);
        }
        return file.copy(address + HEADER_BYTES, size, NAME);
    }

    /** Returns an object that ends in a checksum, without that. */
    public Cursor checkedObject(long collection, long index, String structure) {
        long address = locate(collection, index);
        byte[] bytes = file.copy(
                address + HEADER_BYTES,
                file.read(address, HEADER_BYTES, NAME).seek(8).length(),
                structure);
        Hdf5File.verify(bytes, -1, address, structure);
        return file.cursor(bytes, structure).part(bytes.length - 4L, structure);
    }

    private long locate(long address, long index) {
        Collection collection = collections.get(address);
        if (collection == null) {
            collection = open(address);
            collections.put(address, collection);
        }
        while (collection.find(index) == 0 && collection.end - collection.next >= HEADER_BYTES) {
            Cursor in = file.read(collection.next, HEADER_BYTES, NAME);
            int storedIndex = in.u16();
            long size = in.seek(8).length();
            if (storedIndex == 0 || size < 0 || size > collection.end - collection.next - HEADER_BYTES) {
                break;
            }
            if (storedIndex >= collection.objects.length) {
                int room = 2 * Integer.highestOneBit(storedIndex);
                spend((long) Long.BYTES * (room - collection.objects.length));
                collection.objects = Arrays.copyOf(collection.objects, room);
            } else if (collection.objects[storedIndex] != 0) {
                throw in.damaged("two objects have the index " + storedIndex);
            }
            collection.objects[storedIndex] = collection.next;
            collection.next += HEADER_BYTES + (size + 7 & ~7L);
        }
        if (collection.find(index) == 0) {
            throw new DamagedDataException(
                    "damaged HDF5 global heap: it has no object " + index + " at address " + address);
        }
        return collection.find(index);
    }

    private void spend(long bytes) {
        memory += bytes;
        Hdf5File.requireRoom(memory, NAME);
    }

    private Collection open(long address) {
        Cursor in = file.read(address, HEADER_BYTES, NAME);
        in.expect("GCOL");
        in.version(1, 1);
        long size = in.seek(8).length();
        file.positionOf(address, size, NAME);
        spend(COLLECTION_BYTES);
        var collection = new Collection();
        collection.next = address + HEADER_BYTES;
        collection.end = address + size;
        return collection;
    }
}
