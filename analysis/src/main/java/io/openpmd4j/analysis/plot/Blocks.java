package io.openpmd4j.analysis.plot;

import io.openpmd4j.analysis.Axis;
import io.openpmd4j.analysis.Extremes;
import io.openpmd4j.analysis.Field;

/** The two values that a picture shows for each block of a field: its extremes. */
final class Blocks {
    /** Of all finite values of the field. */
    final ValueRange range;

    private final long[] shape;
    private final double[] minima;
    private final double[] maxima;

    Blocks(Field field, int... mostBlocks) {
        Extremes extremes = field.extremes(mostBlocks);
        shape = extremes.shape();
        minima = extremes.minima();
        maxima = extremes.maxima();
        range = new ValueRange(
                ValueRange.of(minima).minimum(), ValueRange.of(maxima).maximum(), extremes.smallestMagnitude());
        long[] lengths = field.shape();
        int pitch = 1;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            if (shape[axis] < lengths[axis]) {
                overlap(pitch, count(axis));
            }
            pitch *= count(axis);
        }
    }

    /** Returns the part of a field whose cells reach into the limits of its axes; where none does, the nearest. */
    static Field withinLimits(Field whole, Style style) {
        Field field = whole;
        for (Axis axis : whole.axes()) {
            Style.Limits limits = style.limitsOf(axis.label());
            if (!limits.equals(Style.Limits.OPEN) && axis.spacing() != 0) {
                // A cell that only touches a limit stays out.
                double inward = 1e-6 * Math.abs(axis.spacing());
                long one = nearest(axis, limits.low() + inward);
                long other = nearest(axis, limits.high() - inward);
                field = field.range(axis.label(), Math.min(one, other), Math.abs(other - one) + 1);
            }
        }
        return field;
    }

    /** Returns what the cells of an axis span. Its smallest magnitude is that of the first edge above zero. */
    static ValueRange edges(Axis axis) {
        double half = axis.spacing() / 2;
        ValueRange ends = ValueRange.of(axis.coordinate(0) - half, axis.coordinate(axis.length() - 1) + half);
        return new ValueRange(
                ends.minimum(), ends.maximum(), Math.max(ends.minimum(), ends.minimum() > 0 ? 0 : Math.abs(half)));
    }

    int count(int axis) {
        return (int) shape[axis];
    }

    /** Returns one of a block's two values. */
    double value(int block, boolean upper, Scale scale) {
        double low = minima[block];
        double high = maxima[block];
        if (scale != Scale.LOG) {
            return upper ? high : low;
        }
        // How near the samples of a wave come to its zeros is a matter of chance.
        double value = low < 0 && high > 0 ? Math.max(-low, high) : upper ? high : low;
        return value == 0 && low != high ? range.smallestMagnitude() : value;
    }

    private static long nearest(Axis axis, double place) {
        return axis.nearest(place).orElse((place - axis.coordinate(0)) / axis.spacing() < 0 ? 0 : axis.length() - 1);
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
}
