package io.openpmd4j.cli.internal.plot;

import io.openpmd4j.analysis.Extremes;
import io.openpmd4j.analysis.Field;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.stream.DoubleStream;

/** The two values that a picture shows for each block of a field: its extremes, or their logarithms. */
final class Envelope {
    private final long[] shape;
    private final double[] minima;
    private final double[] maxima;
    private final boolean log;

    /** The range of all finite values of the field, as shown. */
    final DoubleSummaryStatistics range = new DoubleSummaryStatistics();

    Envelope(Field field, boolean log, int... mostBlocks) {
        Extremes extremes = field.extremes(mostBlocks);
        this.log = log;
        shape = extremes.shape();
        minima = extremes.minima();
        maxima = extremes.maxima();
        DoubleStream.concat(Arrays.stream(minima), Arrays.stream(maxima))
                .map(value -> log ? logarithm(value) : value)
                .filter(Double::isFinite)
                .forEach(range);
        if (log && range.getCount() > 0) {
            range.accept(logarithm(extremes.smallestMagnitude()));
        }
        long[] lengths = field.shape();
        int pitch = 1;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            if (shape[axis] < lengths[axis]) {
                overlap(pitch, blocks(axis));
            }
            pitch *= blocks(axis);
        }
    }

    int blocks(int axis) {
        return (int) shape[axis];
    }

    /** Returns one of a block's two values. */
    double value(int block, boolean upper) {
        double low = minima[block];
        double high = maxima[block];
        if (!log) {
            return upper ? high : low;
        }
        // How near the samples of a wave come to its zeros is a matter of chance.
        double value = low < 0 && high > 0 ? Math.max(-low, high) : upper ? high : low;
        return value == 0 && low != high ? range.getMin() : logarithm(value);
    }

    /**
     * Lets each block take in the next along an axis. A wave that is too fast to be drawn then has a whole period in every
     * block, and cannot beat with the blocks.
     */
    private void overlap(int pitch, int count) {
        for (int block = 0; block < minima.length; block++) {
            if (block / pitch % count + 1 < count && !Double.isNaN(minima[block + pitch])) {
                minima[block] = Math.min(minima[block], minima[block + pitch]);
                maxima[block] = Math.max(maxima[block], maxima[block + pitch]);
            }
        }
    }

    private static double logarithm(double value) {
        return Math.log10(Math.abs(value));
    }
}
