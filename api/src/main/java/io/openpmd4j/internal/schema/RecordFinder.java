package io.openpmd4j.internal.schema;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.Tree;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the meshes, species, records and components in the plain tree of one iteration. */
public final class RecordFinder {
    public static final String PATCHES = "particlePatches";

    private RecordFinder() {}

    /** Returns the path of each mesh by its name. */
    public static Map<String, String> meshes(Tree tree, SeriesLayout layout) {
        Map<String, String> meshes = new LinkedHashMap<>();
        String folder = meshFolder(tree, layout);
        if (folder != null) {
            for (String name : tree.childNames(folder)) {
                if (isMesh(tree, layout, folder, name)) {
                    meshes.put(name, NodePaths.join(folder, name));
                }
            }
        }
        return meshes;
    }

    /** Returns the group that holds the meshes, if there is one. */
    public static @Nullable String meshFolder(Tree tree, SeriesLayout layout) {
        return folder(tree, "meshesPath", layout.meshesPath(), List.of("meshes", "fields"));
    }

    /** Returns whether a child of that group is a mesh. Directly in the iteration, meshes stand among other things. */
    public static boolean isMesh(Tree tree, SeriesLayout layout, String folder, String name) {
        return !folder.isEmpty() || layout.fieldMaps() || looksLikeMesh(tree, name);
    }

    /** Returns the group that holds the species, or the records of the only one, if there is one. */
    public static @Nullable String speciesFolder(Tree tree, SeriesLayout layout) {
        return folder(tree, "particlesPath", layout.particlesPath(), List.of("particles"));
    }

    /** Returns the path of each species by its name. */
    public static Map<String, String> species(Tree tree, SeriesLayout layout) {
        Map<String, String> species = new LinkedHashMap<>();
        String folder = speciesFolder(tree, layout);
        if (folder == null) {
            return species;
        }
        if (holdsRecords(tree, folder)) {
            String type = new LenientAttributes(tree, folder).text("speciesType");
            String name = type == null || type.isEmpty() ? "particles" : type;
            tree.tolerate(folder, "there is no species level; the records count as the species " + name);
            species.put(name, folder);
            return species;
        }
        for (String name : tree.childNames(folder)) {
            String path = NodePaths.join(folder, name);
            if (!folder.isEmpty() || holdsRecords(tree, path)) {
                species.put(name, path);
            }
        }
        return species;
    }

    public static List<String> recordNames(Tree tree, String species) {
        List<String> names = new ArrayList<>(tree.childNames(species));
        names.remove(PATCHES);
        return names;
    }

    /** Returns whether a node is a component: a dataset, or a group that stands for a constant one. */
    public static boolean isComponent(Tree tree, String path) {
        return tree.kind(path) == Tree.Kind.DATASET || ConstantLayout.isConstant(tree, path);
    }

    /** Returns the names of a record's components; for a scalar record, the empty name alone. */
    public static List<String> componentNames(Tree tree, String record) {
        return isComponent(tree, record) ? List.of("") : tree.childNames(record);
    }

    /** Returns the one element that a constant component repeats, as a scalar. */
    public static Attribute constantValue(Tree tree, String path) {
        return ConstantLayout.value(tree.attributes(path), "/" + path);
    }

    /** Returns the shape of a constant component of a mesh, from a sibling if it states none. */
    public static Box constantShape(Tree tree, String path, String record) {
        Box stated = statedShape(tree, path);
        if (stated != null) {
            return stated;
        }
        for (String name : componentNames(tree, record)) {
            String sibling = NodePaths.join(record, name);
            Box shape = tree.kind(sibling) == Tree.Kind.DATASET ? tree.shape(sibling) : statedShape(tree, sibling);
            if (shape != null) {
                tree.tolerate(path, "the constant has no shape; that of " + name + " is used");
                return shape;
            }
        }
        throw new DamagedDataException("the constant has no shape, and no sibling to take it from").at("/" + path);
    }

    /** Returns the shape of a constant component of a species, which is the number of particles whatever it states. */
    public static Box particleConstantShape(Tree tree, String path, String species) {
        Box stated = statedShape(tree, path);
        Box shape = Box.whole(particleCount(tree, species));
        if (!shape.equals(stated)) {
            String found = stated == null ? "no shape" : "the shape " + Arrays.toString(stated.extent());
            tree.tolerate(
                    path, "the constant has " + found + "; the number of particles, " + shape.count() + ", is used");
        }
        return shape;
    }

    /** Returns the length of the stored components; failing those, the longest that a constant or the species states. */
    public static long particleCount(Tree tree, String species) {
        List<String> first =
                tree.kind(NodePaths.join(species, "position")) == Tree.Kind.ABSENT ? List.of() : List.of("position");
        long longest = -1;
        // The other records are listed only if the position does not tell.
        for (int round = 0; round < 2; round++) {
            for (String name : round == 0 ? first : recordNames(tree, species)) {
                String record = NodePaths.join(species, name);
                for (String component : componentNames(tree, record)) {
                    String path = NodePaths.join(record, component);
                    if (tree.kind(path) == Tree.Kind.DATASET) {
                        Box shape = tree.shape(path);
                        return shape.rank() == 0 ? 1 : shape.extent(0);
                    }
                    Box stated = statedShape(tree, path);
                    longest = stated == null ? longest : Math.max(longest, stated.count());
                }
            }
        }
        double[] declared = longest < 0 ? new LenientAttributes(tree, species).numbers("numParticles") : new double[0];
        return Math.max(0, declared.length > 0 ? (long) declared[0] : longest);
    }

    /** Returns a component's factor to SI, which some writers state once on the record. */
    public static double unitSI(Tree tree, String component, String record) {
        LenientAttributes own = new LenientAttributes(tree, component);
        if (own.has("unitSI") || !tree.attributes(record).containsKey("unitSI")) {
            return own.number("unitSI", 1);
        }
        tree.tolerate(component, "unitSI is on the record, not on the component");
        return new LenientAttributes(tree, record).number("unitSI", 1);
    }

    /** Returns a record's dimension, which BeamPhysics files keep on the components. */
    public static UnitDimension unitDimension(Tree tree, String record) {
        LenientAttributes stated = new LenientAttributes(tree, record);
        double[] powers = stated.numbers("unitDimension");
        stated.noteForm("unitDimension", true);
        List<String> components = powers.length == 0 ? tree.childNames(record) : List.of();
        if (!components.isEmpty()) {
            powers = new LenientAttributes(tree, NodePaths.join(record, components.get(0))).numbers("unitDimension");
            if (powers.length == 7) {
                tree.tolerate(record, "unitDimension is on the components, not on the record");
            }
        }
        if (powers.length != 7) {
            tree.tolerate(
                    record,
                    "unitDimension "
                            + (powers.length == 0 ? "is missing" : "has " + powers.length + " entries, not 7"));
            powers = Arrays.copyOf(powers, 7);
        }
        return new UnitDimension(powers[0], powers[1], powers[2], powers[3], powers[4], powers[5], powers[6]);
    }

    private static @Nullable Box statedShape(Tree tree, String path) {
        Attribute shape = tree.attributes(path).get(ConstantLayout.SHAPE);
        if (shape == null || shape.count() == 0) {
            return null;
        }
        if (shape.type() != DataType.UINT64) {
            tree.tolerate(path, "shape is " + shape.describe() + ", not a list of uint64");
        }
        try {
            return Box.whole(shape.asLongs());
        } catch (MisuseException e) {
            throw new DamagedDataException("the constant's shape " + shape + " is invalid", e).at("/" + path);
        }
    }

    private static @Nullable String folder(Tree tree, String attribute, @Nullable String declared, List<String> usual) {
        if (declared != null) {
            if (tree.kind(declared) == Tree.Kind.GROUP) {
                return declared;
            }
            tree.tolerate("", "the group " + declared + " that " + attribute + " names is absent");
            return null;
        }
        for (String name : usual) {
            if (tree.kind(name) == Tree.Kind.GROUP && !tree.childNames(name).isEmpty()) {
                tree.tolerate(name, attribute + " is missing; this group is taken for it");
                return name;
            }
        }
        return null;
    }

    private static boolean looksLikeMesh(Tree tree, String path) {
        Map<String, Attribute> attributes = tree.attributes(path);
        return attributes.containsKey("gridSpacing")
                || attributes.containsKey("axisLabels")
                || attributes.containsKey("geometry");
    }

    /** Tells a group of records from a group of species, one of which might be called {@code position}. */
    public static boolean holdsRecords(Tree tree, String group) {
        for (String record : List.of("position", "momentum")) {
            if (tree.kind(NodePaths.join(group, record)) != Tree.Kind.ABSENT
                    && !tree.childNames(NodePaths.join(group, record)).contains("position")) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether a record or a component may have a name. */
    public static boolean isValidName(String name) {
        boolean valid = !name.isEmpty();
        for (int i = 0; valid && i < name.length(); i++) {
            char letter = name.charAt(i);
            valid = letter < 128 && (letter == '_' || Character.isLetterOrDigit(letter));
        }
        return valid;
    }
}
