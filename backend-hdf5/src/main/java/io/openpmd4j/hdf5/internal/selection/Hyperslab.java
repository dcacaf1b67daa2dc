package io.openpmd4j.hdf5.internal.selection;

import io.openpmd4j.data.Box;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.array.Slab;
import java.util.Arrays;
import java.util.function.BiConsumer;

/**
 * Evenly spaced blocks of an array. Without the gaps between them they form a smaller array, and a <em>packed</em> box is a box
 * of that one.
 */
public final class Hyperslab {
    private final Axis[] axes;

    Hyperslab(Axis[] axes) {
        this.axes = axes;
    }

    static Hyperslab of(Box box) {
        Axis[] axes = new Axis[box.rank()];
        Arrays.setAll(axes, axis -> Axis.solid(box.offset(axis), box.extent(axis)));
        return new Hyperslab(axes);
    }

    /** Returns the smallest box of the array around all selected elements. */
    public Box bounds() {
        return boundsOf(packed());
    }

    /** Returns how many elements of a box of the array are selected. */
    public long countIn(Box box) {
        return packedIn(box).count();
    }

    int rank() {
        return axes.length;
    }

    Axis axis(int axis) {
        return axes[axis];
    }

    Hyperslab with(int axis, Axis replacement) {
        Axis[] changed = axes.clone();
        changed[axis] = replacement;
        return new Hyperslab(changed);
    }

    /** Returns the axis that has no end, or -1. Until it has one, the hyperslab has no boxes. */
    int unlimitedAxis() {
        for (int axis = 0; axis < axes.length; axis++) {
            if (axes[axis].size() == Axis.UNLIMITED) {
                return axis;
            }
        }
        return -1;
    }

    Box packed() {
        long[] extent = new long[axes.length];
        double count = 1;
        for (int axis = 0; axis < axes.length; axis++) {
            extent[axis] = axes[axis].size();
            count *= (double) Math.max(1, axes[axis].at(Math.max(0, extent[axis] - 1)) + 1);
        }
        if (count >= 0x1p57) {
            throw new DamagedDataException("damaged HDF5 selection: it needs a dataset of over 2^57 elements");
        }
        return Box.whole(extent);
    }

    /** Returns the packed box of what is selected in a box of the array. */
    Box packedIn(Box box) {
        long[] offset = new long[axes.length];
        long[] extent = new long[axes.length];
        for (int axis = 0; axis < axes.length; axis++) {
            offset[axis] = axes[axis].before(box.offset(axis));
            extent[axis] = axes[axis].before(box.end(axis)) - offset[axis];
        }
        return Box.of(offset, extent);
    }

    /** Returns the smallest box of the array around the elements of a packed box. */
    Box boundsOf(Box packed) {
        long[] offset = new long[axes.length];
        long[] extent = new long[axes.length];
        for (int axis = 0; axis < axes.length; axis++) {
            offset[axis] = axes[axis].at(packed.offset(axis));
            extent[axis] = packed.count() == 0 ? 0 : axes[axis].at(packed.end(axis) - 1) + 1 - offset[axis];
        }
        return Box.of(offset, extent);
    }

    /** Fills a packed box from a box of the array that holds its elements. */
    void pack(Slab array, Slab packed) {
        forEachPattern(0, packed, array, (dense, spread) -> spread.copyTo(dense));
    }

    /** Puts the elements of a packed box at their places in a box of the array. */
    void unpack(Slab packed, Slab array) {
        forEachPattern(0, packed, array, Slab::copyTo);
    }

    /** Cuts off the partial blocks at both ends of each axis, so that each piece has equal blocks and is copied in one go. */
    private void forEachPattern(int axis, Slab packed, Slab array, BiConsumer<Slab, Slab> copy) {
        Box box = packed.box();
        if (axis == axes.length) {
            copyPattern(packed, array, copy);
            return;
        }
        long block = axes[axis].block();
        for (long from = box.offset(axis); from < box.end(axis); ) {
            long left = box.end(axis) - from;
            long length =
                    from % block != 0 || left < block ? Math.min(left, block - from % block) : left - left % block;
            forEachPattern(axis + 1, packed.part(box.withRange(axis, from, length)), array, copy);
            from += length;
        }
    }

    private void copyPattern(Slab packed, Slab array, BiConsumer<Slab, Slab> copy) {
        Box box = packed.box();
        long[] count = new long[axes.length];
        long[] block = new long[axes.length];
        long[] stride = new long[axes.length];
        for (int axis = 0; axis < axes.length; axis++) {
            block[axis] = Math.min(axes[axis].block(), box.extent(axis));
            count[axis] = box.extent(axis) / block[axis];
            stride[axis] = axes[axis].stride();
        }
        copy.accept(
                packed.blocks(box.offset(), block, count, block),
                array.blocks(boundsOf(box).offset(), stride, count, block));
    }
}
