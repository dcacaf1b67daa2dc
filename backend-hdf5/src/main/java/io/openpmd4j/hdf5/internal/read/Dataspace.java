package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.data.Box;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.hdf5.internal.structure.Cursor;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;
import java.util.Arrays;

/**
 * The shape of a dataset or an attribute (section IV.A.2.b). The null dataspace counts as an empty list.
 *
 * <pre>version:u8  rank:u8  flags:u8  [1: reserved:5 | 2: kind:u8]  extent:length[rank]  [maximum:length[rank]]</pre>
 *
 * @param maximum how far each axis may grow, or {@link #UNLIMITED}
 */
record Dataspace(Box shape, long[] maximum) {
    static final long UNLIMITED = Hdf5File.UNDEFINED;

    private static final int MAX_RANK = 32;
    private static final int NULL_KIND = 2;

    static Dataspace parse(Cursor in) {
        int version = in.version(1, 2);
        int rank = in.u8();
        boolean hasMaximum = (in.u8() & 1) != 0;
        if (in.u8() == NULL_KIND && version == 2) {
            return new Dataspace(Box.whole(0), new long[1]);
        }
        if (rank > MAX_RANK) {
            throw in.damaged("it has " + rank + " axes; the limit is " + MAX_RANK);
        }
        in.skip(version == 1 ? 4 : 0);
        long[] extent = new long[rank];
        for (int axis = 0; axis < rank; axis++) {
            extent[axis] = in.length();
        }
        long[] maximum = extent.clone();
        for (int axis = 0; axis < rank && hasMaximum; axis++) {
            maximum[axis] = in.lengthOrUnlimited();
            if (maximum[axis] != UNLIMITED && maximum[axis] < extent[axis]) {
                throw in.damaged("the extent " + extent[axis] + " is over its maximum " + maximum[axis]);
            }
        }
        return new Dataspace(box(extent), maximum);
    }

    /** Returns the space of the same elements as bytes. Only a chunk index needs the maximum, and it goes by elements. */
    Dataspace inBytes(long elementBytes) {
        Box bytes = inBytes(shape, elementBytes);
        return new Dataspace(bytes, bytes.extent());
    }

    /** Returns a box with the bytes of each element side by side on the last axis. */
    static Box inBytes(Box elements, long size) {
        int last = elements.rank() - 1;
        if (last < 0) {
            return Box.whole(size);
        }
        long[] extent = Arrays.copyOf(elements.extent(), last + 2);
        extent[last + 1] = size;
        box(extent);
        return elements.withRange(last, elements.offset(last) * size, elements.extent(last) * size);
    }

    /** Makes a box of extents from a file, small enough that its size in bytes fits a {@code long}. */
    static Box box(long[] extent) {
        if (!Hdf5File.holdsExtent(extent)) {
            throw new DamagedDataException(
                    "damaged HDF5 extent: " + Arrays.toString(extent) + " has over 2^57 elements");
        }
        return Box.whole(extent);
    }
}
