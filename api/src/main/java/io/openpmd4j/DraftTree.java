package io.openpmd4j;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Answers questions about a tree that is being written. */
record DraftTree(Draft draft, Set<String> keptPaths) implements Tree {
    @Override
    public Kind kind(String path) {
        DraftNode node = draft.find(path);
        return node == null ? Kind.ABSENT : node.isDataset() ? Kind.DATASET : Kind.GROUP;
    }

    @Override
    public Map<String, Attribute> attributes(String path) {
        return node(path).attributes();
    }

    @Override
    public List<String> childNames(String path) {
        List<String> names = new ArrayList<>(node(path).children().keySet());
        for (String kept : keptPaths) {
            if (NodePaths.parent(kept).equals(path)) {
                names.add(NodePaths.name(kept));
            }
        }
        return names;
    }

    @Override
    public Box shape(String path) {
        return node(path).spec().shape();
    }

    /** What is unfinished is no deviation. */
    @Override
    public void tolerate(String path, String message) {}

    DraftNode node(String path) {
        return requireNonNull(draft.find(path));
    }
}
