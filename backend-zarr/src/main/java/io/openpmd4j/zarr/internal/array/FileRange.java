package io.openpmd4j.zarr.internal.array;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.codec.Codec;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.storage.ByteRange;
import io.openpmd4j.internal.storage.ReadableFile;
import java.nio.ByteBuffer;

/** The bytes of one chunk or shard, known to lie inside their file. */
record FileRange(ReadableFile file, long position, long length) {
    /** A chunk that is far longer than its decoded size is damaged. This allows for the headers of other encoders. */
    private static final int FOREIGN_SLACK_BYTES = 64 << 10;

    static FileRange whole(ReadableFile file) {
        return new FileRange(file, 0, file.size());
    }

    ByteRange toByteRange() {
        return new ByteRange(file.path(), position, length);
    }

    /** Decodes these bytes into the remaining space of a heap buffer, and advances its position. */
    void decode(Codec codec, ByteBuffer into) {
        long plausible = Math.min(Integer.MAX_VALUE - 8, into.remaining() * 5L / 4 + FOREIGN_SLACK_BYTES);
        if (length > plausible && length > codec.maxEncodedSize(into.remaining())) {
            throw new DamagedDataException(
                    length + " bytes are stored for at most " + into.remaining() + " decoded ones");
        }
        try (PooledBuffer stored = PooledBuffer.heap((int) length)) {
            file.read(stored.buffer(), position);
            codec.decode(stored.buffer().flip(), into);
        }
    }
}
