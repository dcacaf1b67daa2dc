package io.openpmd4j.analysis;

/**
 * The statistics of one quantity, over its finite values. Where there are none, all but the counts are NaN.
 *
 * @param count the number of finite values
 * @param notFinite the number of values that were left out, being NaN or infinite or having such a weight
 * @param minimum the smallest value
 * @param maximum the largest value
 * @param mean the weighted mean
 * @param spread the weighted standard deviation, with the sum of the weights as its divisor
 */
public record Summary(long count, long notFinite, double minimum, double maximum, double mean, double spread) {
    /** Returns the root of the weighted mean square, which is taken about zero. */
    public double rms() {
        return Math.hypot(mean, spread);
    }
}
