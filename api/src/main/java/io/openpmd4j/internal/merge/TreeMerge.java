package io.openpmd4j.internal.merge;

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
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.copy.TreeCopy;
import io.openpmd4j.internal.schema.RecordFinder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Merges the ranks' parts of one iteration: decides where each array goes, and that the attributes agree. */
final class TreeMerge {
    private static final Set<String> OF_CONSTANTS = Set.of("value", "shape");

    /** Attributes of a BeamPhysics species that add up. */
    private static final Set<String> TOTALS = Set.of("numParticles", "totalCharge", "chargeLive");

    private final TreeCopy trees;
    private long bytes;

    /** One input's node in a concatenation, and the number of rows that each array below it has. */
    private record Run(Node node, long rows) {}

    TreeMerge(TreeCopy trees) {
        this.trees = trees;
    }

    long bytes() {
        return bytes;
    }

    void run(List<Iteration> parts, Iteration target) {
        Map<String, List<Mesh>> meshes = new HashMap<>();
        Map<String, Map<ParticleSpecies, Group>> species = new HashMap<>();
        for (Iteration part : parts) {
            for (Mesh mesh : part.meshes()) {
                meshes.computeIfAbsent(mesh.path(), path -> new ArrayList<>()).add(mesh);
            }
            for (ParticleSpecies one : part.species()) {
                species.computeIfAbsent(one.path(), path -> new LinkedHashMap<>())
                        .put(one, part.group().group(one.path()));
            }
        }
        List<Group> groups = parts.stream().map(Iteration::group).toList();
        if (species.containsKey("")) {
            mergeSpecies(species.get(""), target.group());
        } else {
            // The number of a step belongs to a variable-based file, not to the iteration.
            setAttributes(groups, target, Set.of("snapshot"));
            mergeChildren(groups, target.group(), meshes, species);
        }
    }

    /** Returns the attributes that any of the nodes has, but for the ignored ones. Those that several have must agree. */
    static Map<String, Attribute> agreedAttributes(List<? extends Node> nodes, Set<String> ignored) {
        Map<String, Attribute> agreed = new LinkedHashMap<>();
        Map<String, Node> origins = new HashMap<>();
        for (Node node : nodes) {
            node.attributes().forEach((name, value) -> {
                Attribute known = ignored.contains(name) ? null : agreed.putIfAbsent(name, value);
                origins.putIfAbsent(name, node);
                if (known != null && !sameValue(known, value)) {
                    throw new MisuseException("the attribute " + name + " is " + value + ", but " + known + " in "
                                    + origins.get(name))
                            .at(node.toString());
                }
            });
        }
        return agreed;
    }

    /** Backends differ in whether they keep a list of one, and in the width of their integers. */
    private static boolean sameValue(Attribute a, Attribute b) {
        if (a.type().isInteger() && b.type().isInteger()) {
            return Arrays.equals(a.asLongs(), b.asLongs());
        }
        return a.withShape(a.count()).equals(b.withShape(b.count()));
    }

    private void mergeChildren(
            List<Group> groups,
            Group target,
            Map<String, List<Mesh>> meshes,
            Map<String, Map<ParticleSpecies, Group>> species) {
        for (List<Node> nodes : childrenByName(groups)) {
            Node first = nodes.get(0);
            if (meshes.containsKey(first.path())) {
                mergeMesh(meshes.get(first.path()), target);
            } else if (species.containsKey(first.path())) {
                mergeSpecies(species.get(first.path()), target.createGroup(first.name()));
            } else if (agreed(nodes, "kind", node -> node instanceof Group ? "group" : "dataset")
                    .equals("group")) {
                Group merged = target.createGroup(first.name());
                setAttributes(nodes, merged, Set.of());
                mergeChildren(nodes.stream().map(Group.class::cast).toList(), merged, meshes, species);
            } else {
                Box shape = agreed(nodes, "shape", node -> ((Dataset) node).box());
                List<ArrayMerge.Part> parts = nodes.stream()
                        .map(node -> ArrayMerge.Part.of(node, shape))
                        .toList();
                setAttributes(nodes, store(parts, target, first.name()), Set.of());
            }
        }
    }

    private void mergeMesh(List<Mesh> meshes, Group parent) {
        String name = meshes.get(0).name();
        MeshPlacement placement = new MeshPlacement(meshes);
        Map<String, List<ArrayMerge.Part>> components = new LinkedHashMap<>();
        for (Mesh mesh : meshes) {
            for (Component component : mesh.components()) {
                components
                        .computeIfAbsent(component.name(), key -> new ArrayList<>())
                        .add(ArrayMerge.Part.of(component, placement.place(mesh, component)));
            }
        }
        Node merged;
        if (agreed(meshes, "kind", mesh -> mesh.isScalar() ? "scalar" : "vector")
                .equals("scalar")) {
            merged = store(components.values().iterator().next(), parent, name);
        } else {
            Group group = parent.createGroup(name);
            components.forEach((component, parts) -> setAttributes(
                    parts.stream().map(ArrayMerge.Part::node).toList(), store(parts, group, component), OF_CONSTANTS));
            merged = group;
        }
        setAttributes(meshes, merged, Set.of("value", "shape", MeshPlacement.OFFSET));
        placement.offset().ifPresent(offset -> merged.setAttribute(MeshPlacement.OFFSET, offset));
    }

    private void mergeSpecies(Map<ParticleSpecies, Group> parts, Group target) {
        List<Group> groups = List.copyOf(parts.values());
        setAttributes(groups, target, TOTALS);
        TOTALS.forEach(name -> setTotal(groups, name, target));
        // A rank without particles need not declare their records.
        boolean anyParticles = parts.keySet().stream().anyMatch(species -> species.count() > 0);
        List<Run> runs = new ArrayList<>();
        parts.forEach((species, group) -> {
            if (species.count() > 0 || (!anyParticles && !species.recordNames().isEmpty())) {
                runs.add(new Run(group, species.count()));
            }
        });
        concatenateChildren(runs, target, RecordFinder.PATCHES);
        mergePatches(parts, target);
    }

    private void mergePatches(Map<ParticleSpecies, Group> parts, Group target) {
        List<Run> runs = new ArrayList<>();
        List<Long> firsts = new ArrayList<>();
        ParticleSpecies without = null;
        long before = 0;
        for (Map.Entry<ParticleSpecies, Group> part : parts.entrySet()) {
            ParticleSpecies species = part.getKey();
            long shift = before;
            int known = firsts.size();
            species.patches().forEach(patch -> firsts.add(patch.first() + shift));
            if (firsts.size() > known) {
                runs.add(new Run(part.getValue().child(RecordFinder.PATCHES), firsts.size() - known));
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
        String first = "numParticlesOffset";
        Group merged = target.createGroup(RecordFinder.PATCHES);
        setAttributes(runs.stream().map(Run::node).toList(), merged, Set.of());
        concatenateChildren(runs, merged, first);
        Dataset starts = merged.createDataset(first, DataType.UINT64, firsts.size());
        starts.store(firsts.stream().mapToLong(Long::longValue).toArray());
        setAttributes(
                runs.stream().map(run -> ((Group) run.node()).child(first)).toList(), starts, OF_CONSTANTS);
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
            if (agreed(nodes, "kind", node -> isArray(node) ? "array" : "group").equals("array")) {
                setAttributes(nodes, store(endToEnd(children), target, name), OF_CONSTANTS);
            } else {
                Group merged = target.createGroup(name);
                setAttributes(nodes, merged, Set.of());
                concatenateChildren(children, merged, "");
            }
        }
    }

    private static List<ArrayMerge.Part> endToEnd(List<Run> runs) {
        List<ArrayMerge.Part> parts = new ArrayList<>();
        long before = 0;
        for (Run run : runs) {
            Box shape = run.node() instanceof Dataset dataset ? dataset.box() : Box.whole(run.rows());
            if (shape.rank() == 0 || shape.extent(0) != run.rows()) {
                throw new DamagedDataException("its shape is " + Arrays.toString(shape.extent()) + ", but there are "
                                + run.rows() + " entries beside it")
                        .at(run.node().toString());
            }
            if (!parts.isEmpty()
                    && !parts.get(0).place().withRange(0, 0, run.rows()).equals(shape)) {
                throw new MisuseException("its rows differ in shape from those of "
                                + runs.get(0).node())
                        .at(run.node().toString());
            }
            parts.add(ArrayMerge.Part.of(run.node(), shape.withRange(0, before, run.rows())));
            before += run.rows();
        }
        return parts;
    }

    private static boolean isArray(Node node) {
        return !(node instanceof Group group)
                || (group.findAttribute("value").isPresent()
                        && group.childNames().isEmpty());
    }

    private Node store(List<ArrayMerge.Part> parts, Group parent, String name) {
        ArrayMerge array = new ArrayMerge(parts);
        Node stored = array.store(parent, name);
        bytes += array.bytes();
        return stored;
    }

    private void setAttributes(List<? extends Node> nodes, Node target, Set<String> ignored) {
        agreedAttributes(nodes, ignored)
                .forEach((name, value) -> trees.setAttribute(nodes.get(0), target, name, value));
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

    private static Iterable<List<Node>> childrenByName(List<Group> groups) {
        Map<String, List<Node>> children = new LinkedHashMap<>();
        for (Group group : groups) {
            for (String name : group.childNames()) {
                children.computeIfAbsent(name, key -> new ArrayList<>()).add(group.child(name));
            }
        }
        return children.values();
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
