package io.openpmd4j.internal.tree;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A group or a dataset of a {@link Draft}. Compared by identity. Formats only read it. */
public final class DraftNode {
    private final String path;
    private final Map<String, Attribute> attributes = new AttributeTable();
    private Map<String, DraftNode> children = Map.of();
    private volatile @Nullable DatasetSpec spec;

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

    /** A dataset's current declaration. */
    public DatasetSpec spec() {
        return requireNonNull(spec);
    }

    /** Declares or grows a dataset. A group without children may still become one, and keeps its attributes. */
    public void declare(DatasetSpec newSpec) {
        spec = newSpec;
    }

    void addChild(DraftNode child) {
        if (children.isEmpty()) {
            children = new LinkedHashMap<>();
        }
        children.put(NodePaths.name(child.path), child);
    }
}
