package io.openpmd4j.internal.rounding;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.memory.PooledBuffer;
import java.nio.ByteBuffer;
import java.util.function.DoubleUnaryOperator;

/**
 * Clears the low bits of floating-point numbers, which are noise to a compressor. Every step is exact in binary, so the
 * bounds hold to the last bit. A number that would round to infinity is kept.
 */
public final class Rounder {
    /** Small enough to stay in the processor's cache between being copied, rounded and copied again. */
    static final int PIECE_BYTES = 64 << 10;

    /** Just under 1/sqrt(2): with this share for each part, the modulus of a complex error stays within the bound. */
    private static final double PART_SHARE = 0.707;

    private static final int FRACTION_BITS = 52;

    private final DoubleUnaryOperator round;

    private Rounder(DoubleUnaryOperator round) {
        this.round = round;
    }

    public static boolean canRound(DataType type) {
        return type.partType() == DataType.FLOAT32 || type.partType() == DataType.FLOAT64;
    }

    /** Rounds to multiples of the largest power of two that is at most twice a positive bound. */
    static Rounder absolute(double bound, DataType type) {
        double each = type.isComplex() ? Math.nextDown(bound * PART_SHARE) : bound;
        double step = each > 0 ? Math.scalb(1.0, Math.min(floorLog2(each) + 1, Double.MAX_EXPONENT)) : Double.MIN_VALUE;
        double alreadyRound = Math.scalb(step, FRACTION_BITS);
        // Adding zero turns -0.0 into 0.0, or the signs of all that vanishes would remain as noise.
        return new Rounder(value -> Math.abs(value) < alreadyRound ? Math.rint(value / step) * step + 0.0 : value);
    }

    /** Keeps the fewest leading bits that meet a share between 0 and 1. */
    static Rounder relative(double share) {
        int kept = -floorLog2(share) - 1;
        return new Rounder(value -> keepBits(value, kept));
    }

    /** Returns a view of values that rounds them on their way out, so on the threads that write and with no whole copy. */
    BoxValues view(BoxValues exact) {
        return new BoxValues() {
            @Override
            public DataType type() {
                return exact.type();
            }

            @Override
            public Box box() {
                return exact.box();
            }

            @Override
            public void copyTo(Slab target) {
                Box shared = box().intersection(target.box());
                if (shared.count() > 0) {
                    copyRounded(exact, shared, target);
                }
            }
        };
    }

    private void copyRounded(BoxValues exact, Box region, Slab target) {
        DataType type = exact.type();
        try (PooledBuffer scratch = PooledBuffer.heap(PIECE_BYTES)) {
            for (Box piece : region.split(PIECE_BYTES / type.size())) {
                Slab copy = Slab.ofBytes(type, piece, scratch.buffer());
                exact.copyTo(copy);
                if (type.partType() == DataType.FLOAT64) {
                    roundDoubles(scratch.buffer(), (int) copy.byteCount());
                } else {
                    roundFloats(scratch.buffer(), (int) copy.byteCount());
                }
                copy.copyTo(target);
            }
        }
    }

    private void roundDoubles(ByteBuffer numbers, int bytes) {
        for (int at = 0; at < bytes; at += Double.BYTES) {
            double rounded = round.applyAsDouble(numbers.getDouble(at));
            if (Double.isFinite(rounded)) {
                numbers.putDouble(at, rounded);
            }
        }
    }

    /** Rounding only takes bits away, so what comes of a float is a float again. */
    private void roundFloats(ByteBuffer numbers, int bytes) {
        for (int at = 0; at < bytes; at += Float.BYTES) {
            float rounded = (float) round.applyAsDouble(numbers.getFloat(at));
            if (Float.isFinite(rounded)) {
                numbers.putFloat(at, rounded);
            }
        }
    }

    /** Rounds half to even, to so many bits after the leading one. That of a subnormal number lies inside the fraction. */
    private static double keepBits(double value, int kept) {
        long bits = Double.doubleToRawLongBits(value);
        int leading = Math.min(FRACTION_BITS, 63 - Long.numberOfLeadingZeros(bits & Long.MAX_VALUE));
        int dropped = leading - kept;
        if (dropped <= 0 || !Double.isFinite(value)) {
            return value;
        }
        long unit = 1L << dropped;
        return Double.longBitsToDouble((bits + (unit >> 1) - 1 + (bits >> dropped & 1)) & -unit);
    }

    private static int floorLog2(double number) {
        return number >= Double.MIN_NORMAL
                ? Math.getExponent(number)
                : Math.getExponent(Math.scalb(number, FRACTION_BITS)) - FRACTION_BITS;
    }
}
