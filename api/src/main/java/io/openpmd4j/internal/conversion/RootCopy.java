package io.openpmd4j.internal.conversion;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Node;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.internal.change.ChangeSet;
import io.openpmd4j.internal.copy.ConversionReport;
import io.openpmd4j.internal.copy.MutableTree;
import io.openpmd4j.internal.copy.TreeCopy;
import io.openpmd4j.internal.diff.ArrayDiff;
import io.openpmd4j.internal.extract.IterationTree;
import io.openpmd4j.internal.inspect.PlainTrees;
import io.openpmd4j.internal.schema.RankTable;
import io.openpmd4j.internal.schema.Rule;
import io.openpmd4j.internal.schema.Rules;
import io.openpmd4j.internal.standardize.Standardizer;
import io.openpmd4j.internal.text.Messages;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.options.Encoding;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Copies what lies outside the iterations. Each file of a file-based series has a root, and they are merged. */
public final class RootCopy {

    private static final String ASIDE = "dataOriginal";

    private final Series source;
    private final Series target;

    private final ConversionReport report;
    private final @Nullable Standardizer standardizer;
    private final boolean continued;
    private final boolean oneContainer;
    private Map<String, Dataset> copiedDatasets = new HashMap<>();

    private @Nullable ChangeSet changes;
    private boolean forSelection;
    private boolean forLaterRun;

    /** Whether meshes and species go to the groups that the output's root names, and not to those that they had. */
    private boolean relocates;

    public RootCopy(Series source, Series target, ConversionReport report, @Nullable Standardizer standardizer) {
        this.source = source;
        this.target = target;
        this.report = report;
        this.standardizer = standardizer;
        continued = !target.root().attributes().isEmpty();
        oneContainer = !PlainTrees.hasFilePerIteration(source);
    }

    /** Takes only the root's attributes, for iterations whose meshes and species are in the usual groups. */
    void forSelection() {
        forSelection = true;
        relocates = true;
    }

    void changeBy(@Nullable ChangeSet wanted) {
        changes = wanted;
    }

    /** Adds only what the root of an earlier run lacks, and notes what differs from it. */
    void follow(RootCopy earlier) {
        forLaterRun = continued && (!earlier.continued || earlier.forLaterRun);
        copiedDatasets = earlier.copiedDatasets;
        relocates |= continued
                && standardizer == null
                && Rules.FOLDERS.stream()
                        .anyMatch(name -> !folderIn(source.group(), name).equals(folderIn(target.root(), name)));
    }

    /** Returns the output's root if the input's meshes and species must move to the groups that it names. */
    @Nullable
    Group relocation() {
        return relocates ? target.root() : null;
    }

    private static List<String> folderIn(Group root, String attribute) {
        return Lists.transform(Rule.texts(root.findAttribute(attribute).orElse(null)), NodePaths::normalize);
    }

    /** Copies the root of the file that holds an iteration. */
    public void copy(Iteration iteration) {
        Group from = oneContainer ? source.root() : iteration.root();
        String seriesPath = source.group().path();
        Map<String, Attribute> attributes = new LinkedHashMap<>(TreeCopy.read(from::attributes));
        if (!seriesPath.isEmpty()) {
            attributes.putAll(TreeCopy.read(() -> from.group(seriesPath).attributes()));
        }
        attributes.keySet().removeAll(Rules.LAYOUT);
        Attribute fieldPath = attributes.get("externalFieldPath");
        if (fieldPath != null && fieldPath.toString().contains(NodePaths.parent(iteration.pathInFile()) + "/%T")) {
            attributes.put("externalFieldPath", Attribute.of("/data/%T/"));
        }
        if (standardizer != null) {
            Map<String, Attribute> standard = standardizer.root(from, attributes);
            attributes.clear();
            attributes.putAll(standard);
        }
        if (forSelection) {
            attributes.remove("externalFieldPath");
            Rules.FOLDERS.forEach(name -> attributes.computeIfPresent(
                    name, (same, old) -> Attribute.of(IterationTree.usualFolder(name) + "/")));
        }
        if (continued && !forLaterRun) {
            requireSameFolders(attributes);
            return;
        }
        String own = iteration.pathInFile();
        Predicate<String> isIteration = oneContainer ? PlainTrees.iterationPaths(source) : own::equals;
        MutableTree root =
                MutableTree.read(from, path -> !forSelection && !own.isEmpty() && !isIteration.test(path), report);
        root.attributes.clear();
        root.attributes.putAll(attributes);
        if (standardizer != null) {
            moveAsideFromData(root);
        }
        if (changes != null) {
            changes.applyToRoot(source, root);
        }
        if (forLaterRun) {
            requireSameFolders(attributes);
            root.attributes.keySet().removeAll(Rules.FOLDERS);
        }
        removeCopied(root, target.root());
        try {
            new TreeCopy(report, null).write(root, target.root(), true);
        } catch (TreeCopy.Unreadable e) {
            // Unlike an iteration, the root cannot be discarded and written again.
            report.leftOut(from, "the rest of the root", e.reason());
        }
        root.datasets().forEach(dataset -> copiedDatasets.put(dataset.path(), dataset));
    }

    /** Removes an extension from the root's declaration if the iteration being copied does not meet its requirements. */
    void updateExtensions() {
        Attribute declared = target.root().findAttribute("openPMDextension").orElse(null);
        if (standardizer != null && !continued && declared != null && !declared.equals(standardizer.extensions())) {
            target.root().setAttribute("openPMDextension", standardizer.extensions());
        }
    }

    /** Takes out of a tree what the target has from an earlier file, and notes where the two differ. */
    private void removeCopied(MutableTree tree, Group to) {
        Map<String, Attribute> before = to.attributes();
        tree.attributes.entrySet().removeAll(before.entrySet());
        if (forLaterRun) {
            for (String name : Sets.intersection(tree.attributes.keySet(), before.keySet())) {
                if (!name.equals("date")) {
                    report.changed(
                            source,
                            "the attribute " + name + " is "
                                    + Messages.excerpt(requireNonNull(tree.attributes.get(name)), 60)
                                    + " here; the output keeps that of an earlier run");
                }
            }
            tree.attributes.keySet().removeAll(before.keySet());
        } else if (!oneContainer && target.encoding() != Encoding.FILE) {
            for (String name : Sets.intersection(tree.attributes.keySet(), before.keySet())) {
                String how =
                        "the attribute " + name + " differs between the input's files, and the output keeps the last";
                if (name.equals("date") || name.equals("dateOriginal")) {
                    report.changed(tree.origin, how);
                } else {
                    report.leftOut(tree.origin, how + "; one file per iteration keeps them all");
                }
            }
        }
        for (String name : List.copyOf(tree.children.keySet())) {
            MutableTree child = requireNonNull(tree.children.get(name));
            Node existing = to.find(name).orElse(null);
            if (child.type == null && existing instanceof Group group) {
                removeCopied(child, group);
            } else if (existing != null) {
                tree.children.remove(name);
                if (existing.path().equals(RankTable.NAME) && !copiedDatasets.containsKey(RankTable.NAME)) {
                    report.changed(child.origin, "the output has a rank table of its own");
                } else {
                    noteIfDifferent(child.origin);
                }
            }
        }
    }

    /** Other readers take everything in /data for an iteration. */
    private void moveAsideFromData(MutableTree root) {
        MutableTree data = root.children.get(NodePaths.DATA);
        if (data != null) {
            data.children.forEach((name, child) -> {
                report.changed(child.origin, "it is no iteration, and is moved to /" + ASIDE);
                root.group(ASIDE).add(name, child);
            });
            data.children.clear();
        }
    }

    private void noteIfDifferent(Node node) {
        Dataset copied = copiedDatasets.get(node.path());
        try {
            if (!(copied != null
                    && node instanceof Dataset dataset
                    && copied.attributes().equals(dataset.attributes())
                    && ArrayDiff.areEqual(copied, dataset))) {
                report.leftOut(node, "it differs between the input's files, and the output has that of the first");
            }
        } catch (OpenPmdException e) {
            report.leftOut(node, "", e);
        }
    }

    /** The output keeps its root, so the new iterations' records must lie where that root says. */
    private void requireSameFolders(Map<String, Attribute> attributes) {
        for (String name : relocates ? List.<String>of() : Rules.FOLDERS) {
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
