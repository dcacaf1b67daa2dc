package io.openpmd4j.internal.codec;

import io.openpmd4j.data.DataType;

/**
 * The four bounds on a zfp block, of which each mode sets some.
 *
 * @param minBits a shorter block is padded to this
 * @param maxBits a block breaks off here
 * @param maxPlanes the most bit planes
 * @param minExponent that of the smallest bit plane; one below any double's stands for the reversible mode
 */
public record ZfpMode(int minBits, int maxBits, int maxPlanes, int minExponent) {
    private static final int MOST_BITS = 16658;
    private static final int LEAST_EXPONENT = -1074;

    public static ZfpMode ofAccuracy(double tolerance) {
        // The factor makes a subnormal number a normal one.
        int exponent =
                tolerance < Double.MIN_NORMAL ? Math.getExponent(tolerance * 0x1p60) - 60 : Math.getExponent(tolerance);
        return new ZfpMode(1, MOST_BITS, Long.SIZE, tolerance > 0 ? exponent : LEAST_EXPONENT);
    }

    public static ZfpMode ofPrecision(long planes) {
        return new ZfpMode(1, MOST_BITS, (int) (planes > 0 ? Math.min(planes, Long.SIZE) : Long.SIZE), LEAST_EXPONENT);
    }

    public static ZfpMode ofRate(double bitsPerValue, DataType type, int axes) {
        int forExponent = type == DataType.FLOAT32 ? 9 : type == DataType.FLOAT64 ? 12 : 0;
        int bits = Math.max(forExponent, (int) Math.floor(Math.scalb(bitsPerValue, 2 * axes) + 0.5));
        return new ZfpMode(bits, bits, Long.SIZE, LEAST_EXPONENT);
    }

    /** Reads the 12 bits of a header that name a usual mode, or the 64 that spell out any other. */
    static ZfpMode read(ZfpBits in) {
        int code = (int) in.read(12);
        if (code < 2048) {
            return new ZfpMode(code + 1, code + 1, Long.SIZE, LEAST_EXPONENT);
        } else if (code < 2176) {
            return ofPrecision(code - 2047);
        } else if (code < 4095) {
            return new ZfpMode(1, MOST_BITS, Long.SIZE, LEAST_EXPONENT + code - 2177);
        }
        return new ZfpMode(
                (int) in.read(15) + 1, (int) in.read(15) + 1, (int) in.read(7) + 1, (int) in.read(15) - 16495);
    }

    boolean isReversible() {
        return minExponent < LEAST_EXPONENT;
    }
}
