package io.openpmd4j.hdf5.internal.structure;

import io.openpmd4j.error.DamagedDataException;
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

    private final Hdf5File file;
    private final Map<Long, Collection> collections = new HashMap<>();
    private long scanned;

    /** What has been found of a collection: the address of each object, and where the next one starts. */
    private static final class Collection {
        final Map<Long, Long> objects = new HashMap<>();
        long next;
        long end;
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
        Long found = collection.objects.get(index);
        while (found == null && collection.end - collection.next >= HEADER_BYTES) {
            Cursor in = file.read(collection.next, HEADER_BYTES, NAME);
            long storedIndex = in.u16();
            long size = in.seek(8).length();
            if (storedIndex == 0 || size < 0 || size > collection.end - collection.next - HEADER_BYTES) {
                break;
            }
            Hdf5File.requireRoom(++scanned * 80, NAME);
            collection.objects.put(storedIndex, collection.next);
            found = storedIndex == index ? Long.valueOf(collection.next) : null;
            collection.next += HEADER_BYTES + (size + 7 & ~7L);
        }
        if (found == null) {
            throw new DamagedDataException(
                    "damaged HDF5 global heap: it has no object " + index + " at address " + address);
        }
        return found;
    }

    private Collection open(long address) {
        Cursor in = file.read(address, HEADER_BYTES, NAME);
        in.expect("GCOL");
        in.version(1, 1);
        long size = in.seek(8).length();
        file.positionOf(address, size, NAME);
        var collection = new Collection();
        collection.next = address + HEADER_BYTES;
        collection.end = address + size;
        return collection;
    }
}
