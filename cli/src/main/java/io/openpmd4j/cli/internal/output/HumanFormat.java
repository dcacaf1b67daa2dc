package io.openpmd4j.cli.internal.output;

import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Formats quantities for people. */
public final class HumanFormat {
    private HumanFormat() {}

    public static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    public static String bytes(long bytes) {
        int power = Math.max(0, 63 - Long.numberOfLeadingZeros(bytes)) / 10;
        return power == 0
                ? count(bytes, "byte")
                : String.format(
                        Locale.ROOT,
                        "%.1f %siB",
                        (double) bytes / (double) (1L << (10 * power)),
                        "KMGTPE".charAt(power - 1));
    }

    static String shape(long[] shape) {
        return shape.length == 0
                ? "single"
                : LongStream.of(shape).mapToObj(Long::toString).collect(Collectors.joining(" x "));
    }

    /** Six significant digits, with no trailing zeros. */
    public static String number(double value) {
        return String.format(Locale.ROOT, "%.6g", value).replaceFirst("(?:(\\.\\d*[1-9])|\\.)0*(e|$)", "$1$2");
    }
}
