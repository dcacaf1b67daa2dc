package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.hdf5.internal.structure.Cursor;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;

/**
 * The index of a dataset with one unlimited axis (section VII.D). jhdf misreads it if it has holes, or if that
 * axis is not the first.
 *
 * <pre>
 * header: "EAHD"  version:u8  filtered:u8  entrySize:u8  numberBits:u8  indexEntries:u8  leastEntries:u8
 *         leastBlocks:u8  pageBits:u8  statistics:length[4]  highestNumber:length  entries:length  index:address
 * index:  "EAIB"  version:u8  filtered:u8  header:address  entry*  dataBlock:address*  superBlock:address*
 * super:  "EASB"  version:u8  filtered:u8  header:address  firstNumber  [bitmap of pages]  dataBlock:address*
 * data:   "EADB"  version:u8  filtered:u8  header:address  firstNumber  entry*
 * </pre>
 *
 * Each ends in a checksum. After the entries of the index block come tiers: tier t has 2^(t/2) data blocks of
 * 2^((t+1)/2) times the least entries. The index block points to the data blocks of the first tiers, and to a super block
 * for each later one. A data block larger than a page holds no entries; its pages follow it, each with a checksum.
 */
final class ExtensibleArrayIndex extends ArrayIndex {
    private static final String NAME = "extensible array";

    private final Hdf5File file;
    private final int entryBytes;
    private final int indexEntries;
    private final int leastEntries;
    private final long pageEntries;
    private final int tiers;
    private final int directTiers;
    private final int directBlocks;
    private final int blockPrefix;
    private final long indexBlock;

    ExtensibleArrayIndex(Hdf5File file, long address, ChunkGeometry geometry) {
        super(geometry, 1);
        this.file = file;
        Cursor in = file.readChecked(address, 16 + 6L * file.lengthWidth() + file.addressWidth(), "EAHD", NAME);
        in.version(0, 0);
        entryBytes = in.seek(6).u8();
        int numberBits = in.u8();
        indexEntries = in.u8();
        leastEntries = in.u8();
        int leastBlocks = in.u8();
        int pageBits = in.u8();
        in.skip(6L * file.lengthWidth());
        indexBlock = in.address();
        pageEntries = 1L << pageBits;
        tiers = 1 + numberBits - Cursor.log2(leastEntries);
        directTiers = 2 * Cursor.log2(leastBlocks);
        directBlocks = 2 * (leastBlocks - 1);
        blockPrefix = 6 + file.addressWidth() + (numberBits + 7) / 8;
        if (Integer.bitCount(leastEntries) != 1
                || Integer.bitCount(leastBlocks) != 1
                || numberBits > 56
                || pageBits > 32
                || tiers < directTiers
                || (long) leastEntries * leastBlocks > pageEntries) {
            throw in.damaged("its table of block sizes is invalid");
        }
    }

    @Override
    int entryBytes() {
        return entryBytes;
    }

    @Override
    Stretch stretchOf(long number) {
        if (indexBlock == Hdf5File.UNDEFINED) {
            return Stretch.missing(0, Long.MAX_VALUE);
        }
        int prefix = 6 + file.addressWidth();
        long pointerBytes = (long) (directBlocks + tiers - directTiers) * file.addressWidth();
        long ownBytes = (long) indexEntries * entryBytes;
        Cursor index = file.readChecked(indexBlock, prefix + ownBytes + pointerBytes + 4, "EAIB", NAME)
                .seek(prefix);
        Cursor ownEntries = index.part(ownBytes, NAME);
        if (number < indexEntries) {
            return new Stretch(0, indexEntries, ownEntries, indexBlock);
        }
        int tier = Cursor.log2((number - indexEntries) / leastEntries + 1);
        if (tier >= tiers) {
            return Stretch.missing(0, Long.MAX_VALUE);
        }
        Cursor pointers = index.part(pointerBytes, NAME);
        long first = indexEntries + ((1L << tier) - 1) * leastEntries;
        if (tier >= directTiers) {
            return inSuperBlock(pointer(pointers, directBlocks + tier - directTiers), tier, first, number);
        }
        long block = (number - first) / blockEntries(tier);
        long earlierBlocks = 0;
        for (int earlier = 0; earlier < tier; earlier++) {
            earlierBlocks += blocks(earlier);
        }
        return inDataBlock(
                pointer(pointers, earlierBlocks + block), first + block * blockEntries(tier), blockEntries(tier));
    }

    private Stretch inSuperBlock(long address, int tier, long tierFirst, long number) {
        long count = blockEntries(tier);
        if (address == Hdf5File.UNDEFINED) {
            return Stretch.missing(tierFirst, blocks(tier) * count);
        }
        long pages = count > pageEntries ? count / pageEntries : 0;
        long bitmapBytes = blocks(tier) * ((pages + 7) / 8);
        long pointerBytes = blocks(tier) * file.addressWidth();
        Cursor in = file.readChecked(address, blockPrefix + bitmapBytes + pointerBytes + 4, "EASB", NAME)
                .seek(blockPrefix);
        Cursor bitmap = in.part(bitmapBytes, NAME);
        long block = (number - tierFirst) / count;
        long dataBlock = pointer(in.part(pointerBytes, NAME), block);
        long first = tierFirst + block * count;
        if (pages == 0 || dataBlock == Hdf5File.UNDEFINED) {
            return inDataBlock(dataBlock, first, count);
        }
        long page = (number - first) / pageEntries;
        if (!isSet(bitmap, block * pages + page)) {
            return Stretch.missing(first + page * pageEntries, pageEntries);
        }
        long pageBytes = pageEntries * entryBytes + 4;
        long pageAddress = dataBlock + blockPrefix + 4 + page * pageBytes;
        return new Stretch(
                first + page * pageEntries,
                pageEntries,
                file.readChecked(pageAddress, pageBytes, "", NAME),
                pageAddress);
    }

    private Stretch inDataBlock(long address, long first, long count) {
        if (address == Hdf5File.UNDEFINED) {
            return Stretch.missing(first, count);
        }
        Cursor in = file.readChecked(address, blockPrefix + count * entryBytes + 4, "EADB", NAME);
        return new Stretch(first, count, in.seek(blockPrefix).part(count * entryBytes, NAME), address);
    }

    private long pointer(Cursor pointers, long index) {
        return pointers.seek(index * file.addressWidth()).address();
    }

    private static long blocks(int tier) {
        return 1L << (tier / 2);
    }

    private long blockEntries(int tier) {
        return (long) leastEntries << ((tier + 1) / 2);
    }
}
