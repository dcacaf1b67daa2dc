package io.openpmd4j.hdf5.internal.parts;

import io.openpmd4j.data.Box;
import io.openpmd4j.internal.bulk.RawArray;
import io.openpmd4j.internal.wire.WireInput;
import io.openpmd4j.internal.wire.WireOutput;

/**
 * A box that one of several writers has stored.
 *
 * @param file the name of a file in the shared directory; empty for the HDF5 file itself
 * @param array the row-major array or the chunk that holds the box; not yet known for one {@link #isInPlace}
 * @param encodedBytes the size of a filtered chunk, and otherwise 0
 */
record Fragment(Box box, String file, RawArray array, int encodedBytes) {
    /** In the range that the writers of its dataset share. */
    static Fragment inPlace(Box box) {
        return new Fragment(box, "", new RawArray(0, box), 0);
    }

    static Fragment read(WireInput in) {
        Box box = in.box();
        return new Fragment(box, in.path(), new RawArray(in.number(), in.flag() ? box : in.box()), (int) in.number());
    }

    void write(WireOutput out) {
        boolean whole = array.box().equals(box);
        out.box(box).text(file).number(array.position()).flag(whole);
        if (!whole) {
            out.box(array.box());
        }
        out.number(encodedBytes);
    }

    boolean isInPlace() {
        return file.isEmpty() && !isEncoded();
    }

    boolean isEncoded() {
        return encodedBytes > 0;
    }

    Fragment cutTo(Box region) {
        return new Fragment(box.intersection(region), file, array, encodedBytes);
    }

    /** Moves a whole array of appended rows behind those of earlier writers. */
    Fragment movedBy(long rows) {
        if (rows == 0) {
            return this;
        }
        Box moved = box.withRange(0, box.offset(0) + rows, box.extent(0));
        return new Fragment(moved, file, new RawArray(array.position(), moved), 0);
    }
}
