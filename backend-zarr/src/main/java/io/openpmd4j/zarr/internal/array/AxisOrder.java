package io.openpmd4j.zarr.internal.array;

import io.openpmd4j.zarr.internal.document.Members;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The order in which a chunk stores the array's axes: stored axis {@code i} is the array's axis {@code axes[i]}. */
final class AxisOrder {
    private final int[] axes;

    private AxisOrder(int[] axes) {
        this.axes = axes;
    }

    /** Returns C's order, or Fortran's. */
    static AxisOrder of(int rank, boolean reversed) {
        int[] axes = new int[rank];
        for (int i = 0; i < rank; i++) {
            axes[i] = reversed ? rank - 1 - i : i;
        }
        return new AxisOrder(axes);
    }

    /** Returns the order after one more {@code transpose} codec. */
    AxisOrder transposed(Members configuration) {
        int[] next = new int[axes.length];
        if (configuration.get("order") instanceof String) {
            // Drafts of Zarr 3 named the two usual orders as Zarr 2 does.
            boolean reversed = configuration.choice("order", "C", "F");
            Arrays.setAll(next, i -> axes[reversed ? axes.length - 1 - i : i]);
            return new AxisOrder(next);
        }
        long[] order = configuration.extents("order");
        if (order.length != axes.length
                || Arrays.stream(order).filter(i -> i < axes.length).distinct().count() != axes.length) {
            throw Members.wrong(
                    "the order of transpose", Arrays.toString(order), "a permutation of " + axes.length + " axes");
        }
        Arrays.setAll(next, i -> axes[(int) order[i]]);
        return new AxisOrder(next);
    }

    int rank() {
        return axes.length;
    }

    boolean isRowMajor() {
        for (int i = 0; i < axes.length; i++) {
            if (axes[i] != i) {
                return false;
            }
        }
        return true;
    }

    /** Reorders a shape from the array's axes to the stored ones. */
    long[] toStoredAxes(long[] shape) {
        long[] stored = new long[axes.length];
        for (int i = 0; i < axes.length; i++) {
            stored[i] = shape[axes[i]];
        }
        return stored;
    }

    /** Reorders a shape from the stored axes to the array's. */
    long[] toArrayAxes(long[] stored) {
        long[] shape = new long[axes.length];
        for (int i = 0; i < axes.length; i++) {
            shape[axes[i]] = stored[i];
        }
        return shape;
    }

    /** Returns, for each of the array's axes, how many elements apart its neighbours are stored. */
    long[] strides(long[] shape) {
        long[] strides = new long[axes.length];
        long stride = 1;
        for (int i = axes.length - 1; i >= 0; i--) {
            strides[axes[i]] = stride;
            stride *= shape[axes[i]];
        }
        return strides;
    }

    /** Rearranges a whole chunk of at least one axis into row-major order. Both buffers are read from index 0. */
    void toRowMajor(long[] shape, int elementBytes, ByteBuffer stored, ByteBuffer rowMajor) {
        long[] strides = strides(shape);
        int last = axes.length - 1;
        int step = (int) strides[last] * elementBytes;
        int rowBytes = (int) shape[last] * elementBytes;
        long[] index = new long[axes.length];
        long rowStart = 0;
        for (int to = 0; to < rowMajor.limit(); to += rowBytes) {
            gather(stored, (int) rowStart * elementBytes, step, rowMajor, to, to + rowBytes, elementBytes);
            for (int axis = last - 1; axis >= 0; axis--) {
                rowStart += strides[axis];
                if (++index[axis] < shape[axis]) {
                    break;
                }
                rowStart -= strides[axis] * shape[axis];
                index[axis] = 0;
            }
        }
    }

    /** Returns a chunk's elements in row-major order. */
    <T> List<T> toRowMajor(long[] shape, List<T> stored) {
        long[] strides = strides(shape);
        List<T> rowMajor = new ArrayList<>(stored.size());
        for (int i = 0; i < stored.size(); i++) {
            long index = 0;
            long rest = i;
            for (int axis = shape.length - 1; axis >= 0; axis--) {
                index += rest % shape[axis] * strides[axis];
                rest /= shape[axis];
            }
            rowMajor.add(stored.get((int) index));
        }
        return rowMajor;
    }

    private static void gather(
            ByteBuffer source, int first, int step, ByteBuffer target, int start, int end, int size) {
        int from = first;
        for (int to = start; to < end; to += size) {
            switch (size) {
                case 1 -> target.put(to, source.get(from));
                case 2 -> target.putShort(to, source.getShort(from));
                case 4 -> target.putInt(to, source.getInt(from));
                case 8 -> target.putLong(to, source.getLong(from));
                default -> target.putLong(to, source.getLong(from)).putLong(to + 8, source.getLong(from + 8));
            }
            from += step;
        }
    }
}
