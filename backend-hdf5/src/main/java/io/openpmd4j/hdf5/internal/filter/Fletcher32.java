package io.openpmd4j.hdf5.internal.filter;

import io.openpmd4j.internal.codec.TrailingChecksum;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;

/**
 * Filter 3: two sums over big-endian 16-bit words, modulo 65535. The first adds the words, and the second each value that the
 * first has had.
 *
 * <p>Word by word that would take as long as zstd does. So the words are laid out in rows, and each column keeps two sums of its
 * own, in loops that the JIT compiler turns into vector instructions. The words are read little-endian: modulo 65535, swapping
 * the bytes of a word multiplies it by 256, which can wait until the end.
 */
final class Fletcher32 extends TrailingChecksum {
    private static final int MODULUS = 65535;
    /** With this many pairs of words in a row, all arrays stay in the first-level cache. A power of two is slower. */
    private static final int MAX_WIDTH = 600;
    /** The second sum of a column still fits 32 bits after this many rows. */
    private static final int MAX_ROWS = 256;

    private static final int ROWS_AT_ONCE = 4;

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
        int width = Math.min(MAX_WIDTH, bytes.remaining() / (ROWS_AT_ONCE * Integer.BYTES) + 1);
        int step = ROWS_AT_ONCE * Integer.BYTES * width;
        Columns columns = new Columns(width);
        IntBuffer pairs = bytes.order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
        for (int steps = bytes.remaining() / step; steps > 0; steps--) {
            columns.add(pairs);
        }
        int rest = bytes.remaining() % step;
        ByteBuffer padded = ByteBuffer.allocate(step).order(ByteOrder.LITTLE_ENDIAN);
        columns.add(padded.put(0, bytes, bytes.limit() - rest, rest).asIntBuffer());
        columns.fold();
        // Each word of padding has added the first sum once more.
        long second = columns.second + (MODULUS - (step - rest) / 2) * columns.first;
        return (int) (reduce(second << 8) << 16 | reduce(columns.first << 8));
    }

    /** The loops are vectorized only if each row is an array of its own, and each loop is short. */
    private static final class Columns {
        long first;
        long second;

        private final int[] a;
        private final int[] b;
        private final int[] c;
        private final int[] d;
        /** The sums of whole pairs, which may wrap, and of their high words. The difference gives those of the low words. */
        private final int[] pairFirst;

        private final int[] pairSecond;
        private final int[] highFirst;
        private final int[] highSecond;
        private int rows;

        Columns(int width) {
            a = new int[width];
            b = new int[width];
            c = new int[width];
            d = new int[width];
            pairFirst = new int[width];
            pairSecond = new int[width];
            highFirst = new int[width];
            highSecond = new int[width];
        }

        void add(IntBuffer pairs) {
            if (rows == MAX_ROWS) {
                fold();
            }
            pairs.get(a).get(b).get(c).get(d);
            addPairs();
            addHighWords();
            rows += ROWS_AT_ONCE;
        }

        private void addPairs() {
            for (int i = 0; i < a.length; i++) {
                int one = pairFirst[i] + a[i];
                int two = one + b[i];
                int three = two + c[i];
                int four = three + d[i];
                pairFirst[i] = four;
                pairSecond[i] += one + two + three + four;
            }
        }

        private void addHighWords() {
            for (int i = 0; i < a.length; i++) {
                int one = highFirst[i] + (a[i] >>> 16);
                int two = one + (b[i] >>> 16);
                int three = two + (c[i] >>> 16);
                int four = three + (d[i] >>> 16);
                highFirst[i] = four;
                highSecond[i] += one + two + three + four;
            }
        }

        /** A column's second sum steps a row at a time, which for the word at place k is k steps too many. */
        void fold() {
            long words = 2L * a.length;
            second += rows * words * first;
            for (int i = 0; i < a.length; i++) {
                long low = Integer.toUnsignedLong(pairFirst[i] - (highFirst[i] << 16));
                long lowSecond = Integer.toUnsignedLong(pairSecond[i] - (highSecond[i] << 16));
                first += low + highFirst[i];
                second += words * (lowSecond + Integer.toUnsignedLong(highSecond[i]));
                second -= 2L * i * low + (2L * i + 1) * highFirst[i];
            }
            first = reduce(first);
            second = reduce(second);
            for (int[] sums : new int[][] {pairFirst, pairSecond, highFirst, highSecond}) {
                Arrays.fill(sums, 0);
            }
            rows = 0;
        }
    }

    /** In ones' complement, a positive multiple of the modulus is the modulus and not zero. */
    private static long reduce(long sum) {
        return sum == 0 ? 0 : (sum - 1) % MODULUS + 1;
    }
}
