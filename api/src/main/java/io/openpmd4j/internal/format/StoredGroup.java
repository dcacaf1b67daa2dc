package io.openpmd4j.internal.format;

import java.util.List;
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
}
