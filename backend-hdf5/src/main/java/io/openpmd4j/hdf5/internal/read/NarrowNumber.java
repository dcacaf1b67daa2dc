package io.openpmd4j.hdf5.internal.read;

import java.nio.ByteBuffer;
import java.util.function.LongUnaryOperator;

/** A number that uses only some bits of its bytes, as is common with the n-bit filter. */
record NarrowNumber(int size, LongUnaryOperator toOrdinaryBits) {
    /** A run of bits, counted from the lowest. */
    record Bits(int at, int count) {
        boolean liesIn(long size) {
            return count > 0 && at + count <= 8 * size;
        }

        long unsignedIn(long bits) {
            return bits << (Long.SIZE - at - count) >>> (Long.SIZE - count);
        }

        long signedIn(long bits) {
            return bits << (Long.SIZE - at - count) >> (Long.SIZE - count);
        }
    }

    static NarrowNumber ofInteger(int size, Bits used, boolean signed) {
        return new NarrowNumber(size, signed ? used::signedIn : used::unsignedIn);
    }

    /** The mantissa's leading one is implied. */
    static NarrowNumber ofFloat(int size, Bits sign, Bits exponent, Bits mantissa, int bias) {
        return new NarrowNumber(size, bits -> {
            int power = (int) exponent.unsignedIn(bits);
            double fraction = Math.scalb((double) mantissa.unsignedIn(bits), -mantissa.count());
            double magnitude = exponent.signedIn(bits) == -1
                    ? (fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN)
                    : Math.scalb(power == 0 ? 2 * fraction : 1 + fraction, power - bias);
            double value = sign.unsignedIn(bits) == 0 ? magnitude : -magnitude;
            return size == Float.BYTES ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value);
        });
    }

    /** Turns the buffer's remaining little-endian elements into ordinary ones of the same size, in place. */
    void widen(ByteBuffer elements) {
        for (int at = elements.position(); at + size <= elements.limit(); at += size) {
            long bits = 0;
            for (int i = 0; i < size; i++) {
                bits |= (elements.get(at + i) & 0xffL) << (8 * i);
            }
            bits = toOrdinaryBits.applyAsLong(bits);
            for (int i = 0; i < size; i++) {
                elements.put(at + i, (byte) (bits >> (8 * i)));
            }
        }
    }
}
