package io.openpmd4j.internal.extract;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.Component;
import io.openpmd4j.Mesh;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.copy.ConversionReport;
import io.openpmd4j.internal.copy.MutableTree;
import io.openpmd4j.internal.rounding.RecordedError;
import io.openpmd4j.internal.schema.ConstantLayout;
import io.openpmd4j.internal.standardize.Standardizer;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Cuts down the tree of a mesh: to some components, and to some cells of each. */
final class MeshCut {
    private final Extract extract;
    private final Mesh mesh;
    private final ConversionReport report;
    private final IdentityHashMap<MutableTree, Component> components = new IdentityHashMap<>();

    MeshCut(Extract extract, ConversionReport report) {
        this.extract = extract;
        this.report = report;
        mesh = (Mesh) extract.node;
    }

    /** Returns the meshes that the tree gives, by their names: one, unless a field map's components differ in shape. */
    Map<String, MutableTree> apply(MutableTree tree) {
        if (!extract.components.isEmpty()) {
            tree.children.keySet().retainAll(extract.components);
        }
        for (Component component : extract.cuts.isEmpty() ? List.<Component>of() : mesh.components()) {
            MutableTree node = tree.find(component.name());
            if (node != null) {
                components.put(node, component);
            }
        }
        Map<String, MutableTree> meshes = new LinkedHashMap<>();
        if (extract.computed == null && isFieldMap(mesh)) {
            Standardizer.mesh(mesh, tree, report)
                    .forEach((name, node) ->
                            meshes.put(extract.name + name.substring(mesh.name().length()), node));
            tree.walk().forEach(node -> node.attributes.remove("gridDataOrder"));
        } else {
            meshes.put(extract.name, tree);
        }
        if (!components.isEmpty()) {
            meshes.values().forEach(this::cut);
        }
        return meshes;
    }

    /** A BeamPhysics field map has its grid on the group above, which does not come along. */
    static boolean isFieldMap(Mesh mesh) {
        return mesh.findAttribute("gridSpacing").isEmpty()
                && mesh.iteration()
                        .group()
                        .child(NodePaths.parent(mesh.path()))
                        .findAttribute("gridSpacing")
                        .isPresent();
    }

    private void cut(MutableTree tree) {
        List<String> labels = MeshGrid.labelsOf(mesh);
        List<AxisCut> asked = labels.stream()
                .map(label -> extract.cuts.getOrDefault(label, AxisCut.ALL))
                .toList();
        // Other geometries give each axis a meaning by its place, and a grid needs an axis.
        boolean dropsAxes =
                mesh.grid().geometry().equals(Grid.CARTESIAN) && !asked.stream().allMatch(AxisCut::sliced);
        List<AxisCut> cuts = asked.stream()
                .map(cut -> new AxisCut(cut.first(), cut.step(), cut.count(), cut.width(), cut.sliced() && dropsAxes))
                .toList();
        List<MutableTree> nodes = tree.walk().filter(components::containsKey).toList();
        for (MutableTree node : nodes) {
            cutComponent(node, requireNonNull(components.get(node)), labels, cuts);
        }
        new MeshGrid(tree, nodes, labels, cuts).adjust();
    }

    /** Staggered components may be shorter than their siblings, and then give what they have of a cut. */
    private long longest(int rank, int axis) {
        return components.values().stream()
                .map(Component::box)
                .filter(box -> box.rank() == rank)
                .mapToLong(box -> box.extent(axis))
                .max()
                .orElse(0);
    }

    private void cutComponent(MutableTree node, Component component, List<String> labels, List<AxisCut> ofGrid) {
        Box whole = component.box();
        int modeAxes = whole.rank() - labels.size();
        if (modeAxes != 0 && (modeAxes != 1 || !mesh.grid().geometry().equals(Grid.THETA_MODE))) {
            throw new DamagedDataException("it has " + whole.rank() + " axes, but its grid has " + labels.size())
                    .at(component.toString());
        }
        List<AxisCut> cuts = new ArrayList<>();
        for (int axis = 0; axis < whole.rank(); axis++) {
            AxisCut asked = axis < modeAxes ? AxisCut.ALL : ofGrid.get(axis - modeAxes);
            AxisCut cut = asked.within(whole.extent(axis));
            boolean beyond = asked.count() != AxisCut.TO_THE_END
                    && asked.within(longest(whole.rank(), axis)).count() < asked.count();
            if (!asked.equals(AxisCut.ALL) && (cut.count() == 0 || beyond)) {
                throw new MisuseException("it has " + whole.extent(axis) + " cells along " + labels.get(axis - modeAxes)
                                + ", which are too few for "
                                + (cut.width() > 1 ? "blocks of " + cut.width() : "the cut") + " from the index "
                                + cut.first() + " on")
                        .at(component.toString());
            }
            cuts.add(cut);
        }
        long[] shape = cuts.stream()
                .filter(cut -> !cut.sliced())
                .mapToLong(AxisCut::count)
                .toArray();
        if (node.type == null) {
            node.attributes.put(ConstantLayout.SHAPE, ConstantLayout.shape(shape));
            return;
        }
        if (component.type() == DataType.STRING) {
            throw new UnsupportedFeatureException("a mesh of strings cannot be cut").at(component.toString());
        }
        CellCopy cells = new CellCopy(component, cuts);
        if (cells.type() != component.type()) {
            report.changed(
                    component, "its elements are " + component.type() + "; their means are written as " + cells.type());
        }
        if (cuts.stream().anyMatch(cut -> cut.width() > 1) && node.attributes.remove(RecordedError.RELATIVE) != null) {
            report.changed(
                    component,
                    "its values are rounded, and their " + RecordedError.RELATIVE
                            + " does not hold for means, so it is removed");
        }
        node.type = cells.type();
        node.derived = new MutableTree.Derived(shape, cells::copy);
    }
}
