package io.openpmd4j.hdf5.internal.structure;

import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.storage.ByteRange;
import java.util.ArrayList;
import java.util.List;

/**
 * A fractal heap (section III.G), which holds dense links and attributes. jhdf fails on a group's heap from about 14,000
 * links, and on one with two huge objects.
 *
 * <pre>
 * header:   "FRHP"  version:u8  idSize:u16  filtersSize:u16  flags:u8  largestManaged:u32  nextHugeId:length
 *           hugeIndex:address  free:length  freeManager:address  statistics:length[8]  width:u16  firstBlockSize:length
 *           largestDirectSize:length  offsetBits:u16  firstRows:u16  root:address  rootRows:u16  checksum:u32
 * direct:   "FHDB"  version:u8  header:address  offset  [checksum:u32]  objects
 * indirect: "FHIB"  version:u8  header:address  offset  child:address[rows * width]  checksum:u32
 * id:       kind in bits 4 and 5 of a byte; then managed: offset  size; huge: a key, or address and length; tiny: data
 * </pre>
 *
 * The blocks of an indirect block's first two rows have the first size, and each later row doubles it. Blocks too large
 * to be direct are indirect themselves.
 */
final class FractalHeap {
    private static final String NAME = "fractal heap";
    private static final int MANAGED = 0;
    private static final int HUGE = 1;
    private static final int TINY = 2;
    private static final int HUGE_INDEX = 1;

    private final Hdf5File file;
    private final int idBytes;
    private final boolean checksummed;
    private final long hugeIndex;
    private final int width;
    private final long firstBlockBytes;
    private final long largestDirectBytes;
    private final int offsetWidth;
    private final int sizeWidth;
    private final long root;
    private final int rootRows;

    /** Names an object. Sorted, managed objects are in the order of their blocks. */
    record Id(long offset, Cursor bytes) implements Comparable<Id> {
        @Override
        public int compareTo(Id other) {
            return Long.compare(offset, other.offset);
        }
    }

    FractalHeap(Hdf5File file, long address) {
        this.file = file;
        Cursor start = file.read(address, 9, NAME);
        start.expect("FRHP");
        if (start.seek(7).u16() != 0) {
            throw new UnsupportedFeatureException("HDF5 groups whose links are compressed are not supported");
        }
        Cursor in = file.readChecked(address, 26 + 12L * file.lengthWidth() + 3L * file.addressWidth(), "FRHP", NAME);
        in.version(0, 0);
        idBytes = in.u16();
        checksummed = (in.seek(9).u8() & 2) != 0;
        long largestManaged = in.u32();
        in.skip(file.lengthWidth());
        hugeIndex = in.address();
        in.skip(9L * file.lengthWidth() + file.addressWidth());
        width = in.u16();
        firstBlockBytes = in.length();
        largestDirectBytes = in.length();
        int offsetBits = in.u16();
        in.skip(2);
        root = in.address();
        rootRows = in.u16();
        if (Integer.bitCount(width) != 1
                || !isBlockSize(firstBlockBytes)
                || !isBlockSize(largestDirectBytes)
                || firstBlockBytes > largestDirectBytes
                || offsetBits > 64
                || rootRows + Cursor.log2(firstBlockBytes * width) > 62) {
            throw in.damaged("its table of block sizes is invalid");
        }
        offsetWidth = (offsetBits + 7) / 8;
        sizeWidth = Math.min((Cursor.log2(largestDirectBytes) + 7) / 8, Cursor.widthFor(largestManaged));
    }

    /** Takes the next bytes of a record as an id. */
    Id id(Cursor record) {
        Cursor bytes = record.part(idBytes, NAME);
        return new Id(bytes.u8() >> 4 == MANAGED ? bytes.unsigned(offsetWidth) : Long.MAX_VALUE, bytes);
    }

    ByteRange rootRange() {
        return file.rangeOf(root, firstBlockBytes);
    }

    /** Returns where the blocks below the root are. */
    List<ByteRange> blockRanges() {
        List<ByteRange> ranges = new ArrayList<>();
        if (rootRows > 0) {
            int prefix = 5 + file.addressWidth() + offsetWidth;
            long size = prefix + (long) rootRows * width * file.addressWidth() + 4;
            Cursor block = file.readChecked(root, size, "FHIB", NAME).seek(prefix);
            for (int i = 0; i < rootRows * width; i++) {
                long bytes = firstBlockBytes << Math.max(0, i / width - 1);
                ranges.add(file.rangeOf(block.address(), Math.min(bytes, largestDirectBytes)));
            }
        }
        return ranges;
    }

    Cursor read(Id id, String structure) {
        Cursor in = id.bytes().seek(0);
        int first = in.u8();
        return switch (first >> 4) {
            case MANAGED -> managed(in.unsigned(offsetWidth), in.unsigned(sizeWidth), structure);
            case HUGE -> huge(in, structure);
            case TINY -> in.part(1 + (idBytes <= 18 ? first & 0xf : (first & 0xf) << 8 | in.u8()), structure);
            default -> throw in.damaged("an object has the unknown kind " + (first >> 4));
        };
    }

    private Cursor managed(long offset, long size, String structure) {
        int prefix = 5 + file.addressWidth() + offsetWidth;
        long firstRowBytes = firstBlockBytes * width;
        long address = root;
        long blockBytes = firstBlockBytes;
        long rest = offset;
        for (int rows = rootRows; rows > 0; ) {
            Cursor block =
                    file.readChecked(address, prefix + (long) rows * width * file.addressWidth() + 4, "FHIB", NAME);
            int row = rest < firstRowBytes ? 0 : Cursor.log2(rest / firstRowBytes) + 1;
            if (rest < 0 || row >= rows) {
                throw block.damaged("an object at offset " + offset + " lies outside it");
            }
            blockBytes = firstBlockBytes << Math.max(0, row - 1);
            rest -= row == 0 ? 0 : blockBytes * width;
            address = block.seek(prefix + ((long) row * width + rest / blockBytes) * file.addressWidth())
                    .address();
            rest %= blockBytes;
            rows = blockBytes <= largestDirectBytes ? 0 : Cursor.log2(blockBytes) - Cursor.log2(firstRowBytes) + 1;
        }
        Cursor block = checksummed
                ? file.readChecked(address, blockBytes, prefix, "", NAME)
                : file.read(address, blockBytes, NAME);
        block.expect("FHDB");
        return block.seek(rest).part(size, structure);
    }

    /** A record of the index is {@code address length key:length}. */
    private Cursor huge(Cursor id, String structure) {
        int placeBytes = file.addressWidth() + file.lengthWidth();
        Cursor place = id;
        if (id.remaining() < placeBytes) {
            long key = id.unsigned(Math.min(8, id.remaining()));
            List<Cursor> found = new BTreeV2(file, hugeIndex, HUGE_INDEX)
                    .find(record -> Long.compareUnsigned(record.seek(placeBytes).length(), key));
            if (found.isEmpty()) {
                throw id.damaged("the huge object " + key + " is missing");
            }
            place = found.get(0);
        }
        return file.read(place.address(), place.length(), structure);
    }

    private static boolean isBlockSize(long bytes) {
        return Long.bitCount(bytes) == 1 && bytes > 0 && bytes <= 1L << 32;
    }
}
