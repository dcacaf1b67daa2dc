package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.hdf5.internal.structure.Cursor;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;

/**
 * The index of a dataset with no unlimited axis (section VII.C). jhdf fails on it if a chunk was never written.
 *
 * <pre>
 * header: "FAHD"  version:u8  filtered:u8  entrySize:u8  pageBits:u8  entries:length  block:address  checksum:u32
 * block:  "FADB"  version:u8  filtered:u8  header:address  entry* or a bitmap of pages  checksum:u32
 * page:   entry*  checksum:u32
 * </pre>
 *
 * If there are more entries than a page holds, the pages follow the block, and the last may be shorter.
 */
final class FixedArrayIndex extends ArrayIndex {
    private static final String NAME = "fixed array";

    private final Hdf5File file;
    private final int entryBytes;
    private final long pageEntries;
    private final long entries;
    private final long block;

    FixedArrayIndex(Hdf5File file, long address, ChunkGeometry geometry) {
        super(geometry, 0);
        this.file = file;
        Cursor in = file.readChecked(address, 12L + file.lengthWidth() + file.addressWidth(), "FAHD", NAME);
        in.version(0, 0);
        entryBytes = in.seek(6).u8();
        int pageBits = in.u8();
        pageEntries = 1L << pageBits;
        entries = in.length();
        block = in.address();
        if (pageBits > 32 || entries < chunkCount() || entries > 1L << 48) {
            throw in.damaged(
                    "it has " + entries + " entries in pages of 2^" + pageBits + " for " + chunkCount() + " chunks");
        }
    }

    @Override
    int entryBytes() {
        return entryBytes;
    }

    @Override
    Stretch stretchOf(long number) {
        if (block == Hdf5File.UNDEFINED) {
            return Stretch.missing(0, entries);
        }
        int prefix = 6 + file.addressWidth();
        boolean paged = entries > pageEntries;
        long bodyBytes = paged ? ((entries + pageEntries - 1) / pageEntries + 7) / 8 : entries * entryBytes;
        Cursor body = file.readChecked(block, prefix + bodyBytes + 4, "FADB", NAME)
                .seek(prefix)
                .part(bodyBytes, NAME);
        if (!paged) {
            return new Stretch(0, entries, body, block);
        }
        long page = number / pageEntries;
        long first = page * pageEntries;
        long count = Math.min(pageEntries, entries - first);
        if (!isSet(body, page)) {
            return Stretch.missing(first, count);
        }
        long address = block + prefix + bodyBytes + 4 + page * (pageEntries * entryBytes + 4);
        return new Stretch(first, count, file.readChecked(address, count * entryBytes + 4, "", NAME), address);
    }
}
