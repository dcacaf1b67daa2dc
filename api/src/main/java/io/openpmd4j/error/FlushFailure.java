package io.openpmd4j.error;

import io.openpmd4j.internal.text.Messages;
import java.io.Serializable;
import java.util.List;

/**
 * What a series holds after a flush has failed. It takes no more writes; close it, and continue it once the cause is gone.
 *
 * @param safeIterations the indices that are stored whole, in rising unsigned order
 * @param doubtfulIterations those that were being committed or removed: each is there whole, or not at all
 */
public record FlushFailure(List<Long> safeIterations, List<Long> doubtfulIterations) implements Serializable {
    /** Keeps copies of the lists. */
    public FlushFailure {
        safeIterations = List.copyOf(safeIterations);
        doubtfulIterations = List.copyOf(doubtfulIterations);
    }

    @Override
    public String toString() {
        return "the series takes no more writes; safe iterations: " + Messages.indices(safeIterations)
                + (doubtfulIterations.isEmpty() ? "" : "; perhaps not stored: " + Messages.indices(doubtfulIterations));
    }
}
