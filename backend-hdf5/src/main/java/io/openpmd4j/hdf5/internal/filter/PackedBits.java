package io.openpmd4j.hdf5.internal.filter;

import io.openpmd4j.error.DamagedDataException;
import java.nio.ByteBuffer;

/** Reads numbers that follow each other without padding, each with its highest bit first. */
final class PackedBits {
    private final ByteBuffer bytes;
    private final String filter;

    /** The unread bits are the lowest {@code held}. */
    private long window;

    private int held;

    /** Consumes {@code encoded}. */
    PackedBits(ByteBuffer encoded, String filter) {
        this.filter = filter;
        bytes = encoded.slice();
        encoded.position(encoded.limit());
    }

    /** Reads 0 to 64 bits. */
    long read(int count) {
        if (count > Integer.SIZE) {
            return read(count - Integer.SIZE) << Integer.SIZE | read(Integer.SIZE);
        }
        while (held < count) {
            takeByte();
        }
        held -= count;
        return window >>> held & ((1L << count) - 1);
    }

    /** Reads zeros and the one that ends them, and returns the number of zeros. */
    long readUnary() {
        long zeros = 0;
        while (unread() == 0) {
            zeros += held;
            held = 0;
            takeByte();
        }
        int afterOne = Long.SIZE - 1 - Long.numberOfLeadingZeros(unread());
        zeros += held - 1 - afterOne;
        held = afterOne;
        return zeros;
    }

    private long unread() {
        return window & ((1L << held) - 1);
    }

    private void takeByte() {
        if (!bytes.hasRemaining()) {
            throw new DamagedDataException(filter + " data is cut short");
        }
        window = window << 8 | (bytes.get() & 0xff);
        held += 8;
    }

    /** Stores the lowest bytes of a number. */
    static void put(ByteBuffer out, long value, int size, boolean bigEndian) {
        for (int i = 0; i < size; i++) {
            out.put((byte) (value >> (8 * (bigEndian ? size - 1 - i : i))));
        }
    }
}
