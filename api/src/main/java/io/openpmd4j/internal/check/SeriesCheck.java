package io.openpmd4j.internal.check;

import static java.util.Objects.requireNonNull;

import com.google.common.math.LongMath;
import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.Node;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.Problem;
import io.openpmd4j.internal.conformance.AttributeCheck;
import io.openpmd4j.internal.conformance.ProblemSink;
import io.openpmd4j.internal.conformance.RecordCheck;
import io.openpmd4j.internal.inspect.PlainTrees;
import io.openpmd4j.internal.inspect.SmallLoads;
import io.openpmd4j.internal.inspect.Window;
import io.openpmd4j.internal.locate.Formats;
import io.openpmd4j.internal.schema.Rule;
import io.openpmd4j.internal.schema.Rules;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.validate.Check;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One run of a {@link Check}: the roots, the iterations, and a walk that touches every node. */
public final class SeriesCheck {
    private static final String BASE_PATH = "/data/%T/";

    private final Series series;
    private final ProblemSink problems;
    private final AttributeCheck attributes;
    private final boolean readData;
    private final boolean demandEdPic;
    private final Window window = new Window();
    private Map<String, Attribute> lastRoot = Map.of();
    private @Nullable Rules rules;
    private long totalBytes;
    private long verifiedBytes;

    public SeriesCheck(Series series, ProblemSink problems, boolean readData, boolean demandEdPic) {
        this.series = series;
        this.problems = problems;
        this.readData = readData;
        this.demandEdPic = demandEdPic;

        attributes =
                new AttributeCheck(problems, Formats.named(series.backend()).hasStandardTypes());
    }

    public void run() {
        boolean perFile = PlainTrees.hasFilePerIteration(series);
        if (!perFile) {
            problems.attempt(series, () -> checkFile(series.root(), PlainTrees.iterationPaths(series)));
        }
        for (Iteration iteration : series.iterations()) {
            problems.attempt(iteration, () -> {
                if (perFile) {
                    checkFile(iteration.root(), iteration.pathInFile()::equals);
                }
                walk(iteration.group(), true, path -> false);
                if (rules != null) {
                    checkIteration(iteration, rules);
                }
            });
        }
        problems.addNoted(
                series.problems(),
                noted -> noted.severity() == Problem.Severity.ERROR || !attributes.covers(noted.message()));
    }

    private void checkFile(Group root, Predicate<String> isIteration) {
        Group top = root.find(series.group().path()).orElse(root) instanceof Group group ? group : root;
        // The files of a series mostly repeat one root, whose problems are reported once.
        if (rules == null || !top.attributes().equals(lastRoot)) {
            lastRoot = top.attributes();
            if (!top.path().isEmpty()) {
                checkRoot(root);
            }
            rules = checkRoot(top);
        }
        boolean anyIteration = series.lastIteration().isPresent();
        if (root.find(NodePaths.DATA).orElse(null) instanceof Group data) {
            for (String name : data.childNames()) {
                if (NodePaths.parseIndex(name).isEmpty() && !isIteration.test(NodePaths.DATA)) {
                    problems.error(data, "its child " + name + " is not the number of an iteration");
                }
            }
        } else if (anyIteration || !root.childNames().isEmpty()) {
            problems.error(root, "there is no group /data, where the iterations belong");
        }
        if (!isIteration.test("")) {
            walk(root, false, isIteration);
        }
    }

    private Rules checkRoot(Group root) {
        Rules declared = Rules.declaredBy(root.attributes());
        Map<String, Attribute> usable = attributes.apply(new PlainNode(root), Rules.ROOT);
        Attribute extensions = root.findAttribute("openPMDextension").orElse(null);
        if (!declared.draft()) {
            attributes.apply(new PlainNode(root), Rules.EXTENSION_MASK);
        } else if (extensions != null && extensions.type() == DataType.STRING) {
            problems.warning(root, "openPMDextension is a string, as the 2.0 draft has it; tools for 1.x refuse that");
        } else if (extensions != null) {
            // openPMD-api keeps the mask under 2.0.0.
            attributes.apply(new PlainNode(root), Rules.EXTENSION_MASK);
        }
        checkLayout(root, usable);
        attributes.warnOfUnportable(new PlainNode(root));
        if (demandEdPic && !declared.edPic()) {
            problems.error(root, "openPMDextension does not declare ED-PIC");
        }
        return new Rules(declared.draft(), declared.edPic() || demandEdPic, declared.beamPhysics());
    }

    private void checkLayout(Group root, Map<String, Attribute> usable) {
        String encoding = String.join("", Rule.texts(usable.get("iterationEncoding")));
        for (String base : Rule.texts(usable.get("basePath"))) {
            if (!base.equals(BASE_PATH) && !(encoding.equals("variableBased") && base.matches("/data/?"))) {
                problems.error(root, "basePath is '" + base + "', not " + BASE_PATH);
            }
        }
        for (String format : Rule.texts(usable.get("iterationFormat"))) {
            if (encoding.equals("groupBased") && !format.equals(BASE_PATH)) {
                problems.error(root, "iterationFormat is '" + format + "', but groupBased needs " + BASE_PATH);
            } else if (encoding.equals("fileBased") && !format.matches(".*%[0-9]*T.*")) {
                problems.warning(root, "iterationFormat is '" + format + "', but fileBased needs a name with %T");
            }
        }
    }

    private void checkIteration(Iteration iteration, Rules declared) {
        attributes.apply(new PlainNode(iteration), declared.iteration());
        Group group = iteration.group();
        RecordCheck records = new RecordCheck(problems, attributes, declared);
        for (String name : Rules.FOLDERS) {
            for (String folder : Rule.texts(lastRoot.get(name))) {
                if (!(group.find(folder).orElse(null) instanceof Group)) {
                    // openPMD-api leaves out an empty group, which only the HDF5 validator holds against it.
                    attributes.reportByFormat(
                            new PlainNode(iteration), name + " names the group " + folder + ", which is absent");
                }
            }
        }
        problems.attempt(iteration, () -> checkMeshes(iteration, declared, records));
        List<ParticleSpecies> allSpecies = iteration.species();
        requireDeclared(iteration, "particlesPath", !allSpecies.isEmpty());
        for (ParticleSpecies species : allSpecies) {
            problems.attempt(
                    species, () -> records.checkSpecies(new PlainNode(group.child(species.path())), hasLevel(species)));
        }
    }

    private void checkMeshes(Iteration iteration, Rules declared, RecordCheck records) {
        List<Mesh> meshes = iteration.meshes();
        Group group = iteration.group();
        boolean fieldMap = lastRoot.containsKey("externalFieldPath")
                && group.findAttribute("gridSpacing").isPresent();
        if (fieldMap) {
            attributes.apply(new PlainNode(group), Rules.FIELD_MAP);
        } else if (!meshes.isEmpty()) {
            requireDeclared(iteration, "meshesPath", true);
            if (declared.edPic()) {
                attributes.apply(
                        new PlainNode(group.child(NodePaths.parent(meshes.get(0).path()))), Rules.PIC_MESHES);
            }
        }
        for (Mesh mesh : meshes) {
            problems.attempt(mesh, () -> records.checkMesh(new PlainNode(group.child(mesh.path())), fieldMap));
        }
    }

    private boolean hasLevel(ParticleSpecies species) {
        return Rule.texts(lastRoot.get("particlesPath")).stream()
                .noneMatch(folder -> NodePaths.normalize(folder.trim()).equals(species.path()));
    }

    private void requireDeclared(Iteration iteration, String attribute, boolean used) {
        if (used && !lastRoot.containsKey(attribute)) {
            problems.error(iteration, "it has records, but the series has no " + attribute + " that leads to them");
        }
    }

    private void walk(Group group, boolean inIteration, Predicate<String> skipped) {
        touch(group, inIteration);
        for (String name : group.childNames()) {
            if (skipped.test(NodePaths.join(group.path(), name))) {
                continue;
            }
            problems.attempt(PlainTrees.placeOf(group, name, inIteration), () -> {
                Node child = group.child(name);
                if (child instanceof Group inner) {
                    walk(inner, inIteration, skipped);
                } else {
                    touch(child, inIteration);
                    read((Dataset) child);
                }
            });
        }
    }

    /** Parses a node's attributes, and warns of those that openPMD-api would look at and cannot read. */
    private void touch(Node node, boolean inIteration) {
        node.attributes();
        boolean seen = inIteration ? node.path().isEmpty() : node.path().equals(NodePaths.DATA);
        for (String name : inIteration ? Rules.FOLDERS : List.<String>of()) {
            for (String folder : Rule.texts(lastRoot.get(name))) {
                seen |= (node.path() + "/").startsWith(NodePaths.normalize(folder) + "/");
            }
        }
        if (seen) {
            attributes.warnOfUnportable(new PlainNode(node));
        }
    }

    /** The size of the elements in the stored blocks, once they are decoded. */
    public long totalBytes() {
        return totalBytes;
    }

    public long verifiedBytes() {
        return verifiedBytes;
    }

    private void read(Dataset dataset) {
        int capacity = Window.capacity(dataset.type());
        List<Box> boxes = readData ? countedBlocks(dataset) : List.of();
        if (dataset.type() == DataType.STRING) {
            boxes.forEach(box -> box.split(capacity).forEach(piece -> countText(dataset, piece)));
            return;
        }
        SmallLoads.forEach(
                dataset,
                boxes,
                (box, values) -> problems.attempt(dataset, () -> {
                    requireNonNull(values.get());
                    noteLoaded(dataset, box);
                }),
                box -> problems.attempt(
                        dataset,
                        () -> box.split(capacity).forEach(piece -> {
                            window.load(dataset, piece);
                            noteLoaded(dataset, piece);
                        })));
    }

    /** An array that is too damaged to list its blocks counts whole, so that the rest never looks like all. */
    private List<Box> countedBlocks(Dataset dataset) {
        List<Box> boxes = List.of(dataset.box());
        try {
            boxes = dataset.blocks().stream().map(Block::box).toList();
            return boxes;
        } finally {
            for (Box box : boxes) {
                totalBytes = LongMath.saturatedAdd(totalBytes, bytesOf(dataset, box));
            }
        }
    }

    /** The size of strings shows only once they are loaded. */
    private void countText(Dataset dataset, Box box) {
        long bytes = dataset.load(box).textBytes().stream()
                .mapToLong(text -> text.length)
                .sum();
        totalBytes = LongMath.saturatedAdd(totalBytes, bytes);
        verifiedBytes += dataset.hasChecksums(box) ? bytes : 0;
    }

    private void noteLoaded(Dataset dataset, Box box) {
        verifiedBytes += dataset.hasChecksums(box) ? bytesOf(dataset, box) : 0;
    }

    private static long bytesOf(Dataset dataset, Box box) {
        return LongMath.saturatedMultiply(box.count(), dataset.type().size());
    }
}
