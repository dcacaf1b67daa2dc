package io.openpmd4j.internal.copy;

import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Node;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import io.openpmd4j.internal.tree.NameTable;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The metadata of a plain tree in memory, to be changed and then written. The arrays stay in the source until then. */
public final class MutableTree {
    /** What this node was read from, or else what it was made for. */
    public final Node origin;

    public final Map<String, Attribute> attributes = new NameTable<>();
    public final Map<String, MutableTree> children = new LinkedHashMap<>();
    /** The element type to write; null for a group. */
    @Nullable
    public DataType type;

    /** Whether the elements are to be rounded to single precision, if they have the range for it. */
    boolean narrowed;

    /** Takes the place of the origin's shape and values; null if those are copied. */
    public @Nullable Derived derived;

    /** Takes the place of the origin's strings, which are written whole; null if those are copied. */
    public @Nullable Attribute strings;

    /** Runs when the children are written, for values that several of them get in one pass. */
    public @Nullable Runnable afterChildren;

    /**
     * The shape of a dataset that is made from its origin, and what makes the values.
     *
     * @param computed whether the origin tells nothing of their range and their gaps
     */
    public record Derived(long[] shape, Filler filler, boolean computed) {
        public Derived(long[] shape, Filler filler) {
            this(shape, filler, false);
        }
    }

    /** Makes the values of a derived dataset. */
    public interface Filler {
        /**
         * Hands over the values.
         *
         * @param to stores a box, whose values may be reused on return
         * @param allCells whether what the origin does not store must be stored too
         */
        void fill(BiConsumer<Box, Values> to, boolean allCells);
    }

    /** Starts an empty group. */
    public MutableTree(Node origin) {
        this.origin = origin;
    }

    /** Reads a node and the wanted ones below it; those that cannot be read are left out and noted. */
    public static MutableTree read(Node node, Predicate<String> wanted, ConversionReport report) {
        return read(node, wanted, report, new HashMap<>());
    }

    /** Siblings mostly repeat their attributes, so a value equal to the latest of its name shares that one's memory. */
    private static MutableTree read(
            Node node,
            Predicate<String> wanted,
            ConversionReport report,
            Map<String, Map.Entry<String, Attribute>> latest) {
        MutableTree tree = new MutableTree(node);
        TreeCopy.read(node::attributes).forEach((name, value) -> {
            Map.Entry<String, Attribute> known = latest.get(name);
            if (known == null
                    || !known.getValue().equals(value)
                    || known.getValue().isVariableLength() != value.isVariableLength()) {
                known = Map.entry(known == null ? name : known.getKey(), value);
                latest.put(name, known);
            }
            tree.attributes.put(known.getKey(), known.getValue());
        });
        if (!(node instanceof Group group)) {
            tree.type = TreeCopy.read(((Dataset) node)::type);
            return tree;
        }
        for (String name : TreeCopy.read(group::childNames)) {
            try {
                if (TreeCopy.read(() -> wanted.test(NodePaths.join(group.path(), name)))) {
                    tree.children.put(name, read(TreeCopy.read(() -> group.child(name)), wanted, report, latest));
                }
            } catch (TreeCopy.Unreadable e) {
                report.leftOut(group, name, e.reason());
            }
        }
        return tree;
    }

    @Nullable
    public MutableTree find(String path) {
        if (path.isEmpty()) {
            return this;
        }
        MutableTree parent = find(NodePaths.parent(path));
        return parent == null ? null : parent.children.get(NodePaths.name(path));
    }

    /** Returns the group at a path, creating what is missing. A dataset that is in the way gets another name. */
    public MutableTree group(String path) {
        if (path.isEmpty()) {
            return this;
        }
        MutableTree parent = group(NodePaths.parent(path));
        String name = NodePaths.name(path);
        MutableTree present = parent.children.get(name);
        if (present != null && present.type != null) {
            parent.add(name, present);
            parent.children.remove(name);
        }
        return parent.children.computeIfAbsent(name, absent -> new MutableTree(origin));
    }

    /** Adds a child, and returns its name, which is lengthened until it is free. */
    public String add(String name, MutableTree child) {
        String free = name;
        while (children.putIfAbsent(free, child) != null) {
            free += "_";
        }
        return free;
    }

    public void remove(String path) {
        MutableTree parent = find(NodePaths.parent(path));
        if (parent != null) {
            parent.children.remove(NodePaths.name(path));
        }
    }

    /** Returns this node and all below it, parents first. */
    public Stream<MutableTree> walk() {
        return Stream.concat(Stream.of(this), children.values().stream().flatMap(MutableTree::walk));
    }

    /** Returns the datasets whose values this tree would copy. */
    public Stream<Dataset> datasets() {
        return walk().filter(node -> node.type != null).map(node -> (Dataset) node.origin);
    }
}
