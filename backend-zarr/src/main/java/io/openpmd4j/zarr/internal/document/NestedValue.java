package io.openpmd4j.zarr.internal.document;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.MisuseException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A plain JSON value seen as a rectangular array, which can be given any element type that holds it exactly. */
public final class NestedValue {
    private static final List<DataType> INFERRED =
            List.of(DataType.STRING, DataType.BOOL, DataType.INT64, DataType.UINT64, DataType.FLOAT64);

    private final long[] shape;
    private final List<Object> leaves = new ArrayList<>();

    private NestedValue(long[] shape) {
        this.shape = shape;
    }

    /** Returns null if the value is ragged. */
    public static @Nullable NestedValue of(Object plain) {
        long[] shape = {};
        for (Object first = plain; first instanceof List<?> items; first = items.isEmpty() ? "" : items.get(0)) {
            shape = Arrays.copyOf(shape, shape.length + 1);
            shape[shape.length - 1] = items.size();
        }
        NestedValue nested = new NestedValue(shape);
        return nested.collect(plain, 0) ? nested : null;
    }

    /** Returns the value as the first of string, bool, int64, uint64 and float64 that holds it; null if none does. */
    @Nullable
    Attribute inferred() {
        boolean fractional = leaves.isEmpty();
        for (Object leaf : leaves) {
            fractional |= leaf instanceof Double;
        }
        for (DataType type : fractional ? List.of(DataType.FLOAT64) : INFERRED) {
            Attribute value = as(type);
            if (value != null) {
                return value;
            }
        }
        return null;
    }

    /** Returns the value with this element type; null if that would change it. */
    public @Nullable Attribute as(DataType type) {
        long[] elements = shape;
        if (type.isComplex() && !leaves.isEmpty()) {
            if (shape.length == 0 || shape[shape.length - 1] != 2) {
                return null;
            }
            elements = Arrays.copyOf(shape, shape.length - 1);
        }
        try {
            Attribute flat =
                    type == DataType.STRING ? texts() : type.partType().isFloat() ? floats(type) : integers(type);
            return flat == null ? null : flat.withShape(elements);
        } catch (MisuseException outOfRange) {
            return null;
        }
    }

    /** Returns the nearest double of a number, or of a string that names NaN or an infinity; otherwise null. */
    public static @Nullable Double toDouble(Object leaf) {
        if (leaf instanceof Number number) {
            return number.doubleValue();
        }
        boolean named = leaf.equals("NaN") || leaf.equals("Infinity") || leaf.equals("-Infinity");
        return named ? Double.valueOf((String) leaf) : null;
    }

    private boolean collect(Object value, int axis) {
        if (!(value instanceof List<?> items)) {
            leaves.add(value);
            return axis == shape.length;
        }
        boolean regular = axis < shape.length && items.size() == shape[axis];
        for (int i = 0; regular && i < items.size(); i++) {
            regular = collect(items.get(i), axis + 1);
        }
        return regular;
    }

    private @Nullable Attribute texts() {
        List<String> texts = new ArrayList<>(leaves.size());
        for (Object leaf : leaves) {
            if (!(leaf instanceof String text)) {
                return null;
            }
            texts.add(text);
        }
        Attribute value = Attribute.of(texts);
        // JSON can express half a surrogate pair, and UTF-8 cannot.
        return value.asStrings().equals(texts) ? value : null;
    }

    private @Nullable Attribute floats(DataType type) {
        double[] numbers = new double[leaves.size()];
        for (int i = 0; i < numbers.length; i++) {
            Object leaf = leaves.get(i);
            Double number = toDouble(leaf);
            if (number == null || ((leaf instanceof Long || leaf instanceof BigInteger) && !isExactly(number, leaf))) {
                return null;
            }
            numbers[i] = number;
        }
        Attribute value = Attribute.of(type, numbers);
        return type == DataType.FLOAT64 || Arrays.equals(value.asDoubles(), numbers) ? value : null;
    }

    private static boolean isExactly(double number, Object whole) {
        return Double.isFinite(number) && new BigDecimal(number).compareTo(new BigDecimal(whole.toString())) == 0;
    }

    private @Nullable Attribute integers(DataType type) {
        long[] numbers = new long[leaves.size()];
        for (int i = 0; i < numbers.length; i++) {
            Object leaf = leaves.get(i);
            if (type == DataType.BOOL && leaf instanceof Boolean flag) {
                numbers[i] = flag ? 1 : 0;
            } else if (type != DataType.BOOL && leaf instanceof Long number && (number >= 0 || !type.isUnsigned())) {
                numbers[i] = number;
            } else if (type == DataType.UINT64
                    && leaf instanceof BigInteger big
                    && big.signum() > 0
                    && big.bitLength() <= 64) {
                numbers[i] = big.longValue();
            } else {
                return null;
            }
        }
        return Attribute.of(type, numbers);
    }
}
