package io.openpmd4j.bench;

import io.openpmd4j.error.MisuseException;

/** The environment variables that adjust a workload. {@code bench/README.md} lists them. */
final class Variables {
    private Variables() {}

    static boolean isSet(String name) {
        return System.getenv(name) != null;
    }

    static String text(String name, String fallback) {
        String text = System.getenv(name);
        return text == null ? fallback : text;
    }

    static double number(String name, double fallback) {
        String text = System.getenv(name);
        try {
            return text == null ? fallback : Double.parseDouble(text);
        } catch (NumberFormatException e) {
            throw new MisuseException(name + " must be a number, not " + text, e);
        }
    }

    /** Divides a count of iterations or slabs by {@code DIVISOR}, and leaves at least two. */
    static long scaled(long count) {
        long divisor = (long) number("DIVISOR", 1);
        if (divisor < 1) {
            throw new MisuseException("DIVISOR must be at least 1");
        }
        return Math.max(2, count / divisor);
    }
}
