package io.openpmd4j.analysis;

import io.openpmd4j.analysis.internal.mesh.Coordinates;
import io.openpmd4j.error.MisuseException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Equal bins of a particle quantity. Each holds its lower edge, and the last its upper edge too. */
public final class Bins {
    private final String quantity;
    private final int count;
    /** NaN until a range is given or found. */
    private final double minimum;

    private final double maximum;
    private final double width;

    private Bins(String quantity, int count, double minimum, double maximum) {
        this.quantity = quantity;
        this.count = count;
        this.minimum = minimum;
        this.maximum = maximum;
        width = (maximum - minimum) / count;
    }

    /** Returns bins that span all finite values, which takes one more pass over the particles. */
    public static Bins of(String quantity, int count) {
        if (count < 1) {
            throw new MisuseException("a histogram of " + quantity + " needs at least one bin, not " + count);
        }
        return new Bins(quantity, count, Double.NaN, Double.NaN);
    }

    /** Returns as many bins between two SI values. */
    public Bins between(double from, double to) {
        if (!(from < to && Double.isFinite(to - from))) {
            throw new MisuseException(
                    "the bins of " + quantity + " need a finite, rising range, not " + from + " to " + to);
        }
        return new Bins(quantity, count, from, to);
    }

    /** Returns as many bins for values with these extremes. One value lies in their middle, and with none they span 0 to 1. */
    public Bins covering(double least, double most) {
        if (least < most) {
            return between(least, most);
        }
        double margin = least == 0 ? 0.5 : Math.abs(least) / 2;
        return least == most ? between(least - margin, most + margin) : between(0, 1);
    }

    String quantity() {
        return quantity;
    }

    int count() {
        return count;
    }

    double width() {
        return width;
    }

    Coordinates centres(String unit) {
        return new Coordinates(quantity, unit, count, width, 0, index -> (edge(index) + edge(index + 1)) / 2);
    }

    double edge(long index) {
        return index == count ? maximum : minimum + index * width;
    }

    /** Adds this axis to row-major indices from {@code at} on. An index is -1 once a value lies in no bin. */
    void locate(double[] values, int size, int[] indices, int at) {
        for (int i = 0; i < size; i++) {
            int bin = indexOf(values[i]);
            int outer = indices[at + i];
            indices[at + i] = (bin | outer) < 0 ? -1 : outer * count + bin;
        }
    }

    /** Returns the bin of a value, or -1. */
    private int indexOf(double value) {
        if (!(value >= minimum && value <= maximum)) {
            return -1;
        }
        int index = Math.min(count - 1, (int) ((value - minimum) / width));
        // The quotient can be off by one next to an edge, and the edges decide.
        if (value < edge(index)) {
            return index - 1;
        }
        return index + 1 < count && value >= edge(index + 1) ? index + 1 : index;
    }

    Bins fittedTo(Particles particles) {
        if (!Double.isNaN(minimum)) {
            return this;
        }
        Summary values = particles.statistics(quantity);
        return covering(values.minimum(), values.maximum());
    }

    /** Returns whether other bins have the same quantity, count and range. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Bins that
                && quantity.equals(that.quantity)
                && count == that.count
                && Double.compare(minimum, that.minimum) == 0
                && Double.compare(maximum, that.maximum) == 0;
    }

    @Override
    public int hashCode() {
        return Objects.hash(quantity, count, minimum, maximum);
    }

    /** Returns the count, the quantity and any range, such as {@code 200 bins of z from 0.0 to 1.0}. */
    @Override
    public String toString() {
        return count
                + (count == 1 ? " bin of " : " bins of ")
                + quantity
                + (Double.isNaN(minimum) ? "" : " from " + minimum + " to " + maximum);
    }
}
