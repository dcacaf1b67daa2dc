package io.openpmd4j.internal.standardize;

import com.google.common.collect.Lists;
import com.google.common.primitives.Doubles;
import io.openpmd4j.BaseRecord;
import io.openpmd4j.Component;
import io.openpmd4j.Dataset;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleRecord;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.internal.copy.MutableTree;
import io.openpmd4j.internal.schema.AttributeForm;
import io.openpmd4j.internal.schema.RecordFinder;
import io.openpmd4j.internal.schema.ReferenceCompatibility;
import io.openpmd4j.internal.schema.Rule;
import io.openpmd4j.internal.schema.Rules;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Makes the outlines of meshes and species say, in the standard's way, what their typed views read from them. */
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

    /** Mends a mesh, and returns it by its name; or its components as scalar meshes, if they differ in shape. */
    Map<String, MutableTree> fixMesh(Mesh mesh, MutableTree node) {
        boolean fortran = Rule.texts(node.attributes.get("dataOrder")).stream()
                .anyMatch(order -> order.trim().equals("F"));
        normalizeGrid(mesh, node, fortran);
        Map<Component, MutableTree> components = fixRecord(mesh, node);
        components.forEach((component, part) -> {
            amend.normalize(part, "position", ordered(component.position(), fortran));
            amend.conform(part, Rules.MESH_COMPONENT);
        });
        amend.conform(node, VERSION_1.mesh());
        amend.conform(node, GRID_UNIT);
        if (components.keySet().stream().map(Component::box).distinct().count() < 2) {
            return Map.of(mesh.name(), node);
        }
        amend.report(node, "the components of " + mesh.name() + " differ in shape, so each becomes a scalar mesh");
        Map<String, MutableTree> scalars = new LinkedHashMap<>();
        node.children.forEach((name, part) -> {
            node.attributes.forEach(part.attributes::putIfAbsent);
            scalars.put(mesh.name() + "_" + name, part);
        });
        return scalars;
    }

    void fixSpecies(ParticleSpecies species, MutableTree node) {
        for (ParticleRecord record : species.records()) {
            MutableTree outline = node.children.get(record.name());
            if (outline != null) {
                amend.attempt(outline, () -> {
                    fixRecord(record, outline);
                    amend.conform(outline, Rules.PARTICLE_RECORD);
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

    /** Returns the components that are in the outline. */
    private Map<Component, MutableTree> fixRecord(BaseRecord record, MutableTree node) {
        Map<Component, MutableTree> components = new LinkedHashMap<>();
        for (Component component : record.components()) {
            MutableTree part = node.find(component.name());
            if (part != null) {
                amend.attempt(part, () -> {
                    fixComponent(component, part);
                    components.put(component, part);
                });
            }
        }
        if (!node.children.isEmpty()) {
            // Other readers would take the record for a constant.
            amend.setAside(node, "value");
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
        node.attributes.put("value", ReferenceCompatibility.of(value).withShape());
        amend.normalize(node, "shape", Attribute.of(DataType.UINT64, shape));
        node.attributes.put("shape", Attribute.of(DataType.UINT64, shape));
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
                zero.put("value", Attribute.of(0.0));
                zero.put("shape", Attribute.of(DataType.UINT64, new long[] {count}));
                zero.put("unitSI", Attribute.of(1.0));
                amend.report(species, "positionOffset lacks components of position; constant zeros are written");
            }
        }
    }

    private void fixPatches(MutableTree patches) {
        long count = patches.children.values().stream()
                .flatMap(record -> Stream.concat(Stream.of(record), record.children.values().stream()))
                .filter(part -> part.type != null)
                .mapToLong(part -> ((Dataset) part.origin).box().count())
                .findFirst()
                .orElse(1);
        patches.children.forEach((name, record) -> {
            boolean counts = name.startsWith("numParticles");
            supply(record, "unitDimension", name.equals("offset") || name.equals("extent") ? LENGTH : NO_DIMENSION);
            amend.conform(record, Rules.RECORD);
            for (MutableTree part : record.children.isEmpty() ? List.of(record) : record.children.values()) {
                supply(part, "unitSI", Attribute.of(1.0));
                amend.conform(part, UNIT);
                Attribute value = part.attributes.get("value");
                if (part.type != null && counts) {
                    amend.retype(part, DataType.UINT64);
                } else if (part.type == null && value != null && AttributeForm.REAL.fitsByValue(value)) {
                    boolean whole = counts && AttributeForm.SIZES.fitsByValue(value);
                    makeConstant(part, whole ? AttributeForm.SIZES.cast(value) : value, count);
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
