package io.openpmd4j.bp.internal.model;

import io.openpmd4j.data.Box;
import io.openpmd4j.error.DamagedDataException;
import java.util.ArrayList;
import java.util.List;

/**
 * What one writer stored of a variable at one time.
 *
 * @param position where it starts in its subfile
 * @param length the bytes that it takes there
 * @param minMax its minimum and its maximum, one element each; empty if they are not known
 */
public record StoredBlock(
        Box box, int writer, int subfile, long position, long length, Packing packing, byte[] minMax) {
    public static final byte[] NO_MIN_MAX = {};

    /** How the elements are stored. */
    public enum Packing {
        RAW,
        /** In an {@link OperatorFrame}. */
        FRAME,
        /** In a Blosc frame without its first 15 bytes, as ADIOS2 wrote before 2.8. */
        HEADLESS_BLOSC
    }

    public StoredBlock {
        if (position < 0 || length < 0 || position + length < 0) {
            throw new DamagedDataException("a block of " + Long.toUnsignedString(length)
                    + " bytes cannot start at byte " + Long.toUnsignedString(position));
        }
    }

    StoredBlock at(Box place) {
        return new StoredBlock(place, writer, subfile, position, length, packing, minMax);
    }

    public long end() {
        return position + length;
    }

    public static List<Box> boxesOf(List<StoredBlock> blocks) {
        List<Box> boxes = new ArrayList<>(blocks.size());
        for (StoredBlock block : blocks) {
            boxes.add(block.box());
        }
        return boxes;
    }
}
