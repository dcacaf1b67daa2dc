package io.openpmd4j.internal.format;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.tree.DatasetSpec;

/**
 * What a format and encoding cannot hold. The frontend asks at each call, before anything is queued; a refusal is an
 * {@link UnsupportedFeatureException} whose message says what to do instead. Calls come one at a time, but may run beside
 * the writer's methods, so an implementation that remembers what it accepted keeps that state to itself.
 *
 * <p>Paths are relative to the iteration, or to the root when {@code inIteration} is false.
 */
public interface Limits {
    default void checkGroup(boolean inIteration, String path) {}

    /** Also called each time a dataset grows, or strings are stored in it. The path was accepted as a group's before, if it was one. */
    default void checkDataset(boolean inIteration, String path, DatasetSpec spec) {}

    default void checkAttribute(boolean inIteration, String path, String name, Attribute value) {}

    /** Called first when a group is about to have both an attribute and a child of this name. */
    default void checkSharedName(String name) {}

    /** False for a format that accepts any compression and stores the values plain. */
    default boolean compresses() {
        return true;
    }
}
