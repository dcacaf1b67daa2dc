package io.openpmd4j.hdf5.internal.filter;

import io.openpmd4j.internal.codec.TrailingChecksum;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/**
 * Filter 3: a Fletcher checksum over big-endian 16-bit words, modulo 65535. Word by word it would take as long as zstd does,
 * so four words are summed at once, in the lanes of a {@code long}. They are read little-endian: modulo 65535, swapping the
 * bytes of a word multiplies it by 256, which can wait until the end.
 */
final class Fletcher32 extends TrailingChecksum {
    private static final int MODULUS = 65535;
    private static final long EVEN_WORDS = 0x0000ffff0000ffffL;
    /** The second sum over a quarter of this many words still fits a lane of 32 bits. */
    private static final int STRETCH_BYTES = 2048;

    Fletcher32() {
        super("Fletcher-32");
    }

    /** Before version 1.6.3, libhdf5 swapped the bytes of each sum. */
    @Override
    protected boolean matches(int stored, int computed) {
        return stored == computed || stored == Integer.rotateLeft(Integer.reverseBytes(computed), 16);
    }

    @Override
    protected int checksum(ByteBuffer bytes) {
        bytes.order(ByteOrder.LITTLE_ENDIAN);
        long[] stretch = new long[Math.min(STRETCH_BYTES, bytes.remaining()) / Long.BYTES];
        LongBuffer longs = bytes.asLongBuffer();
        Sums sums = new Sums();
        while (longs.hasRemaining()) {
            int count = Math.min(stretch.length, longs.remaining());
            longs.get(stretch, 0, count);
            sums.addAll(stretch, count);
        }
        bytes.position(bytes.position() + Long.BYTES * longs.position());
        while (bytes.hasRemaining()) {
            sums.first += bytes.remaining() > 1 ? bytes.getChar() : bytes.get() & 0xff;
            sums.second += sums.first;
        }
        return (int) (reduce(sums.second << 8) << 16 | reduce(sums.first << 8));
    }

    /** The sum of the words, and the sum of all values that the first has had. */
    private static final class Sums {
        long first;
        long second;

        void addAll(long[] stretch, int count) {
            long all = 0;
            long allSummed = 0;
            long odd = 0;
            long oddSummed = 0;
            for (int i = 0; i < count; i++) {
                all += stretch[i];
                odd += stretch[i] >>> 16 & EVEN_WORDS;
                allSummed += all;
                oddSummed += odd;
            }
            long even = all - (odd << 16);
            long evenSummed = allSummed - (oddSummed << 16);
            // A lane's own second sum steps four words at a time, which is k steps too many for the word at place k.
            long excess = low(odd) + 2 * (even >>> 32) + 3 * (odd >>> 32);
            second = reduce(second + 4 * (count * first + both(evenSummed) + both(oddSummed)) - excess);
            first = reduce(first + both(even) + both(odd));
        }
    }

    private static long low(long lanes) {
        return lanes & 0xffffffffL;
    }

    private static long both(long lanes) {
        return low(lanes) + (lanes >>> 32);
    }

    /** In ones' complement, a positive multiple of the modulus is the modulus and not zero. */
    private static long reduce(long sum) {
        return sum == 0 ? 0 : (sum - 1) % MODULUS + 1;
    }
}
