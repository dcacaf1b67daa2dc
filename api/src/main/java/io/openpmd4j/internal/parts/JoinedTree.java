package io.openpmd4j.internal.parts;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.array.StringBox;
import io.openpmd4j.internal.backend.SpeciesCount;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.format.PartFormat;
import io.openpmd4j.internal.queue.Task;
import io.openpmd4j.internal.rounding.RecordedError;
import io.openpmd4j.internal.schema.ConstantLayout;
import io.openpmd4j.internal.schema.PatchLayout;
import io.openpmd4j.internal.schema.RecordFinder;
import io.openpmd4j.internal.text.Messages;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.Scope;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The tree of an iteration, made of its parts one after another. It is their union, and what several parts have must
 * agree, with one exception: each part has its own rows of a growable dataset, and these are concatenated.
 */
public final class JoinedTree {

    private static final int MAX_SHOWN_CHARACTERS = 80;

    private final Path series;
    private final Scope scope;
    private final String noun;
    private final Draft tree;
    private final List<PartFormat.FinishedPart> parts = new ArrayList<>();
    private final Map<String, Attribute> folders = new LinkedHashMap<>();
    private final List<Task> patches = new ArrayList<>();

    /** For each species that the parts fill with their own particles, how many it has so far. */
    private final Map<String, Long> particles = new HashMap<>();

    private final Set<String> particlesStoredWhole = new HashSet<>();

    /** @param noun what the writer of a part is called in messages */
    public JoinedTree(Path series, long index, String noun) {
        this.series = series;
        scope = Scope.iteration(index);
        this.noun = noun;
        tree = Draft.ofIteration(index);
    }

    /** Adds the next part, or refuses it if it contradicts those before. */
    public void add(Manifest part) {
        Map<String, Long> firstRows = new HashMap<>();
        Set<DraftNode> ownComponents = new HashSet<>();
        part.species().stream()
                .filter(SpeciesCount::own)
                .forEach(species -> ownComponents.addAll(componentsOf(part.tree(), species.path())));
        for (DraftNode node : Manifest.nodesBelow(part.tree().top())) {
            DraftNode earlier = parts.isEmpty() ? null : tree.find(node.path());
            if (earlier != null && earlier.isDataset() != node.isDataset()) {
                throw conflict(node, "it", kindOf(node), kindOf(earlier));
            }
            DraftNode joined = tree.obtain(node.path());
            addAttributes(node, joined, !node.isDataset() && ownComponents.contains(node));
            if (node.isDataset()) {
                addDataset(node, joined, firstRows);
            }
        }
        addPatches(part, firstRows);
        part.species().forEach(species -> addSpecies(part, species));
        part.folders().forEach(folders::putIfAbsent);
        parts.add(new PartFormat.FinishedPart(part.writer(), part.blockList(), firstRows));
    }

    /** Refuses what the container cannot hold, and then plans the assembly. No part may be added after this. */
    public PartFormat.Assembly plan(PartFormat format, FormatContext context, Path directory, Limits limits) {
        for (DraftNode node : Manifest.nodesBelow(tree.top())) {
            if (node.isDataset()) {
                DatasetSpec spec = node.spec();
                node.declare(new DatasetSpec(
                        spec.type(),
                        spec.shape(),
                        false,
                        spec.chunks(),
                        spec.shards(),
                        spec.compression(),
                        spec.checksums(),
                        spec.strings()));
            }
            try {
                check(node, limits);
            } catch (UnsupportedFeatureException e) {
                throw e.at(place(node));
            }
        }
        return format.plan(context, directory, tree, parts);
    }

    /** Returns the tasks that build the iteration, all but its commit. */
    public List<Task> tasks() {
        List<Task> tasks = new ArrayList<>(List.of(new Task.Open(scope, tree)));
        tasks.addAll(patches);
        return tasks;
    }

    /** Replaces attributes of a node that some part has. */
    public void override(String path, Map<String, Attribute> attributes) {
        DraftNode node = tree.find(path);
        if (node == null) {
            throw new MisuseException(
                    "no part has " + path + ", which is to get the attributes " + attributes.keySet());
        }
        node.attributes().putAll(attributes);
    }

    /** Returns the root's attributes that name the groups in which the parts have put meshes or species. */
    public Map<String, Attribute> foldersInUse() {
        Map<String, Attribute> used = new LinkedHashMap<>();
        folders.forEach((name, value) -> {
            DraftNode folder = value.type() == DataType.STRING && value.count() == 1
                    ? tree.find(NodePaths.normalize(value.asString()))
                    : null;
            if (folder != null && !folder.children().isEmpty()) {
                used.put(name, value);
            }
        });
        return used;
    }

    private void addAttributes(DraftNode node, DraftNode joined, boolean ownConstant) {
        node.attributes().forEach((name, value) -> {
            Attribute earlier = joined.attributes().putIfAbsent(name, value);
            if (earlier != null && ownConstant && name.equals(ConstantLayout.SHAPE) && earlier.count() == 1) {
                joined.attributes().put(name, ConstantLayout.shape(earlier.asLong() + value.asLong()));
            } else if (earlier != null && RecordedError.isBound(name)) {
                joined.attributes().put(name, RecordedError.wider(earlier, value));
            } else if (earlier != null && !JoinRules.agree(earlier, value)) {
                throw conflict(node, "the attribute " + name, describe(value), describe(earlier));
            }
        });
    }

    private void addDataset(DraftNode node, DraftNode joined, Map<String, Long> firstRows) {
        DatasetSpec spec = node.spec();
        if (!joined.isDataset()) {
            joined.declare(spec);
            return;
        }
        DatasetSpec earlier = joined.spec();
        if (spec.type() != earlier.type()
                || spec.growable() != earlier.growable()
                || !fixedAxes(spec).equals(fixedAxes(earlier))
                || !spec.compression().equals(earlier.compression())
                || spec.checksums() != earlier.checksums()
                || !Arrays.equals(spec.chunks(), earlier.chunks())
                || !Arrays.equals(spec.shards(), earlier.shards())) {
            throw conflict(node, "it", kindOf(node), kindOf(joined));
        }
        if (spec.growable()) {
            long before = earlier.shape().extent(0);
            firstRows.put(node.path(), before);
            joined.declare(earlier.withShape(
                    earlier.shape().withRange(0, 0, before + spec.shape().extent(0))));
        }
        if (spec.holdsStrings()) {
            addStrings(node, joined, firstRows.getOrDefault(node.path(), 0L));
        }
    }

    private void addStrings(DraftNode node, DraftNode joined, long firstRow) {
        StringBox own = node.spec().allStrings();
        if (node.spec().growable()) {
            Box rows = own.box().withRange(0, firstRow, own.box().extent(0));
            joined.declare(joined.spec().withStrings(new StringBox(rows, own.strings())));
            return;
        }
        StringBox all = joined.spec().allStrings();
        int differing = all.join(own);
        if (differing >= 0) {
            throw conflict(node, "element " + differing, describe(own, differing), describe(all, differing));
        }
        joined.declare(joined.spec().withStrings(all));
    }

    private void addPatches(Manifest part, Map<String, Long> firstRows) {
        for (Manifest.Rows rows : part.patches()) {
            DataType type = tree.obtain(rows.path()).spec().type();
            ByteBuffer values = ByteBuffer.wrap(rows.values()).order(ByteOrder.LITTLE_ENDIAN);
            if (type == DataType.UINT64 && rows.path().endsWith("/" + RecordFinder.PATCHES + "/" + PatchLayout.START)) {
                long before = particles.getOrDefault(NodePaths.parent(NodePaths.parent(rows.path())), 0L);
                JoinRules.shiftPatchStarts(values.asLongBuffer(), before);
            }
            Box box = rows.box();
            Box placed = box.withRange(0, box.offset(0) + firstRows.getOrDefault(rows.path(), 0L), box.extent(0));
            patches.add(new Task.WriteBox(scope, tree.obtain(rows.path()), Slab.ofBytes(type, placed, values)));
        }
    }

    private void addSpecies(Manifest part, SpeciesCount species) {
        long total = species.own() ? particles.merge(species.path(), species.count(), Long::sum) : species.count();
        for (DraftNode component : componentsOf(tree, species.path())) {
            long rows = component.isDataset()
                    ? component.spec().shape().count()
                    : requireNonNull(component.attributes().get(ConstantLayout.SHAPE))
                            .asLong();
            if (rows != total) {
                throw new MisuseException("up to " + current() + " it has " + rows
                                + " particles, but the species has " + total + "; every " + noun
                                + " with particles needs the same components")
                        .at(place(component));
            }
            if (part.storedWhole().contains(component.path()) && !particlesStoredWhole.add(component.path())) {
                throw new MisuseException(current() + " and an earlier one both store all " + total
                                + " particles; for each to add its own, create the species without a count and append")
                        .at(place(component));
            }
        }
    }

    private static List<DraftNode> componentsOf(Draft draft, String species) {
        List<DraftNode> components = Manifest.nodesBelow(draft.obtain(species));
        components.removeIf(node -> (node.path() + "/").startsWith(species + "/" + RecordFinder.PATCHES + "/")
                || !ConstantLayout.isComponent(node)
                || !(node.isDataset() || node.attributes().containsKey(ConstantLayout.SHAPE)));
        return components;
    }

    private static void check(DraftNode node, Limits limits) {
        if (node.isDataset()) {
            limits.checkDataset(true, node.path(), node.spec());
        } else if (!node.path().isEmpty()) {
            limits.checkGroup(true, node.path());
        }
        node.attributes().forEach((name, value) -> {
            if (node.children().containsKey(name)) {
                limits.checkSharedName(name);
            }
            limits.checkAttribute(true, node.path(), name, value);
        });
    }

    private static Box fixedAxes(DatasetSpec spec) {
        return spec.growable() ? spec.shape().withRange(0, 0, 0) : spec.shape();
    }

    private static String kindOf(DraftNode node) {
        if (!node.isDataset()) {
            return "a group or a constant";
        }
        DatasetSpec spec = node.spec();
        return spec.type()
                + Arrays.toString(fixedAxes(spec).extent())
                + (spec.growable() ? " to append to" : "")
                + (spec.compressed() ? " with " + spec.compression() : "")
                + (spec.checksums() == spec.compressed()
                        ? ""
                        : spec.checksums() ? " with checksums" : " without checksums")
                + (spec.chunks().length > 0 ? " in chunks of " + Arrays.toString(spec.chunks()) : "");
    }

    private static String describe(Attribute value) {
        return value.type() + " " + Messages.excerpt(value, MAX_SHOWN_CHARACTERS);
    }

    private static String describe(StringBox strings, int index) {
        return describe(Attribute.ofTextBytes(strings.strings().subList(index, index + 1))
                .withShape());
    }

    private MisuseException conflict(DraftNode node, String what, String found, String earlier) {
        return new MisuseException(what + " is " + found + " in " + current() + ", but " + earlier
                        + " in an earlier one; all that have it must agree")
                .at(place(node));
    }

    private String current() {
        return noun + " " + parts.size();
    }

    private String place(DraftNode node) {
        return scope.describe(series, node.path());
    }
}
