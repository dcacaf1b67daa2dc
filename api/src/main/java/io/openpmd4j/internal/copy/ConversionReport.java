package io.openpmd4j.internal.copy;

import io.openpmd4j.Node;
import io.openpmd4j.Series;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.backend.ProblemLog;
import io.openpmd4j.internal.format.Omissions;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a conversion or a merge has done so far: how much it has copied, and what it has left out or changed. */
public final class ConversionReport {
    public long iterations;
    public long bytes;

    /** Whether an input is on a server. Its failure is thrown, since a later attempt may get what would be left out. */
    public boolean remote;

    /** Null if nobody watches. */
    public @Nullable Meter meter;

    private final ProblemLog log = new ProblemLog();

    /** The errors behind entries of the log, in the form in which a series lists them. */
    private final ProblemLog causes = new ProblemLog();

    private final boolean shared;
    private @Nullable OpenPmdException firstCause;
    private UnaryOperator<String> shownPlace = place -> place;

    /** With {@code shared}, damage is thrown: what one of several writers alone left out would read as zeros. */
    public ConversionReport(boolean shared) {
        this.shared = shared;
    }

    /** Adds the result of a scheduler's task. */
    public void add(long copiedBytes, List<Problem> problems) {
        bytes += copiedBytes;
        problems.forEach(log);
    }

    /** Runs the copy of one iteration, and returns what takes its bytes and its problems out of this report again. */
    public Runnable revocably(Runnable copy) {
        int before = log.size();
        long bytesBefore = bytes;
        long iterationsBefore = iterations;
        copy.run();
        List<Problem> noted =
                log.size() == before ? List.of() : List.copyOf(log.list().subList(before, log.size()));
        long copiedBytes = bytes - bytesBefore;
        long copied = iterations - iterationsBefore;
        return () -> {
            log.removeAll(noted);
            bytes -= copiedBytes;
            iterations -= copied;
        };
    }

    public void leftOut(Object place, String why) {
        log.accept(Problem.error(place.toString(), "left out: " + why));
    }

    /** Notes that {@code what} of a node cannot be read; if that is empty, the node itself. */
    public void leftOut(Node node, String what, OpenPmdException cause) {
        if ((shared && cause instanceof DamagedDataException)
                || ((shared || remote) && cause instanceof StorageException)) {
            throw cause;
        }
        firstCause = firstCause == null ? cause : firstCause;
        leftOut(node, explain(node, what, cause));
    }

    /** Notes what standardizing could not fix. */
    public void notStandard(Object place, String why) {
        log.accept(Problem.error(place.toString(), "cannot be standardized without inventing data: " + why));
    }

    public void notStandard(Node node, OpenPmdException cause) {
        notStandard(node, explain(node, "", cause));
    }

    public void changed(Object place, String how) {
        log.accept(Problem.warning(place.toString(), how));
    }

    /** Keeps problems of a series out of this report, because the job has dealt with them. */
    public void explained(List<Problem> problems) {
        problems.forEach(causes);
    }

    /** Adds the damage that a series has reported without throwing, what it does not show, and the options that it ignores. */
    public void addFrom(Series series) {
        Set<Problem> known = Set.copyOf(causes.list());
        for (Problem problem : series.problems()) {
            if ((problem.severity() == Problem.Severity.ERROR
                            || problem.path().equals("options")
                            || (series.isStream() && problem.path().equals(series.toString()))
                            || Omissions.isOne(problem))
                    && !known.contains(problem)) {
                log.accept(problem);
            }
        }
    }

    /** Throws if anything was left out. */
    public void requireComplete() {
        if (firstCause != null) {
            throw firstCause;
        }
        for (Problem problem : problems()) {
            if (problem.severity() == Problem.Severity.ERROR) {
                throw new UnsupportedFeatureException(problem.message()).at(problem.path());
            }
        }
    }

    /** Sets how {@link #problems} shows a place, for an output that is written under another name than its own. */
    public void showPlaces(UnaryOperator<String> shown) {
        shownPlace = shown;
    }

    public List<Problem> problems() {
        return log.list().stream()
                .map(problem -> new Problem(problem.severity(), shownPlace.apply(problem.path()), problem.message()))
                .toList();
    }

    /** Returns an error's reason, after {@code what} failed or else after the place below the node at which it did. */
    private String explain(Node node, String what, OpenPmdException cause) {
        causes.accept(Problem.error(cause.place(), cause.reason()));
        OpenPmdException placed = cause.at(node.toString());
        String subject = !what.isEmpty() || placed.place().equals(node.toString()) ? what : placed.place();
        return subject.isEmpty() ? placed.reason() : subject + ": " + placed.reason();
    }
}
