package io.openpmd4j.bench;

import java.util.Arrays;

/**
 * What one load adds to a workload's checksum. A timed run takes one sample. With {@code DIGEST} set, every value and
 * its position count, and the array is wiped, so that a later load cannot pass on the values of this one.
 */
final class Checksum {
    private static final boolean DIGEST = Variables.isSet("DIGEST");

    /** So small that a workload's sum fits the nine digits printed. */
    private static final int MODULUS = 9973;

    private Checksum() {}

    static double of(double[] values, long count, int sample) {
        if (!DIGEST) {
            return values[sample];
        }
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += term(values[i], i);
        }
        Arrays.fill(values, 0, (int) count, Math.PI);
        return Math.floorMod(sum, MODULUS);
    }

    static double of(float[] values, int sample) {
        if (!DIGEST) {
            return values[sample];
        }
        long sum = 0;
        for (int i = 0; i < values.length; i++) {
            sum += term(values[i], i);
        }
        Arrays.fill(values, (float) Math.PI);
        return Math.floorMod(sum, MODULUS);
    }

    /** Every value of the workloads is a multiple of 2^-20. */
    private static long term(double value, int position) {
        return ((long) (value * 0x1p20)) * (position % 251 + 1);
    }
}
