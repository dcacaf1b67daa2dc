package io.openpmd4j.internal.array;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/**
 * A region of a Java array whose elements cannot be viewed as one buffer of the dataset's type: it is nested, or has booleans,
 * or has doubles that stand for floats. It is copied row by row.
 */
public final class JavaArray implements BoxValues {
    private static final int WINDOW = 1024;

    private final DataType type;
    private final Box box;
    private final Object array;
    private final int depth;
    private final long base;
    private final Box shape;
    private final Box region;
    private final int[] axes;

    /**
     * @param array is rectangular. Each level of nesting is an axis, and the innermost arrays hold the other axes flat
     * @param base where the elements start in an innermost array
     * @param region the part of the array that stands for {@code box}, and has its shape
     */
    public JavaArray(DataType type, Box box, Object array, long base, Box shape, Box region) {
        this.base = base;
        this.type = type;
        this.box = box;
        this.array = array;
        this.shape = shape;
        this.region = region;
        depth = depthOf(array);
        axes = requireNonNull(Boxes.matchAxes(box, region));
    }

    /** Returns how many levels of arrays lie above the innermost ones. */
    public static int depthOf(Object array) {
        int depth = 0;
        for (Class<?> level = array.getClass();
                level.isArray() && level.getComponentType().isArray();
                level = level.getComponentType()) {
            depth++;
        }
        return depth;
    }

    @Override
    public DataType type() {
        return type;
    }

    @Override
    public Box box() {
        return box;
    }

    @Override
    public void copyTo(Slab target) {
        transfer(target, true);
    }

    /** Sets the elements that lie both in this box and in the source's. */
    public void copyFrom(Slab source) {
        transfer(source, false);
    }

    private void transfer(Slab other, boolean outwards) {
        Box shared = box.intersection(other.box());
        if (shared.count() == 0) {
            return;
        }
        Box own = inArray(shared);
        Slab slab = other.part(shared).movedTo(own);
        int last = own.rank() - 1;
        int stepped = slab.hasSolidRows() ? last : last + 1;
        int unit = type.isComplex() ? 2 : 1;
        unit *= type.partType() == DataType.LONG_DOUBLE ? DataType.LONG_DOUBLE.size() : 1;
        int length = unit * (stepped == last ? (int) own.extent(last) : 1);
        float[] window = new float[type.partType() == DataType.FLOAT32 ? Math.min(length, WINDOW) : 0];
        long[] point = own.offset();
        do {
            Object row = array;
            long start = 0;
            for (int axis = 0; axis <= last; axis++) {
                if (axis < depth) {
                    row = ((Object[]) row)[(int) point[axis]];
                } else {
                    start = start * shape.extent(axis) + point[axis];
                }
            }
            start += base;
            if (outwards) {
                put(row, (int) start * unit, slab.memory(), slab.indexOf(point), length, window);
            } else {
                get(row, (int) start * unit, slab.memory(), slab.indexOf(point), length, window);
            }
        } while (advance(point, own, stepped));
    }

    private Box inArray(Box part) {
        long[] offset = region.offset();
        long[] extent = region.extent();
        for (int axis = 0; axis < axes.length; axis++) {
            if (axes[axis] >= 0) {
                offset[axes[axis]] += part.offset(axis) - box.offset(axis);
                extent[axes[axis]] = part.extent(axis);
            }
        }
        return Box.of(offset, extent);
    }

    private static boolean advance(long[] point, Box box, int axes) {
        for (int axis = axes - 1; axis >= 0; axis--) {
            if (++point[axis] < box.end(axis)) {
                return true;
            }
            point[axis] = box.offset(axis);
        }
        return false;
    }

    private static void put(Object row, int start, Buffer to, int index, int length, float[] window) {
        if (row instanceof double[] doubles && to instanceof FloatBuffer floats) {
            for (int done = 0; done < length; done += window.length) {
                int count = Math.min(window.length, length - done);
                for (int i = 0; i < count; i++) {
                    window[i] = (float) doubles[start + done + i];
                }
                floats.put(index + done, window, 0, count);
            }
        } else if (row instanceof boolean[] flags) {
            for (int i = 0; i < length; i++) {
                ((ByteBuffer) to).put(index + i, (byte) (flags[start + i] ? 1 : 0));
            }
        } else {
            RowCopy.copy(wrap(row), start, 0, to, index, 0, 1, length);
        }
    }

    private static void get(Object row, int start, Buffer from, int index, int length, float[] window) {
        if (row instanceof double[] doubles && from instanceof FloatBuffer floats) {
            for (int done = 0; done < length; done += window.length) {
                int count = Math.min(window.length, length - done);
                floats.get(index + done, window, 0, count);
                for (int i = 0; i < count; i++) {
                    doubles[start + done + i] = window[i];
                }
            }
        } else if (row instanceof boolean[] flags) {
            for (int i = 0; i < length; i++) {
                flags[start + i] = ((ByteBuffer) from).get(index + i) != 0;
            }
        } else {
            RowCopy.copy(from, index, 0, wrap(row), start, 0, 1, length);
        }
    }

    private static Buffer wrap(Object row) {
        if (row instanceof double[] doubles) {
            return DoubleBuffer.wrap(doubles);
        } else if (row instanceof float[] floats) {
            return FloatBuffer.wrap(floats);
        } else if (row instanceof long[] longs) {
            return LongBuffer.wrap(longs);
        } else if (row instanceof int[] ints) {
            return IntBuffer.wrap(ints);
        }
        return row instanceof short[] shorts ? ShortBuffer.wrap(shorts) : ByteBuffer.wrap((byte[]) row);
    }
}
