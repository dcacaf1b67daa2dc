package io.openpmd4j.bp.internal;

import io.openpmd4j.data.Box;
import io.openpmd4j.error.DamagedDataException;

/**
 * What one writer stored of a variable at one time.
 *
 * @param position where it starts in its subfile
 * @param length the bytes that it takes there
 * @param extremes its minimum and its maximum, one element each; empty if they are not known
 */
record StoredBlock(Box box, int writer, int subfile, long position, long length, Packing packing, byte[] extremes) {
    static final byte[] NO_EXTREMES = {};

    /** How the elements are stored. */
    enum Packing {
        RAW,
        /** In an {@link OperatorFrame}. */
        FRAME,
        /** In a Blosc frame without its first 15 bytes, as ADIOS2 wrote before 2.8. */
        HEADLESS_BLOSC
    }

    StoredBlock {
        if (position < 0 || length < 0 || position + length < 0) {
            throw new DamagedDataException("a block of " + Long.toUnsignedString(length)
                    + " bytes cannot start at byte " + Long.toUnsignedString(position));
        }
    }

    StoredBlock at(Box place) {
        return new StoredBlock(place, writer, subfile, position, length, packing, extremes);
    }

    long end() {
        return position + length;
    }
}
