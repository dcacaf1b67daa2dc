package io.openpmd4j.internal.array;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * The elements of one box of a dataset in a buffer, row-major. The rows may lie apart, as they do inside an array with
 * guard cells. All copying is in bulk, run by run.
 */
public final class Slab implements BoxValues {
    private static final int PATTERN_BYTES = 32 << 10;
    private static final byte[] ZEROS = new byte[PATTERN_BYTES];

    private final DataType type;
    private final Box box;
    private final Buffer buffer;

    /** Where the box starts in the buffer, and how far apart its neighbours along each axis are, in the buffer's units. */
    private final int first;

    private final int[] strides;

    /** The same memory, if it is known as little-endian bytes without gaps, so that a file can take it as it is. */
    private final @Nullable ByteBuffer bytes;

    private Slab(DataType type, Box box, Buffer buffer, int first, int[] strides, @Nullable ByteBuffer bytes) {
        this.type = type;
        this.box = box;
        this.buffer = buffer;
        this.first = first;
        this.strides = strides;
        this.bytes = bytes;
    }

    /** Views the first {@code box.count()} of the values. */
    public static Slab of(Box box, Values values) {
        if (values.count() < box.count()) {
            throw new IllegalArgumentException(values.count() + " elements cannot fill " + box);
        }
        return of(values.type(), box, values.buffer(), 0, box);
    }

    /**
     * Views a box whose elements start at an index of a typed buffer.
     *
     * @param array has the extents of the row-major array of which the box is a part
     */
    public static Slab of(DataType type, Box box, Buffer buffer, int index, Box array) {
        int unit = unitsPerElement(type, buffer);
        return new Slab(type, box, buffer, index * unit, stridesOf(array, unit), null);
    }

    private static int[] stridesOf(Box array, int unit) {
        int[] strides = new int[array.rank()];
        // A stride overflows only where the box has one element along that axis.
        for (int axis = strides.length - 1, stride = unit; axis >= 0; stride *= (int) array.extent(axis--)) {
            strides[axis] = stride;
        }
        return strides;
    }

    /** Views little-endian bytes, from the buffer's position on, whatever order the buffer is set to. */
    public static Slab ofBytes(DataType type, Box box, ByteBuffer bytes) {
        ByteBuffer own = bytes.slice(bytes.position(), Math.toIntExact(box.count() * type.size()))
                .order(ByteOrder.LITTLE_ENDIAN);
        Buffer buffer = typed(type, own);
        return new Slab(type, box, buffer, 0, stridesOf(box, unitsPerElement(type, buffer)), own);
    }

    /** Returns a view of a buffer's remaining bytes, in its own order, as the typed buffer that holds this type. */
    public static Buffer typed(DataType type, ByteBuffer bytes) {
        return switch (type.partType()) {
            case FLOAT64 -> bytes.asDoubleBuffer();
            case FLOAT32 -> bytes.asFloatBuffer();
            case INT64, UINT64 -> bytes.asLongBuffer();
            case INT32, UINT32 -> bytes.asIntBuffer();
            case INT16, UINT16, FLOAT16 -> bytes.asShortBuffer();
            default -> bytes.slice();
        };
    }

    /** Sets a buffer's remaining bytes to zero; its position stays. A copy is fast before the JIT compiler has seen it. */
    public static void zero(ByteBuffer bytes) {
        for (int at = bytes.position(); at < bytes.limit(); at += ZEROS.length) {
            bytes.put(at, ZEROS, 0, Math.min(ZEROS.length, bytes.limit() - at));
        }
    }

    @Override
    public DataType type() {
        return type;
    }

    @Override
    public Box box() {
        return box;
    }

    public boolean isReadOnly() {
        return buffer.isReadOnly();
    }

    /** Returns a view of all elements of a slab without gaps, as the typed buffer that {@link Values#buffer} describes. */
    public Buffer buffer() {
        return buffer.slice(first, (int) box.count() * unitsPerElement(type, buffer));
    }

    /** Returns the little-endian bytes of a region if they are at hand in one run; otherwise null. */
    public @Nullable ByteBuffer bytes(Box region) {
        if (bytes == null || (region.count() < box.count() && !Boxes.isOneRun(region, box))) {
            return null;
        }
        return bytes.slice((int) Boxes.flatIndex(region, box) * type.size(), (int) region.count() * type.size());
    }

    /** As {@link #bytes}, if the kernel can take them as they are. */
    public @Nullable ByteBuffer directBytes(Box region) {
        return bytes != null && bytes.isDirect() ? bytes(region) : null;
    }

    /** Whether the elements lie in an array of their own type, without gaps. */
    public boolean isSolidArray() {
        int run = unitsPerElement(type, buffer);
        for (int axis = strides.length - 1; axis >= 0; run *= (int) box.extent(axis--)) {
            if (strides[axis] != run && box.extent(axis) > 1) {
                return false;
            }
        }
        return buffer.hasArray();
    }

    /**
     * Returns the same elements at another place. Axes of extent 1 aside, that has the same extents; for a slab without gaps it
     * is enough that it has as many elements.
     */
    public Slab movedTo(Box place) {
        if (place.count() != box.count()) {
            throw new IllegalArgumentException(place + " is not the size of " + box);
        }
        int[] moved = stridesOf(place, unitsPerElement(type, buffer));
        int[] axes = Boxes.matchAxes(place, box);
        for (int axis = 0; axes != null && axis < axes.length; axis++) {
            moved[axis] = axes[axis] < 0 ? moved[axis] : strides[axes[axis]];
        }
        return new Slab(type, place, buffer, first, moved, bytes);
    }

    /** The whole buffer, for {@link #indexOf}. */
    Buffer memory() {
        return buffer;
    }

    /** Returns where an element is in {@link #memory}. */
    int indexOf(long[] point) {
        int index = first;
        for (int axis = 0; axis < strides.length; axis++) {
            index += (int) (point[axis] - box.offset(axis)) * strides[axis];
        }
        return index;
    }

    /** Whether the elements of each row follow each other. */
    boolean hasSolidRows() {
        int last = strides.length - 1;
        return last < 0 || box.extent(last) == 1 || strides[last] == unitsPerElement(type, buffer);
    }

    /** Returns a view of a region inside this slab. */
    public Slab part(Box region) {
        return new Slab(type, region, buffer, indexOf(region.offset()), strides, bytes(region));
    }

    /**
     * Returns a view of evenly spaced blocks inside this slab, at offset 0. It has two axes for each of this slab's: the number
     * of the block, and the index in it.
     */
    public Slab blocks(long[] start, long[] spacing, long[] count, long[] block) {
        long[] extent = new long[2 * strides.length];
        int[] steps = new int[extent.length];
        for (int axis = 0; axis < strides.length; axis++) {
            extent[2 * axis] = count[axis];
            extent[2 * axis + 1] = block[axis];
            steps[2 * axis] = (int) spacing[axis] * strides[axis];
            steps[2 * axis + 1] = strides[axis];
        }
        return new Slab(type, Box.whole(extent), buffer, indexOf(start), steps, null);
    }

    @Override
    public void copyTo(Slab target) {
        int from = first;
        int to = target.first;
        int[] extents = new int[strides.length];
        for (int axis = 0; axis < extents.length; axis++) {
            long start = Math.max(box.offset(axis), target.box.offset(axis));
            long end = Math.min(box.end(axis), target.box.end(axis));
            if (start >= end) {
                return;
            }
            extents[axis] = (int) (end - start);
            from += (int) (start - box.offset(axis)) * strides[axis];
            to += (int) (start - target.box.offset(axis)) * target.strides[axis];
        }
        int run = unitsPerElement(type, buffer);
        int rows = extents.length - 1;
        while (rows >= 0 && (extents[rows] == 1 || (strides[rows] == run && target.strides[rows] == run))) {
            run *= extents[rows--];
        }
        if (rows < 0) {
            RowCopy.copy(buffer, from, 0, target.buffer, to, 0, 1, run);
            return;
        }
        for (int[] plane = new int[rows]; ; ) {
            RowCopy.copy(buffer, from, strides[rows], target.buffer, to, target.strides[rows], extents[rows], run);
            int axis = rows - 1;
            for (; axis >= 0 && ++plane[axis] == extents[axis]; axis--) {
                plane[axis] = 0;
                from -= (extents[axis] - 1) * strides[axis];
                to -= (extents[axis] - 1) * target.strides[axis];
            }
            if (axis < 0) {
                return;
            }
            from += strides[axis];
            to += target.strides[axis];
        }
    }

    /** Sets every element of {@code region} to zero. */
    public void clear(Box region) {
        repeat(ByteBuffer.wrap(ZEROS), region);
    }

    /** Sets every element of {@code region} to the one whose little-endian bytes start at the buffer's position. */
    public void fill(Box region, ByteBuffer element) {
        int size = type.size();
        ByteBuffer pattern = ByteBuffer.allocate((int) Math.min(PATTERN_BYTES, Math.max(1, region.count()) * size));
        pattern.put(0, element, element.position(), size);
        for (int filled = size; filled < pattern.limit(); filled *= 2) {
            pattern.put(filled, pattern, 0, Math.min(filled, pattern.limit() - filled));
        }
        repeat(pattern, region);
    }

    private void repeat(ByteBuffer pattern, Box region) {
        Buffer elements = typed(type, pattern.order(ByteOrder.LITTLE_ENDIAN));
        for (Box piece : region.split(pattern.limit() / type.size())) {
            of(type, piece, elements, 0, piece).copyTo(this);
        }
    }

    private static int unitsPerElement(DataType type, Buffer buffer) {
        return buffer instanceof ByteBuffer ? type.size() : type.isComplex() ? 2 : 1;
    }
}
