package io.openpmd4j.internal.backend;

import io.openpmd4j.error.Problem;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Collects the problems of a series without repeats, and in bounded memory. Thread-safe. */
public final class ProblemLog implements Consumer<Problem> {
    /** For each severity, so that warnings never crowd out an error. */
    private static final int LIMIT = 1000;

    private final Set<Problem> problems = new LinkedHashSet<>();
    private final int[] counts = new int[2];

    @Override
    public synchronized void accept(Problem problem) {
        int slot = problem.severity() == Problem.Severity.ERROR ? 0 : 1;
        if (counts[slot] < LIMIT && problems.add(problem) && ++counts[slot] == LIMIT) {
            problems.add(new Problem(
                    problem.severity(), problem.path(), "further problems of this severity are not listed"));
        }
    }

    public synchronized List<Problem> list() {
        return List.copyOf(problems);
    }

    public synchronized int size() {
        return problems.size();
    }

    public synchronized void removeAll(List<Problem> unwanted) {
        unwanted.forEach(problems::remove);
    }
}
