package io.openpmd4j.spark.internal.read;

import com.google.common.base.Enums;
import io.openpmd4j.Component;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.MisuseException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.vectorized.ColumnVector;

/** How uint64 is shown, for which Spark has no type. */
public enum Unsigned {
    /** As a bigint if a sample of the values fits, and as a decimal otherwise. */
    AUTO,
    DECIMAL,
    /** As the bits of a bigint, in which the upper half is negative. */
    BITS;

    public static final DecimalType TYPE = DataTypes.createDecimalType(20, 0);

    private static final int SAMPLE = 1 << 15;

    static Unsigned named(String name) {
        return Enums.getIfPresent(Unsigned.class, name.toUpperCase(Locale.ROOT))
                .toJavaUtil()
                .orElseThrow(() -> new MisuseException("the option uint64 is auto, decimal or bits, not " + name));
    }

    /** Returns the type that a column has in a DataFrame. */
    DataType typeOf(Column column) {
        return column instanceof StoredColumn stored
                        && stored.isUint64()
                        && (this == DECIMAL || (this == AUTO && seemsLarge(stored.component())))
                ? TYPE
                : column.type();
    }

    /** Returns a column as it is read into a DataFrame's type. */
    Column as(DataType type, Column column) {
        return column instanceof StoredColumn stored && stored.isUint64() && (type.equals(TYPE) || this != BITS)
                ? new Exact(stored, type.equals(TYPE) ? TYPE : stored.type())
                : column;
    }

    /** Looks at both ends, since ids mostly grow or have a flag in their top bit. */
    private static boolean seemsLarge(Component component) {
        Box all = component.box();
        if (all.count() == 0) {
            return false;
        }
        Box first = all.split(SAMPLE).iterator().next();
        long[] offset = new long[all.rank()];
        Arrays.setAll(offset, axis -> all.extent(axis) - first.extent(axis));
        return Stream.of(first, Box.of(offset, first.extent()))
                .distinct()
                .anyMatch(box -> Arrays.stream(component.load(box).toLongs()).anyMatch(bits -> bits < 0));
    }

    /** Shows each value as it is, or fails. */
    private record Exact(StoredColumn stored, DataType type) implements Column {
        @Override
        public ColumnVector read(Box box) {
            stored.requireShape();
            long[] values = stored.component().load(box).toLongs();
            for (int i = 0; i < values.length && !type.equals(TYPE); i++) {
                if (values[i] < 0) {
                    throw new MisuseException("a bigint cannot hold " + Long.toUnsignedString(values[i])
                                    + "; set the option uint64 to decimal")
                            .at(stored.component().toString());
                }
            }
            return new ArrayVector(type, values);
        }

        @Override
        public List<Box> outside(Bounds bounds) {
            return List.of();
        }
    }
}
