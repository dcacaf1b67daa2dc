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

    /** Returns what fills the start of an array with a box of up to {@code capacity} samples. It serves one thread. */
    BiConsumer<Box, double[]> reader(int capacity);
}
