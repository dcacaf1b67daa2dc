package io.openpmd4j.internal.tree;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import java.util.List;
import java.util.Map;

/** A plain tree, asked by path. */
public interface Tree {
    /** What a path names. */
    enum Kind {
        ABSENT,
        GROUP,
        DATASET
    }

    Kind kind(String path);

    Map<String, Attribute> attributes(String path);

    /** The children's names; none for a dataset. */
    List<String> childNames(String path);

    /** The shape of a dataset. */
    Box shape(String path);

    /** Whether every list of texts shows as one empty text, which has been reported already. */
    default boolean losesTextLists() {
        return false;
    }

    /** Notes a departure from the standard that was tolerated at {@code path}. */
    void tolerate(String path, String message);
}
