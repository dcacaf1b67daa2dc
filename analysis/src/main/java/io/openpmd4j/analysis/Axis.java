package io.openpmd4j.analysis;

import java.util.Arrays;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.LongToDoubleFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Where the samples of a {@link Field} lie along one of its axes, in SI units. */
public final class Axis {
    private final String label;
    private final String unit;
    private final long length;
    private final double spacing;
    private final LongToDoubleFunction coordinates;

    Axis(String label, String unit, long length, double spacing, LongToDoubleFunction coordinates) {
        this.label = label;
        this.unit = unit;
        this.length = length;
        this.spacing = spacing;
        this.coordinates = coordinates;
    }

    /** Returns the name, such as {@code z}. */
    public String label() {
        return label;
    }

    /** Returns the unit of the coordinates, such as {@code m}. */
    public String unit() {
        return unit;
    }

    /** Returns the number of samples. */
    public long length() {
        return length;
    }

    /** Returns the distance between neighbouring samples. */
    public double spacing() {
        return spacing;
    }

    /** Returns where a sample lies. */
    public double coordinate(long index) {
        return coordinates.applyAsDouble(Objects.checkIndex(index, length));
    }

    /** Returns where all samples lie. */
    public double[] coordinates() {
        double[] all = ResultArrays.doubles(length, "the coordinates of " + label, "take a stride");
        Arrays.setAll(all, coordinates::applyAsDouble);
        return all;
    }

    /** Returns the index of the sample nearest to a position; nothing if that is more than half a cell away. */
    public OptionalLong nearest(double position) {
        if (length == 0) {
            return OptionalLong.empty();
        }
        long index = below(position);
        if (index + 1 < length && Math.abs(coordinate(index + 1) - position) < Math.abs(coordinate(index) - position)) {
            index++;
        }
        // The allowance keeps a position on the very edge of a cell inside, however it was rounded.
        double reach = Math.abs(spacing) * (0.5 + 1e-9) + 4 * Math.ulp(coordinate(index));
        return Math.abs(coordinate(index) - position) <= reach ? OptionalLong.of(index) : OptionalLong.empty();
    }

    /** Returns the last sample that does not lie beyond a position, or the first if all do. */
    long below(double position) {
        double direction = Math.signum(spacing);
        long low = 0;
        long high = length - 1;
        while (low < high) {
            long middle = high - (high - low) / 2;
            if (direction * coordinate(middle) <= direction * position) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    Axis window(long first, long step, long count) {
        return new Axis(label, unit, count, spacing * step, index -> coordinate(first + index * step));
    }

    /** Returns the label and the range, such as {@code z from 0.0 to 2.0 m}. */
    @Override
    public String toString() {
        return length == 0
                ? label + " with no samples"
                : (label + " from " + coordinate(0) + " to " + coordinate(length - 1) + " " + unit).strip();
    }

    /** Returns whether another axis has the same label, unit, spacing and coordinates. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Axis that
                && label.equals(that.label)
                && unit.equals(that.unit)
                && length == that.length
                && Double.compare(spacing, that.spacing) == 0
                && LongStream.range(0, length)
                        .allMatch(index -> Double.compare(coordinate(index), that.coordinate(index)) == 0);
    }

    @Override
    public int hashCode() {
        return Objects.hash(label, unit, length, spacing);
    }
}
