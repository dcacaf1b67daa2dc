package io.openpmd4j.internal.codec;

import io.openpmd4j.error.DamagedDataException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Reads the remaining bytes of a buffer as bits, the lowest of each byte first. */
final class ZfpBits {
    /** What one unaligned word is certain to hold. */
    static final int AT_ONCE = 56;

    private final ByteBuffer bytes;
    private final long end;
    private long position;

    ZfpBits(ByteBuffer encoded) {
        bytes = encoded.slice().order(ByteOrder.LITTLE_ENDIAN);
        end = 8L * bytes.limit();
    }

    long position() {
        return position;
    }

    long remaining() {
        return end - position;
    }

    boolean readFlag() {
        return read(1) != 0;
    }

    /** Reads up to {@link #AT_ONCE} bits, of which the first becomes the lowest. */
    long read(int count) {
        long bits = peek() & ((1L << count) - 1);
        skip(count);
        return bits;
    }

    /** Reads zeros and the one that ends them, but at most {@code limit} bits. Returns the number of zeros. */
    int readZeros(int limit) {
        int zeros = 0;
        while (zeros < limit) {
            int window = Math.min(AT_ONCE, limit - zeros);
            int found = Long.numberOfTrailingZeros(peek());
            if (found < window) {
                skip(found + 1);
                return zeros + found;
            }
            skip(window);
            zeros += window;
        }
        return zeros;
    }

    void skip(long count) {
        position += count;
        if (position > end) {
            throw new DamagedDataException("zfp data is cut short");
        }
    }

    private long peek() {
        int at = (int) (position >> 3);
        long word = 0;
        if (at <= bytes.limit() - Long.BYTES) {
            word = bytes.getLong(at);
        } else {
            for (int i = bytes.limit() - 1; i >= at; i--) {
                word = word << 8 | (bytes.get(i) & 0xff);
            }
        }
        return word >>> (position & 7);
    }
}
