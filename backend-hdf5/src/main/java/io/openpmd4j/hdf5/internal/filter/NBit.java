package io.openpmd4j.hdf5.internal.filter;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.codec.CodecChain;
import io.openpmd4j.internal.codec.Decoder;
import java.nio.ByteBuffer;

/**
 * Filter 5, which leaves out the bits that a datatype does not use.
 *
 * <pre>client values  count  1 if all bits are used  elements  class  bytes  1 if big-endian  used bits  lowest used bit</pre>
 */
final class NBit implements Decoder {
    private static final int NUMBER = 1;

    private final int[] values;

    NBit(int[] clientValues) {
        Filters.requireValues(clientValues, 3, "n-bit");
        values = clientValues;
    }

    @Override
    public void decode(ByteBuffer encoded, ByteBuffer raw) {
        if (values[1] != 0) {
            CodecChain.of().decode(encoded, raw);
            return;
        }
        if (values.length != 8 || values[3] != NUMBER || values[4] > Long.BYTES) {
            throw new UnsupportedFeatureException("the n-bit filter is supported for plain numbers of up to 64 bits");
        }
        int size = values[4];
        int used = values[6];
        int lowest = values[7];
        if (size < 1 || used < 1 || lowest < 0 || (long) used + lowest > 8L * size) {
            throw Filters.invalidValues(values, "n-bit");
        }
        if (Integer.toUnsignedLong(values[2]) * size > raw.remaining()) {
            throw new DamagedDataException("n-bit data expands to more than " + raw.remaining() + " bytes");
        }
        PackedBits in = new PackedBits(encoded, "n-bit");
        for (int i = 0; i < values[2]; i++) {
            PackedBits.put(raw, in.read(used) << lowest, size, values[5] != 0);
        }
    }
}
