package io.openpmd4j.hdf5.internal.filter;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.codec.Codec;
import java.nio.ByteBuffer;

/**
 * Reads the framing that the LZ4 and bitshuffle filters share. Its numbers are big-endian.
 *
 * <pre>decodedSize:u64  blockSize:u32  (size:u32  bytes)*</pre>
 */
final class BlockStream {
    static final int HEADER_BYTES = 12;

    private final ByteBuffer in;
    private final String filter;
    private final int decodedBytes;
    private final int blockBytes;

    /** Consumes {@code encoded}, which must decode to at most {@code room} bytes. */
    BlockStream(ByteBuffer encoded, int room, String filter) {
        this.filter = filter;
        in = encoded.slice();
        encoded.position(encoded.limit());
        ByteBuffer header = take(HEADER_BYTES);
        long size = header.getLong();
        if (size < 0 || size > room) {
            throw new DamagedDataException(
                    filter + " data expands to " + Long.toUnsignedString(size) + " bytes; expected " + room);
        }
        decodedBytes = (int) size;
        blockBytes = (int) Math.min(Integer.toUnsignedLong(header.getInt()), Integer.MAX_VALUE);
    }

    int decodedBytes() {
        return decodedBytes;
    }

    int blockBytes() {
        return blockBytes;
    }

    ByteBuffer nextBlock() {
        return take(take(Integer.BYTES).getInt());
    }

    ByteBuffer take(int count) {
        if (count < 0 || count > in.remaining()) {
            throw new DamagedDataException(filter + " data is cut short");
        }
        ByteBuffer part = in.slice(in.position(), count);
        in.position(in.position() + count);
        return part;
    }

    /** Decodes a block that must fill {@code target}. */
    void decode(Codec codec, ByteBuffer block, ByteBuffer target) {
        codec.decode(block, target);
        if (target.hasRemaining()) {
            throw new DamagedDataException("a block of " + filter + " data is " + target.remaining() + " bytes short");
        }
    }
}
