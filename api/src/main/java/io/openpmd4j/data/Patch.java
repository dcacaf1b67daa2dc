package io.openpmd4j.data;

import io.openpmd4j.error.MisuseException;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * A run of a species' particles that all lie in one region of space, so that a reader can skip it.
 *
 * @param first the index of its first particle
 * @param count the number of its particles
 * @param offset the region's lower corner in metres, by the name of the position's component
 * @param extent the region's size in metres, by the same names; the upper faces are outside it
 */
public record Patch(long first, long count, Map<String, Double> offset, Map<String, Double> extent) {
    /** Checks that the run is not negative and that offset and extent name the same axes. */
    public Patch {
        if (first < 0 || count < 0 || !offset.keySet().equals(extent.keySet())) {
            throw new MisuseException(
                    "a patch needs a start and a count from 0 up and the same axes in offset and extent, not " + first
                            + ", " + count + ", " + offset.keySet() + " and " + extent.keySet());
        }
        offset = Collections.unmodifiableMap(new TreeMap<>(offset));
        extent = Collections.unmodifiableMap(new TreeMap<>(extent));
    }
}
