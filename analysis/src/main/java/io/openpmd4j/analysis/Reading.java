package io.openpmd4j.analysis;

import io.openpmd4j.Iteration;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What one iteration gives to a history.
 *
 * @param name empty if it has only a number
 * @param seconds NaN if the iteration is so broken that it has no time
 * @param value nothing if it lacks what was to be measured, or is broken
 */
record Reading<T>(
        long index,
        String name,
        double seconds,
        Optional<T> value,
        List<Problem> problems,
        Optional<OpenPmdException> failure) {
    /** Measures what an iteration has. */
    interface Measure<T> {
        /** Returns nothing if it lacks the mesh or the species. */
        Optional<T> of(Iteration iteration, Notes notes);
    }

    /** What a measurement says beside its value. */
    static final class Notes {
        final List<Problem> problems = new ArrayList<>();

        /** In the iteration's unit. */
        double timeOffset;
    }

    /** Only misuse is thrown, since it is the same mistake in every iteration. */
    static <T> Reading<T> of(Iteration iteration, String series, Measure<T> measure) {
        Notes notes = new Notes();
        String name = "";
        double seconds = Double.NaN;
        try {
            name = IterationTime.nameOf(iteration).orElse("");
            IterationTime time = IterationTime.of(iteration);
            seconds = time.seconds();
            if (!time.assumption().isEmpty()) {
                notes.problems.add(Problem.warning(series, time.assumption()));
            }
            Optional<T> value = measure.of(iteration, notes);
            return new Reading<>(
                    iteration.index(),
                    name,
                    seconds + notes.timeOffset * time.unitSI(),
                    value,
                    notes.problems,
                    Optional.empty());
        } catch (DamagedDataException | StorageException | UnsupportedFeatureException e) {
            Problem problem = Problem.error(e.place().isEmpty() ? iteration.toString() : e.place(), e.reason());
            return new Reading<>(iteration.index(), name, seconds, Optional.empty(), List.of(problem), Optional.of(e));
        }
    }
}
