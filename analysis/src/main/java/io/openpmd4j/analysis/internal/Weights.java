package io.openpmd4j.analysis.internal;

/**
 * The weights of one block of values.
 *
 * @param size how many of the array count
 * @param absolute the sum of their magnitudes
 */
public record Weights(double[] values, int size, double total, double absolute) {
    public static Weights of(double[] values, int size) {
        double total = 0;
        double absolute = 0;
        for (int i = 0; i < size; i++) {
            total += values[i];
            absolute += Math.abs(values[i]);
        }
        return new Weights(values, size, total, absolute);
    }

    /** Returns the weighted sum of other values. */
    public double sumOf(double[] factors) {
        double sum = 0;
        for (int i = 0; i < size; i++) {
            sum += values[i] * factors[i];
        }
        return sum;
    }
}
