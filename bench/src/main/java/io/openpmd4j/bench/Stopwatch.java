package io.openpmd4j.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Times a workload from its own creation on, and prints the line that all the benchmark's programs print. */
final class Stopwatch {
    private long start = System.nanoTime();

    void leaveOut(long nanos) {
        start += nanos;
    }

    void print(String name, double checksum) {
        double seconds = (double) (System.nanoTime() - start) / 1e9;
        String nineDigits = new BigDecimal(checksum)
                .round(new MathContext(9))
                .stripTrailingZeros()
                .toPlainString();
        // In one write, since ranks share their output.
        System.out.print(String.format(Locale.ROOT, "%s\t%.4f\t%s%n", name, seconds, nineDigits));
    }
}
