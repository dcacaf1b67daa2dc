package io.openpmd4j.cli;

import io.openpmd4j.error.Problem;
import java.util.List;

final class ExitStatus {
    static final int DONE = 0;
    /** Done, but something differs, is invalid or damaged, or was left out. */
    static final int FINDINGS = 1;

    static final int USAGE = 2;
    static final int FAILED = 3;

    private ExitStatus() {}

    static int after(List<Problem> problems) {
        return problems.stream().anyMatch(problem -> problem.severity() == Problem.Severity.ERROR) ? FINDINGS : DONE;
    }
}
