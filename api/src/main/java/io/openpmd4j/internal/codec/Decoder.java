package io.openpmd4j.internal.codec;

import io.openpmd4j.error.UnsupportedFeatureException;
import java.nio.ByteBuffer;

/** A codec that only other programs write. */
public interface Decoder extends Codec {
    /** Well above what compressors add to data that they cannot shrink. */
    @Override
    default int maxEncodedSize(int rawSize) {
        return (int) Math.min(Integer.MAX_VALUE, rawSize + rawSize / 4L);
    }

    @Override
    default void encode(ByteBuffer raw, ByteBuffer encoded) {
        throw new UnsupportedFeatureException("this compression can only be read");
    }
}
