package io.openpmd4j.hdf5.internal.filter;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.codec.Codec;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Filter 3: the data, then a little-endian Fletcher checksum over its big-endian 16-bit words. */
final class Fletcher32 implements Codec {
    private static final int MODULUS = 65535;

    /** The sums over this many bytes cannot overflow a {@code long}, so the modulus is taken only that often. */
    private static final int STRETCH_BYTES = 1 << 20;

    @Override
    public int maxEncodedSize(int rawSize) {
        return rawSize + Integer.BYTES;
    }

    @Override
    public void encode(ByteBuffer raw, ByteBuffer encoded) {
        int checksum = checksum(raw.array(), raw.arrayOffset() + raw.position(), raw.remaining());
        encoded.put(raw);
        encoded.put(ByteBuffer.allocate(Integer.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(0, checksum));
    }

    @Override
    public void decode(ByteBuffer encoded, ByteBuffer raw) {
        int length = encoded.remaining() - Integer.BYTES;
        if (length < 0 || length > raw.remaining()) {
            throw new DamagedDataException("a chunk with a checksum has " + encoded.remaining() + " bytes; expected "
                    + maxEncodedSize(raw.remaining()));
        }
        int computed = checksum(encoded.array(), encoded.arrayOffset() + encoded.position(), length);
        int stored = encoded.slice().order(ByteOrder.LITTLE_ENDIAN).getInt(length);
        // Before version 1.6.3, libhdf5 swapped the bytes of each sum.
        if (stored != computed && stored != Integer.rotateLeft(Integer.reverseBytes(computed), 16)) {
            throw new DamagedDataException("the Fletcher-32 checksum of a chunk is wrong");
        }
        raw.put(encoded.slice(encoded.position(), length));
        encoded.position(encoded.limit());
    }

    private static int checksum(byte[] bytes, int from, int length) {
        long words = 0;
        long sums = 0;
        int end = from + length;
        for (int at = from; at < end; ) {
            for (int stop = at + Math.min(STRETCH_BYTES, end - at); at < stop; at += 2) {
                words += (bytes[at] & 0xff) << 8 | (at + 1 < end ? bytes[at + 1] & 0xff : 0);
                sums += words;
            }
            words = reduce(words);
            sums = reduce(sums);
        }
        return (int) (sums << 16 | words);
    }

    /** In ones' complement, a positive multiple of the modulus is the modulus and not zero. */
    private static long reduce(long sum) {
        return sum == 0 ? 0 : (sum - 1) % MODULUS + 1;
    }
}
