package io.openpmd4j.analysis;

import io.openpmd4j.analysis.internal.Weights;
import io.openpmd4j.analysis.internal.mesh.Samples;
import io.openpmd4j.analysis.internal.mesh.View;
import io.openpmd4j.analysis.internal.stream.OrderedTasks;
import io.openpmd4j.data.Box;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Takes the moments of the values that are not zero, in blocks of a fixed number of them. Adding the zeros last
 * makes the result the same whether they were stored or not. An instance serves one thread.
 */
final class FieldSums {
    private final double[] ones;
    private final double[] block;
    private int size;
    private Moments moments = new Moments();

    /** Makes room for a field of {@code count} values. */
    private FieldSums(long count) {
        block = new double[(int) Math.min(Moments.BLOCK, count)];
        ones = new double[block.length];
        Arrays.fill(ones, 1);
    }

    /** Takes one pass over what is stored, on the series' threads. */
    static Summary over(View view) {
        Samples samples = view.samples;
        long count = view.box().count();
        if (count == 0) {
            return new Moments().summary();
        }
        if (samples.isUniform()) {
            // Adding zero drops the sign of a zero, as the pass over stored values does.
            return Moments.repeated(view.firstValue() + 0.0, count).summary();
        }
        Supplier<Function<List<Box>, Moments>> workers = () -> {
            FieldSums sums = new FieldSums(count);
            Consumer<Box> reader = view.reader(0, (piece, values) -> sums.add(values, (int) piece.count()));
            return parts -> {
                parts.forEach(reader);
                return sums.finish();
            };
        };

        Moments moments = new Moments();
        OrderedTasks.run(samples.threads(), view.storedPieces(), workers, moments::merge);
        moments.merge(Moments.repeated(0, count - view.unwrittenCount() - moments.size()));
        return moments.summary();
    }

    private void add(double[] values, int count) {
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
    private Moments finish() {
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
