package io.openpmd4j.internal.conversion;

import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Node;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.copy.ConversionReport;
import io.openpmd4j.internal.copy.TreeCopy;
import io.openpmd4j.internal.locate.FilePattern;
import io.openpmd4j.internal.standardize.Standardizer;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.options.Encoding;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Copies what lies outside the iterations. Each file of a file-based series has a root, and they are merged. */
public final class RootCopy {
    /** The target has values of its own for these. */
    private static final Set<String> LAYOUT = Set.of("basePath", "iterationEncoding", "iterationFormat");

    private static final String ASIDE = "dataOriginal";

    private final Series source;
    private final Series target;
    private final TreeCopy trees;
    private final ConversionReport findings;
    private final @Nullable Standardizer standardizer;
    private final boolean continued;
    private final boolean oneContainer;
    private final Map<String, Dataset> copiedDatasets = new HashMap<>();

    public RootCopy(
            Series source,
            Series target,
            TreeCopy trees,
            ConversionReport findings,
            @Nullable Standardizer standardizer) {
        this.standardizer = standardizer;
        this.source = source;
        this.target = target;
        this.trees = trees;
        this.findings = findings;
        continued = !target.root().attributes().isEmpty();
        oneContainer = FilePattern.parse(source.path()) == null;
    }

    /** Copies the root of the file that holds an iteration. */
    public void copy(Iteration iteration) {
        Group from = oneContainer ? source.root() : iteration.root();
        String seriesPath = source.group().path();
        Map<String, Attribute> attributes = new LinkedHashMap<>(TreeCopy.read(from::attributes));
        if (!seriesPath.isEmpty()) {
            attributes.putAll(TreeCopy.read(() -> from.group(seriesPath).attributes()));
        }
        attributes.keySet().removeAll(LAYOUT);
        Attribute fieldPath = attributes.get("externalFieldPath");
        if (fieldPath != null && fieldPath.toString().contains(NodePaths.parent(iteration.pathInFile()) + "/%T")) {
            attributes.put("externalFieldPath", Attribute.of("/data/%T/"));
        }
        if (standardizer != null) {
            attributes = standardizer.root(from, attributes);
        }
        if (continued) {
            requireSameFolders(attributes);
            return;
        }
        mergeAttributes(from, attributes, target.root());
        if (!iteration.pathInFile().isEmpty()) {
            mergeChildren(from, target.root(), iterationPaths(iteration));
        }
    }

    /** Withdraws the claim of an extension that the iteration being copied does not live up to. */
    void updateExtensions() {
        Attribute declared = target.root().findAttribute("openPMDextension").orElse(null);
        if (standardizer != null && !continued && declared != null && !declared.equals(standardizer.extensions())) {
            target.root().setAttribute("openPMDextension", standardizer.extensions());
        }
    }

    private Predicate<String> iterationPaths(Iteration iteration) {
        String own = iteration.pathInFile();
        if (!oneContainer) {
            return own::equals;
        }
        Set<String> unusual = new HashSet<>();
        for (Iteration other : source.iterations()) {
            if (!other.pathInFile().equals(NodePaths.join(NodePaths.DATA, Long.toUnsignedString(other.index())))) {
                unusual.add(other.pathInFile());
            }
        }
        return path -> {
            OptionalLong index = NodePaths.parseIndex(NodePaths.name(path));
            return unusual.contains(path)
                    || (index.isPresent()
                            && source.hasIteration(index.getAsLong())
                            && source.iteration(index.getAsLong()).pathInFile().equals(path));
        };
    }

    private void mergeChildren(Group from, Group to, Predicate<String> isIteration) {
        for (String name : TreeCopy.read(from::childNames)) {
            if (isIteration.test(NodePaths.join(from.path(), name))) {
                continue;
            }
            try {
                Node child = TreeCopy.read(() -> from.child(name));
                Group parent = placeFor(child, to);
                Node existing = parent.find(name).orElse(null);
                if (child instanceof Group group && !(existing instanceof Dataset)) {
                    Map<String, Attribute> attributes = TreeCopy.read(group::attributes);
                    Group copy = existing != null ? (Group) existing : parent.createGroup(name);
                    mergeAttributes(group, attributes, copy);
                    mergeChildren(group, copy, isIteration);
                } else if (existing == null) {
                    trees.copyDataset((Dataset) child, parent, true);
                    copiedDatasets.put(child.path(), (Dataset) child);
                } else if (!(child instanceof Dataset dataset && sameAsCopied(dataset))) {
                    findings.leftOut(
                            child.toString(),
                            "it differs between the input's files, and the output has that of the first");
                }
            } catch (TreeCopy.Unreadable e) {
                findings.leftOut(from, name, e.reason());
            } catch (UnsupportedFeatureException | MisuseException e) {
                findings.leftOut(from, name, e);
            }
        }
    }

    /** Other readers take everything in /data for an iteration. */
    private Group placeFor(Node child, Group to) {
        if (standardizer == null || !to.path().equals(NodePaths.DATA)) {
            return to;
        }
        findings.changed(child.toString(), "it is no iteration, and is moved to /" + ASIDE);
        return target.root().find(ASIDE).isPresent()
                ? target.root().group(ASIDE)
                : target.root().createGroup(ASIDE);
    }

    private void mergeAttributes(Node from, Map<String, Attribute> attributes, Group to) {
        Map<String, Attribute> before = to.attributes();
        attributes.forEach((name, value) -> {
            Attribute old = before.get(name);
            if (value.equals(old)) {
                return;
            }
            if (old != null && !oneContainer && target.encoding() != Encoding.FILE) {
                String how =
                        "the attribute " + name + " differs between the input's files, and the output keeps the last";
                if (name.equals("date") || name.equals("dateOriginal")) {
                    findings.changed(from.toString(), how);
                } else {
                    findings.leftOut(from.toString(), how + "; one file per iteration keeps them all");
                }
            }
            trees.setAttribute(from, to, name, value);
        });
    }

    private boolean sameAsCopied(Dataset dataset) {
        Dataset copied = copiedDatasets.get(dataset.path());
        return copied != null
                && TreeCopy.read(() -> {
                    boolean same = copied.type() == dataset.type()
                            && copied.box().equals(dataset.box())
                            && copied.attributes().equals(dataset.attributes());
                    for (Box piece : dataset.box().split(1 << 16)) {
                        same = same
                                && copied.load(piece)
                                        .buffer()
                                        .equals(dataset.load(piece).buffer());
                    }
                    return same;
                });
    }

    /** The output keeps its root, so the new iterations' records must lie where that root says. */
    private void requireSameFolders(Map<String, Attribute> attributes) {
        for (String name : List.of("meshesPath", "particlesPath")) {
            Attribute wanted = attributes.get(name);
            Attribute present = target.root().findAttribute(name).orElse(null);
            if (wanted != null && present == null) {
                target.root().setAttribute(name, wanted);
            } else if (wanted != null
                    && present != null
                    && !NodePaths.normalize(wanted.asString()).equals(NodePaths.normalize(present.asString()))) {
                throw new MisuseException("its " + name + " is " + present + ", so iterations with " + wanted
                                + " cannot be appended")
                        .at(target.toString());
            }
        }
    }
}
