package io.openpmd4j.internal.extract;

import com.google.common.collect.Lists;
import com.google.common.primitives.Doubles;
import io.openpmd4j.Mesh;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.copy.MutableTree;
import io.openpmd4j.internal.schema.LenientAttributes;
import io.openpmd4j.internal.schema.Rule;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Rewrites the attributes of a mesh's grid, so that each cell of a cut lies where its stored cells did. */
final class MeshGrid {
    private static final int BASE_UNITS = 7;

    private final MutableTree mesh;
    private final Collection<MutableTree> components;
    private final List<String> labels;
    private final List<AxisCut> cuts;

    /** Whether the file's lists have the fastest axis first. */
    private final boolean reversed;

    /** The axes that the result has, in the order of the file's lists. */
    private final int[] kept;

    /** @param cuts one for each label; those that are sliced go */
    MeshGrid(MutableTree mesh, Collection<MutableTree> components, List<String> labels, List<AxisCut> cuts) {
        this.mesh = mesh;
        this.components = components;
        this.labels = labels;
        this.cuts = cuts;
        reversed = isFortran(mesh.attributes);
        kept = IntStream.range(0, labels.size())
                .map(this::listed)
                .filter(axis -> !cuts.get(axis).sliced())
                .toArray();
    }

    /** Returns the labels, slowest first. Some writers keep them on the components. */
    static List<String> labelsOf(Mesh mesh) {
        List<String> labels = mesh.grid().axisLabels();
        if (!labels.contains("axis0") || mesh.componentNames().isEmpty()) {
            return labels;
        }
        List<String> near = Rule.texts(mesh.components().get(0).attributes().get("axisLabels")).stream()
                .map(String::trim)
                .toList();
        if (near.size() != labels.size()
                || near.contains("")
                || Set.copyOf(near).size() != near.size()) {
            return labels;
        }
        return isFortran(mesh.attributes()) ? Lists.reverse(near) : near;
    }

    void adjust() {
        MutableTree first = components.iterator().next();
        double[] spacing = perAxis("gridSpacing", mesh, first, 1);
        double[] offset = perAxis("gridGlobalOffset", mesh, first, 0);
        double[] unit = perAxis("gridUnitSI", mesh, first, 1);
        List<double[]> positions = components.stream()
                .map(component -> perAxis("position", component, mesh, 0))
                .toList();
        for (String name :
                List.of("axisLabels", "gridSpacing", "gridGlobalOffset", "gridUnitSI", "gridUnitDimension")) {
            for (MutableTree component : components) {
                Attribute misplaced = component == mesh ? null : component.attributes.remove(name);
                if (misplaced != null) {
                    mesh.attributes.putIfAbsent(name, misplaced);
                }
            }
        }
        mesh.attributes.remove("position");
        int next = 0;
        for (MutableTree component : components) {
            double[] position = positions.get(next++);
            put(
                    component,
                    "position",
                    axis -> center(axis, position) / (double) cuts.get(axis).step());
            noteSlices(
                    component,
                    axis -> (offset[axis] + ((double) cuts.get(axis).first() + center(axis, position)) * spacing[axis])
                            * unit[axis]);
        }
        put(mesh, "gridSpacing", axis -> spacing[axis] * (double) cuts.get(axis).step());
        put(
                mesh,
                "gridGlobalOffset",
                axis -> offset[axis] + (double) cuts.get(axis).first() * spacing[axis]);
        if (kept.length < labels.size()) {
            dropSlicedAxes(unit);
        }
    }

    /** Returns the middle of the samples that a cell takes, in stored cells from the corner of the first. */
    private double center(int axis, double[] position) {
        return position[axis] + (double) (cuts.get(axis).width() - 1) / 2;
    }

    private void dropSlicedAxes(double[] unit) {
        mesh.attributes.put(
                "axisLabels",
                Attribute.of(Arrays.stream(kept).mapToObj(labels::get).toList()));
        if (numbers(mesh, "gridUnitSI").length > 1) {
            put(mesh, "gridUnitSI", axis -> unit[axis]);
        }
        double[] powers = numbers(mesh, "gridUnitDimension");
        if (powers.length == BASE_UNITS * labels.size()) {
            Attribute rest = Attribute.of(Arrays.stream(kept)
                    .map(this::listed)
                    .boxed()
                    .flatMapToDouble(at -> Arrays.stream(powers, BASE_UNITS * at, BASE_UNITS * (at + 1)))
                    .toArray());
            mesh.attributes.computeIfPresent(
                    "gridUnitDimension",
                    (name, old) -> old.rank() == 2 ? rest.withShape(kept.length, BASE_UNITS) : rest);
        }
    }

    /** The standard has no place for where a slice was taken. */
    private void noteSlices(MutableTree component, IntToDoubleFunction coordinate) {
        int[] sliced = IntStream.range(0, labels.size())
                .filter(axis -> cuts.get(axis).sliced())
                .toArray();
        if (sliced.length > 0) {
            List<String> names = new ArrayList<>(Rule.texts(component.attributes.get("sliceLabels")));
            Arrays.stream(sliced).mapToObj(labels::get).forEach(names::add);
            double[] places = Doubles.concat(
                    numbers(component, "slicePositionsSI"),
                    Arrays.stream(sliced).mapToDouble(coordinate).toArray());
            component.attributes.put("sliceLabels", Attribute.of(names));
            component.attributes.put("slicePositionsSI", Attribute.of(places));
        }
    }

    /** Writes float64, since a float32 offset could not tell neighbouring cells apart. */
    private void put(MutableTree node, String name, IntToDoubleFunction ofAxis) {
        node.attributes.put(
                name, Attribute.of(Arrays.stream(kept).mapToDouble(ofAxis).toArray()));
    }

    /** Returns a list in the order of the axes, from its own place or else from the neighbour, as readers take it. */
    private double[] perAxis(String name, MutableTree place, MutableTree neighbour, double fallback) {
        double[] own = numbers(place, name);
        double[] stated = own.length > 0 ? own : numbers(neighbour, name);
        double[] listed = LenientAttributes.fit(stated, labels.size(), fallback);
        return IntStream.range(0, labels.size())
                .mapToDouble(axis -> listed[listed(axis)])
                .toArray();
    }

    private int listed(int axis) {
        return reversed ? labels.size() - 1 - axis : axis;
    }

    private static double[] numbers(MutableTree node, String name) {
        Attribute value = node.attributes.get(name);
        return value == null || value.type() == DataType.STRING || value.type().isComplex()
                ? new double[0]
                : value.asDoubles();
    }

    private static boolean isFortran(Map<String, Attribute> mesh) {
        return Rule.texts(mesh.get("dataOrder")).stream()
                .anyMatch(order -> order.trim().equals("F"));
    }
}
