package io.openpmd4j.internal.format;

import io.openpmd4j.error.Problem;

/**
 * Warnings that a reader does not show something which is no data. A copy lacks it too, so a conversion repeats these warnings
 * and no others. An edit keeps it, and drops them.
 */
public final class Omissions {
    private static final String START = "not shown or converted: ";

    private Omissions() {}

    public static Problem warning(String place, String what) {
        return Problem.warning(place, START + what);
    }

    public static boolean isOne(Problem problem) {
        return problem.message().startsWith(START);
    }
}
