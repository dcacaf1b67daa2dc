package io.openpmd4j.internal.merge;

import com.google.common.collect.Sets;
import com.google.common.primitives.Longs;
import io.openpmd4j.Component;
import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.Node;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Patch;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.copy.ConversionReport;
import io.openpmd4j.internal.copy.ErrorBounds;
import io.openpmd4j.internal.copy.TreeCopy;
import io.openpmd4j.internal.inspect.PlainTrees;
import io.openpmd4j.internal.parts.JoinRules;
import io.openpmd4j.internal.rounding.RecordedError;
import io.openpmd4j.internal.schema.ConstantLayout;
import io.openpmd4j.internal.schema.PatchLayout;
import io.openpmd4j.internal.schema.RecordFinder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;

/** Merges what the inputs have of one iteration: decides where each array goes, and that the attributes agree. */
final class TreeMerge {

    /** Attributes of a BeamPhysics species that add up. */
    private static final Set<String> TOTALS = Set.of("numParticles", "totalCharge", "chargeLive");

    private final List<Iteration> iterations;
    private final ErrorBounds.Choice bounds;
    private final ConversionReport report;
    private final Map<String, List<Mesh>> meshesByPath = new HashMap<>();
    private final Map<String, Map<ParticleSpecies, Group>> speciesByPath = new HashMap<>();

    /** One input's node in a concatenation, and the number of rows that each array below it has. */
    private record Run(Node node, long rows) {}

    TreeMerge(List<Iteration> iterations, ErrorBounds.Choice bounds, ConversionReport report) {
        this.bounds = bounds;
        this.iterations = iterations;
        this.report = report;
        for (Iteration input : iterations) {
            for (Mesh mesh : input.meshes()) {
                meshesByPath
                        .computeIfAbsent(mesh.path(), path -> new ArrayList<>())
                        .add(mesh);
            }
            for (ParticleSpecies species : input.species()) {
                Group group = input.group().group(species.path());
                speciesByPath
                        .computeIfAbsent(species.path(), path -> new LinkedHashMap<>())
                        .put(species, group);
            }
        }
    }

    void writeTo(Iteration target) {
        if (speciesByPath.containsKey("")) {
            mergeSpecies(speciesByPath.get(""), target.group());
        } else {
            setAttributes(iterations, target, Set.of());
            mergeChildren(iterations.stream().map(Iteration::group).toList(), target.group());
        }
    }

    /** Returns the attributes that any of the nodes has, but for the ignored ones. Those that several have must agree. */
    static Map<String, Attribute> agreedAttributes(List<? extends Node> nodes, Set<String> ignored) {
        Map<String, Attribute> agreed = new LinkedHashMap<>();
        Map<String, Node> origins = new HashMap<>();
        for (Node node : nodes) {
            Set<String> skipped = Sets.union(ignored, PlainTrees.encodingAttributes(node));
            node.attributes().forEach((name, value) -> {
                Attribute known = skipped.contains(name) ? null : agreed.putIfAbsent(name, value);
                origins.putIfAbsent(name, node);
                if (known != null && RecordedError.isBound(name)) {
                    agreed.put(name, RecordedError.wider(known, value));
                } else if (known != null && !JoinRules.agree(known, value)) {
                    throw new MisuseException("the attribute " + name + " is " + value + ", but " + known + " in "
                                    + origins.get(name))
                            .at(node.toString());
                }
            });
        }
        return agreed;
    }

    private void mergeChildren(List<? extends Node> groups, Group target) {
        Map<String, List<Node>> children = new LinkedHashMap<>();
        for (Node node : groups) {
            Group group = (Group) node;
            group.childNames()
                    .forEach(name -> children.computeIfAbsent(name, key -> new ArrayList<>())
                            .add(group.child(name)));
        }
        children.forEach((name, nodes) -> {
            String path = nodes.get(0).path();
            if (meshesByPath.containsKey(path)) {
                mergeMesh(meshesByPath.get(path), target);
            } else if (speciesByPath.containsKey(path)) {
                mergeSpecies(speciesByPath.get(path), target.createGroup(name));
            } else if (allAre(nodes, Group.class::isInstance, "group", "dataset")) {
                mergeChildren(nodes, createGroup(nodes, target, name));
            } else {
                Box shape = agreed(nodes, "shape", node -> ((Dataset) node).box());
                List<ArrayMerge.Input> arrays = nodes.stream()
                        .map(node -> ArrayMerge.Input.of(node, shape))
                        .toList();
                setAttributes(nodes, store(arrays, target, name), Set.of());
            }
        });
    }

    private void mergeMesh(List<Mesh> meshes, Group parent) {
        String name = meshes.get(0).name();
        MeshPlacement placement = new MeshPlacement(meshes);
        Map<String, List<ArrayMerge.Input>> components = new LinkedHashMap<>();
        for (Mesh mesh : meshes) {
            for (Component component : mesh.components()) {
                components
                        .computeIfAbsent(component.name(), key -> new ArrayList<>())
                        .add(ArrayMerge.Input.of(component, placement.place(mesh, component)));
            }
        }
        Node merged;
        if (allAre(meshes, Mesh::isScalar, "scalar", "vector")) {
            merged = store(components.values().iterator().next(), parent, name);
        } else {
            Group group = parent.createGroup(name);
            components.forEach((component, inputs) -> setAttributes(
                    inputs.stream().map(ArrayMerge.Input::node).toList(),
                    store(inputs, group, component),
                    ConstantLayout.ATTRIBUTES));
            merged = group;
        }
        setAttributes(meshes, merged, Sets.union(ConstantLayout.ATTRIBUTES, Set.of(MeshPlacement.OFFSET)));
        placement.offset().ifPresent(offset -> merged.setAttribute(MeshPlacement.OFFSET, offset));
    }

    private void mergeSpecies(Map<ParticleSpecies, Group> inputs, Group target) {
        List<Group> groups = List.copyOf(inputs.values());
        setAttributes(groups, target, TOTALS);
        TOTALS.forEach(name -> setTotal(groups, name, target));
        // A rank without particles need not declare their records.
        boolean anyParticles = inputs.keySet().stream().anyMatch(species -> species.count() > 0);
        List<Run> runs = new ArrayList<>();
        inputs.forEach((species, group) -> {
            if (species.count() > 0 || (!anyParticles && !species.recordNames().isEmpty())) {
                runs.add(new Run(group, species.count()));
            }
        });
        concatenateChildren(runs, target, RecordFinder.PATCHES);
        mergePatches(inputs, target);
    }

    private void mergePatches(Map<ParticleSpecies, Group> inputs, Group target) {
        List<Run> runs = new ArrayList<>();
        List<long[]> starts = new ArrayList<>();
        ParticleSpecies without = null;
        long before = 0;
        for (Map.Entry<ParticleSpecies, Group> input : inputs.entrySet()) {
            ParticleSpecies species = input.getKey();
            long[] own = species.patches().stream().mapToLong(Patch::first).toArray();
            if (own.length > 0) {
                JoinRules.shiftPatchStarts(LongBuffer.wrap(own), before);
                starts.add(own);
                runs.add(new Run(input.getValue().child(RecordFinder.PATCHES), own.length));
            } else if (species.count() > 0) {
                without = species;
            }
            before += species.count();
        }
        if (runs.isEmpty()) {
            return;
        } else if (without != null) {
            throw new MisuseException("it has particles but no patches, unlike "
                            + runs.get(0).node())
                    .at(without.toString());
        }
        List<Group> groups = runs.stream().map(run -> (Group) run.node()).toList();
        Group merged = createGroup(groups, target, RecordFinder.PATCHES);
        concatenateChildren(runs, merged, PatchLayout.START);
        long[] all = Longs.concat(starts.toArray(long[][]::new));
        Dataset stored = merged.createDataset(PatchLayout.START, DataType.UINT64, all.length);
        stored.store(all);
        List<Node> records =
                groups.stream().map(group -> group.child(PatchLayout.START)).toList();
        setAttributes(records, stored, ConstantLayout.ATTRIBUTES);
    }

    private void concatenateChildren(List<Run> runs, Group target, String skipped) {
        if (runs.isEmpty()) {
            return;
        }
        List<Group> groups = runs.stream().map(run -> (Group) run.node()).toList();
        Set<String> names = agreed(groups, "list of children", group -> {
            Set<String> children = new TreeSet<>(group.childNames());
            children.remove(skipped);
            return children;
        });
        for (String name : names) {
            List<Run> children = runs.stream()
                    .map(run -> new Run(((Group) run.node()).child(name), run.rows()))
                    .toList();
            List<Node> nodes = children.stream().map(Run::node).toList();
            if (allAre(nodes, node -> node instanceof Dataset || PlainTrees.isConstant(node), "array", "group")) {
                setAttributes(nodes, store(endToEnd(children), target, name), ConstantLayout.ATTRIBUTES);
            } else {
                concatenateChildren(children, createGroup(nodes, target, name), "");
            }
        }
    }

    private static List<ArrayMerge.Input> endToEnd(List<Run> runs) {
        List<ArrayMerge.Input> inputs = new ArrayList<>();
        long before = 0;
        for (Run run : runs) {
            Box shape = run.node() instanceof Dataset dataset ? dataset.box() : Box.whole(run.rows());
            if (shape.rank() == 0 || shape.extent(0) != run.rows()) {
                throw new DamagedDataException("its shape is " + Arrays.toString(shape.extent()) + ", but there are "
                                + run.rows() + " entries beside it")
                        .at(run.node().toString());
            }
            if (!inputs.isEmpty()
                    && !inputs.get(0).place().withRange(0, 0, run.rows()).equals(shape)) {
                throw new MisuseException("its rows differ in shape from those of "
                                + runs.get(0).node())
                        .at(run.node().toString());
            }
            inputs.add(ArrayMerge.Input.of(run.node(), shape.withRange(0, before, run.rows())));
            before += run.rows();
        }
        return inputs;
    }

    private Node store(List<ArrayMerge.Input> arrays, Group parent, String name) {
        return new ArrayMerge(arrays).store(parent, name, bounds, report);
    }

    private Group createGroup(List<? extends Node> nodes, Group parent, String name) {
        Group merged = parent.createGroup(name);
        setAttributes(nodes, merged, Set.of());
        return merged;
    }

    private void setAttributes(List<? extends Node> nodes, Node target, Set<String> ignored) {
        new TreeCopy(report, null).setAttributes(nodes.get(0), agreedAttributes(nodes, ignored), target);
    }

    private static void setTotal(List<Group> groups, String name, Group target) {
        List<Attribute> terms = groups.stream()
                .flatMap(group -> group.findAttribute(name).stream())
                .toList();
        if (terms.isEmpty()) {
            return;
        }
        if (terms.stream().allMatch(term -> term.type().isInteger())) {
            target.setAttribute(
                    name, terms.stream().mapToLong(Attribute::asLong).sum());
        } else {
            target.setAttribute(
                    name, terms.stream().mapToDouble(Attribute::asDouble).sum());
        }
    }

    /** Returns whether the nodes are of the first of two kinds. They must all be of the same. */
    private static <N extends Node> boolean allAre(List<N> nodes, Predicate<N> test, String kind, String otherKind) {
        return agreed(nodes, "kind", node -> test.test(node) ? kind : otherKind).equals(kind);
    }

    private static <N extends Node, T> T agreed(List<N> nodes, String what, Function<N, T> property) {
        T expected = property.apply(nodes.get(0));
        for (N node : nodes) {
            T found = property.apply(node);
            if (!found.equals(expected)) {
                throw new MisuseException("its " + what + " is " + found + ", but " + expected + " in " + nodes.get(0))
                        .at(node.toString());
            }
        }
        return expected;
    }
}
