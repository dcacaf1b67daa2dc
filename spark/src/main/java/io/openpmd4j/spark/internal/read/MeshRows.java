package io.openpmd4j.spark.internal.read;

import io.openpmd4j.Component;
import io.openpmd4j.Coverage;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.vectorized.ColumnVector;

/** One row for each cell: its indices, its coordinates and the components' values, which are null where nobody wrote them. */
final class MeshRows extends Rows {
    private final Map<Component, Coverage> coverages = new HashMap<>();

    MeshRows(Iteration iteration, Mesh mesh, List<Component> components, Source source) {
        super(iteration, mesh, commonShape(mesh, components), components, source);
        boolean si = source.si();
        Grid grid = mesh.grid();
        int modeAxes = shape().rank() - grid.rank();
        // Staggered components have no place in common but the cell's corner.
        double[] position = components.get(0).position();
        boolean together = components.stream().allMatch(component -> Arrays.equals(component.position(), position));
        double[] inCell = together ? position : new double[grid.rank()];
        IntFunction<Supplier<Metadata>> described = axis -> () -> ColumnMetadata.ofAxis(mesh, axis, inCell[axis]);
        if (modeAxes > 0) {
            add("mode/index", new AxisColumn(shape(), 0, null, () -> ColumnMetadata.ofModes(shape().extent(0))));
        }
        for (int axis = 0; axis < grid.rank(); axis++) {
            add(
                    grid.axisLabels().get(axis) + "/index",
                    new AxisColumn(shape(), modeAxes + axis, null, described.apply(axis)));
        }
        for (int axis = 0; axis < grid.rank(); axis++) {
            double offset = grid.offset()[axis];
            double spacing = grid.spacing()[axis];
            double unit = si ? grid.unitSI()[axis] : 1;
            double within = inCell[axis];
            add(
                    grid.axisLabels().get(axis),
                    new AxisColumn(
                            shape(),
                            modeAxes + axis,
                            index -> (offset + ((double) index + within) * spacing) * unit,
                            described.apply(axis)));
        }
        components.forEach(component -> addStored(mesh, component, si));
    }

    @Override
    List<ColumnVector> readTogether(List<Column> wanted, Box box) {
        return wanted.stream().map(column -> withGaps(column, box)).toList();
    }

    private ColumnVector withGaps(Column column, Box box) {
        ColumnVector values = column.read(box);
        if (column instanceof StoredColumn stored) {
            Coverage coverage = coverages.computeIfAbsent(stored.component(), Coverage::of);
            return coverage.isComplete() ? values : new GappedVector(values, coverage.gapsIn(box));
        }
        return values;
    }

    private static Box commonShape(Mesh mesh, List<Component> components) {
        if (components.isEmpty()) {
            throw new DamagedDataException("the mesh has no component").at(mesh.toString());
        }
        Component first = components.get(0);
        if (components.stream().anyMatch(component -> !component.box().equals(first.box()))) {
            throw new MisuseException("its components differ in shape; read one at a time, such as " + mesh.name() + "/"
                            + first.name())
                    .at(mesh.toString());
        }
        return first.box();
    }
}
