package io.openpmd4j.analysis;

import io.openpmd4j.analysis.internal.mesh.Coordinates;
import io.openpmd4j.analysis.internal.stream.ResultArrays;
import java.util.Arrays;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Where the samples of a {@link Field} lie along one of its axes, in SI units. */
public final class Axis {
    final Coordinates samples;

    Axis(Coordinates samples) {
        this.samples = samples;
    }

    /** Returns the name, such as {@code z}. */
    public String label() {
        return samples.label();
    }

    /** Returns the unit of the coordinates, such as {@code m}. */
    public String unit() {
        return samples.unit();
    }

    /** Returns the number of samples. */
    public long length() {
        return samples.length();
    }

    /** Returns the distance between neighbouring samples. */
    public double spacing() {
        return samples.spacing();
    }

    /** Returns where a sample lies. */
    public double coordinate(long index) {
        return samples.at(Objects.checkIndex(index, length()));
    }

    /** Returns where all samples lie. */
    public double[] coordinates() {
        double[] all = ResultArrays.doubles(length(), "the coordinates of " + label(), "take a stride");
        Arrays.setAll(all, samples::at);
        return all;
    }

    /** Returns the index of the sample nearest to a position; nothing if that is more than half a cell away. */
    public OptionalLong nearest(double position) {
        return samples.nearest(position);
    }

    /** As {@link #toString}, in units that give short numbers. */
    String span() {
        return length() == 0
                ? toString()
                : label() + " from " + Units.format(coordinate(0), coordinate(length() - 1), unit());
    }

    /** Returns the label and the range, such as {@code z from 0.0 to 2.0 m}. */
    @Override
    public String toString() {
        return length() == 0
                ? label() + " with no samples"
                : (label() + " from " + coordinate(0) + " to " + coordinate(length() - 1) + " " + unit()).strip();
    }

    /** Returns whether another axis has the same label, unit, spacing and coordinates. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Axis that
                && label().equals(that.label())
                && unit().equals(that.unit())
                && length() == that.length()
                && Double.compare(spacing(), that.spacing()) == 0
                && LongStream.range(0, length())
                        .allMatch(index -> Double.compare(coordinate(index), that.coordinate(index)) == 0);
    }

    @Override
    public int hashCode() {
        return Objects.hash(label(), unit(), length(), spacing());
    }
}
