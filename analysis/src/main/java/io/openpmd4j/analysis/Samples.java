package io.openpmd4j.analysis;

import io.openpmd4j.data.Box;
import java.util.List;
import java.util.function.BiConsumer;

/** The array of real SI values that a {@link Field} is a window on. */
interface Samples {
    String name();

    String unit();

    /** Returns the series, the iteration and the path, for messages. */
    String place();

    List<Axis> axes();

    /** Returns how many threads may read at once. */
    default int threads() {
        return 1;
    }

    /** Returns whether all samples are known to be equal. */
    default boolean isUniform() {
        return false;
    }

    /** Returns boxes outside which all samples are zero. */
    default List<Box> stored() {
        return List.of(Box.whole(axes().stream().mapToLong(Axis::length).toArray()));
    }

    /** Returns what fills the start of an array with a box of up to {@code capacity} samples. It serves one thread. */
    BiConsumer<Box, double[]> reader(int capacity);
}
