package io.openpmd4j.hdf5.internal.structure;

import io.openpmd4j.error.DamagedDataException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The links of an old-style group (sections III.B to III.D): a B-tree over symbol nodes, sorted by the bytes of names
 * that lie in a local heap. A child of the tree holds the names above its left key, up to its right key.
 *
 * <pre>
 * heap:  "HEAP"  version:u8  reserved:3  size:length  freeList:length  data:address
 * node:  "SNOD"  version:u8  reserved:1  entries:u16  entry*
 * entry: name:length  header:address  cacheType:u32  reserved:4  cache:16 (for type 2, a soft link: path:u32)
 * </pre>
 */
final class SymbolTable implements Links {
    private static final String HEAP = "local heap";
    private static final String NODE = "symbol node";
    private static final int SOFT_LINK = 2;

    private final Hdf5File file;
    private final BTreeV1 tree;
    private final long heapData;
    private final long heapSize;
    private final int entryBytes;

    SymbolTable(Hdf5File file, long treeAddress, long heapAddress) {
        this.file = file;
        tree = new BTreeV1(file, treeAddress, BTreeV1.GROUP, file.lengthWidth());
        entryBytes = file.lengthWidth() + file.addressWidth() + 24;
        Cursor in = file.read(heapAddress, 8 + 2L * file.lengthWidth() + file.addressWidth(), HEAP);
        in.expect("HEAP");
        in.version(0, 0);
        heapSize = in.seek(8).length();
        in.skip(file.lengthWidth());
        heapData = in.address();
        file.positionOf(heapData, heapSize, HEAP);
    }

    @Override
    public List<Link> list() {
        if (file.storage().isRemote()) {
            tree.prefetch(List.of(file.rangeOf(heapData, heapSize)));
        }
        Cursor heap = file.read(heapData, heapSize, HEAP);
        LongFunction<byte[]> texts = offset -> heap.seek(offset).terminated();
        List<Link> links = new ArrayList<>();
        long[] unclaimed = {heapSize};
        tree.forEachFetched(child -> {
            for (Cursor entries = entries(child); entries.remaining() > 0; ) {
                Link link = link(entries.part(entryBytes, NODE), texts);
                // Out of order, a name could be listed and yet not be found.
                if (!links.isEmpty()
                        && Arrays.compareUnsigned(links.get(links.size() - 1).nameBytes(), link.nameBytes()) >= 0) {
                    throw entries.damaged("its names are not in order");
                }
                unclaimed[0] -= link.nameBytes().length + link.value().length;
                if (unclaimed[0] < 0) {
                    throw heap.damaged("its names overlap");
                }
                links.add(link);
            }
        });
        return links;
    }

    @Override
    public @Nullable Link find(byte[] name) {
        Cursor child = tree.find(key -> Arrays.compareUnsigned(text(key.length()), name));
        if (child != null) {
            for (Cursor entries = entries(child); entries.remaining() > 0; ) {
                Cursor entry = entries.part(entryBytes, NODE);
                if (Arrays.equals(text(entry.length()), name)) {
                    return link(entry.seek(0), this::text);
                }
            }
        }
        return null;
    }

    private Cursor entries(Cursor child) {
        long address = child.seek(file.lengthWidth()).address();
        Cursor in = file.read(address, 8, NODE);
        in.expect("SNOD");
        in.version(1, 1);
        return file.read(address + 8, (long) in.seek(6).u16() * entryBytes, NODE);
    }

    private static Link link(Cursor entry, LongFunction<byte[]> texts) {
        byte[] name = texts.apply(entry.length());
        long address = entry.address();
        if (entry.u32() != SOFT_LINK) {
            return Link.hard(name, address);
        }
        entry.skip(4);
        return new Link(name, Link.SOFT, Hdf5File.UNDEFINED, texts.apply(entry.u32()));
    }

    /** Reads one text without the rest of the heap. */
    private byte[] text(long offset) {
        long available = offset < 0 ? 0 : heapSize - offset;
        for (long window = 32; window / 8 < available || window == 32; window *= 8) {
            Cursor in = file.read(heapData + offset, Math.max(0, Math.min(window, available)), HEAP);
            while (in.remaining() > 0) {
                if (in.u8() == 0) {
                    return in.seek(0).terminated();
                }
            }
        }
        throw new DamagedDataException(
                "damaged HDF5 local heap: no name ends after byte " + offset + " of " + heapSize);
    }
}
