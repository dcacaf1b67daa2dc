package io.openpmd4j.json.internal.syntax;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The 80-bit numbers of x86 in decimal. openPMD-api rounds them to doubles and writes the shortest digits of those, so a
 * number of up to 17 digits stands for the nearest double. Any other 80-bit number is written with 21, which identify it.
 */
final class LongDoubles {
    private static final int BYTES = DataType.LONG_DOUBLE.size();
    private static final int DOUBLE_DIGITS = 17;
    private static final int EXACT_DIGITS = 21;
    private static final int SIGN = 0x8000;
    private static final int NON_FINITE_EXPONENT = 0x7fff;

    /** The power of two of the significand's lowest bit, with the exponent field at 1. */
    private static final int LOWEST_POWER = -16445;

    private static final int BEYOND_DECIMAL_RANGE = 5000;

    private LongDoubles() {}

    static void put(double value, ByteBuffer out) {
        out.put(Attribute.of(DataType.LONG_DOUBLE, value).bytes());
    }

    static void put(BigDecimal number, double nearestDouble, ByteBuffer out) {
        boolean inDoubleRange = Double.isFinite(nearestDouble) && nearestDouble != 0;
        if ((inDoubleRange && number.precision() <= DOUBLE_DIGITS)
                || number.signum() == 0
                || Math.abs((long) number.precision() - number.scale()) > BEYOND_DECIMAL_RANGE) {
            put(nearestDouble, out);
            return;
        }
        BigInteger numerator = number.unscaledValue().abs().multiply(BigInteger.TEN.pow(Math.max(0, -number.scale())));
        BigInteger denominator = BigInteger.TEN.pow(Math.max(0, number.scale()));
        int power = Math.max(LOWEST_POWER, numerator.bitLength() - denominator.bitLength() - Long.SIZE);
        BigInteger significand = quotient(numerator, denominator, power);
        while (significand.bitLength() > Long.SIZE) {
            significand = quotient(numerator, denominator, ++power);
        }
        int exponent = significand.bitLength() < Long.SIZE ? 0 : power - LOWEST_POWER + 1;
        if (exponent >= NON_FINITE_EXPONENT) {
            put(nearestDouble, out);
        } else {
            out.putLong(significand.longValue()).putLong(exponent | (number.signum() < 0 ? SIGN : 0));
        }
    }

    /** Returns numerator / denominator / 2^power, rounded half to even. */
    private static BigInteger quotient(BigInteger numerator, BigInteger denominator, int power) {
        BigInteger divisor = denominator.shiftLeft(Math.max(0, power));
        BigInteger[] parts = numerator.shiftLeft(Math.max(0, -power)).divideAndRemainder(divisor);
        int half = parts[1].shiftLeft(1).compareTo(divisor);
        return half > 0 || (half == 0 && parts[0].testBit(0)) ? parts[0].add(BigInteger.ONE) : parts[0];
    }

    static double nearestDouble(ByteBuffer bytes, int index) {
        return attribute(bytes, index).asDouble();
    }

    /** Returns the digits of a finite number that no double equals, and otherwise null. */
    static @Nullable String digitsBeyondDouble(ByteBuffer bytes, int index) {
        Attribute number = attribute(bytes, index);
        boolean finite = (bytes.getShort(index * BYTES + Long.BYTES) & NON_FINITE_EXPONENT) != NON_FINITE_EXPONENT;
        if (!finite
                || bytes.getLong(index * BYTES) == 0
                || number.equals(Attribute.of(DataType.LONG_DOUBLE, number.asDouble()))) {
            return null;
        }
        BigDecimal rounded =
                new BigDecimal(Values.of(DataType.LONG_DOUBLE, number.bytes()).format(0));
        String digits = rounded.unscaledValue().abs().toString();
        return (rounded.signum() < 0 ? "-" : "") + digits.charAt(0) + "." + digits.substring(1)
                + "0".repeat(EXACT_DIGITS - digits.length()) + "E" + (digits.length() - 1 - rounded.scale());
    }

    private static Attribute attribute(ByteBuffer bytes, int index) {
        return Attribute.ofBytes(DataType.LONG_DOUBLE, bytes.slice(index * BYTES, BYTES))
                .withShape();
    }
}
