package io.openpmd4j.internal.codec;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.nio.ByteBuffer;

/** A codec that works on ranges of arrays, as the compression libraries do. */
abstract class ArrayCodec implements Codec {
    private static final int MAX_ARRAY_BYTES = Integer.MAX_VALUE - 8;

    /** Returns the number of bytes produced. The room is at least {@link #maxEncodedSize}. */
    abstract int encode(byte[] in, int from, int length, byte[] out, int to, int room);

    /** Returns the number of bytes produced. */
    abstract int decode(byte[] in, int from, int length, byte[] out, int to, int room);

    @Override
    public final void encode(ByteBuffer raw, ByteBuffer encoded) {
        ByteBuffer in = withArray(raw);
        int from = in.arrayOffset() + in.position();
        int to = encoded.arrayOffset() + encoded.position();
        int produced = encode(in.array(), from, in.remaining(), encoded.array(), to, encoded.remaining());
        raw.position(raw.limit());
        encoded.position(encoded.position() + produced);
    }

    @Override
    public final void decode(ByteBuffer encoded, ByteBuffer raw) {
        ByteBuffer in = withArray(encoded);
        int from = in.arrayOffset() + in.position();
        int to = raw.arrayOffset() + raw.position();
        int produced = decode(in.array(), from, in.remaining(), raw.array(), to, raw.remaining());
        encoded.position(encoded.limit());
        raw.position(raw.position() + produced);
    }

    static int arraySize(long bytes) {
        if (bytes > MAX_ARRAY_BYTES) {
            throw new UnsupportedFeatureException(
                    "a compressed chunk may need " + bytes + " bytes, but must stay under 2 GiB; use smaller chunks");
        }
        return (int) bytes;
    }

    static DamagedDataException tooLong(String codec, int room) {
        return new DamagedDataException(codec + " data decodes to more than the expected " + room + " bytes");
    }

    /** Read-only buffers hide their array. */
    private static ByteBuffer withArray(ByteBuffer buffer) {
        return buffer.hasArray()
                ? buffer
                : ByteBuffer.allocate(buffer.remaining())
                        .put(buffer.duplicate())
                        .flip();
    }
}
