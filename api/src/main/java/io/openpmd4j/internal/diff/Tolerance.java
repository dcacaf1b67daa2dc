package io.openpmd4j.internal.diff;

import com.google.common.primitives.UnsignedLong;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether two little-endian numbers of any types count as equal. What a double cannot hold is compared exactly.
 *
 * @param exact whether the bounds are unused, and even the sign of zero counts
 */
public record Tolerance(boolean exact, double absolute, double relative) {
    public static final Tolerance NONE = new Tolerance(true, 0, 0);

    private static final int LONG_DOUBLE_BIAS = 16383;
    private static final int FLOAT_DIGITS = 9;

    /** Compares the elements at one index. A real number has the imaginary part zero. */
    boolean accepts(DataType leftType, ByteBuffer left, DataType rightType, ByteBuffer right, int index) {
        return compare(leftType, left, rightType, right, index, false);
    }

    /** As {@link #accepts}, but a float32 also equals the float64 that its decimal form is read as. */
    boolean acceptsAsText(DataType leftType, ByteBuffer left, DataType rightType, ByteBuffer right, int index) {
        return compare(leftType, left, rightType, right, index, true);
    }

    private boolean compare(
            DataType leftType, ByteBuffer left, DataType rightType, ByteBuffer right, int index, boolean asText) {
        DataType a = leftType.partType();
        DataType b = rightType.partType();
        int leftAt = index * leftType.size();
        int rightAt = index * rightType.size();
        if (!acceptsPart(a, left, leftAt, b, right, rightAt, asText)) {
            return false;
        }
        if (leftType.isComplex() && rightType.isComplex()) {
            return acceptsPart(a, left, leftAt + a.size(), b, right, rightAt + b.size(), asText);
        }
        return (!leftType.isComplex() || isNear(toDouble(a, left, leftAt + a.size()), 0))
                && (!rightType.isComplex() || isNear(toDouble(b, right, rightAt + b.size()), 0));
    }

    private boolean acceptsPart(
            DataType a, ByteBuffer left, int leftAt, DataType b, ByteBuffer right, int rightAt, boolean asText) {
        if (a == b && a.isInteger() && a.size() == Long.BYTES) {
            boolean same = left.getLong(leftAt) == right.getLong(rightAt);
            if (same || exact) {
                return same;
            }
        }
        double x = toDouble(a, left, leftAt);
        double y = toDouble(b, right, rightAt);
        if (isWide(a, x) || isWide(b, y)) {
            BigDecimal p = toDecimal(a, left, leftAt);
            BigDecimal q = toDecimal(b, right, rightAt);
            if (p != null && q != null && (p.signum() != 0 || q.signum() != 0)) {
                BigDecimal bound =
                        new BigDecimal(relative).multiply(p.abs().max(q.abs())).add(new BigDecimal(absolute));
                return p.subtract(q).abs().compareTo(bound) <= 0;
            } else if ((p == null) != (q == null)) {
                return false;
            }
        }
        if (exact && a.isFloat() && b.isFloat() && x == y) {
            return Double.compare(x, y) == 0;
        }
        return isNear(x, y)
                || (asText && a == DataType.FLOAT32 && b == DataType.FLOAT64 && isDecimalFormOf(x, y))
                || (asText && b == DataType.FLOAT32 && a == DataType.FLOAT64 && isDecimalFormOf(y, x));
    }

    private boolean isNear(double x, double y) {
        if (!Double.isFinite(x) || !Double.isFinite(y)) {
            return Double.compare(x, y) == 0;
        }
        return Math.abs(x - y) <= absolute + relative * Math.max(Math.abs(x), Math.abs(y));
    }

    /** Returns whether {@code wide} is {@code narrow} in few digits, which are yet enough to identify it. */
    private static boolean isDecimalFormOf(double narrow, double wide) {
        if (!Double.isFinite(narrow) || (float) wide != narrow) {
            return false;
        }
        return new BigDecimal(wide).round(new MathContext(FLOAT_DIGITS)).doubleValue() == wide;
    }

    private static boolean isWide(DataType type, double rounded) {
        return type == DataType.LONG_DOUBLE || (type.isInteger() && Math.abs(rounded) >= 0x1p53);
    }

    private static double toDouble(DataType type, ByteBuffer bytes, int at) {
        return switch (type) {
            case FLOAT64 -> bytes.getDouble(at);
            case FLOAT32 -> bytes.getFloat(at);
            case INT64 -> (double) bytes.getLong(at);
            case UINT64 -> UnsignedLong.fromLongBits(bytes.getLong(at)).doubleValue();
            case INT32 -> bytes.getInt(at);
            case UINT32 -> (double) Integer.toUnsignedLong(bytes.getInt(at));
            case INT16 -> bytes.getShort(at);
            case UINT16 -> Short.toUnsignedInt(bytes.getShort(at));
            case INT8, CHAR -> bytes.get(at);
            case UINT8 -> Byte.toUnsignedInt(bytes.get(at));
            default -> Attribute.ofBytes(type, bytes.slice(at, type.size())).asDouble();
        };
    }

    /** Returns the exact value; null for NaN and the infinities. */
    private static @Nullable BigDecimal toDecimal(DataType type, ByteBuffer bytes, int at) {
        if (type == DataType.INT64) {
            return BigDecimal.valueOf(bytes.getLong(at));
        }
        if (type != DataType.UINT64 && type != DataType.LONG_DOUBLE) {
            double value = toDouble(type, bytes, at);
            return Double.isFinite(value) ? new BigDecimal(value) : null;
        }
        BigDecimal digits =
                new BigDecimal(UnsignedLong.fromLongBits(bytes.getLong(at)).bigIntegerValue());
        if (type == DataType.UINT64) {
            return digits;
        }
        short signAndExponent = bytes.getShort(at + Long.BYTES);
        int exponent = signAndExponent & 0x7fff;
        if (exponent == 0x7fff) {
            return null;
        }
        int power = digits.signum() == 0 ? 0 : Math.max(exponent, 1) - LONG_DOUBLE_BIAS - 63;
        BigDecimal size = digits.multiply(new BigDecimal(power < 0 ? "0.5" : "2").pow(Math.abs(power)));
        return signAndExponent < 0 ? size.negate() : size;
    }
}
