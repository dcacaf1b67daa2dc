package io.openpmd4j.hdf5.internal.filter;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.codec.CodecChain;
import io.openpmd4j.internal.codec.Decoder;
import java.nio.ByteBuffer;

/**
 * Filter 6, which stores how far each element lies above the chunk's minimum; for floats, in units of a power of ten.
 *
 * <pre>
 * client values  method  digits or bits  elements  1 for floats  bytes  signed  1 if big-endian  1 with a fill value  fill value
 * chunk          bits:u32  8:u8  minimum:u64  unused:u64  distances; or, if they would need all bits, little-endian elements
 * </pre>
 *
 * A distance with all bits set stands for the fill value.
 */
final class ScaleOffset implements Decoder {
    private static final int DECIMAL_DIGITS = 0;
    private static final int INTEGER = 2;

    private final int method;
    private final int factor;
    private final long count;
    private final int size;
    private final boolean bigEndian;
    private final boolean hasFill;
    private final long fill;

    ScaleOffset(int[] clientValues) {
        Filters.requireValues(clientValues, 10, "scale-offset");
        method = clientValues[0];
        factor = clientValues[1];
        count = Integer.toUnsignedLong(clientValues[2]);
        size = clientValues[4];
        bigEndian = clientValues[6] != 0;
        hasFill = clientValues[7] != 0;
        fill = Integer.toUnsignedLong(clientValues[8]) | (long) clientValues[9] << Integer.SIZE;
        if (method != DECIMAL_DIGITS && method != INTEGER) {
            throw new UnsupportedFeatureException("the scale-offset filter's method " + method + " is not supported");
        }
        if (Integer.bitCount(size) != 1 || size > Long.BYTES || size < (method == INTEGER ? 1 : Float.BYTES)) {
            throw Filters.invalidValues(clientValues, "scale-offset");
        }
    }

    @Override
    public void decode(ByteBuffer encoded, ByteBuffer raw) {
        if (method == INTEGER && factor == 8 * size) {
            CodecChain.of().decode(encoded, raw);
            return;
        }
        PackedBits in = new PackedBits(encoded, "scale-offset");
        long bits = littleEndian(in, Integer.BYTES);
        long minimumBytes = in.read(8);
        if (bits > 8L * size || minimumBytes != Long.BYTES || count * size > raw.remaining()) {
            throw new DamagedDataException("scale-offset data has " + count + " elements of " + bits
                    + " bits above a minimum of " + minimumBytes + " bytes, for a chunk of " + raw.remaining());
        }
        long minimum = littleEndian(in, Long.BYTES);
        in.read(Long.SIZE);
        double unit = Math.pow(10, factor);
        for (long i = 0; i < count; i++) {
            long element =
                    bits == 8L * size ? littleEndian(in, size) : restore(in.read((int) bits), bits, minimum, unit);
            PackedBits.put(raw, element, size, bigEndian);
        }
    }

    /** Returns an element's bits. Like HDF5, it computes float32 in float32. */
    private long restore(long distance, long bits, long minimum, double unit) {
        if (hasFill && distance == (1L << bits) - 1) {
            return fill;
        } else if (method == INTEGER) {
            return minimum + distance;
        } else if (size == Float.BYTES) {
            return Float.floatToRawIntBits((float) distance / (float) unit + Float.intBitsToFloat((int) minimum));
        }
        return Double.doubleToRawLongBits((double) distance / unit + Double.longBitsToDouble(minimum));
    }

    private static long littleEndian(PackedBits in, int bytes) {
        return Long.reverseBytes(in.read(8 * bytes)) >>> (Long.SIZE - 8 * bytes);
    }
}
