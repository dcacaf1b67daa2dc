package io.openpmd4j.analysis.internal.mesh;

import io.openpmd4j.Coverage;
import io.openpmd4j.data.Box;
import java.util.List;
import java.util.function.BiConsumer;

/** The array of real SI values that a field is a window on. */
public interface Samples {
    String name();

    String unit();

    /** Returns the series, the iteration and the path, for messages. */
    String place();

    List<Coordinates> axes();

    /** Returns the defaults that the values and their unit rest on. */
    default List<String> assumptions() {
        return List.of();
    }

    /** Returns the defaults that the axes rest on. */
    default List<String> gridAssumptions() {
        return List.of();
    }

    /** Returns whether the samples are a part of complex values. */
    default boolean isComplex() {
        return false;
    }

    default Samples withPart(ComplexPart part) {
        return this;
    }

    default Box box() {
        return Box.whole(axes().stream().mapToLong(Coordinates::length).toArray());
    }

    /** Returns the samples that hold data. */
    default Coverage coverage() {
        return Coverage.of(box(), List.of(box()));
    }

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
        return List.of(box());
    }

    /** Returns what fills the start of an array with a box of up to {@code capacity} samples. It serves one thread. */
    BiConsumer<Box, double[]> reader(int capacity);
}
