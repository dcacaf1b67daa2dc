package io.openpmd4j.internal.extract;

import io.openpmd4j.Mesh;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.Values;
import io.openpmd4j.internal.copy.MutableTree;
import io.openpmd4j.internal.schema.Rules;
import java.util.Arrays;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** A scalar mesh of SI values that a caller computes from a stored one. */
public record ComputedMesh(Grid grid, long[] shape, Consumer<BiConsumer<Box, Values>> values) {
    /** Returns its tree, which has the time offset and the smoothing of the mesh that it comes from. */
    MutableTree treeFor(Mesh origin) {
        MutableTree tree = new MutableTree(origin.components().get(0));
        tree.type = DataType.FLOAT64;
        tree.derived = new MutableTree.Derived(shape, (to, allCells) -> values.accept(to), true);
        Map<String, Attribute> attributes = tree.attributes;
        Rules.PIC_MESH.forEach(
                rule -> origin.findAttribute(rule.name()).ifPresent(value -> attributes.put(rule.name(), value)));
        attributes.put("geometry", Attribute.of(grid.geometry()));
        if (!grid.parameters().isEmpty()) {
            attributes.put("geometryParameters", Attribute.of(grid.parameters()));
        }
        attributes.put("dataOrder", Attribute.of("C"));
        attributes.put("axisLabels", Attribute.of(grid.axisLabels()));
        attributes.put("gridSpacing", inSi(grid.spacing()));
        attributes.put("gridGlobalOffset", inSi(grid.offset()));
        attributes.put("gridUnitSI", Attribute.of(1.0));
        attributes.put("position", Attribute.of(new double[grid.rank()]));
        attributes.put("unitSI", Attribute.of(1.0));
        attributes.put("unitDimension", Attribute.of(origin.unitDimension().powers()));
        attributes.put("timeOffset", Attribute.of(origin.timeOffset()));
        return tree;
    }

    private Attribute inSi(double[] perAxis) {
        double[] units = grid.unitSI();
        Arrays.setAll(perAxis, axis -> perAxis[axis] * units[axis]);
        return Attribute.of(perAxis);
    }
}
