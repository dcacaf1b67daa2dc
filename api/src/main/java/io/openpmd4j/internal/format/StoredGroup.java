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
}
