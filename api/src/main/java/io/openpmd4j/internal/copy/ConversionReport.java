package io.openpmd4j.internal.copy;

import io.openpmd4j.Node;
import io.openpmd4j.Series;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.backend.ProblemLog;
import java.nio.file.Path;
import java.util.List;

/** What a conversion left out or changed. */
public final class ConversionReport {
    private final ProblemLog log = new ProblemLog();

    private final boolean shared;

    public ConversionReport() {
        this(false);
    }

    /** With {@code shared}, damage is thrown: what one of several writers alone left out would read as zeros. */
    public ConversionReport(boolean shared) {
        this.shared = shared;
    }

    public void addAll(List<Problem> problems) {
        problems.forEach(log);
    }

    public void leftOut(String place, String why) {
        log.accept(Problem.error(place, "left out: " + why));
    }

    /** Notes what an error stopped; its message may repeat the place. */
    public void leftOut(Node node, String what, OpenPmdException cause) {
        if (shared && (cause instanceof DamagedDataException || cause instanceof StorageException)) {
            throw cause;
        }
        String why = cause.getMessage().replace(node + ": ", "");
        // The place of a child goes on from its parent's after a comma or a slash.
        for (String joint : List.of("/", ", ", ", /")) {
            why = why.replace(node + joint + what + ": ", "");
        }
        leftOut(node.toString(), what.isEmpty() ? why : what + ": " + why);
    }

    /** Notes what standardizing could not mend. */
    public void notStandard(String place, String why) {
        log.accept(Problem.error(place, "cannot be standardized without inventing data: " + why));
    }

    public void changed(String place, String how) {
        log.accept(Problem.warning(place, how));
    }

    /** Adds the damage that a series has reported without throwing, and the options that it ignores. */
    public void addFrom(Series series) {
        List<Problem> known = log.list();
        for (Problem problem : series.problems()) {
            boolean matters = problem.severity() == Problem.Severity.ERROR
                    || problem.path().equals("options");
            if (matters && known.stream().noneMatch(other -> other.message().contains(problem.message()))) {
                log.accept(problem);
            }
        }
    }

    /** Returns the findings, with the output under its own name rather than its staged one. */
    public List<Problem> list(Path written, Path output) {
        return log.list().stream()
                .map(problem -> new Problem(
                        problem.severity(),
                        problem.path().replace(written.toString(), output.toString()),
                        problem.message().replace(written.toString(), output.toString())))
                .toList();
    }
}
