package io.openpmd4j.analysis.internal.mesh;

import com.google.common.collect.Lists;
import io.openpmd4j.Component;
import io.openpmd4j.Mesh;
import io.openpmd4j.Node;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.error.DamagedDataException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * The axes of a mesh's component, without the mode axis of thetaMode data. An attribute that is not in its place is looked
 * for on the component and on the record; what is on neither is listed as assumed.
 */
final class MeshAxes {
    private static final int BASE_UNITS = 7;

    final List<Coordinates> axes = new ArrayList<>();
    final List<String> assumptions = new ArrayList<>();

    private final Mesh mesh;
    private final Component component;
    private final Grid grid;
    private final boolean reversed;

    /** A field map has its grid on the group above, under other names, and no staggering. */
    private final boolean fieldMap;

    MeshAxes(Mesh mesh, Component component) {
        this.mesh = mesh;
        this.component = component;
        Grid stated = mesh.grid();
        if (component.position().length != stated.rank()) {
            throw new DamagedDataException(
                            "it has " + component.position().length + " axes, but its grid has " + stated.rank())
                    .at(component.toString());
        }
        reversed = texts(mesh, "dataOrder").equals(List.of("F"));
        boolean unnamed = stated.axisLabels().contains("axis0");
        fieldMap = !unnamed && mesh.findAttribute("axisLabels").isEmpty();
        grid = unnamed ? named(stated) : stated;
        double[] spacings = perAxis("gridSpacing", mesh, component, stated.spacing());
        double[] offsets = perAxis("gridGlobalOffset", mesh, component, stated.offset());
        double[] units = perAxis("gridUnitSI", mesh, component, stated.unitSI());
        double[] positions = perAxis("position", component, mesh, component.position());
        long[] shape = component.shape();
        for (int axis = 0; axis < grid.rank(); axis++) {
            double offset = offsets[axis];
            double position = positions[axis];
            double spacing = spacings[axis];
            double unit = units[axis];
            axes.add(new Coordinates(
                    grid.axisLabels().get(axis),
                    unitOf(axis),
                    shape[shape.length - grid.rank() + axis],
                    spacing * unit,
                    position,
                    index -> (offset + (index + position) * spacing) * unit));
        }
    }

    private Grid named(Grid unnamed) {
        List<String> labels = texts(component, "axisLabels");
        if (labels.size() != unnamed.rank()
                || labels.contains("")
                || Set.copyOf(labels).size() != labels.size()) {
            assumptions.add("axisLabels do not name the axes; they are called axis0 and so on");
            return unnamed;
        }
        return Grid.of(unnamed.geometry(), (reversed ? Lists.reverse(labels) : labels).toArray(String[]::new));
    }

    /** Returns what was {@code read} in the attribute's own place, unless that is a default and the neighbour knows better. */
    private double[] perAxis(String name, Node place, Node neighbour, double[] read) {
        int stated = place.findAttribute(name).map(Attribute::count).orElse(0);
        if (fieldMap || stated >= read.length || (stated == 1 && name.equals("gridUnitSI"))) {
            return read;
        }
        double[] near = stated > 0 ? new double[0] : numbers(neighbour, name);
        if (near.length != 1 && near.length != read.length) {
            assumptions.add(name + (stated == 0 ? " is missing; " : " has too few entries; ") + Arrays.toString(read)
                    + " is assumed");
            return read;
        }
        double[] found = new double[read.length];
        Arrays.setAll(found, axis -> near[near.length == 1 ? 0 : stored(axis)]);
        return found;
    }

    private String unitOf(int axis) {
        for (Node node : List.of(mesh, component)) {
            double[] powers = numbers(node, "gridUnitDimension");
            if (powers.length == BASE_UNITS * grid.rank()) {
                int at = BASE_UNITS * stored(axis);
                return new UnitDimension(
                                powers[at],
                                powers[at + 1],
                                powers[at + 2],
                                powers[at + 3],
                                powers[at + 4],
                                powers[at + 5],
                                powers[at + 6])
                        .toString();
            } else if (powers.length > 0) {
                assumptions.add("gridUnitDimension has " + powers.length + " entries for " + grid.rank()
                        + " axes, and is ignored");
            }
        }
        boolean envelope = mesh.findAttribute("envelopeField")
                .or(() -> mesh.findAttribute("angularFrequency"))
                .isPresent();
        return AxisUnits.of(grid, axis, envelope, assumptions::add);
    }

    /** Returns an axis' place in the file's lists. */
    private int stored(int axis) {
        return reversed ? grid.rank() - 1 - axis : axis;
    }

    private static double[] numbers(Node node, String name) {
        return node.findAttribute(name)
                .filter(value ->
                        value.type() != DataType.STRING && !value.type().isComplex())
                .map(Attribute::asDoubles)
                .orElse(new double[0]);
    }

    private static List<String> texts(Node node, String name) {
        return node.findAttribute(name)
                .filter(value -> value.type() == DataType.STRING)
                .map(value -> value.asStrings().stream().map(String::trim).toList())
                .orElse(List.of());
    }
}
