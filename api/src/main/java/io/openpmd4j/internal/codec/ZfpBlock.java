package io.openpmd4j.internal.codec;

import io.openpmd4j.data.DataType;
import java.util.Arrays;
import java.util.HexFormat;

/**
 * Decodes zfp's blocks of 4 values along each axis, one after the other.
 *
 * <pre>
 * floats              0, if all are zero; or  1  exponent  integers
 * floats, reversible  0, if all are zero; or  1 0  exponent  integers; or  1 1  integers that are the floats' bits
 * integers            [reversible: planes less one]  bit planes, from the highest
 * bit plane           a bit for each coefficient that has had a one; then, while a 1 announces another one, the zeros before it
 * </pre>
 *
 * The coefficients are negabinary, in the order of their frequency, and transformed along each axis.
 */
final class ZfpBlock {
    /** For 1 to 4 axes, where in a block each coefficient belongs. No rule gives the order among equal frequencies. */
    private static final String[] ORDERS = {
        "00010203",
        "0001040502080609030c0a070d0b0e0f",
        "0001041014110502082015061218092124030c3016192528220a07131c0d3134"
                + "29261a171d350b232c0e32382a1b272d1e36393c330f2b2e3a3d371f3e3b2f3f",
        "00010410400550114441140208208054514515061242184809602124818490030c30c0555246164919582564619491850aa0228882"
                + "280713431c4c0d703134c1c4d056596595a189298626a41a989268624a5347174d1d5c357471d4d1c50b23832c8c0eb032"
                + "38c2c8e05aa566999669a8a28a2a575d75d51b4b632787936c2d8d9c1e4eb1b436727839c6d2d8c9e1e40ff033ccc33ca9"
                + "a69a6a5b67976d9d5eb57679d6d9e5a38b2b8e2eac3ab8b2e8e2caf1cd3dc737f41fdcd37c734faaa79b6b9e6ead7ab9b6"
                + "e9e6da5ff577ddd77df2ce3ecb3bf82fece3bcb38fabaebaeaf6de7edb7bf96fede7bdb79ffcf3cf3faffabbeeebbefdf7"
                + "df7ffefbefbfff"
    };

    private static final long NEGATIVE_PLACES = 0xaaaa_aaaa_aaaa_aaaaL;

    /** The bits of the last block's elements, with the first axis as the fastest. */
    final long[] values;

    private final ZfpBits in;
    private final ZfpMode mode;
    private final boolean floats;
    private final int width;
    private final int axes;
    private final byte[] order;
    private final long[] coefficients;

    /** Where the current block breaks off. */
    private long end;

    ZfpBlock(ZfpBits in, ZfpMode mode, DataType type, int axes) {
        this.in = in;
        this.mode = mode;
        this.axes = axes;
        floats = type.isFloat();
        width = 8 * type.size();
        order = HexFormat.of().parseHex(ORDERS[axes - 1]);
        values = new long[order.length];
        coefficients = new long[order.length];
    }

    void next() {
        long start = in.position();
        end = start + mode.maxBits();
        if (!floats) {
            readIntegers(mode.maxPlanes());
        } else if (!in.readFlag()) {
            Arrays.fill(values, 0);
        } else if (mode.isReversible() && in.readFlag()) {
            readIntegers(0);
            long magnitude = -1L >>> (Long.SIZE - width + 1);
            for (int i = 0; i < values.length; i++) {
                values[i] ^= values[i] < 0 ? magnitude : 0;
            }
        } else {
            int exponent = width == Float.SIZE ? (int) in.read(8) - 127 : (int) in.read(11) - 1023;
            readIntegers(Math.min(mode.maxPlanes(), exponent - mode.minExponent() + 2 * axes + 2));
            scale(exponent);
        }
        in.skip(Math.max(0, start + mode.minBits() - in.position()));
    }

    /** Each step rounds as it does in zfp, so float32 is computed in float32. */
    private void scale(int exponent) {
        if (width == Float.SIZE) {
            float unit = Math.scalb(1f, exponent - (width - 2));
            for (int i = 0; i < values.length; i++) {
                values[i] = Float.floatToRawIntBits(unit * (float) values[i]);
            }
        } else {
            double unit = Math.scalb(1.0, exponent - (width - 2));
            for (int i = 0; i < values.length; i++) {
                values[i] = Double.doubleToRawLongBits(unit * (double) values[i]);
            }
        }
    }

    /** A reversible block states its own number of planes. */
    private void readIntegers(int lossyPlanes) {
        int planes = mode.isReversible() ? (int) in.read(Integer.numberOfTrailingZeros(width)) + 1 : lossyPlanes;
        Arrays.fill(coefficients, 0);
        int significant = 0;
        for (int plane = 1; plane <= Math.min(planes, width) && in.position() < end; plane++) {
            significant = readPlane(1L << (width - plane), significant);
        }
        for (int i = 0; i < values.length; i++) {
            values[order[i] & 0xff] = wrapped((coefficients[i] ^ NEGATIVE_PLACES) - NEGATIVE_PLACES);
        }
        for (int stride = values.length / 4; stride > 0; stride /= 4) {
            for (int outer = 0; outer < values.length; outer += 4 * stride) {
                for (int first = outer; first < outer + stride; first++) {
                    if (mode.isReversible()) {
                        sumDifferences(first, stride);
                    } else {
                        undoTransform(first, stride);
                    }
                }
            }
        }
    }

    /** Returns how many coefficients reach up to the last that has had a one. */
    private int readPlane(long bit, int significant) {
        int plain = (int) Math.min(significant, end - in.position());
        for (int first = 0; first < plain; first += ZfpBits.AT_ONCE) {
            for (long ones = in.read(Math.min(ZfpBits.AT_ONCE, plain - first)); ones != 0; ones &= ones - 1) {
                coefficients[first + Long.numberOfTrailingZeros(ones)] |= bit;
            }
        }
        int next = significant;
        while (next < coefficients.length && in.position() < end && in.readFlag()) {
            // The one is not written where it can only be the last coefficient's, or where the block breaks off.
            next += in.readZeros((int) Math.min(coefficients.length - 1 - next, end - in.position()));
            coefficients[next++] |= bit;
        }
        return next;
    }

    /** The inverse of the lifting scheme, whose halvings round down. */
    private void undoTransform(int at, int stride) {
        long mean = values[at];
        long square = values[at + 2 * stride];
        long slope = wrapped(values[at + stride] + (values[at + 3 * stride] >> 1));
        long cube = values[at + 3 * stride] - (slope >> 1);
        long inner = mean + square;
        long outer = mean - square;
        values[at] = wrapped(outer - (cube - slope));
        values[at + stride] = wrapped(inner + (slope + cube));
        values[at + 2 * stride] = wrapped(inner - (slope + cube));
        values[at + 3 * stride] = wrapped(outer + (cube - slope));
    }

    /** The reversible mode stores a value and its first, second and third difference. */
    private void sumDifferences(int at, int stride) {
        long value = values[at];
        long first = values[at + stride];
        long second = values[at + 2 * stride];
        values[at + stride] = wrapped(value + first);
        values[at + 2 * stride] = wrapped(value + 2 * first + second);
        values[at + 3 * stride] = wrapped(value + 3 * (first + second) + values[at + 3 * stride]);
    }

    private long wrapped(long value) {
        return width == Integer.SIZE ? (int) value : value;
    }
}
