package io.openpmd4j.cli.internal.output;

import io.openpmd4j.error.Problem;
import java.util.List;

public final class ExitStatus {
    public static final int DONE = 0;
    /** Done, but something differs, is invalid or damaged, or was left out. */
    public static final int PROBLEMS = 1;

    public static final int USAGE = 2;
    public static final int FAILED = 3;

    private ExitStatus() {}

    public static int after(List<Problem> problems) {
        return problems.stream().anyMatch(problem -> problem.severity() == Problem.Severity.ERROR) ? PROBLEMS : DONE;
    }
}
