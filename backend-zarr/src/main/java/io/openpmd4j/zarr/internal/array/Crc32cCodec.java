package io.openpmd4j.zarr.internal.array;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.codec.Codec;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/** Zarr 3's {@code crc32c}: the bytes, then their CRC-32C as a little-endian uint32. */
final class Crc32cCodec implements Codec {
    @Override
    public int maxEncodedSize(int rawSize) {
        return rawSize + Integer.BYTES;
    }

    @Override
    public void encode(ByteBuffer raw, ByteBuffer encoded) {
        int sum = checksum(raw);
        encoded.put(raw).slice().order(ByteOrder.LITTLE_ENDIAN).putInt(sum);
        encoded.position(encoded.position() + Integer.BYTES);
    }

    @Override
    public void decode(ByteBuffer encoded, ByteBuffer raw) {
        int length = encoded.remaining() - Integer.BYTES;
        if (length < 0 || length > raw.remaining()) {
            throw new DamagedDataException("crc32c data has " + encoded.remaining() + " bytes; expected 4 to "
                    + (raw.remaining() + Integer.BYTES));
        }
        ByteBuffer content = encoded.slice(encoded.position(), length);
        int stored = encoded.slice().order(ByteOrder.LITTLE_ENDIAN).getInt(length);
        int computed = checksum(content);
        if (stored != computed) {
            throw new DamagedDataException("the crc32c checksum is " + Integer.toHexString(stored)
                    + ", but the bytes give " + Integer.toHexString(computed));
        }
        raw.put(content);
        encoded.position(encoded.limit());
    }

    private static int checksum(ByteBuffer bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes.duplicate());
        return (int) crc.getValue();
    }
}
