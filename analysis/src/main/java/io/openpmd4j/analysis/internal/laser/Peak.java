package io.openpmd4j.analysis.internal.laser;

/**
 * The Gaussian {@code height exp(-(i - centre)² / width²)} that fits evenly spaced values best, by least squares. Its
 * centre and width count samples, and are NaN if the values have no peak that a Gaussian describes.
 *
 * @param misfit the root mean square of what the Gaussian leaves, over that of the values
 */
public record Peak(double centre, double width, double misfit) {
    /** A Gaussian has three parameters. */
    public static final int LEAST_VALUES = 3;

    private static final Peak NONE = new Peak(Double.NaN, Double.NaN, Double.NaN);
    private static final int MAX_STEPS = 200;

    /** Takes Levenberg-Marquardt steps from the highest value and the width at which that has fallen to 1/e. */
    public static Peak fitting(double[] values) {
        int top = indexOfLargest(values, 0);
        if (values.length < LEAST_VALUES || !(values[top] > 0)) {
            return NONE;
        }
        double[] scaled = new double[values.length];
        int above = 0;
        double squares = 0;
        for (int i = 0; i < values.length; i++) {
            scaled[i] = values[i] / values[top];
            above += scaled[i] > 1 / Math.E ? 1 : 0;
            squares += scaled[i] * scaled[i];
        }
        double[] best = {1, top, above / 2.0};
        double least = squaredRests(scaled, best);
        double damping = 1e-3;
        for (int turn = 0; turn < MAX_STEPS && damping < 1e12; turn++) {
            double[] next = step(scaled, best, damping);
            double rests = squaredRests(scaled, next);
            if (rests < least) {
                best = next;
                least = rests;
                damping /= 10;
            } else {
                damping *= 10;
            }
        }
        double width = Math.abs(best[2]);
        // The fit of a plane wave's envelope only grows.
        return Double.isFinite(least) && width <= values.length
                ? new Peak(best[1], width, Math.sqrt(least / squares))
                : NONE;
    }

    /** Returns the first index, from one on, of the largest value that is not NaN. */
    public static int indexOfLargest(double[] values, int from) {
        int top = from;
        for (int i = from + 1; i < values.length; i++) {
            top = values[i] > values[top] || Double.isNaN(values[top]) ? i : top;
        }
        return top;
    }

    /** Returns where, between the samples, the Gaussian through one value and its two neighbours has its top. */
    public static double refined(double[] values, int top) {
        // Neighbours that are rounding errors belong to a wave that fits the box exactly.
        if (top == 0
                || top + 1 >= values.length
                || !(Math.min(values[top - 1], values[top + 1]) > 1e-7 * values[top])) {
            return top;
        }
        double before = Math.log(values[top - 1] / values[top]);
        double after = Math.log(values[top + 1] / values[top]);
        return before > 0 || before + after == 0 ? top : top + (before - after) / (2 * (before + after));
    }

    private static double squaredRests(double[] values, double[] gaussian) {
        double sum = 0;
        for (int i = 0; i < values.length; i++) {
            double distance = (i - gaussian[1]) / gaussian[2];
            double rest = values[i] - gaussian[0] * Math.exp(-distance * distance);
            sum += rest * rest;
        }
        return sum;
    }

    private static double[] step(double[] values, double[] gaussian, double damping) {
        // The normal equations, with their right side as a fourth column.
        double[][] system = new double[3][4];
        for (int i = 0; i < values.length; i++) {
            double distance = (i - gaussian[1]) / gaussian[2];
            double shape = Math.exp(-distance * distance);
            double slope = 2 * gaussian[0] * shape * distance / gaussian[2];
            double[] terms = {shape, slope, slope * distance, values[i] - gaussian[0] * shape};
            for (int row = 0; row < 3; row++) {
                for (int column = 0; column < 4; column++) {
                    system[row][column] += terms[row] * terms[column] * (row == column ? 1 + damping : 1);
                }
            }
        }
        for (int pivot = 0; pivot < 3; pivot++) {
            for (int row = 0; row < 3; row++) {
                double factor = row == pivot ? 0 : system[row][pivot] / system[pivot][pivot];
                for (int column = 0; column < 4; column++) {
                    system[row][column] -= factor * system[pivot][column];
                }
            }
        }
        double[] next = gaussian.clone();
        for (int row = 0; row < 3; row++) {
            next[row] += system[row][3] / system[row][row];
        }
        return next;
    }
}
