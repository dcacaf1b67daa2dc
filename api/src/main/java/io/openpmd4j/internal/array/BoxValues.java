package io.openpmd4j.internal.array;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;

/** The values of one box of a dataset, wherever and in whatever form they are kept. */
public interface BoxValues {
    DataType type();

    Box box();

    /** Copies the elements that lie both in this box and in the target's. Threads may call it at once. */
    void copyTo(Slab target);

    default long byteCount() {
        return box().count() * type().size();
    }
}
