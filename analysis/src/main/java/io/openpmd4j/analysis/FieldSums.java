package io.openpmd4j.analysis;

import java.util.Arrays;

/**
 * Takes the moments of the values that are not zero, in blocks of a fixed number of them. Leaving zeros to the caller
 * makes the result the same whether they were stored or not. For one thread.
 */
final class FieldSums {
    private final double[] ones;
    private final double[] block;
    private int size;
    private Moments moments = new Moments();

    /** Makes room for a field of {@code count} values. */
    FieldSums(long count) {
        block = new double[(int) Math.min(Moments.BLOCK, count)];
        ones = new double[block.length];
        Arrays.fill(ones, 1);
    }

    void add(double[] values, int count) {
        for (int done = 0; done < count; ) {
            int end = Math.min(count, done + block.length - size);
            size = copyNonZero(values, done, end, block, size);
            done = end;
            if (size == block.length) {
                endBlock();
            }
        }
    }

    /** Returns the moments of what was added, and starts over. */
    Moments finish() {
        endBlock();
        Moments result = moments;
        moments = new Moments();
        return result;
    }

    private void endBlock() {
        moments.merge(Moments.of(block, null, new Weights(ones, size, size, size)));
        size = 0;
    }

    private static int copyNonZero(double[] values, int from, int to, double[] into, int at) {
        int next = at;
        for (int i = from; i < to; i++) {
            into[next] = values[i];
            next += values[i] != 0 ? 1 : 0;
        }
        return next;
    }
}
