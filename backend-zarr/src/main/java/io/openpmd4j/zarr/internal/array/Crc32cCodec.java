package io.openpmd4j.zarr.internal.array;

import io.openpmd4j.internal.codec.TrailingChecksum;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** Zarr 3's {@code crc32c}: the bytes, then their CRC-32C as a little-endian uint32. */
final class Crc32cCodec extends TrailingChecksum {
    Crc32cCodec() {
        super("crc32c");
    }

    @Override
    protected int checksum(ByteBuffer bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        return (int) crc.getValue();
    }
}
