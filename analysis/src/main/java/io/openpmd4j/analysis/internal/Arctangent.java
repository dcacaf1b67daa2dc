package io.openpmd4j.analysis.internal;

/**
 * {@link Math#atan2} to within three units in the last place, at a fraction of its cost. The angle is that of the
 * nearest slope in a table, plus a short series for the rest. No branch depends on the quadrant.
 */
public final class Arctangent {
    private static final int STEPS = 64;

    /** Adding this rounds a ratio to k / STEPS, and leaves k in the lowest bits. */
    private static final double ROUNDER = 0x1p52 / STEPS;

    /** For each octant, the angles at which the smaller over the larger coordinate is k / STEPS. */
    private static final double[] ANGLES = new double[8 * (STEPS + 1)];

    /** For each octant, whether the angle rises or falls with that ratio. */
    private static final double[] DIRECTIONS = {1, -1, -1, 1, -1, 1, 1, -1};

    static {
        for (int k = 0; k <= STEPS; k++) {
            double[] upper = {
                StrictMath.atan2(k, STEPS),
                StrictMath.atan2(STEPS, k),
                StrictMath.atan2(k, -STEPS),
                StrictMath.atan2(STEPS, -k)
            };
            for (int octant = 0; octant < 4; octant++) {
                ANGLES[8 * k + octant] = upper[octant];
                ANGLES[8 * k + 4 + octant] = -upper[octant];
            }
        }
    }

    private Arctangent() {}

    public static void of(double[] y, double[] x, double[] angles, int size) {
        // Short loops with no branch become vector instructions; one long loop would not.
        double[] slopes = new double[size];
        ratios(y, x, angles, slopes, size);
        rests(slopes, angles, size);
        series(angles, size);
        addTableAngles(y, x, slopes, angles, size);
    }

    /** Finds the smaller over the larger coordinate, and the nearest slope of the table plus ROUNDER. */
    private static void ratios(double[] y, double[] x, double[] ratios, double[] slopes, int size) {
        for (int i = 0; i < size; i++) {
            double ratio = Math.min(Math.abs(x[i]), Math.abs(y[i])) / Math.max(Math.abs(x[i]), Math.abs(y[i]));
            ratios[i] = ratio;
            slopes[i] = ratio + ROUNDER;
        }
    }

    /** Turns each ratio into the tangent of its angle less that of the table. */
    private static void rests(double[] slopes, double[] ratios, int size) {
        for (int i = 0; i < size; i++) {
            double slope = slopes[i] - ROUNDER;
            ratios[i] = (ratios[i] - slope) / (1 + ratios[i] * slope);
        }
    }

    private static void series(double[] rests, int size) {
        for (int i = 0; i < size; i++) {
            double square = rests[i] * rests[i];
            rests[i] -= rests[i] * square * (1.0 / 3 - square * (1.0 / 5 - square * (1.0 / 7)));
        }
    }

    private static void addTableAngles(double[] y, double[] x, double[] slopes, double[] angles, int size) {
        for (int i = 0; i < size; i++) {
            if (Double.isNaN(angles[i])) {
                angles[i] = Math.atan2(y[i], x[i]);
            } else {
                long xBits = Double.doubleToRawLongBits(x[i]);
                long yBits = Double.doubleToRawLongBits(y[i]);
                // The bits of magnitudes are ordered as these are.
                long steep = ((xBits & Long.MAX_VALUE) - (yBits & Long.MAX_VALUE)) >>> 63;
                int octant = (int) (steep + 2 * (xBits >>> 63) + 4 * (yBits >>> 63));
                int k = (int) Double.doubleToRawLongBits(slopes[i]);
                angles[i] = ANGLES[8 * k + octant] + DIRECTIONS[octant] * angles[i];
            }
        }
    }
}
