package io.openpmd4j.zarr.internal.array;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.codec.Codec;
import io.openpmd4j.internal.codec.Codecs;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The {@code lz4} of numcodecs: the decoded size as a little-endian int32, then one LZ4 block. */
final class SizedLz4Codec implements Codec {
    private final Codec block = Codecs.lz4Block();

    @Override
    public int maxEncodedSize(int rawSize) {
        return Integer.BYTES + block.maxEncodedSize(rawSize);
    }

    @Override
    public void encode(ByteBuffer raw, ByteBuffer encoded) {
        encoded.slice().order(ByteOrder.LITTLE_ENDIAN).putInt(raw.remaining());
        block.encode(raw, encoded.position(encoded.position() + Integer.BYTES));
    }

    @Override
    public void decode(ByteBuffer encoded, ByteBuffer raw) {
        if (encoded.remaining() < Integer.BYTES) {
            throw new DamagedDataException("lz4 data has " + encoded.remaining() + " bytes; its size alone takes 4");
        }
        int declared = encoded.slice().order(ByteOrder.LITTLE_ENDIAN).getInt();
        int start = raw.position();
        block.decode(encoded.position(encoded.position() + Integer.BYTES), raw);
        if (raw.position() - start != declared) {
            throw new DamagedDataException(
                    "lz4 data decodes to " + (raw.position() - start) + " bytes, but declares " + declared);
        }
    }
}
