package io.openpmd4j.internal.codec;

import io.openpmd4j.error.DamagedDataException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The start of a Blosc 1 or Blosc 2 chunk, little-endian.
 *
 * <pre>version:u8  compressor version:u8  flags:u8  element size:u8  raw size:i32  block size:i32  stored size:i32</pre>
 *
 * @param flags the constants below, and the compressor in the top three bits
 * @param storedSize the size of the whole chunk, with this header
 */
public record BloscHeader(int version, int flags, int elementBytes, int rawSize, int blockSize, int storedSize) {
    /** The size of the header. */
    public static final int BYTES = 16;

    static final int BLOSC1_VERSION = 2;

    static final int BYTE_SHUFFLE = 0x01;
    static final int UNCOMPRESSED = 0x02;
    static final int BIT_SHUFFLE = 0x04;
    static final int DELTA = 0x08;
    static final int UNSPLIT = 0x10;
    static final int COMPRESSOR_SHIFT = 5;

    static final int BLOSCLZ = 0;
    static final int LZ4 = 1;
    static final int SNAPPY = 2;
    static final int ZLIB = 3;
    static final int ZSTD = 4;

    /** Reads the header at the buffer's position, which stays where it is. The rest of the chunk need not be there. */
    public static BloscHeader read(ByteBuffer chunk) {
        if (chunk.remaining() < BYTES) {
            throw new DamagedDataException(
                    "Blosc chunk has " + chunk.remaining() + " bytes; its header needs " + BYTES);
        }
        ByteBuffer in = chunk.slice().order(ByteOrder.LITTLE_ENDIAN);
        BloscHeader header = new BloscHeader(
                in.get(0) & 0xff, in.get(2) & 0xff, in.get(3) & 0xff, in.getInt(4), in.getInt(8), in.getInt(12));
        if (header.version == 0
                || header.elementBytes == 0
                || header.rawSize < 0
                || (header.blockSize <= 0 && header.rawSize > 0)
                || header.storedSize < header.size()) {
            throw new DamagedDataException("not a Blosc chunk: " + header);
        }
        return header;
    }

    void write(byte[] out, int to) {
        out[to] = (byte) version;
        out[to + 1] = 1;
        out[to + 2] = (byte) flags;
        out[to + 3] = (byte) elementBytes;
        LittleEndian.putInt(out, to + 4, rawSize);
        LittleEndian.putInt(out, to + 8, blockSize);
        LittleEndian.putInt(out, to + 12, storedSize);
    }

    /** Returns the name of the compressor. */
    public String compressor() {
        return switch (flags >> COMPRESSOR_SHIFT) {
            case LZ4 -> "lz4";
            case SNAPPY -> "snappy";
            case ZLIB -> "zlib";
            case ZSTD -> "zstd";
            default -> "blosclz";
        };
    }

    /** Returns whether bytes or bits are regrouped, as they are taken to be in Blosc 2. */
    public boolean isShuffled() {
        return has(BYTE_SHUFFLE) || has(BIT_SHUFFLE);
    }

    boolean has(int flag) {
        return (flags & flag) == flag;
    }

    /** Both shuffle flags together announce the 16 further bytes of Blosc 2. */
    boolean isExtended() {
        return has(BYTE_SHUFFLE | BIT_SHUFFLE);
    }

    int size() {
        return isExtended() ? 2 * BYTES : BYTES;
    }

    /** Returns whether a block of this size can have one stream for each byte of an element, by the rule of Blosc 1. */
    static boolean canSplit(int blockSize, int elementBytes) {
        return elementBytes <= 16 && blockSize / elementBytes >= 128;
    }
}
