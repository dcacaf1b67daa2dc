package io.openpmd4j;

import com.google.common.collect.Lists;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.array.StringBox;
import io.openpmd4j.internal.schema.RankTable;
import io.openpmd4j.internal.text.Messages;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.options.DatasetOptions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A group of the plain tree: attributes and children, with no openPMD meaning. */
public final class Group extends Node {
    Group(ScopeHandle tree, String path) {
        super(tree, path);
    }

    /** Returns the children's names, without parsing the children. */
    public List<String> childNames() {
        return tree.query(path, view -> List.copyOf(view.childNames(path)));
    }

    /** Returns the {@link Group} or {@link Dataset} at a relative path, such as {@code meshes/E/x}, if there is one. */
    public Optional<Node> find(String relativePath) {
        String target = NodePaths.join(path, NodePaths.normalize(relativePath));
        return switch (tree.query(target, view -> view.kind(target))) {
            case ABSENT -> Optional.empty();
            case GROUP -> Optional.of(new Group(tree, target));
            case DATASET -> Optional.of(new Dataset(tree, target));
        };
    }

    /** Returns the {@link Group} or {@link Dataset} at a relative path, which must exist. */
    public Node child(String relativePath) {
        Optional<Node> found = find(relativePath);
        if (found.isPresent()) {
            return found.get();
        }
        String relative = NodePaths.normalize(relativePath);
        if (relative.isEmpty()) {
            throw new DamagedDataException("the group is not there").at(toString());
        }
        Group parent = group(NodePaths.parent(relative));
        if (parent.childNames().contains(NodePaths.name(relative))) {
            throw new DamagedDataException("the link " + NodePaths.name(relative) + " leads nowhere")
                    .at(parent.toString());
        }
        throw tree.miss(parent.path, "child", NodePaths.name(relative), parent.childNames());
    }

    /** Returns the group at a relative path, which must exist. */
    public Group group(String relativePath) {
        Node node = child(relativePath);
        if (node instanceof Group group) {
            return group;
        }
        throw tree.misuse(node.path, "it is a dataset, not a group");
    }

    /** Returns the dataset at a relative path, which must exist. */
    public Dataset dataset(String relativePath) {
        Node node = child(relativePath);
        if (node instanceof Dataset dataset) {
            return dataset;
        }
        throw tree.misuse(
                node.path,
                "it is a group, not a dataset; its children are: " + Messages.list(((Group) node).childNames()));
    }

    /**
     * Returns this group and every group and dataset below it, depth-first: a group comes before its children, which are
     * in the order of {@link #childNames}. The stream is lazy. It parses a node when it reaches it, and throws there if
     * the node cannot be read.
     */
    public Stream<Node> walk() {
        Deque<Supplier<Node>> pending = new ArrayDeque<>();
        UnaryOperator<Optional<Node>> next = last -> {
            if (last.orElseThrow() instanceof Group group) {
                Lists.reverse(group.childNames()).forEach(name -> pending.push(() -> group.child(name)));
            }
            return Optional.ofNullable(pending.poll()).map(Supplier::get);
        };
        return Stream.iterate(Optional.of(this), Optional::isPresent, next).map(Optional::orElseThrow);
    }

    /** Creates a child group. */
    public Group createGroup(String name) {
        return new Group(tree, unchecked(tree.changes().createGroup(path, name)));
    }

    /** Creates a child dataset, which reads as zeros or empty strings until values are stored. */
    public Dataset createDataset(String name, DataType type, long... shape) {
        return createDataset(name, type, shape, DatasetOptions.defaults());
    }

    /** Creates a child dataset with options of its own. */
    public Dataset createDataset(String name, DataType type, long[] shape, DatasetOptions options) {
        requireDatasetName(name);
        return new Dataset(tree, unchecked(tree.datasets().createDataset(path, name, type, shape, options)));
    }

    /**
     * Creates a child dataset with the type, the shape and the elements of a value, as in
     * {@code createDataset("input", Attribute.of(text))}. If the backend refuses the value, nothing is created.
     */
    public Dataset createDataset(String name, Attribute value) {
        if (value.type() != DataType.STRING) {
            Dataset numbers = createDataset(name, value.type(), value.shape());
            numbers.store(value.bytes());
            return numbers;
        }
        requireDatasetName(name);
        StringBox strings = new StringBox(Box.whole(value.shape()), value.textBytes());
        return new Dataset(tree, unchecked(tree.datasets().createStrings(path, name, strings)));
    }

    private void requireDatasetName(String name) {
        if (name.isEmpty()) {
            throw tree.misuse(path, "a dataset's name must not be empty");
        }
        if (tree.scope.isRoot() && NodePaths.join(path, name).equals(NodePaths.DATA)) {
            throw tree.misuse(name, "this name belongs to the group of iterations");
        }
    }

    /**
     * Removes the node at a relative path, such as {@code meshes/rho}, and all below it, from an open iteration. The node
     * must exist, and its name is free again. Below {@link Series#root} it is a {@linkplain Series#editRoot root edit} of its own.
     */
    public void remove(String relativePath) {
        String relative = NodePaths.normalize(relativePath);
        if (relative.isEmpty()) {
            throw tree.misuse(path, "a group cannot remove itself; name a child");
        }
        tree.changes().remove(NodePaths.join(path, relative));
    }

    /** Reads the table that this group, a root, may have. */
    List<String> rankTable() {
        Node node = find(RankTable.NAME).orElse(null);
        if (node == null) {
            return List.of();
        }
        if (node instanceof Dataset table && RankTable.fits(table.type(), table.box())) {
            return RankTable.decode(table.load(), table.box());
        }
        throw new DamagedDataException("it is no rank table, which has a row of characters for each rank")
                .at(node.toString());
    }

    private String unchecked(String child) {
        synchronized (tree.series.handler) {
            tree.unchecked = true;
        }
        return child;
    }
}
