package io.openpmd4j.json.internal.syntax;

import com.fasterxml.jackson.core.io.NumberOutput;
import io.openpmd4j.data.DataType;
import java.nio.ByteBuffer;

/** Serializes little-endian numbers of one real type, so that parsing gives the same values. */
public final class NumberWriter {
    /** A double beyond the range of a float, which becomes infinity when any reader narrows it. */
    private static final String FLOAT32_INFINITY = "1e39";

    private final Syntax syntax;
    private final DataType type;
    private final ByteBuffer bytes;

    public NumberWriter(Syntax syntax, DataType type, ByteBuffer bytes) {
        this.syntax = syntax;
        this.type = type;
        this.bytes = bytes;
    }

    public int count() {
        return bytes.limit() / type.size();
    }

    /** Returns whether a floating-point number is within the range of a double. */
    public boolean isFinite(int index) {
        return Double.isFinite(nearestDouble(index));
    }

    /** Returns whether {@link #inline} gives this number itself, and not a stand-in. */
    public boolean isWritable(int index) {
        if (!type.isFloat()) {
            return true;
        }
        double value = nearestDouble(index);
        if (Double.isFinite(value)) {
            return true;
        }
        // A long double beyond the range of a double would make openPMD-api refuse the whole file.
        return syntax.hasNonFinite()
                ? type != DataType.LONG_DOUBLE || LongDoubles.digitsBeyondDouble(bytes, index) == null
                : type == DataType.FLOAT32 && Double.isInfinite(value);
    }

    /** Returns what goes into an array. The stand-in for what the syntax lacks is the one that openPMD-api writes. */
    String inline(int index) {
        if (!type.isFloat()) {
            return integer(index * type.size());
        }
        double value = nearestDouble(index);
        if (Double.isFinite(value)) {
            return exact(index);
        }
        if (syntax.hasNonFinite()) {
            return format(value);
        }
        return isWritable(index) ? (value < 0 ? "-" : "") + FLOAT32_INFINITY : "null";
    }

    /** Serializes any floating-point number, in words where it is not finite. */
    public String exact(int index) {
        String digits = type == DataType.LONG_DOUBLE ? LongDoubles.digitsBeyondDouble(bytes, index) : null;
        return digits != null ? digits : format(nearestDouble(index));
    }

    private static String format(double value) {
        if (Double.isFinite(value)) {
            return NumberOutput.toString(value, true);
        }
        return (Double.doubleToRawLongBits(value) < 0 ? "-" : "") + (Double.isNaN(value) ? "nan" : "inf");
    }

    private double nearestDouble(int index) {
        return switch (type) {
            case FLOAT32 -> bytes.getFloat(index * Float.BYTES);
            case FLOAT64 -> bytes.getDouble(index * Double.BYTES);
            default -> LongDoubles.nearestDouble(bytes, index);
        };
    }

    private String integer(int at) {
        return switch (type) {
            case BOOL -> Boolean.toString(bytes.get(at) != 0);
            case INT8, CHAR -> Integer.toString(bytes.get(at));
            case UINT8 -> Integer.toString(Byte.toUnsignedInt(bytes.get(at)));
            case INT16 -> Integer.toString(bytes.getShort(at));
            case UINT16 -> Integer.toString(Short.toUnsignedInt(bytes.getShort(at)));
            case INT32 -> Integer.toString(bytes.getInt(at));
            case UINT32 -> Integer.toUnsignedString(bytes.getInt(at));
            default ->
                type == DataType.UINT64 && syntax.hasUnsigned64()
                        ? Long.toUnsignedString(bytes.getLong(at))
                        : Long.toString(bytes.getLong(at));
        };
    }
}
