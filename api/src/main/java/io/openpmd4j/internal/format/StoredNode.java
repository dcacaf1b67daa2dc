package io.openpmd4j.internal.format;

import io.openpmd4j.data.Attribute;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A group or a dataset in a container. */
public sealed interface StoredNode permits StoredGroup, StoredDataset {
    /** Returns the attributes. One that cannot be represented is left out and reported as a problem of severity error. */
    Map<String, Attribute> attributes();

    /** Returns what is equal for two nodes only if links make them one object; null if the format has no links. */
    default @Nullable Object linkTarget() {
        return null;
    }

    /** Estimates the heap that this node keeps, beyond its attributes and a few hundred bytes. */
    default long footprint() {
        return 0;
    }
}
