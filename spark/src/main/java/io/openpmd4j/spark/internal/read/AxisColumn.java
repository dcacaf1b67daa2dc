package io.openpmd4j.spark.internal.read;

import io.openpmd4j.data.Box;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.LongToDoubleFunction;
import java.util.function.Supplier;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.jspecify.annotations.Nullable;

/**
 * A row's index along one axis, or a coordinate that is computed from it.
 *
 * @param coordinate rises or falls with the index; null for the index itself
 */
record AxisColumn(Box shape, int axis, @Nullable LongToDoubleFunction coordinate, Supplier<Metadata> description)
        implements Column {
    @Override
    public Metadata metadata() {
        return description.get();
    }

    @Override
    public DataType type() {
        return coordinate == null ? DataTypes.LongType : DataTypes.DoubleType;
    }

    @Override
    public ColumnVector read(Box box) {
        long[] indices = new long[(int) box.count()];
        int repeats = 1;
        for (int faster = axis + 1; faster < box.rank(); faster++) {
            repeats *= (int) box.extent(faster);
        }
        long index = box.offset(axis);
        for (int row = 0; row < indices.length; row += repeats) {
            Arrays.fill(indices, row, row + repeats, index);
            index = index + 1 < box.end(axis) ? index + 1 : box.offset(axis);
        }
        if (coordinate == null) {
            return new ArrayVector(type(), indices);
        }
        double[] values = new double[indices.length];
        Arrays.setAll(values, row -> valueAt(indices[row]));
        return new ArrayVector(type(), values);
    }

    @Override
    public List<Box> outside(Bounds bounds) {
        long length = shape.extent(axis);
        double first = valueAt(0);
        double last = valueAt(length - 1);
        if (!Double.isFinite(first) || !Double.isFinite(last)) {
            return List.of();
        }
        LongPredicate low = index -> valueAt(index) < bounds.minimum();
        LongPredicate high = index -> valueAt(index) > bounds.maximum();
        long from = leading(first <= last ? low : high);
        long to = leading((first <= last ? high : low).negate());
        return List.of(shape.withRange(axis, 0, from), shape.withRange(axis, to, length - to));
    }

    /** Returns how many indices from 0 on pass a test that none passes after one has failed. */
    private long leading(LongPredicate test) {
        long low = 0;
        long high = shape.extent(axis);
        while (low < high) {
            long middle = (low + high) >>> 1;
            if (test.test(middle)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private double valueAt(long index) {
        return coordinate == null ? (double) index : coordinate.applyAsDouble(index);
    }
}
