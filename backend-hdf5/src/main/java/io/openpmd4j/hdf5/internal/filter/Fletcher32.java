package io.openpmd4j.hdf5.internal.filter;

import io.openpmd4j.internal.codec.TrailingChecksum;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/**
 * Filter 3: two sums over big-endian 16-bit words, modulo 65535. The first adds the words, and the second each value that the
 * first has had.
 *
 * <p>Word by word that would take as long as zstd does. So the words are laid out in rows of four, each a long, and each column
 * keeps two sums of its own. Loops for vector instructions are faster still, but take a fresh JVM 0.15 s to compile. The words
 * are read little-endian: modulo 65535, swapping the bytes of a word multiplies it by 256, which can wait until the end.
 */
final class Fletcher32 extends TrailingChecksum {
    private static final int MODULUS = 65535;
    /** The second sum of a column still fits 32 bits after this many rows. */
    private static final int MAX_ROWS = 360;

    /** As a constant it would be loaded again for each row, and not kept in a register. */
    private final long evenWords;

    Fletcher32() {
        super("Fletcher-32");
        evenWords = 0x0000_FFFF_0000_FFFFL;
    }

    /** Before version 1.6.3, libhdf5 swapped the bytes of each sum. */
    @Override
    protected boolean matches(int stored, int computed) {
        return stored == computed || stored == Integer.rotateLeft(Integer.reverseBytes(computed), 16);
    }

    @Override
    protected int checksum(ByteBuffer bytes) {
        LongBuffer all = bytes.order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
        long[] rows = new long[MAX_ROWS];
        Sums sums = new Sums();
        while (all.hasRemaining()) {
            int count = Math.min(MAX_ROWS, all.remaining());
            all.get(rows, 0, count);
            sums.add(rows, count);
        }
        int rest = bytes.remaining() % Long.BYTES;
        rows[0] = 0;
        for (int i = 0; i < rest; i++) {
            rows[0] |= Byte.toUnsignedLong(bytes.get(bytes.limit() - rest + i)) << (Byte.SIZE * i);
        }
        sums.add(rows, 1);
        // Each word of padding has added the first sum once more.
        long second = sums.second + (MODULUS - (Long.BYTES - rest) / 2) * sums.first;
        return (int) (reduce(second << 8) << 16 | reduce(sums.first << 8));
    }

    private final class Sums {
        long first;
        long second;

        void add(long[] rows, int count) {
            // The sums of whole rows may wrap. Less those of the odd columns, they give those of the even ones.
            long rowFirst = 0;
            long rowSecond = 0;
            long oddFirst = 0;
            long oddSecond = 0;
            for (int i = 0; i < count; i++) {
                // The second sums lag a row behind, so that no addition waits for another.
                rowSecond += rowFirst;
                rowFirst += rows[i];
                oddSecond += oddFirst;
                oddFirst += (rows[i] >>> 16) & evenWords;
            }
            rowSecond += rowFirst;
            oddSecond += oddFirst;
            long evenFirst = rowFirst - (oddFirst << 16);
            long evenSecond = rowSecond - (oddSecond << 16);
            // A column's second sum steps a row at a time, which for column k is k steps too many.
            long excess = bothHalves(oddFirst) + 2 * ((evenFirst >>> 32) + (oddFirst >>> 32));
            second = reduce(second + 4 * (count * first + bothHalves(evenSecond) + bothHalves(oddSecond)) - excess);
            first = reduce(first + bothHalves(evenFirst) + bothHalves(oddFirst));
        }

        private static long bothHalves(long pair) {
            return (pair >>> 32) + (pair & 0xFFFF_FFFFL);
        }
    }

    /** In ones' complement, a positive multiple of the modulus is the modulus and not zero. */
    private static long reduce(long sum) {
        return sum == 0 ? 0 : (sum - 1) % MODULUS + 1;
    }
}
