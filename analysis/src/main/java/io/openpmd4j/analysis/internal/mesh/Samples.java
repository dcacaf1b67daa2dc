package io.openpmd4j.analysis.internal.mesh;

import io.openpmd4j.Component;
import io.openpmd4j.Coverage;
import io.openpmd4j.Mesh;
import io.openpmd4j.data.Box;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;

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

    /** Returns the stored component whose copy shows these samples again; nothing if they take a choice or a computation. */
    default Optional<Component> asStored() {
        return Optional.empty();
    }

    /** Returns the mesh that the samples are computed from, also where it no longer describes them. */
    default Optional<Mesh> origin() {
        return mesh();
    }

    /** Returns the mesh whose attributes describe the samples. */
    default Optional<Mesh> mesh() {
        return Optional.empty();
    }

    /** Returns a plane of azimuthal modes, if the samples are one or are computed from such. */
    default Optional<ThetaPlane> thetaPlane() {
        return Optional.empty();
    }

    /** Returns the same computation with others in the place of its planes of azimuthal modes. */
    default Samples withThetaPlanes(Function<ThetaPlane, Samples> change) {
        return this;
    }

    /** Returns the components of a magnitude, each at its own points; of anything else, itself. */
    default List<Samples> components() {
        return List.of(this);
    }

    /** Returns an axis along which one sample costs as much as all, or -1. */
    default int costlyAxis() {
        return -1;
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
