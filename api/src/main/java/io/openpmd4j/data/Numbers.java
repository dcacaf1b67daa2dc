package io.openpmd4j.data;

import io.openpmd4j.error.MisuseException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/** Converts single numbers between their little-endian bytes and Java's types. */
final class Numbers {
    private static final int LONG_DOUBLE_BIAS = 16383;

    private Numbers() {}

    static long getLong(ByteBuffer bytes, DataType type, int index) {
        int at = index * type.size();
        return switch (type) {
            case INT8, CHAR -> bytes.get(at);
            case BOOL -> bytes.get(at) == 0 ? 0 : 1;
            case UINT8 -> Byte.toUnsignedLong(bytes.get(at));
            case INT16 -> bytes.getShort(at);
            case UINT16 -> Short.toUnsignedLong(bytes.getShort(at));
            case INT32 -> bytes.getInt(at);
            case UINT32 -> Integer.toUnsignedLong(bytes.getInt(at));
            case INT64, UINT64 -> bytes.getLong(at);
            default -> throw new MisuseException("integers were asked for, but the type is " + type);
        };
    }

    static double getDouble(ByteBuffer bytes, DataType type, int index) {
        int at = index * type.size();
        return switch (type) {
            case FLOAT16 -> fromHalf(bytes.getShort(at));
            case FLOAT32 -> bytes.getFloat(at);
            case FLOAT64 -> bytes.getDouble(at);
            case LONG_DOUBLE -> fromLongDouble(bytes.getLong(at), bytes.getShort(at + 8));
            case UINT64 -> fromUnsigned(bytes.getLong(at));
            case STRING -> throw new MisuseException("numbers were asked for, but the type is string");
            default -> (double) getLong(bytes, type, index);
        };
    }

    static void putLong(ByteBuffer bytes, DataType type, long value) {
        if (type.isFloat()) {
            putDouble(bytes, type, (double) value);
            return;
        }
        int index = bytes.position() / type.size();
        switch (type.size()) {
            case 1 -> bytes.put((byte) value);
            case 2 -> bytes.putShort((short) value);
            case 4 -> bytes.putInt((int) value);
            default -> bytes.putLong(value);
        }
        if (getLong(bytes, type, index) != value) {
            throw new MisuseException(value + " does not fit the type " + type);
        }
    }

    static void putDouble(ByteBuffer bytes, DataType type, double value) {
        switch (type) {
            case FLOAT16 -> bytes.putShort(toHalf(value));
            case FLOAT32 -> bytes.putFloat((float) value);
            case FLOAT64 -> bytes.putDouble(value);
            case LONG_DOUBLE -> putLongDouble(bytes, value);
            default -> putLong(bytes, type, toWhole(value, type));
        }
    }

    static long toWhole(double value, DataType type) {
        if (value == Math.rint(value)) {
            if (type == DataType.UINT64 && value >= 0x1p63 && value < 0x1p64) {
                return (long) (value - 0x1p64);
            }
            if (value < 0x1p63 && value >= (type == DataType.UINT64 ? 0 : -0x1p63)) {
                return (long) value;
            }
        }
        throw new MisuseException(value + " does not fit the type " + type);
    }

    /** Formats a real number with the fewest digits that give its value back. */
    static String format(ByteBuffer bytes, DataType type, int index) {
        return switch (type) {
            case BOOL -> Boolean.toString(getLong(bytes, type, index) != 0);
            case UINT64 -> Long.toUnsignedString(getLong(bytes, type, index));
            case FLOAT16, FLOAT32 -> Float.toString((float) getDouble(bytes, type, index));
            case FLOAT64 -> Double.toString(getDouble(bytes, type, index));
            case LONG_DOUBLE -> formatLongDouble(bytes.getLong(16 * index), bytes.getShort(16 * index + 8));
            default -> Long.toString(getLong(bytes, type, index));
        };
    }

    private static String formatLongDouble(long significand, short signAndExponent) {
        int exponent = signAndExponent & 0x7fff;
        if (significand == 0 || exponent == 0x7fff) {
            return Double.toString(fromLongDouble(significand, signAndExponent));
        }
        BigDecimal size = exactly(significand, exponent);
        // 21 digits identify every 80-bit number.
        String digits =
                size.round(new java.math.MathContext(21)).stripTrailingZeros().toString();
        return signAndExponent < 0 ? "-" + digits : digits;
    }

    private static BigDecimal exactly(long significand, int exponent) {
        int power = Math.max(exponent, 1) - LONG_DOUBLE_BIAS - 63;
        BigInteger digits = new BigInteger(Long.toUnsignedString(significand));
        return power >= 0
                ? new BigDecimal(digits.shiftLeft(power))
                : new BigDecimal(digits.multiply(BigInteger.valueOf(5).pow(-power)), -power);
    }

    private static double fromUnsigned(long bits) {
        // The low bit is kept as a sticky bit, so that halving does not change the rounding.
        return bits >= 0 ? (double) bits : 2 * (double) ((bits >>> 1) | (bits & 1));
    }

    private static double fromHalf(short bits) {
        int exponent = (bits >> 10) & 0x1f;
        int fraction = bits & 0x3ff;
        double size;
        if (exponent == 0x1f) {
            size = fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
        } else {
            size = Math.scalb((double) (exponent == 0 ? fraction : fraction + 0x400), Math.max(exponent, 1) - 25);
        }
        return bits < 0 ? -size : size;
    }

    private static short toHalf(double value) {
        if (Double.isNaN(value)) {
            return 0x7e00;
        }
        int sign = Double.doubleToRawLongBits(value) < 0 ? 0x8000 : 0;
        int exponent = Math.max(Math.getExponent(value), -14);
        if (exponent > 15) {
            return (short) (sign | 0x7c00);
        }
        int steps = (int) Math.rint(Math.scalb(Math.abs(value), 10 - exponent));
        return (short) (sign | (((exponent + 14) << 10) + steps));
    }

    private static double fromLongDouble(long significand, short signAndExponent) {
        int exponent = signAndExponent & 0x7fff;
        double size;
        if (exponent == 0x7fff) {
            size = significand << 1 == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
        } else {
            size = Math.scalb(fromUnsigned(significand), exponent - LONG_DOUBLE_BIAS - 63);
        }
        return signAndExponent < 0 ? -size : size;
    }

    private static void putLongDouble(ByteBuffer bytes, double value) {
        int sign = Double.doubleToRawLongBits(value) < 0 ? 0x8000 : 0;
        long significand = 0;
        int exponent = 0;
        if (!Double.isFinite(value)) {
            significand = Double.isNaN(value) ? 3L << 62 : 1L << 63;
            exponent = 0x7fff;
        } else if (value != 0) {
            int power = Math.max(Math.getExponent(value), Double.MIN_EXPONENT);
            long digits = (long) Math.scalb(Math.abs(value), 52 - power);
            int shift = Long.numberOfLeadingZeros(digits);
            significand = digits << shift;
            exponent = power + 11 - shift + LONG_DOUBLE_BIAS;
        }
        bytes.putLong(significand).putLong(sign | exponent);
    }
}
