package io.openpmd4j.internal.merge;

import io.openpmd4j.Component;
import io.openpmd4j.Mesh;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.MisuseException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Places the inputs' pieces of a mesh on the smallest grid that holds them all, by their {@code gridGlobalOffset}. */
final class MeshPlacement {
    static final String OFFSET = "gridGlobalOffset";

    /** In cells. Offsets are often single precision, or sums of many spacings. */
    private static final double TOLERANCE = 0.01;

    private final List<Mesh> meshes;
    private final double[] origin;

    MeshPlacement(List<Mesh> meshes) {
        this.meshes = meshes;
        origin = lowest(meshes.stream().map(mesh -> mesh.grid().offset()).toList());
    }

    /** Returns the merged attribute. It is taken from the stored ones, whose axes may be in another order than a grid's. */
    Optional<Attribute> offset() {
        List<Attribute> stored = meshes.stream()
                .flatMap(mesh -> mesh.findAttribute(OFFSET).stream())
                .toList();
        if (stored.stream().distinct().count() < 2) {
            return stored.stream().findFirst();
        }
        Attribute first = stored.get(0);
        double[] lowest = lowest(stored.stream().map(Attribute::asDoubles).toList());
        return Optional.of(Attribute.of(first.type(), lowest).withShape(first.shape()));
    }

    Box place(Mesh mesh, Component component) {
        Grid grid = mesh.grid();
        Box box = component.box();
        // The modes of a thetaMode mesh come first, and are not placed.
        int firstAxis = box.rank() - grid.rank();
        for (int axis = 0; axis < grid.rank(); axis++) {
            if (Double.compare(grid.offset()[axis], origin[axis]) == 0) {
                continue;
            }
            double cells = (grid.offset()[axis] - origin[axis]) / grid.spacing()[axis];
            if (!(cells >= 0 && Math.abs(cells - Math.rint(cells)) <= TOLERANCE) || firstAxis + axis < 0) {
                throw new MisuseException("it starts " + cells + " cells from the lowest input along "
                                + grid.axisLabels().get(axis) + ", not a whole number")
                        .at(mesh.toString());
            }
            box = box.withRange(firstAxis + axis, Math.round(cells), box.extent(firstAxis + axis));
        }
        return box;
    }

    private double[] lowest(List<double[]> offsets) {
        double[] lowest = offsets.get(0).clone();
        for (double[] offset : offsets) {
            if (offset.length != lowest.length) {
                throw new MisuseException("the inputs' grids have " + lowest.length + " and " + offset.length + " axes")
                        .at(meshes.get(0).toString());
            }
            Arrays.setAll(lowest, axis -> Math.min(lowest[axis], offset[axis]));
        }
        return lowest;
    }
}
