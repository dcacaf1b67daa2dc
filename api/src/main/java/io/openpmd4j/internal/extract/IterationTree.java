package io.openpmd4j.internal.extract;

import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.Node;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.copy.ConversionReport;
import io.openpmd4j.internal.copy.MutableTree;
import io.openpmd4j.internal.copy.TreeCopy;
import io.openpmd4j.internal.inspect.PlainTrees;
import io.openpmd4j.internal.schema.Rule;
import io.openpmd4j.internal.schema.Rules;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Gathers meshes and species into the tree of an iteration, in the groups that the series which takes it has for them. */
public final class IterationTree {
    private static final String MESHES = "meshesPath";
    private static final String PARTICLES = "particlesPath";
    private static final Set<String> FIELD_MAP_GRID =
            Set.of("gridSpacing", "gridOriginOffset", "gridLowerBound", "gridSize", "gridGeometry", "axisLabels");

    public final MutableTree top;

    private final Group targetRoot;
    private final ConversionReport report;

    /** The groups that are in use, by the attribute of the root that names each. */
    private final Map<String, String> folders = new LinkedHashMap<>();

    /** The meshes and species, by their paths. */
    private final Map<String, MutableTree> placed = new LinkedHashMap<>();

    /** The attributes of the groups that they come from, by the paths of the groups that they go to. */
    private final Map<String, Map<String, Attribute>> ofFolders = new LinkedHashMap<>();

    private IterationTree(Iteration source, Group targetRoot, ConversionReport report) {
        this.targetRoot = targetRoot;
        this.report = report;
        top = new MutableTree(source);
    }

    /** Returns the tree for an iteration of its own: with the source's attributes, and in the form that the source has. */
    public static IterationTree of(
            Iteration source,
            List<Extract> extracts,
            Predicate<String> wanted,
            Group targetRoot,
            ConversionReport report) {
        IterationTree tree = new IterationTree(source, targetRoot, report);
        tree.addAttributesOf(source);
        for (Extract extract : extracts) {
            if (!extract.iteration.equals(source)) {
                throw new MisuseException("it is not in the iteration that is being copied, " + source)
                        .at(extract.node.toString());
            }
            tree.add(extract, wanted);
        }
        tree.flattenLoneBunch();
        tree.ofFolders.forEach((path, attributes) -> attributes.forEach(tree.top.group(path).attributes::putIfAbsent));
        return tree;
    }

    /** Copies into an open iteration. */
    public static void copy(Extract extract, Iteration target, ConversionReport report) {
        if (!target.isOpen()) {
            throw new MisuseException("it is not open for writing").at(target.toString());
        }
        IterationTree tree = new IterationTree(extract.iteration, target.root(), report);
        try {
            tree.add(extract, path -> true);
            tree.requireRoom(tree.top, target.group());
            tree.ofFolders.forEach((path, attributes) -> {
                Map<String, Attribute> present =
                        target.group().find(path).map(Node::attributes).orElse(Map.of());
                attributes.forEach(tree.top.group(path).attributes::putIfAbsent);
                tree.top.group(path).attributes.keySet().removeAll(present.keySet());
            });
            if (!(extract.node instanceof Iteration)) {
                tree.rescaleTimes(extract.iteration.timeUnitSI() / target.timeUnitSI());
            }
            tree.declareFolders();
            new TreeCopy(report, null).write(tree.top, target.group(), false);
        } catch (TreeCopy.Unreadable e) {
            throw e.reason();
        }
    }

    /** Names the groups that are in use at the root, and gives the tree those that are named, since other readers need them. */
    public void declareFolders() {
        for (String name : Rules.FOLDERS) {
            String folder = folders.get(name);
            if (targetRoot.findAttribute(name).isPresent()) {
                top.group(folderOf(name));
            } else if (folder != null) {
                targetRoot.setAttribute(name, folder + "/");
            }
        }
    }

    private void add(Extract extract, Predicate<String> wanted) {
        MutableTree tree = extract.computed != null
                ? extract.computed.treeFor((Mesh) extract.node)
                : MutableTree.read(extract.iteration.group().child(extract.node.path()), wanted, report);
        if (extract.node instanceof Iteration iteration) {
            addAll(iteration, tree);
        } else if (extract.node instanceof Mesh) {
            addMesh(extract, tree);
        } else {
            addSpecies(extract, tree);
        }
        (extract.node instanceof Iteration ? top : tree).attributes.putAll(extract.attributes);
    }

    private void addAll(Iteration iteration, MutableTree tree) {
        addAttributesOf(iteration);
        Set<String> emptied = new HashSet<>();
        for (Mesh mesh : iteration.meshes()) {
            MutableTree node = tree.find(mesh.path());
            if (node != null) {
                tree.remove(mesh.path());
                emptied.add(NodePaths.parent(mesh.path()));
                addMesh(new Extract(iteration, mesh), node);
            }
        }
        for (ParticleSpecies species : iteration.species()) {
            MutableTree node = tree.find(species.path());
            if (node != null) {
                tree.remove(species.path());
                emptied.add(NodePaths.parent(species.path()));
                addSpecies(new Extract(iteration, species), node);
            }
            if (node == tree) {
                return;
            }
        }
        for (String folder : emptied) {
            MutableTree rest = tree.find(folder);
            if (rest != null && rest.children.isEmpty()) {
                tree.remove(folder);
            }
        }
        tree.children.forEach((name, child) -> merge(top, name, child));
    }

    private void addAttributesOf(Iteration iteration) {
        Map<String, Attribute> attributes = new LinkedHashMap<>(TreeCopy.read(iteration::attributes));
        attributes.keySet().removeAll(PlainTrees.encodingAttributes(iteration));
        removeThoseOfSeries(iteration, attributes);
        if (iteration.species().stream().anyMatch(species -> species.path().isEmpty())) {
            attributes.keySet().retainAll(Rules.TIME);
        }
        if (iteration.meshes().stream().limit(1).anyMatch(MeshCut::isFieldMap)) {
            attributes.keySet().removeAll(FIELD_MAP_GRID);
        }
        top.attributes.putAll(attributes);
    }

    private void addMesh(Extract extract, MutableTree tree) {
        String folder = use(MESHES);
        new MeshCut(extract, report).apply(tree).forEach((name, mesh) -> place(NodePaths.join(folder, name), mesh));
        // ED-PIC describes the field solver here.
        String from = NodePaths.parent(extract.node.path());
        if (!from.isEmpty()) {
            ofFolders.put(folder, extract.iteration.group().child(from).attributes());
        }
    }

    private void addSpecies(Extract extract, MutableTree tree) {
        if (extract.node.path().isEmpty()) {
            removeThoseOfSeries(extract.iteration, tree.attributes);
            tree.attributes.keySet().removeAll(Rules.TIME);
        }
        if (extract.particles != null || extract.fraction < 1) {
            new SpeciesCut(extract, report).apply(tree);
        }
        String folder = use(PARTICLES);
        place(NodePaths.join(folder, extract.name.replace('/', '_')), tree);
        String from = NodePaths.parent(extract.node.path());
        if (!from.isEmpty()) {
            ofFolders.put(folder, extract.iteration.group().child(from).attributes());
        }
    }

    /** Programs that write a bunch with no level for the species may not read one that has it. */
    private void flattenLoneBunch() {
        String folder = folders.get(PARTICLES);
        MutableTree all = folder == null || folder.isEmpty() ? null : top.find(folder);
        if (folder != null && all != null && all.children.size() == 1) {
            Map.Entry<String, MutableTree> only =
                    all.children.entrySet().iterator().next();
            Node origin = only.getValue().origin;
            if (!origin.name().equals(only.getKey())
                    && Rule.texts(origin.attributes().get("speciesType")).contains(only.getKey())) {
                top.group(NodePaths.parent(folder)).children.put(NodePaths.name(folder), only.getValue());
            }
        }
    }

    /** One group may be series, iteration and species at once. */
    private static void removeThoseOfSeries(Iteration iteration, Map<String, Attribute> attributes) {
        if (iteration.pathInFile().equals(iteration.series().group().path())) {
            Rules.ROOT.forEach(rule -> attributes.remove(rule.name()));
            attributes.remove("openPMDextension");
        }
    }

    private void place(String path, MutableTree node) {
        if (placed.putIfAbsent(path, node) != null) {
            throw new MisuseException("two copies have the name " + NodePaths.name(path)).at(node.origin.toString());
        }
        top.group(NodePaths.parent(path)).children.put(NodePaths.name(path), node);
    }

    private void merge(MutableTree parent, String name, MutableTree child) {
        MutableTree present = parent.children.putIfAbsent(name, child);
        if (present != null && (present.type != null || child.type != null || placed.containsValue(present))) {
            report.leftOut(child.origin, "its place in the output is that of the meshes or the species");
        } else if (present != null) {
            present.attributes.putAll(child.attributes);
            child.children.forEach((below, node) -> merge(present, below, node));
        }
    }

    private String use(String attribute) {
        return folders.computeIfAbsent(attribute, this::folderOf);
    }

    private String folderOf(String attribute) {
        List<String> declared = Rule.texts(targetRoot.findAttribute(attribute).orElse(null));
        return declared.isEmpty()
                ? usualFolder(attribute)
                : NodePaths.normalize(declared.get(0).trim());
    }

    /** Returns the usual value of {@code meshesPath} or {@code particlesPath}, without its slash. */
    public static String usualFolder(String attribute) {
        return attribute.equals(MESHES) ? "meshes" : "particles";
    }

    /** Plain groups are joined; all else must be new. */
    private void requireRoom(MutableTree tree, Group target) {
        tree.children.forEach((name, child) -> target.find(name).ifPresent(present -> {
            if (child.type != null || placed.containsValue(child) || !(present instanceof Group group)) {
                throw new MisuseException("it exists already").at(present.toString());
            }
            requireRoom(child, group);
        }));
    }

    /** A record's time offset is in the time unit of its iteration. */
    private void rescaleTimes(double factor) {
        if (factor != 1) {
            placed.values().stream()
                    .flatMap(MutableTree::walk)
                    .forEach(node -> SpeciesWeights.scale(node, "timeOffset", factor));
        }
    }
}
