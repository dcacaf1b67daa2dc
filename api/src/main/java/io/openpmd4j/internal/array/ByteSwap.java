package io.openpmd4j.internal.array;

import io.openpmd4j.data.DataType;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Turns big-endian elements into little-endian ones, and back. */
public final class ByteSwap {
    private ByteSwap() {}

    /** Reverses the bytes of each number among the buffer's remaining bytes; its position stays. */
    public static void inPlace(ByteBuffer bytes, DataType type) {
        ByteBuffer big = bytes.slice().order(ByteOrder.BIG_ENDIAN);
        ByteBuffer little = bytes.slice().order(ByteOrder.LITTLE_ENDIAN);
        switch (type.partType().size()) {
            case 1 -> {}
            case 2 -> little.asShortBuffer().put(big.asShortBuffer());
            case 4 -> little.asIntBuffer().put(big.asIntBuffer());
            case 8 -> little.asLongBuffer().put(big.asLongBuffer());
            default -> throw new UnsupportedFeatureException("big-endian " + type + " is not supported");
        }
    }
}
