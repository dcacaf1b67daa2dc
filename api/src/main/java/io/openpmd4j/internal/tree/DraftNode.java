package io.openpmd4j.internal.tree;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A group or a dataset of a {@link Draft}. Compared by identity. Formats only read it. */
public final class DraftNode {
    private final String path;
    private final Map<String, Attribute> attributes = new NameTable<>();
    private Map<String, DraftNode> children = Map.of();
    private volatile @Nullable DatasetSpec spec;
    private @Nullable Changes changes;

    DraftNode(String path) {
        this.path = path;
    }

    /** The path below the draft's top, such as {@code meshes/E/x}; empty for the top itself. */
    public String path() {
        return path;
    }

    /** The attributes, in the order in which they were first set. */
    public Map<String, Attribute> attributes() {
        return attributes;
    }

    /** The children by name, in the order of their creation. */
    public Map<String, DraftNode> children() {
        return children;
    }

    public boolean isDataset() {
        return spec != null;
    }

    /** Returns this node and all below it, each before its children. A loop over them is compiled much sooner than a recursion. */
    public List<DraftNode> walk() {
        List<DraftNode> all = new ArrayList<>();
        Deque<DraftNode> pending = new ArrayDeque<>();
        for (DraftNode node = this; node != null; node = pending.poll()) {
            all.add(node);
            if (!node.children.isEmpty()) {
                Object[] below = node.children.values().toArray();
                for (int i = below.length - 1; i >= 0; i--) {
                    pending.push((DraftNode) below[i]);
                }
            }
        }
        return all;
    }

    /** A dataset's current declaration. */
    public DatasetSpec spec() {
        return requireNonNull(spec);
    }

    /** Declares or grows a dataset. A group without children may still become one, and keeps its attributes. */
    public void declare(DatasetSpec newSpec) {
        spec = newSpec;
    }

    /** What an edit does to this node, if it is stored already; null for a new node. */
    public @Nullable Changes changes() {
        return changes;
    }

    /** Whether the node is new, or an edit changes anything in it or below it. */
    public boolean isChanged() {
        return changes == null || changes.any();
    }

    /** Whether it is a dataset whose values are written: a new one, or one that an edit overwrites. */
    public boolean hasNewValues() {
        return spec != null && (changes == null || changes.overwritten() != null);
    }

    public void markStored(Changes none) {
        changes = none;
    }

    void addChild(String name, DraftNode child) {
        if (children.isEmpty()) {
            children = new LinkedHashMap<>();
        }
        children.put(name, child);
    }
}
