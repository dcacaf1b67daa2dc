package io.openpmd4j.internal.conformance;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.internal.schema.AttributeForm;
import io.openpmd4j.internal.schema.ConstantLayout;
import io.openpmd4j.internal.schema.PatchLayout;
import io.openpmd4j.internal.schema.RecordFinder;
import io.openpmd4j.internal.schema.Rule;
import io.openpmd4j.internal.schema.Rules;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks meshes and particle species, given as nodes of the plain tree so that no default hides a missing attribute. */
public final class RecordCheck {

    private static final Pattern GEOMETRY = Pattern.compile("cartesian|thetaMode|cylindrical|spherical|other(:.*)?");

    private final ProblemSink problems;
    private final AttributeCheck attributes;
    private final Rules rules;

    public RecordCheck(ProblemSink problems, AttributeCheck attributes, Rules rules) {
        this.problems = problems;
        this.attributes = attributes;
        this.rules = rules;
    }

    public void checkMesh(CheckedNode mesh, boolean fieldMap) {
        Map<CheckedNode, Box> components = checkRecord(mesh, !fieldMap);
        if (fieldMap) {
            return;
        }
        Map<String, Attribute> grid = attributes.apply(mesh, rules.mesh());
        // openPMD-api keeps the single unit under 2.0.0 unless it is given a list.
        boolean unitPerAxis = rules.draft()
                && mesh.findAttribute("gridUnitSI").map(Attribute::rank).orElse(0) > 0;
        Rule unit = rules.unit("gridUnitSI", unitPerAxis ? AttributeForm.DOUBLES : AttributeForm.DOUBLE);
        Attribute units = attributes.apply(mesh, List.of(unit)).get(unit.name());
        if (rules.edPic()) {
            attributes.apply(mesh, Rules.PIC_MESH);
        }
        String geometry = String.join("", Rule.texts(grid.get("geometry")));
        if (grid.containsKey("geometry") && !GEOMETRY.matcher(geometry).matches()) {
            problems.warning(mesh, "geometry is '" + geometry + "', which the standard does not define");
        }
        List<Box> shapes = components.values().stream().distinct().toList();
        if (shapes.size() > 1) {
            problems.warning(mesh, "its components differ in shape, which openPMD-api refuses by default");
        }
        int rank = shapes.isEmpty() ? 0 : shapes.get(0).rank();
        int axes = geometry.equals(Grid.THETA_MODE) && rank == 3 ? 2 : rank;
        if (geometry.equals(Grid.THETA_MODE)
                && rank > 0
                && (rank != 3 || shapes.get(0).extent(0) % 2 == 0)) {
            problems.warning(mesh, "a thetaMode shape is (2 modes - 1, r, z), not " + extents(shapes.get(0)));
        }
        if (!rules.draft() && mesh.findAttribute("dataOrder").isEmpty()) {
            if (axes == 1) {
                problems.warning(mesh, "dataOrder is missing, which is allowed for one axis, but other tools refuse");
            } else {
                problems.error(mesh, "the required attribute dataOrder is missing");
            }
        }
        for (String name : List.of("axisLabels", "gridSpacing", "gridGlobalOffset")) {
            checkLength(mesh, name, grid.get(name), axes);
        }
        checkLength(mesh, unit.name(), unitPerAxis ? units : null, axes);
        for (CheckedNode component : components.keySet()) {
            Attribute position =
                    attributes.apply(component, Rules.MESH_COMPONENT).get("position");
            checkLength(component, "position", position, axes);
            if (position != null && Arrays.stream(position.asDoubles()).anyMatch(at -> !(at >= 0 && at < 1))) {
                problems.warning(component, "position is " + position + ", but each entry belongs in [0, 1)");
            }
        }
    }

    public void checkSpecies(CheckedNode species, boolean hasLevel) {
        if (!species.isGroup()) {
            problems.error(species, "a species is a group, but this is a dataset");
            return;
        }
        if (!hasLevel) {
            problems.error(species, "the records belong in a group for their species");
        }
        List<String> names = species.childNames();
        // The draft takes a missing offset for zero.
        require(species, rules.draft() ? List.of("position") : List.of("position", "positionOffset"));
        if (rules.edPic()) {
            require(species, Rules.PIC_RECORDS);
            attributes.apply(species, Rules.PIC_SPECIES);
        }
        Map<CheckedNode, Box> components = new LinkedHashMap<>();
        for (String name : names) {
            if (!name.equals(RecordFinder.PATCHES)) {
                problems.attempt(
                        species + "/" + name, () -> components.putAll(checkParticleRecord(species.child(name))));
            }
        }
        checkOneLength(components, "particles");
        List<String> axes = componentNames(species, "position");
        List<String> offsetAxes = componentNames(species, "positionOffset");
        if (!rules.draft() && names.containsAll(List.of("position", "positionOffset")) && !axes.equals(offsetAxes)) {
            problems.error(species, "position has the components " + axes + ", but positionOffset has " + offsetAxes);
        }
        CheckedNode patches = species.find(RecordFinder.PATCHES);
        if (patches != null && patches.isGroup()) {
            checkPatches(patches, axes);
        } else if (names.contains(RecordFinder.PATCHES)) {
            problems.error(species, RecordFinder.PATCHES + " is not a group");
        } else if (!rules.beamPhysics()) {
            problems.warning(species, "the recommended group " + RecordFinder.PATCHES + " is missing");
        }
    }

    private Map<CheckedNode, Box> checkParticleRecord(CheckedNode record) {
        Map<CheckedNode, Box> components = checkRecord(record, !rules.beamPhysics());
        if (!rules.beamPhysics()) {
            attributes.apply(record, Rules.PARTICLE_RECORD);
        }
        if (rules.edPic()) {
            attributes.apply(record, Rules.PIC_RECORD);
            if (record.name().equals("weighting")) {
                Rules.brokenInWeighting(record.attributes())
                        .forEach((name, fixed) -> problems.error(
                                record,
                                name + " is " + record.attributes().get(name) + ", but ED-PIC fixes it at " + fixed
                                        + " for weighting"));
            }
        }
        if (record.name().equals("id") && !record.isGroup()) {
            if (rules.draft() ? !record.type().isInteger() : record.type() != DataType.UINT64) {
                problems.warning(
                        record, "its type is " + record.type() + ", not " + (rules.draft() ? "an integer" : "uint64"));
            }
        }
        return components;
    }

    private void checkPatches(CheckedNode patches, List<String> axes) {
        if (patches.childNames().isEmpty()) {
            attributes.reportByFormat(patches, "it has none of numParticles, numParticlesOffset, offset and extent");
            return;
        }
        require(patches, PatchLayout.RANGE);
        require(patches, PatchLayout.BOUNDS);
        Map<CheckedNode, Box> components = new LinkedHashMap<>();
        for (String name : PatchLayout.RANGE) {
            CheckedNode counts = patches.find(name);
            if (counts != null && !counts.isGroup()) {
                components.put(counts, counts.box());
            }
        }
        for (String name : PatchLayout.BOUNDS) {
            CheckedNode corner = patches.find(name);
            if (corner != null && corner.isGroup()) {
                require(corner, axes);
                components.putAll(checkComponents(corner));
                if (corner.findAttribute("unitDimension").isEmpty()) {
                    problems.warning(corner, "unitDimension is missing, so openPMD-api skips the record");
                }
            }
        }
        // Patches whose constants have another length are common, and cost no particle.
        components.keySet().removeIf(CheckedNode::isConstant);
        checkOneLength(components, "patches");
    }

    /** Returns the components that have a shape. BeamPhysics keeps the dimension on them, and has no time offset. */
    private Map<CheckedNode, Box> checkRecord(CheckedNode record, boolean standardAttributes) {
        checkName(record);
        if (standardAttributes) {
            Attribute dimension = attributes.apply(record, Rules.RECORD).get("unitDimension");
            if (dimension != null && dimension.count() != 7) {
                problems.error(record, "unitDimension has " + dimension.count() + " entries, not 7");
            }
        }
        return checkComponents(record);
    }

    private Map<CheckedNode, Box> checkComponents(CheckedNode record) {
        Map<CheckedNode, Box> shapes = new LinkedHashMap<>();
        if (!record.isGroup() || record.isConstant()) {
            checkComponent(record, shapes);
            return shapes;
        }
        if (record.childNames().isEmpty()) {
            problems.error(record, "the record has no component");
        }
        for (String name : record.childNames()) {
            problems.attempt(record + "/" + name, () -> {
                CheckedNode component = record.child(name);
                checkName(component);
                checkComponent(component, shapes);
            });
        }
        return shapes;
    }

    private void checkComponent(CheckedNode component, Map<CheckedNode, Box> shapes) {
        attributes.apply(component, List.of(rules.unit("unitSI", AttributeForm.DOUBLE)));
        if (component.isGroup()) {
            Attribute value = component.findAttribute(ConstantLayout.VALUE).orElse(null);
            if (value == null) {
                problems.error(component, "it is no dataset, and the attribute value of a constant is missing");
            } else if (!ConstantLayout.isOneNumber(value)) {
                problems.error(component, "value is " + value.describe() + ", not one number");
            }
            attributes.apply(component, Rules.CONSTANT);
        }
        Box shape = component.isGroup() ? ConstantLayout.statedShape(component.attributes()) : component.box();
        if (shape != null) {
            shapes.put(component, shape);
        }
    }

    /** Compares every length with that of the first stored component. */
    private void checkOneLength(Map<CheckedNode, Box> components, String what) {
        Map.Entry<CheckedNode, Box> model = components.entrySet().stream()
                .min(Comparator.comparing(entry -> entry.getKey().isGroup()))
                .orElse(null);
        components.forEach((component, shape) -> {
            if (shape.rank() != 1) {
                problems.error(component, "its shape is " + extents(shape) + ", but " + what + " have one axis");
            } else if (model != null && shape.count() != model.getValue().count()) {
                problems.error(
                        component,
                        "it has " + shape.count() + " " + what + ", but "
                                + model.getKey().path() + " has "
                                + model.getValue().count());
            }
        });
    }

    /** One entry is what openPMD-api writes by default, and surplus ones do no harm; too few leave an axis open. */
    private void checkLength(CheckedNode node, String name, @Nullable Attribute value, int axes) {
        if (value != null && axes > 0 && value.count() != axes) {
            String message = name + " has " + value.count() + " entries for " + axes + " axes";
            if (value.count() == 1 || value.count() > axes) {
                problems.warning(node, message);
            } else {
                problems.error(node, message);
            }
        }
    }

    private void checkName(CheckedNode node) {
        if (!RecordFinder.isValidName(node.name())) {
            problems.error(node, "its name has characters other than A-Z, a-z, 0-9 and _");
        }
    }

    private void require(CheckedNode group, List<String> names) {
        List<String> present = group.childNames();
        for (String name : names) {
            if (!present.contains(name)) {
                problems.error(group, "the required child " + name + " is missing");
            }
        }
    }

    private static List<String> componentNames(CheckedNode species, String record) {
        CheckedNode found = species.find(record);
        return found == null ? List.of() : found.childNames();
    }

    private static String extents(Box shape) {
        return Arrays.toString(shape.extent());
    }
}
