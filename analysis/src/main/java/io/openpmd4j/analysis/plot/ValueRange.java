package io.openpmd4j.analysis.plot;

import java.util.Arrays;

/**
 * What a scale must span. Where there are no finite values, all three are NaN.
 *
 * @param minimum the smallest finite value
 * @param maximum the largest finite value
 * @param smallestMagnitude the smallest magnitude above zero, where a logarithmic scale starts; NaN if there is none
 */
public record ValueRange(double minimum, double maximum, double smallestMagnitude) {
    /** The range of no values. */
    public static final ValueRange NONE = new ValueRange(Double.NaN, Double.NaN, Double.NaN);

    /** Returns the range of the finite ones of some values. */
    public static ValueRange of(double... values) {
        return new ValueRange(
                Arrays.stream(values).filter(Double::isFinite).min().orElse(Double.NaN),
                Arrays.stream(values).filter(Double::isFinite).max().orElse(Double.NaN),
                Arrays.stream(values)
                        .filter(value -> value != 0 && Double.isFinite(value))
                        .map(Math::abs)
                        .min()
                        .orElse(Double.NaN));
    }

    /** Returns the range that spans this and another. */
    public ValueRange union(ValueRange other) {
        return new ValueRange(
                of(minimum, other.minimum).minimum,
                of(maximum, other.maximum).maximum,
                of(smallestMagnitude, other.smallestMagnitude).minimum);
    }

    double reach() {
        return Math.max(-minimum, maximum);
    }
}
