package io.openpmd4j.internal.standardize;

import com.google.common.collect.Lists;
import com.google.common.primitives.Doubles;
import io.openpmd4j.BaseRecord;
import io.openpmd4j.Component;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleRecord;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.internal.copy.MutableTree;
import io.openpmd4j.internal.schema.AttributeForm;
import io.openpmd4j.internal.schema.ConstantLayout;
import io.openpmd4j.internal.schema.PatchLayout;
import io.openpmd4j.internal.schema.RecordFinder;
import io.openpmd4j.internal.schema.ReferenceCompatibility;
import io.openpmd4j.internal.schema.Rule;
import io.openpmd4j.internal.schema.Rules;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Rewrites the trees of meshes and species so that they store, in the standard's way, what the lenient reader finds in them. */
final class StandardRecords {
    private static final Rules VERSION_1 = new Rules(false, false, false);
    private static final List<Rule> UNIT = List.of(Rule.required("unitSI", AttributeForm.DOUBLE));
    private static final List<Rule> GRID_UNIT = List.of(Rule.required("gridUnitSI", AttributeForm.DOUBLE));
    private static final Attribute LENGTH = Attribute.of(UnitDimension.LENGTH.powers());
    private static final Attribute NO_DIMENSION = Attribute.of(UnitDimension.NONE.powers());

    private final Amendments amend;

    StandardRecords(Amendments amend) {
        this.amend = amend;
    }

    /** Fixes a mesh, and returns it by its name; or its components as scalar meshes, if they differ in shape. */
    Map<String, MutableTree> fixMesh(Mesh mesh, MutableTree node) {
        boolean fortran = Rule.texts(node.attributes.get("dataOrder")).stream()
                .anyMatch(order -> order.trim().equals("F"));
        normalizeGrid(mesh, node, fortran);
        Map<Component, MutableTree> components = fixRecord(mesh, node);
        components.forEach((component, child) -> {
            amend.normalize(child, "position", ordered(component.position(), fortran));
            amend.conform(child, Rules.MESH_COMPONENT);
        });
        amend.conform(node, VERSION_1.mesh());
        amend.conform(node, GRID_UNIT);
        if (components.keySet().stream().map(Component::box).distinct().count() < 2) {
            return Map.of(mesh.name(), node);
        }
        amend.report(node, "the components of " + mesh.name() + " differ in shape, so each becomes a scalar mesh");
        Map<String, MutableTree> scalars = new LinkedHashMap<>();
        node.children.forEach((name, child) -> {
            node.attributes.forEach(child.attributes::putIfAbsent);
            scalars.put(mesh.name() + "_" + name, child);
        });
        return scalars;
    }

    void fixSpecies(ParticleSpecies species, MutableTree node) {
        for (ParticleRecord record : species.records()) {
            MutableTree stored = node.children.get(record.name());
            if (stored != null) {
                amend.attempt(stored, () -> {
                    fixRecord(record, stored);
                    amend.conform(stored, Rules.PARTICLE_RECORD);
                });
            }
        }
        amend.fixNames(node);
        MutableTree position = node.children.get("position");
        if (position != null) {
            addPositionOffset(node, position, species.count());
        }
        MutableTree patches = node.children.get(RecordFinder.PATCHES);
        if (patches != null && patches.type == null && patches.children.isEmpty() && patches.attributes.isEmpty()) {
            node.children.remove(RecordFinder.PATCHES);
        } else if (patches != null) {
            fixPatches(patches);
        }
    }

    private void normalizeGrid(Mesh mesh, MutableTree node, boolean fortran) {
        Grid grid = mesh.grid();
        double[] spacing = grid.spacing();
        double[] offset = grid.offset();
        double[] units = grid.unitSI();
        double unit = units.length > 0 ? units[0] : 1;
        if (Arrays.stream(units).distinct().count() > 1) {
            // Version 1 has one unit for all axes.
            Arrays.setAll(spacing, axis -> spacing[axis] * units[axis]);
            Arrays.setAll(offset, axis -> offset[axis] * units[axis]);
            unit = 1;
        }
        if (!node.attributes.containsKey("gridSpacing")
                && Arrays.stream(spacing).allMatch(step -> step == 1)) {
            amend.reportInvented(node, "gridSpacing is missing, and 1 stands in for it");
        }
        amend.normalize(node, "geometry", Attribute.of(grid.geometry()));
        amend.normalize(node, "dataOrder", Attribute.of(fortran ? "F" : "C"));
        amend.normalize(
                node, "axisLabels", Attribute.of(fortran ? Lists.reverse(grid.axisLabels()) : grid.axisLabels()));
        amend.normalize(node, "gridSpacing", ordered(spacing, fortran));
        amend.normalize(node, "gridGlobalOffset", ordered(offset, fortran));
        amend.normalize(node, "gridUnitSI", Attribute.of(unit));
        if (grid.geometry().equals(Grid.THETA_MODE) && !node.attributes.containsKey("geometryParameters")) {
            for (Component component : mesh.components()) {
                if (component.box().rank() == 3) {
                    int modes = (int) (component.box().extent(0) / 2 + 1);
                    amend.normalize(
                            node,
                            "geometryParameters",
                            Attribute.of(Grid.thetaMode(modes).parameters()));
                    break;
                }
            }
        }
    }

    /** Returns the components that are in the tree. */
    private Map<Component, MutableTree> fixRecord(BaseRecord record, MutableTree node) {
        Map<Component, MutableTree> components = new LinkedHashMap<>();
        for (Component component : record.components()) {
            MutableTree child = node.find(component.name());
            if (child != null) {
                amend.attempt(child, () -> {
                    fixComponent(component, child);
                    components.put(component, child);
                });
            }
        }
        if (!node.children.isEmpty()) {
            // Other readers would take the record for a constant.
            amend.setAside(node, ConstantLayout.VALUE);
            amend.fixNames(node);
        }
        boolean stated = node.attributes.containsKey("unitDimension");
        Attribute dimension = Attribute.of(record.unitDimension().powers());
        if (!stated && dimension.equals(NO_DIMENSION) && record.name().matches("position(Offset)?")) {
            dimension = LENGTH;
        }
        amend.normalize(node, "unitDimension", dimension);
        amend.normalize(node, "timeOffset", Attribute.of(record.timeOffset()));
        amend.conform(node, Rules.RECORD);
        return components;
    }

    private void fixComponent(Component component, MutableTree node) {
        amend.normalize(node, "unitSI", Attribute.of(component.unitSI()));
        amend.conform(node, UNIT);
        component.constant().ifPresent(value -> makeConstant(node, value, component.shape()));
    }

    private void makeConstant(MutableTree node, Attribute value, long... shape) {
        node.attributes.put(
                ConstantLayout.VALUE, ReferenceCompatibility.of(value).withShape());
        amend.normalize(node, ConstantLayout.SHAPE, ConstantLayout.shape(shape));
        node.attributes.put(ConstantLayout.SHAPE, ConstantLayout.shape(shape));
    }

    /** An offset that is not stored is zero. */
    private void addPositionOffset(MutableTree species, MutableTree position, long count) {
        boolean stored = species.children.containsKey("positionOffset");
        MutableTree offset =
                species.children.computeIfAbsent("positionOffset", name -> new MutableTree(species.origin));
        if (!stored) {
            offset.attributes.put("unitDimension", LENGTH);
            for (String name : List.of("unitDimension", "timeOffset", "macroWeighted", "weightingPower")) {
                if (position.attributes.containsKey(name)) {
                    offset.attributes.put(name, position.attributes.get(name));
                }
            }
        } else if (offset.children.isEmpty()) {
            return;
        }
        for (String axis : position.children.isEmpty() ? List.of("") : position.children.keySet()) {
            if (axis.isEmpty() ? !stored : !offset.children.containsKey(axis)) {
                Map<String, Attribute> zero = offset.group(axis).attributes;
                zero.put(ConstantLayout.VALUE, Attribute.of(0.0));
                zero.put(ConstantLayout.SHAPE, ConstantLayout.shape(count));
                zero.put("unitSI", Attribute.of(1.0));
                amend.report(species, "positionOffset lacks components of position; constant zeros are written");
            }
        }
    }

    private void fixPatches(MutableTree patches) {
        long count = patches.datasets()
                .mapToLong(dataset -> dataset.box().count())
                .findFirst()
                .orElse(1);
        patches.children.forEach((name, record) -> {
            boolean counts = name.startsWith(PatchLayout.COUNT);
            supply(record, "unitDimension", PatchLayout.BOUNDS.contains(name) ? LENGTH : NO_DIMENSION);
            amend.conform(record, Rules.RECORD);
            for (MutableTree child : record.children.isEmpty() ? List.of(record) : record.children.values()) {
                supply(child, "unitSI", Attribute.of(1.0));
                amend.conform(child, UNIT);
                Attribute value = child.attributes.get(ConstantLayout.VALUE);
                if (child.type != null && counts) {
                    amend.retype(child, DataType.UINT64);
                } else if (child.type == null && value != null && AttributeForm.REAL.fitsByValue(value)) {
                    boolean whole = counts && AttributeForm.SIZES.fitsByValue(value);
                    makeConstant(child, whole ? AttributeForm.SIZES.cast(value) : value, count);
                }
            }
        });
    }

    private void supply(MutableTree node, String name, Attribute fallback) {
        if (!node.attributes.containsKey(name)) {
            amend.normalize(node, name, fallback);
        }
    }

    private static Attribute ordered(double[] rowMajor, boolean fortran) {
        if (fortran) {
            Doubles.reverse(rowMajor);
        }
        return Attribute.of(rowMajor);
    }
}
