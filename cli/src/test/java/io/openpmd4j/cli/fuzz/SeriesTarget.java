package io.openpmd4j.cli.fuzz;

/** Jazzer's target for the file formats. An input is a {@link Bundle}; the seeds decide which parser it reaches. */
public final class SeriesTarget {
    private SeriesTarget() {}

    public static void fuzzerTestOneInput(byte[] input) {
        Walk.through(Bundle.parse(input));
    }
}
