package io.openpmd4j.analysis.internal.laser;

import java.util.Arrays;

/**
 * The discrete Fourier transform of any length, by Bluestein's convolution. Commons Math takes only powers of two, and
 * JTransforms keeps threads of its own. For one thread.
 */
public final class Fourier {
    private final int length;

    /** The length of the transforms that do the work: a power of two. */
    private final int padded;

    private final double[] cosines;
    private final double[] sines;

    /** These hold pairs of real and imaginary parts, and are empty if the length is a power of two. */
    private final double[] chirp;

    private final double[] kernel;
    private final double[] work;

    public Fourier(int length) {
        this.length = length;
        boolean direct = Integer.bitCount(length) == 1;
        padded = direct ? length : Integer.highestOneBit(length) * 4;
        cosines = new double[padded / 2];
        sines = new double[padded / 2];
        Arrays.setAll(cosines, k -> Math.cos(2 * Math.PI * k / padded));
        Arrays.setAll(sines, k -> -Math.sin(2 * Math.PI * k / padded));
        chirp = new double[direct ? 0 : 2 * length];
        kernel = new double[direct ? 0 : 2 * padded];
        work = new double[kernel.length];
        if (!direct) {
            for (int k = 0; k < length; k++) {
                double phase = Math.PI * (double) ((long) k * k % (2L * length)) / length;
                chirp[2 * k] = Math.cos(phase);
                chirp[2 * k + 1] = -Math.sin(phase);
                for (int at : new int[] {k, (padded - k) % padded}) {
                    kernel[2 * at] = chirp[2 * k] / padded;
                    kernel[2 * at + 1] = -chirp[2 * k + 1] / padded;
                }
            }
            radixTwo(kernel);
        }
    }

    /** Replaces pairs of real and imaginary parts by their sums with the factors exp(-2πi jk/n). */
    public void forward(double[] pairs) {
        if (padded == length) {
            radixTwo(pairs);
            return;
        }
        System.arraycopy(pairs, 0, work, 0, 2 * length);
        Arrays.fill(work, 2 * length, work.length, 0);
        multiply(work, chirp);
        radixTwo(work);
        multiply(work, kernel);
        // Conjugating before and after reverses a transform.
        conjugate(work);
        radixTwo(work);
        conjugate(work);
        multiply(work, chirp);
        System.arraycopy(work, 0, pairs, 0, 2 * length);
    }

    static void conjugate(double[] pairs) {
        for (int i = 1; i < pairs.length; i += 2) {
            pairs[i] = -pairs[i];
        }
    }

    private static void multiply(double[] pairs, double[] factors) {
        for (int i = 0; i < factors.length; i += 2) {
            double real = pairs[i] * factors[i] - pairs[i + 1] * factors[i + 1];
            pairs[i + 1] = pairs[i] * factors[i + 1] + pairs[i + 1] * factors[i];
            pairs[i] = real;
        }
    }

    private void radixTwo(double[] pairs) {
        for (int i = 1; i < padded; i++) {
            int mirrored = Integer.reverse(i) >>> (Integer.numberOfLeadingZeros(padded) + 1);
            for (int part = 0; i < mirrored && part < 2; part++) {
                double own = pairs[2 * i + part];
                pairs[2 * i + part] = pairs[2 * mirrored + part];
                pairs[2 * mirrored + part] = own;
            }
        }
        for (int half = 1; half < padded; half *= 2) {
            int step = padded / (2 * half);
            for (int start = 0; start < padded; start += 2 * half) {
                for (int k = 0; k < half; k++) {
                    int low = 2 * (start + k);
                    int high = low + 2 * half;
                    double real = pairs[high] * cosines[k * step] - pairs[high + 1] * sines[k * step];
                    double imaginary = pairs[high] * sines[k * step] + pairs[high + 1] * cosines[k * step];
                    pairs[high] = pairs[low] - real;
                    pairs[high + 1] = pairs[low + 1] - imaginary;
                    pairs[low] += real;
                    pairs[low + 1] += imaginary;
                }
            }
        }
    }
}
