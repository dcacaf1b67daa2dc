package io.openpmd4j.data;

import io.openpmd4j.error.MisuseException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** An immutable rectangular region of an array: an offset and an extent on each axis, slowest axis first. */
public final class Box {
    private final long[] offset;
    private final long[] extent;
    private final long count;

    private Box(long[] offset, long[] extent) {
        this.offset = offset;
        this.extent = extent;
        if (offset.length != extent.length) {
            throw new MisuseException(
                    "a box needs as many offsets as extents, not " + offset.length + " and " + extent.length);
        }
        long product = 1;
        boolean empty = false;
        for (int axis = 0; axis < extent.length; axis++) {
            if (offset[axis] < 0 || extent[axis] < 0 || offset[axis] + extent[axis] < 0) {
                throw new MisuseException("offsets and extents must lie in 0..2^63, but are " + Arrays.toString(offset)
                        + " and " + Arrays.toString(extent));
            }
            empty |= extent[axis] == 0;
            long factor = Math.max(1, extent[axis]);
            if (Math.multiplyHigh(product, factor) != 0 || product * factor < 0) {
                throw new MisuseException("the extent " + Arrays.toString(extent) + " has over 2^63 elements");
            }
            product *= factor;
        }
        count = empty ? 0 : product;
    }

    /** Returns the box that starts at {@code offset} and has {@code extent} elements on each axis. */
    public static Box of(long[] offset, long[] extent) {
        return new Box(offset.clone(), extent.clone());
    }

    /** Returns the one-dimensional box of {@code extent} elements from {@code offset}. */
    public static Box of(long offset, long extent) {
        return new Box(new long[] {offset}, new long[] {extent});
    }

    /** Returns the box that covers a whole array of this shape. */
    public static Box whole(long... shape) {
        return new Box(new long[shape.length], shape.clone());
    }

    /** Returns the number of axes. */
    public int rank() {
        return extent.length;
    }

    /** Returns the first index on each axis. */
    public long[] offset() {
        return offset.clone();
    }

    /** Returns the first index on one axis. */
    public long offset(int axis) {
        return offset[axis];
    }

    /** Returns the length of each axis. */
    public long[] extent() {
        return extent.clone();
    }

    /** Returns the length of one axis. */
    public long extent(int axis) {
        return extent[axis];
    }

    /** Returns the index after the last one on an axis. */
    public long end(int axis) {
        return offset[axis] + extent[axis];
    }

    /** Returns the number of elements. */
    public long count() {
        return count;
    }

    /** Returns this box with another range on one axis. */
    public Box withRange(int axis, long newOffset, long newExtent) {
        long[] offsets = offset();
        long[] extents = extent();
        offsets[axis] = newOffset;
        extents[axis] = newExtent;
        return new Box(offsets, extents);
    }

    /** Returns whether {@code other} has the same rank and lies inside this box. */
    public boolean contains(Box other) {
        if (other.rank() != rank()) {
            return false;
        }
        for (int axis = 0; axis < rank(); axis++) {
            if (other.offset[axis] < offset[axis] || other.end(axis) > end(axis)) {
                return false;
            }
        }
        return true;
    }

    /** Returns the region that both boxes cover; its count is 0 if they do not meet. */
    public Box intersection(Box other) {
        if (other.rank() != rank()) {
            throw new MisuseException("the boxes " + this + " and " + other + " differ in rank");
        }
        long[] offsets = new long[rank()];
        long[] extents = new long[rank()];
        for (int axis = 0; axis < rank(); axis++) {
            offsets[axis] = Math.max(offset[axis], other.offset[axis]);
            extents[axis] = Math.max(0, Math.min(end(axis), other.end(axis)) - offsets[axis]);
        }
        return new Box(offsets, extents);
    }

    /** Returns boxes of at most {@code maxCount} elements that cover this one, lazily and in row-major order. */
    public Iterable<Box> split(long maxCount) {
        if (maxCount < 1) {
            throw new MisuseException("pieces need at least one element, not " + maxCount);
        }
        long[] step = new long[rank()];
        long room = maxCount;
        for (int axis = rank() - 1; axis >= 0; axis--) {
            step[axis] = Math.max(1, Math.min(extent[axis], room));
            room /= step[axis];
        }
        return () -> new Iterator<>() {
            private final long[] next = offset();
            private boolean more = count > 0;

            @Override
            public boolean hasNext() {
                return more;
            }

            @Override
            public Box next() {
                if (!more) {
                    throw new NoSuchElementException();
                }
                long[] extents = new long[rank()];
                for (int axis = 0; axis < extents.length; axis++) {
                    extents[axis] = Math.min(step[axis], end(axis) - next[axis]);
                }
                Box piece = new Box(next.clone(), extents);
                more = false;
                for (int axis = rank() - 1; axis >= 0 && !more; axis--) {
                    more = piece.end(axis) < end(axis);
                    next[axis] = more ? piece.end(axis) : offset[axis];
                }
                return piece;
            }
        };
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Box box && Arrays.equals(offset, box.offset) && Arrays.equals(extent, box.extent);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(offset) + Arrays.hashCode(extent);
    }

    /** Returns the half-open ranges, such as {@code [0:4, 2:3]}. */
    @Override
    public String toString() {
        StringJoiner text = new StringJoiner(", ", "[", "]");
        for (int axis = 0; axis < rank(); axis++) {
            text.add(offset[axis] + ":" + end(axis));
        }
        return text.toString();
    }
}
