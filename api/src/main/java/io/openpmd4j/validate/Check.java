package io.openpmd4j.validate;

import io.openpmd4j.Series;
import io.openpmd4j.error.Problem;
import io.openpmd4j.internal.check.SeriesCheck;
import io.openpmd4j.internal.conformance.ProblemSink;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Validates a series of any backend against the version and the extensions that it declares: openPMD 1.1.0, ED-PIC, and
 * the 2.0 draft.
 *
 * <pre>{@code
 * try (Series series = Series.open("diags/sim_%T.h5")) {
 *     Check.of(series).withData(true).run(System.out::println);
 * }
 * }</pre>
 *
 * <p>An error is a broken requirement or damaged data; a warning is ignored advice, or a departure whose meaning is plain.
 * Damage does not end the check. A check is immutable.
 */
public final class Check {
    private final Series series;
    private final boolean data;
    private final boolean edPic;

    /**
     * How much of a series' data is proven intact. Sizes are those of the elements, before compression.
     *
     * @param totalBytes of all stored blocks
     * @param verifiedBytes of those that have a checksum, and match it
     */
    public record Verification(long totalBytes, long verifiedBytes) {}

    private Check(Series series, boolean data, boolean edPic) {
        this.series = series;
        this.data = data;
        this.edPic = edPic;
    }

    /** Returns a check of all metadata of an open series. */
    public static Check of(Series series) {
        return new Check(series, false, false);
    }

    /** Returns this check, reading every stored block too, in bounded memory. */
    public Check withData(boolean readAll) {
        return new Check(series, readAll, edPic);
    }

    /** Returns this check, demanding the ED-PIC extension of a series that does not declare it. */
    public Check withEdPic(boolean demand) {
        return new Check(series, data, demand);
    }

    /** Returns all problems. */
    public List<Problem> run() {
        List<Problem> problems = new ArrayList<>();
        run(problems::add);
        return problems;
    }

    /** Hands on each problem as it is found, so that memory does not grow with their number. */
    public void run(Consumer<Problem> problems) {
        new SeriesCheck(series, new ProblemSink(problems), data, edPic).run();
    }

    /** Runs the check as {@link #run(Consumer)} does, always with the data, and returns how much of that checksums vouch for. */
    public Verification verify(Consumer<Problem> problems) {
        SeriesCheck check = new SeriesCheck(series, new ProblemSink(problems), true, edPic);
        check.run();
        return new Verification(check.totalBytes(), check.verifiedBytes());
    }

    /** Returns the series, and what is checked beyond its metadata. */
    @Override
    public String toString() {
        return "check of " + series + (data ? ", with its data" : "") + (edPic ? ", demanding ED-PIC" : "");
    }
}
