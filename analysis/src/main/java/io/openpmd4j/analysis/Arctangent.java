package io.openpmd4j.analysis;

/**
 * {@link Math#atan2} to within three units in the last place, at a fraction of its cost. The angle is that of the
 * next lower slope in a table, plus a short series for the rest. No branch depends on the quadrant.
 */
final class Arctangent {
    private static final int STEPS = 64;

    /** For each octant of the upper half plane, the angles at which the smaller over the larger coordinate is k / STEPS. */
    private static final double[] ANGLES = new double[4 * (STEPS + 1)];

    /** For each octant, whether the angle rises or falls with that ratio. */
    private static final double[] DIRECTIONS = {1, -1, -1, 1};

    static {
        for (int k = 0; k <= STEPS; k++) {
            ANGLES[4 * k] = StrictMath.atan2(k, STEPS);
            ANGLES[4 * k + 1] = StrictMath.atan2(STEPS, k);
            ANGLES[4 * k + 2] = StrictMath.atan2(k, -STEPS);
            ANGLES[4 * k + 3] = StrictMath.atan2(STEPS, -k);
        }
    }

    private Arctangent() {}

    static double of(double y, double x) {
        // The bits of magnitudes are ordered as they are, and integers compare without a branch.
        long width = Double.doubleToRawLongBits(Math.abs(x));
        long height = Double.doubleToRawLongBits(Math.abs(y));
        long steep = (width - height) >> 63;
        long swap = (width ^ height) & steep;
        double ratio = Double.longBitsToDouble(height ^ swap) / Double.longBitsToDouble(width ^ swap);
        if (Double.isNaN(ratio)) {
            return Math.atan2(y, x);
        }
        int octant = (int) (steep & 1 | Double.doubleToRawLongBits(x) >>> 63 << 1);
        int k = (int) (ratio * STEPS);
        double slope = k * (1.0 / STEPS);
        double rest = (ratio - slope) / (1 + ratio * slope);
        double square = rest * rest;
        double series = rest
                + rest * square * (square * (1.0 / 5) - 1.0 / 3 + square * square * (square * (1.0 / 9) - 1.0 / 7));
        return Math.copySign(ANGLES[4 * k + octant] + DIRECTIONS[octant] * series, y);
    }
}
