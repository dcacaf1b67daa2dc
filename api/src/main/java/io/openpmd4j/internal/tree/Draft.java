package io.openpmd4j.internal.tree;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tree of an iteration that is being written, or of the root. Compared by identity. */
public final class Draft {
    private final boolean root;
    private final long index;
    private final DraftNode top = new DraftNode("");
    private final Map<String, DraftNode> byPath = new HashMap<>();

    private Draft(boolean root, long index) {
        this.root = root;
        this.index = index;
        byPath.put("", top);
    }

    public static Draft ofRoot() {
        return new Draft(true, 0);
    }

    public static Draft ofIteration(long index) {
        return new Draft(false, index);
    }

    public boolean isRoot() {
        return root;
    }

    /** The iteration's index, unsigned. */
    public long index() {
        return index;
    }

    /** The iteration's own group, or the root group. */
    public DraftNode top() {
        return top;
    }

    public @Nullable DraftNode find(String path) {
        return byPath.get(path);
    }

    /** Returns the node at a path, adding it and its parents as groups where they are missing. */
    public DraftNode obtain(String path) {
        DraftNode node = byPath.get(path);
        while (node == null) {
            // Not recursive: compiling a recursion keeps the JIT compiler from all else for a sixth of a second.
            String missing = path;
            DraftNode parent;
            while ((parent = byPath.get(NodePaths.parent(missing))) == null) {
                missing = NodePaths.parent(missing);
            }
            DraftNode added = new DraftNode(missing);
            parent.addChild(added);
            byPath.put(missing, added);
            node = missing.length() == path.length() ? added : null;
        }
        return node;
    }
}
