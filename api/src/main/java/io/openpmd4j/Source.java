package io.openpmd4j;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.array.Boxes;
import io.openpmd4j.internal.array.JavaArray;
import io.openpmd4j.internal.array.Slab;
import java.lang.reflect.Array;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Memory as a program has it, for every {@code array} parameter of a {@link Dataset}: the inside of an array with guard cells,
 * the used part of an array, or doubles that are stored as floats. It refers to the memory and copies nothing. Loads fill the
 * same shapes, and leave the rest of the memory as it is. Immutable.
 *
 * <pre>{@code
 * ex.store(box, Source.of(padded, 68, 68).region(Box.of(new long[] {2, 2}, new long[] {64, 64})));
 * x.append(Source.of(positions).first(count));
 * rho32.store(Source.of(doubles).narrowed());
 * }</pre>
 */
public final class Source {
    private final Object array;
    private final @Nullable Box shape;
    private final @Nullable Box region;
    private final boolean narrowed;

    private Source(Object array, @Nullable Box shape, @Nullable Box region, boolean narrowed) {
        this.array = array;
        this.shape = shape;
        this.region = region;
        this.narrowed = narrowed;
    }

    /**
     * Refers to a flat array or buffer, or to a rectangular nested array such as {@code double[][][]}.
     *
     * @param shape how the elements are laid out, row-major. Without it a flat array has one axis, and a nested one an axis for each level
     */
    public static Source of(Object array, long... shape) {
        if (array == null) {
            throw new MisuseException("the array is null");
        }
        return new Source(array, shape.length == 0 ? null : Box.whole(shape), null, false);
    }

    /** Returns a part of the array. It must have the shape of the box that is stored or loaded, axes of extent 1 aside. */
    public Source region(Box part) {
        return new Source(array, shape, part, narrowed);
    }

    /** Returns the first elements of an array with one axis. */
    public Source first(long count) {
        return region(Box.whole(count));
    }

    /** Lets arrays of doubles serve a float32 or complex64 dataset. A store rounds as a cast to {@code float} does. */
    public Source narrowed() {
        return new Source(array, shape, region, true);
    }

    @Override
    public String toString() {
        return array.getClass().getSimpleName()
                + (shape == null ? "" : " of " + Arrays.toString(shape.extent()))
                + (region == null ? "" : ", region " + region)
                + (narrowed ? ", narrowed" : "");
    }

    /** Returns the number of elements of a dataset's type that this stands for. */
    long count(DataType type) {
        return partOf(shapeOf(type)).count();
    }

    /** Returns the elements as those of a box. */
    BoxValues valuesOf(DataType type, Box box) {
        Box all = shapeOf(type);
        Box part = partOf(all);
        int depth = JavaArray.depthOf(array);
        if (part.count() != box.count()) {
            throw new MisuseException(
                    "the box " + box + " has " + box.count() + " elements, but the array holds " + part.count());
        }
        boolean alike = Boxes.matchAxes(box, part) != null || box.count() == 0;
        boolean isList = depth == 0 && all.rank() == 1;
        if (!alike && !isList && !(region == null && shape == null && startsAlike(box, all, depth))) {
            throw new MisuseException(
                    "the box " + box + " does not have the shape " + Arrays.toString(part.extent()) + " of the array");
        }
        if (box.count() == 0) {
            return Slab.of(box, Values.allocate(type, 0));
        }
        if (depth == 0 && !(array instanceof boolean[]) && !narrows(type)) {
            return Slab.of(type, part, Values.of(type, array).buffer(), (int) Boxes.flatIndex(part, all), all)
                    .movedTo(box);
        }
        Box reshaped = Box.whole(box.extent());
        return alike
                ? new JavaArray(type, box, array, 0, all, part)
                : new JavaArray(type, box, array, part.offset(0), reshaped, reshaped);
    }

    private Box partOf(Box all) {
        if (region != null && !all.contains(region)) {
            throw new MisuseException(
                    "the region " + region + " is not inside the array's shape " + Arrays.toString(all.extent()));
        }
        return region != null ? region : all;
    }

    private Box shapeOf(DataType type) {
        int depth = JavaArray.depthOf(array);
        int[] lengths = new int[depth + 1];
        Arrays.fill(lengths, -1);
        Object innermost = depth == 0 ? array : measure(array, 0, lengths);
        long[] extents = new long[depth + 1];
        Arrays.setAll(extents, level -> Math.max(0, lengths[level]));
        if (innermost instanceof boolean[] flags && type == DataType.BOOL) {
            extents[depth] = flags.length;
        } else if (innermost != null) {
            DataType wide = type.isComplex() ? DataType.COMPLEX128 : DataType.FLOAT64;
            extents[depth] = Values.of(narrows(type) ? wide : type, innermost).count();
        }
        Box found = Box.whole(extents);
        if (shape != null
                && !(depth == 0
                        ? shape.count() <= found.count()
                        : shape.count() == found.count() && startsAlike(shape, found, depth))) {
            throw new MisuseException("an array of " + Arrays.toString(extents) + " elements cannot have the shape "
                    + Arrays.toString(shape.extent()));
        }
        return shape != null ? shape : found;
    }

    /** Notes the length of each level, and returns one of the innermost arrays if there is any. */
    private static @Nullable Object measure(@Nullable Object row, int level, int[] lengths) {
        if (row == null) {
            throw new MisuseException("the nested array has a null at depth " + level);
        }
        int length = Array.getLength(row);
        if (lengths[level] >= 0 && lengths[level] != length) {
            throw new MisuseException("the nested array is ragged: at depth " + level + " it has the lengths "
                    + lengths[level] + " and " + length);
        }
        lengths[level] = length;
        if (level == lengths.length - 1) {
            return row;
        }
        Object innermost = null;
        for (Object inner : (Object[]) row) {
            innermost = measure(inner, level + 1, lengths);
        }
        return innermost;
    }

    private boolean narrows(DataType type) {
        Class<?> element = array.getClass();
        while (element.isArray()) {
            element = element.getComponentType();
        }
        return narrowed && type.partType() == DataType.FLOAT32 && element == double.class;
    }

    private static boolean startsAlike(Box first, Box second, int axes) {
        return first.rank() > axes && Arrays.equals(first.extent(), 0, axes, second.extent(), 0, axes);
    }
}
