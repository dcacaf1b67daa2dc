package io.openpmd4j.internal.codec;

import io.openpmd4j.error.DamagedDataException;
import java.nio.ByteBuffer;

/**
 * A reversible transformation of bytes. Thread-safe. Both buffers are heap buffers; each call consumes all remaining
 * bytes of the first, and advances the second by what it produced.
 */
public interface Codec {
    /** Returns the room that {@link #encode} may need. */
    int maxEncodedSize(int rawSize);

    void encode(ByteBuffer raw, ByteBuffer encoded);

    /**
     * Decodes into the remaining room of {@code raw}, which bounds the work whatever the input claims. The caller checks
     * that as many bytes came out as it expected.
     *
     * @throws DamagedDataException if the input is invalid or decodes to more than there is room for
     */
    void decode(ByteBuffer encoded, ByteBuffer raw);
}
