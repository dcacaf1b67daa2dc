package io.openpmd4j.internal.tree;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tree of an iteration that is being written, or of the root. Compared by identity. */
public final class Draft {
    private final boolean root;
    private final long index;
    private final DraftNode top = new DraftNode("");
    private final Map<String, DraftNode> byPath = new HashMap<>();

    private volatile @Nullable String storedName;
    private volatile boolean hasRemovals;
    private final List<DraftNode> removed = new ArrayList<>(0);
    private final List<RootChange> rootChanges = new ArrayList<>(0);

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

    /** Starts the edit of an iteration whose group has this name below {@code data}. */
    public static Draft ofEdit(long index, String storedName) {
        Draft draft = new Draft(false, index);
        draft.storedName = storedName;
        return draft;
    }

    /** Whether it starts from a stored iteration, which it then replaces; see {@link DraftNode#changes}. */
    public boolean isEdit() {
        return storedName != null;
    }

    /** The name of the iteration's group. That of an edited one may be padded with zeros. */
    public String name() {
        String stored = storedName;
        return stored != null ? stored : Long.toUnsignedString(index);
    }

    /**
     * What the root of an edited iteration's container needs for it, such as {@code meshesPath} for the first mesh. It is stored
     * first, or after a kill other readers would see the edit without that mesh.
     */
    public List<RootChange> rootChanges() {
        return rootChanges;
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
            DraftNode added = add(parent, NodePaths.name(missing), missing);
            node = missing.length() == path.length() ? added : null;
        }
        return node;
    }

    /** Adds a group, for a caller that has its name and its path at hand. */
    public DraftNode add(DraftNode parent, String name, String path) {
        DraftNode added = new DraftNode(path);
        parent.addChild(name, added);
        byPath.put(path, added);
        return added;
    }

    /** Takes a node and all below it out of the tree. Boxes of its datasets may still be on their way to the format. */
    public void remove(DraftNode node) {
        hasRemovals = true;
        removed.add(node);
        node.walk().forEach(below -> byPath.remove(below.path()));
        DraftNode parent = obtain(NodePaths.parent(node.path()));
        String name = NodePaths.name(node.path());
        parent.children().remove(name);
        if (node.changes() != null) {
            requireNonNull(parent.changes()).noteRemoved(name);
            noteChange(parent.path());
        }
    }

    /** Whether a path may have named another node earlier. A flush may ask while the caller goes on. */
    public boolean hasRemovals() {
        return hasRemovals;
    }

    /** The tops of what was removed. */
    public List<DraftNode> removed() {
        return removed;
    }

    /** Notes that an attribute was set or removed, if the node is a stored one. */
    public void noteAttribute(DraftNode node, String name) {
        Changes changes = node.changes();
        if (changes != null) {
            changes.noteAttribute(name);
            noteChange(node.path());
        }
    }

    /** Marks the stored nodes from a path up to the top as changed. */
    public void noteChange(String path) {
        for (String above = path; ; above = NodePaths.parent(above)) {
            Changes changes = obtain(above).changes();
            if (changes != null) {
                changes.noteAny();
            }
            if (above.isEmpty()) {
                return;
            }
        }
    }
}
