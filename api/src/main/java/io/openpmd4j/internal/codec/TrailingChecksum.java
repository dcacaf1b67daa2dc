package io.openpmd4j.internal.codec;

import io.openpmd4j.error.DamagedDataException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The bytes as they are, and then a little-endian checksum of 32 bits. In a {@link CodecChain} it costs no copy. */
public abstract class TrailingChecksum implements Codec {
    private final String name;

    protected TrailingChecksum(String name) {
        this.name = name;
    }

    /** Returns the checksum of the remaining bytes. It may move the buffer's position and change its order. */
    protected abstract int checksum(ByteBuffer bytes);

    protected boolean matches(int stored, int computed) {
        return stored == computed;
    }

    @Override
    public final int maxEncodedSize(int rawSize) {
        return ArrayCodec.arraySize((long) rawSize + Integer.BYTES);
    }

    @Override
    public final void encode(ByteBuffer raw, ByteBuffer encoded) {
        int start = encoded.position();
        append(encoded.put(raw), start);
    }

    @Override
    public final void decode(ByteBuffer encoded, ByteBuffer raw) {
        if (encoded.remaining() - Integer.BYTES > raw.remaining()) {
            throw new DamagedDataException("data with a " + name + " checksum has " + encoded.remaining()
                    + " bytes; expected " + maxEncodedSize(raw.remaining()));
        }
        raw.put(verified(encoded));
    }

    /** Adds the checksum of what lies between {@code start} and the buffer's position. */
    final void append(ByteBuffer encoded, int start) {
        int sum = checksum(encoded.slice(start, encoded.position() - start));
        encoded.putInt(encoded.order() == ByteOrder.LITTLE_ENDIAN ? sum : Integer.reverseBytes(sum));
    }

    /** Consumes a buffer, and returns a view of what comes before the checksum. */
    final ByteBuffer verified(ByteBuffer encoded) {
        int length = encoded.remaining() - Integer.BYTES;
        if (length < 0) {
            throw new DamagedDataException(encoded.remaining() + " bytes are too few for a " + name + " checksum");
        }
        ByteBuffer content = encoded.slice(encoded.position(), length).order(encoded.order());
        int stored = encoded.slice().order(ByteOrder.LITTLE_ENDIAN).getInt(length);
        int computed = checksum(content.duplicate());
        if (!matches(stored, computed)) {
            throw mismatch(name, stored, computed);
        }
        encoded.position(encoded.limit());
        return content;
    }

    public static DamagedDataException mismatch(String name, int stored, int computed) {
        return new DamagedDataException("the " + name + " checksum is " + Integer.toHexString(stored)
                + ", but the bytes give " + Integer.toHexString(computed));
    }
}
