package io.openpmd4j.internal.format;

import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A group in a container. */
public non-sealed interface StoredGroup extends StoredNode {
    /** Returns the children's names, in any order, without parsing the children. */
    List<String> childNames();

    /** Parses one child; null if there is none of this name. */
    @Nullable
    StoredNode child(String name);

    /**
     * Returns, for the group of an iteration, its identity: a number that stays while others are added or the root changes,
     * and differs once this one was removed and written again.
     *
     * @param container stands for the container's file, for an iteration that carries no identity of its own
     */
    default long identity(long container) {
        return container;
    }

    /** Returns why an edit cannot change a child or what is below it; null if it can. Removing the child is always possible. */
    default @Nullable String whyFixed(String child) {
        return null;
    }

    /**
     * Returns, for the group of an iteration, the one before it whose attributes other readers go on showing where this one
     * has none of its own.
     */
    default OptionalLong inheritsFrom() {
        return OptionalLong.empty();
    }
}
