package io.openpmd4j.hdf5.internal.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Narrows IEEE quadruple precision to the 80-bit long double. The two have the same sign and exponent; of 112 fraction
 * bits 63 stay, behind a leading bit that is now explicit.
 */
final class Quadruples {
    private static final int MAX_EXPONENT = 0x7fff;
    private static final int DROPPED_BITS = 49;

    private Quadruples() {}

    /** Rounds all elements to nearest even, in place. Returns whether no bit was lost. */
    static boolean toLongDoubles(ByteBuffer elements, ByteOrder order) {
        ByteBuffer in = elements.slice().order(order);
        ByteBuffer out = elements.slice().order(ByteOrder.LITTLE_ENDIAN);
        boolean exact = true;
        for (int at = 0; at < in.limit(); at += 16) {
            long high = in.getLong(order == ByteOrder.BIG_ENDIAN ? at : at + 8);
            long low = in.getLong(order == ByteOrder.BIG_ENDIAN ? at + 8 : at);
            int exponent = (int) (high >>> 48) & MAX_EXPONENT;
            long fraction = (high << 16 >>> 1) | low >>> DROPPED_BITS;
            long dropped = low & ((1L << DROPPED_BITS) - 1);
            exact &= dropped == 0;
            if (exponent == MAX_EXPONENT) {
                // A NaN must not turn into infinity.
                fraction |= fraction == 0 && dropped != 0 ? 1L << 62 : 0;
            } else if (dropped + (fraction & 1) > 1L << (DROPPED_BITS - 1)) {
                fraction = fraction + 1 & Long.MAX_VALUE;
                exponent += fraction == 0 ? 1 : 0;
            }
            out.putLong(at, fraction | (exponent == 0 ? 0 : Long.MIN_VALUE));
            out.putLong(at + 8, (high >>> 63) << 15 | exponent);
        }
        return exact;
    }
}
