package io.openpmd4j.internal.conformance;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Hands on the problems of one run, and turns a failure to read into one of them. */
public final class ProblemSink {
    /** More than a series lists, so that nothing it lists is reported twice. */
    private static final int REMEMBERED_FAILURES = 4096;

    private final Consumer<Problem> target;
    private final Set<Problem> failures = new HashSet<>();

    public ProblemSink(Consumer<Problem> target) {
        this.target = target;
    }

    public void error(Object place, String message) {
        target.accept(Problem.error(place.toString(), message));
    }

    public void warning(Object place, String message) {
        target.accept(Problem.warning(place.toString(), message));
    }

    /** Runs a step; if the data fails it, that is reported as an error, once, and the run goes on. */
    public void attempt(Object place, Runnable step) {
        try {
            step.run();
        } catch (DamagedDataException | UnsupportedFeatureException | StorageException e) {
            Problem failure = Problem.error(e.place(), e.reason());
            if (failures.size() < REMEMBERED_FAILURES ? failures.add(failure) : !failures.contains(failure)) {
                OpenPmdException placed = e.at(place.toString());
                error(placed.place(), placed.reason());
            }
        }
    }

    /** Adds the chosen problems that a series has noted itself, such as an attribute that it had to leave out. */
    public void addNoted(List<Problem> noted, Predicate<Problem> wanted) {
        noted.stream()
                .filter(problem -> !failures.contains(problem))
                .filter(wanted)
                .forEach(target);
    }
}
