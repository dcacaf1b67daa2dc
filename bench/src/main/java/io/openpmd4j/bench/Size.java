package io.openpmd4j.bench;

/**
 * The size of a workload's series.
 *
 * @param edge the cells along each axis of the vector field
 * @param particles the length of each of the six particle arrays
 */
record Size(long iterations, int edge, int particles) {
    /** 96 MiB an iteration. */
    static final Size BULK = new Size(10, 128, 1 << 20);

    /** 7.5 MiB an iteration, so that two fit the default write buffer. */
    static final Size MEDIUM = new Size(200, 64, 1 << 15);

    /** 3 KiB an iteration. */
    static Size many(long iterations) {
        return new Size(iterations, 4, 32);
    }

    /** A wave plus noise, rounded to 2^-20: compressible about as well as simulation output. */
    double[] signal() {
        double[] values = new double[edge * edge * edge];
        long noise = 1;
        for (int i = 0; i < values.length; i++) {
            // The "minimal standard" generator, as the C++ twin has it.
            noise = noise * 48271 % Integer.MAX_VALUE;
            double value = (Math.sin(i * 1e-3) + (double) (noise % 1024) * 1e-6) * 0x1p20;
            values[i] = Math.copySign(Math.floor(Math.abs(value) + 0.5), value) / 0x1p20;
        }
        return values;
    }
}
