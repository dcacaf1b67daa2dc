package io.openpmd4j.internal.codec;

import io.openpmd4j.error.DamagedDataException;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;

/** One bare LZ4 block, with no frame and no size in front. */
final class Lz4Codec extends ArrayCodec {
    /** Blosc's default is 5, and those who choose it expect the fast compressor. */
    private static final int HIGHEST_FAST_LEVEL = 5;

    private final LZ4Factory factory = LZ4Factory.fastestInstance();
    private final LZ4Compressor compressor;

    private Lz4Codec(int level) {
        compressor = level <= HIGHEST_FAST_LEVEL ? factory.fastCompressor() : factory.highCompressor(level);
    }

    static ArrayCodec of(int level) {
        return new Lz4Codec(level);
    }

    @Override
    public int maxEncodedSize(int rawSize) {
        return arraySize((long) rawSize + rawSize / 255 + 16);
    }

    @Override
    int encode(byte[] in, int from, int length, byte[] out, int to, int room) {
        return compressor.compress(in, from, length, out, to, room);
    }

    @Override
    int decode(byte[] in, int from, int length, byte[] out, int to, int room) {
        if (length == 0) {
            throw new DamagedDataException("lz4 data is empty; expected a block");
        }
        try {
            return factory.safeDecompressor().decompress(in, from, length, out, to, room);
        } catch (LZ4Exception | IndexOutOfBoundsException e) {
            throw new DamagedDataException("lz4 data is invalid, or decodes to more than " + room + " bytes", e);
        }
    }
}
