package io.openpmd4j.internal.schema;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.Grid;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.Tree;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;

/** Reads the grid of a mesh, with every per-axis list fitted to the data and put in row-major order. */
public final class GridFinder {
    private GridFinder() {}

    /** Returns the grid of the mesh at {@code path}, whose components have this shape. */
    public static Grid grid(Tree tree, String path, Box shape, boolean fieldMap) {
        if (fieldMap) {
            return fieldMapGrid(tree, path, shape.rank());
        }
        LenientAttributes mesh = new LenientAttributes(tree, path);
        String geometry = mesh.text("geometry");
        if (geometry == null) {
            tree.tolerate(path, "geometry is missing; cartesian is assumed");
            geometry = Grid.CARTESIAN;
        }
        int axes = axes(mesh, shape);
        boolean reversed = reversed(mesh);
        if (axes > 1 && !mesh.has("dataOrder")) {
            tree.tolerate(path, "dataOrder is missing; C is assumed");
        }
        // Version 1 has one unit for all axes, and version 2 one for each.
        double[] units = mesh.numbers("gridUnitSI").length == 1
                ? LenientAttributes.fit(mesh.numbers("gridUnitSI"), axes, 1)
                : mesh.perAxis("gridUnitSI", axes, 1);
        return Grid.of(geometry, labels(tree, path, mesh.texts("axisLabels"), axes, reversed))
                .withParameters(Objects.requireNonNullElse(mesh.text("geometryParameters"), ""))
                .withSpacing(ordered(mesh.perAxis("gridSpacing", axes, 1), reversed))
                .withOffset(ordered(mesh.perAxis("gridGlobalOffset", axes, 0), reversed))
                .withUnitSI(ordered(units, reversed));
    }

    /** Returns where in its cell a component of the mesh at {@code meshPath} lies. */
    public static double[] position(Tree tree, String path, String meshPath, Box shape) {
        LenientAttributes mesh = new LenientAttributes(tree, meshPath);
        return ordered(new LenientAttributes(tree, path).perAxis("position", axes(mesh, shape), 0), reversed(mesh));
    }

    /** A BeamPhysics field map keeps its grid on the group above the records, under names of its own. */
    private static Grid fieldMapGrid(Tree tree, String path, int axes) {
        String mapPath = NodePaths.parent(path);
        LenientAttributes map = new LenientAttributes(tree, mapPath);
        boolean cylindrical = "cylindrical".equals(map.text("gridGeometry"));
        List<String> labels = map.texts("axisLabels");
        if (labels.isEmpty()) {
            labels = cylindrical ? List.of("r", "theta", "z") : List.of("x", "y", "z");
        }
        String first =
                NodePaths.join(path, RecordFinder.componentNames(tree, path).get(0));
        boolean reversed = "F".equals(new LenientAttributes(tree, first).text("gridDataOrder"));
        double[] spacing = map.perAxis("gridSpacing", axes, 1);
        double[] offset = LenientAttributes.fit(map.numbers("gridOriginOffset"), axes, 0);
        double[] lowerBound = LenientAttributes.fit(map.numbers("gridLowerBound"), axes, 0);
        Arrays.setAll(offset, axis -> offset[axis] + lowerBound[axis] * spacing[axis]);
        return Grid.of(cylindrical ? "cylindrical" : Grid.CARTESIAN, labels(tree, mapPath, labels, axes, reversed))
                .withSpacing(ordered(spacing, reversed))
                .withOffset(ordered(offset, reversed));
    }

    private static int axes(LenientAttributes mesh, Box shape) {
        return Grid.THETA_MODE.equals(mesh.text("geometry")) && shape.rank() == 3 ? 2 : shape.rank();
    }

    private static boolean reversed(LenientAttributes mesh) {
        return "F".equals(mesh.text("dataOrder"));
    }

    private static String[] labels(Tree tree, String path, List<String> stored, int axes, boolean reversed) {
        String[] labels = new String[axes];
        boolean usable = stored.size() >= axes && !stored.contains("") && new HashSet<>(stored).size() == stored.size();
        if (!usable && !(tree.losesTextLists() && stored.equals(List.of("")))) {
            tree.tolerate(
                    path,
                    "axisLabels " + stored + " do not name the " + axes + " axes; they are called axis0 and so on");
        } else if (stored.size() > axes) {
            tree.tolerate(path, "axisLabels has " + stored.size() + " entries for " + axes + " axes");
        }
        for (int axis = 0; axis < axes; axis++) {
            labels[axis] = usable ? stored.get(reversed ? axes - 1 - axis : axis) : "axis" + axis;
        }
        return labels;
    }

    private static double[] ordered(double[] values, boolean reversed) {
        if (reversed) {
            com.google.common.primitives.Doubles.reverse(values);
        }
        return values;
    }
}
