package io.openpmd4j.convert;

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
import io.openpmd4j.internal.layout.RecordFinder;
import io.openpmd4j.internal.standard.Form;
import io.openpmd4j.internal.standard.Portable;
import io.openpmd4j.internal.standard.Rule;
import io.openpmd4j.internal.standard.Rules;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Makes the outlines of meshes and species say, in the standard's way, what their typed views read from them. */
final class StandardRecords {
    private static final Rules VERSION_1 = new Rules(false, false, false);
    private static final List<Rule> UNIT = List.of(Rule.required("unitSI", Form.DOUBLE));
    private static final List<Rule> GRID_UNIT = List.of(Rule.required("gridUnitSI", Form.DOUBLE));
    private static final Attribute LENGTH = Attribute.of(UnitDimension.LENGTH.powers());
    private static final Attribute NO_DIMENSION = Attribute.of(UnitDimension.NONE.powers());

    private final Amendments amend;

    StandardRecords(Amendments amend) {
        this.amend = amend;
    }

    /** Mends a mesh, and returns it by its name; or its components as scalar meshes, if they differ in shape. */
    Map<String, Outline> mendMesh(Mesh mesh, Outline node) {
        boolean fortran = Rule.texts(node.attributes.get("dataOrder")).stream()
                .anyMatch(order -> order.trim().equals("F"));
        settleGrid(mesh, node, fortran);
        Map<Component, Outline> components = mendRecord(mesh, node);
        components.forEach((component, part) -> {
            amend.settle(part, "position", ordered(component.position(), fortran));
            amend.conform(part, Rules.MESH_COMPONENT);
        });
        amend.conform(node, VERSION_1.mesh());
        amend.conform(node, GRID_UNIT);
        if (components.keySet().stream().map(Component::box).distinct().count() < 2) {
            return Map.of(mesh.name(), node);
        }
        amend.tell(node, "the components of " + mesh.name() + " differ in shape, so each becomes a scalar mesh");
        Map<String, Outline> scalars = new LinkedHashMap<>();
        node.children.forEach((name, part) -> {
            node.attributes.forEach(part.attributes::putIfAbsent);
            scalars.put(mesh.name() + "_" + name, part);
        });
        return scalars;
    }

    void mendSpecies(ParticleSpecies species, Outline node) {
        for (ParticleRecord record : species.records()) {
            Outline outline = node.children.get(record.name());
            if (outline != null) {
                amend.attempt(outline, () -> {
                    mendRecord(record, outline);
                    amend.conform(outline, Rules.PARTICLE_RECORD);
                });
            }
        }
        amend.mendNames(node);
        Outline position = node.children.get("position");
        if (position != null) {
            addPositionOffset(node, position, species.count());
        }
        Outline patches = node.children.get(RecordFinder.PATCHES);
        if (patches != null && patches.type == null && patches.children.isEmpty() && patches.attributes.isEmpty()) {
            node.children.remove(RecordFinder.PATCHES);
        } else if (patches != null) {
            mendPatches(patches);
        }
    }

    private void settleGrid(Mesh mesh, Outline node, boolean fortran) {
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
            amend.tellInvented(node, "gridSpacing is missing, and 1 stands in for it");
        }
        amend.settle(node, "geometry", Attribute.of(grid.geometry()));
        amend.settle(node, "dataOrder", Attribute.of(fortran ? "F" : "C"));
        amend.settle(node, "axisLabels", Attribute.of(fortran ? Lists.reverse(grid.axisLabels()) : grid.axisLabels()));
        amend.settle(node, "gridSpacing", ordered(spacing, fortran));
        amend.settle(node, "gridGlobalOffset", ordered(offset, fortran));
        amend.settle(node, "gridUnitSI", Attribute.of(unit));
        if (grid.geometry().equals(Grid.THETA_MODE) && !node.attributes.containsKey("geometryParameters")) {
            for (Component component : mesh.components()) {
                if (component.box().rank() == 3) {
                    int modes = (int) (component.box().extent(0) / 2 + 1);
                    amend.settle(
                            node,
                            "geometryParameters",
                            Attribute.of(Grid.thetaMode(modes).parameters()));
                    break;
                }
            }
        }
    }

    /** Returns the components that are in the outline. */
    private Map<Component, Outline> mendRecord(BaseRecord record, Outline node) {
        Map<Component, Outline> components = new LinkedHashMap<>();
        for (Component component : record.components()) {
            Outline part = node.find(component.name());
            if (part != null) {
                amend.attempt(part, () -> {
                    mendComponent(component, part);
                    components.put(component, part);
                });
            }
        }
        if (!node.children.isEmpty()) {
            // Other readers would take the record for a constant.
            amend.setAside(node, "value");
            amend.mendNames(node);
        }
        boolean stated = node.attributes.containsKey("unitDimension");
        Attribute dimension = Attribute.of(record.unitDimension().powers());
        if (!stated && dimension.equals(NO_DIMENSION) && record.name().matches("position(Offset)?")) {
            dimension = LENGTH;
        }
        amend.settle(node, "unitDimension", dimension);
        amend.settle(node, "timeOffset", Attribute.of(record.timeOffset()));
        amend.conform(node, Rules.RECORD);
        return components;
    }

    private void mendComponent(Component component, Outline node) {
        amend.settle(node, "unitSI", Attribute.of(component.unitSI()));
        amend.conform(node, UNIT);
        component.constant().ifPresent(value -> makeConstant(node, value, component.shape()));
    }

    private void makeConstant(Outline node, Attribute value, long... shape) {
        node.attributes.put("value", Portable.of(value).withShape());
        amend.settle(node, "shape", Attribute.of(DataType.UINT64, shape));
        node.attributes.put("shape", Attribute.of(DataType.UINT64, shape));
    }

    /** An offset that is not stored is zero. */
    private void addPositionOffset(Outline species, Outline position, long count) {
        boolean stored = species.children.containsKey("positionOffset");
        Outline offset = species.children.computeIfAbsent("positionOffset", name -> new Outline(species.origin));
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
                amend.tell(species, "positionOffset lacks components of position; constant zeros are written");
            }
        }
    }

    private void mendPatches(Outline patches) {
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
            for (Outline part : record.children.isEmpty() ? List.of(record) : record.children.values()) {
                supply(part, "unitSI", Attribute.of(1.0));
                amend.conform(part, UNIT);
                Attribute value = part.attributes.get("value");
                if (part.type != null && counts) {
                    amend.retype(part, DataType.UINT64);
                } else if (part.type == null && value != null && Form.REAL.fitsByValue(value)) {
                    boolean whole = counts && Form.SIZES.fitsByValue(value);
                    makeConstant(part, whole ? Form.SIZES.cast(value) : value, count);
                }
            }
        });
    }

    private void supply(Outline node, String name, Attribute fallback) {
        if (!node.attributes.containsKey(name)) {
            amend.settle(node, name, fallback);
        }
    }

    private static Attribute ordered(double[] rowMajor, boolean fortran) {
        if (fortran) {
            Doubles.reverse(rowMajor);
        }
        return Attribute.of(rowMajor);
    }
}
