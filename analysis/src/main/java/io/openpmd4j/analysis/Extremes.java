package io.openpmd4j.analysis;

import io.openpmd4j.analysis.internal.mesh.Samples;
import io.openpmd4j.analysis.internal.mesh.View;
import io.openpmd4j.analysis.internal.stream.ResultArrays;
import io.openpmd4j.data.Box;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * The smallest and the largest finite value in each block of a {@link Field}. Unlike a stride, they lose no thin feature and
 * turn no fast wave into a slow one. Along an axis of n samples in k blocks, the sample i lies in the block ⌊i k / n⌋.
 */
public final class Extremes {
    /** For each axis, the first sample of each block, and then the length. */
    private final long[][] starts;

    private final Box blocks;
    private final double[] minima;
    private final double[] maxima;

    /** How many samples each block has seen. */
    private final long[] seen;

    private double smallestMagnitude = Double.POSITIVE_INFINITY;

    private Extremes(Box samples, int[] mostBlocks, String place) {
        starts = new long[samples.rank()][];
        long[] shape = new long[samples.rank()];
        Arrays.setAll(shape, axis -> Math.min(mostBlocks[axis], samples.extent(axis)));
        blocks = Box.whole(shape);
        String remedy = "take fewer blocks";
        minima = ResultArrays.doubles(blocks.count(), place, remedy);
        maxima = ResultArrays.doubles(blocks.count(), place, remedy);
        seen = ResultArrays.longs(blocks.count(), place, remedy);
        Arrays.fill(minima, Double.POSITIVE_INFINITY);
        Arrays.fill(maxima, Double.NEGATIVE_INFINITY);
        for (int axis = 0; axis < shape.length; axis++) {
            long length = samples.extent(axis);
            long count = Math.max(1, shape[axis]);
            starts[axis] = ResultArrays.longs(count + 1, place, remedy);
            Arrays.setAll(starts[axis], block -> length / count * block + (length % count * block + count - 1) / count);
        }
    }

    static Extremes of(View view, int[] mostBlocks) {
        Samples samples = view.samples;
        Extremes extremes = new Extremes(View.onAxes(view.box(), view.shownAxes()), mostBlocks, samples.place());
        if (view.box().count() > 0 && samples.isUniform()) {
            extremes.addToRest(view.firstValue());
        } else if (view.box().count() > 0) {
            Consumer<Box> reader = view.reader(
                    Double.NaN, (piece, values) -> extremes.add(View.onAxes(piece, view.shownAxes()), values));
            view.storedPieces().forEachRemaining(parts -> parts.forEach(reader));
            if (samples.coverage().isComplete()) {
                extremes.addToRest(0);
            }
        }
        return extremes;
    }

    /** Returns the number of blocks along each axis, slowest first. */
    public long[] shape() {
        return blocks.extent();
    }

    /** Returns the smallest value of each block, flat and row-major; NaN for a block without a finite one. */
    public double[] minima() {
        return withNan(minima);
    }

    /** Returns the largest value of each block, flat and row-major; NaN for a block without a finite one. */
    public double[] maxima() {
        return withNan(maxima);
    }

    /** Returns the smallest finite magnitude above zero, where a logarithmic scale starts; NaN if there is none. */
    public double smallestMagnitude() {
        return Double.isFinite(smallestMagnitude) ? smallestMagnitude : Double.NaN;
    }

    /** Adds the values of a box of samples that is not empty. */
    private void add(Box piece, double[] values) {
        int last = piece.rank() - 1;
        if (last < 0) {
            addRun(0, values, 0, 1);
            return;
        }
        int at = 0;
        for (Box row : piece.split(piece.extent(last))) {
            long first = 0;
            for (int axis = 0; axis < last; axis++) {
                first = (first + blockOf(axis, row.offset(axis))) * blocks.extent(axis + 1);
            }
            long sample = row.offset(last);
            for (int block = blockOf(last, sample); sample < row.end(last); block++) {
                int count = (int) (Math.min(row.end(last), starts[last][block + 1]) - sample);
                addRun((int) first + block, values, at, count);
                at += count;
                sample += count;
            }
        }
    }

    /** Gives one value to all samples that were not added. */
    private void addToRest(double value) {
        double[] one = {value};
        for (int block = 0; block < seen.length; block++) {
            long size = 1;
            int rest = block;
            for (int axis = blocks.rank() - 1; axis >= 0; axis--) {
                int index = (int) (rest % blocks.extent(axis));
                size *= starts[axis][index + 1] - starts[axis][index];
                rest /= (int) blocks.extent(axis);
            }
            if (seen[block] < size) {
                addRun(block, one, 0, 1);
            }
        }
    }

    private void addRun(int block, double[] values, int from, int count) {
        double low = minima[block];
        double high = maxima[block];
        double least = smallestMagnitude;
        for (int i = from; i < from + count; i++) {
            double value = values[i];
            if (Double.isFinite(value)) {
                low = Math.min(low, value);
                high = Math.max(high, value);
                least = value == 0 ? least : Math.min(least, Math.abs(value));
            }
        }
        minima[block] = low;
        maxima[block] = high;
        smallestMagnitude = least;
        seen[block] += count;
    }

    private int blockOf(int axis, long sample) {
        int found = Arrays.binarySearch(starts[axis], sample);
        return found >= 0 ? found : -found - 2;
    }

    private static double[] withNan(double[] values) {
        return Arrays.stream(values)
                .map(value -> Double.isFinite(value) ? value : Double.NaN)
                .toArray();
    }
}
