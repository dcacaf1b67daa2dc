package io.openpmd4j.internal.tree;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.MisuseException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Answers questions about a tree that is being written. */
public record DraftTree(Draft draft, Set<String> keptPaths, Scope scope, Path file) implements Tree {
    @Override
    public Kind kind(String path) {
        DraftNode node = draft.find(path);
        return node == null ? Kind.ABSENT : readable(node).isDataset() ? Kind.DATASET : Kind.GROUP;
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

    public DraftNode node(String path) {
        DraftNode node = draft.find(path);
        if (node == null) {
            throw new MisuseException("it was removed").at(scope.describe(file, path));
        }
        return readable(node);
    }

    /** Whether a path was stored before the series was continued, and so is not in the draft. */
    public boolean isKept(String path) {
        for (String above = path; !above.isEmpty() && !keptPaths.isEmpty(); above = NodePaths.parent(above)) {
            if (keptPaths.contains(above)) {
                return true;
            }
        }
        return false;
    }

    private DraftNode readable(DraftNode node) {
        Changes changes = node.changes();
        if (changes != null && changes.unreadable() != null) {
            throw changes.unreadable().at(scope.describe(file, node.path()));
        }
        return node;
    }
}
