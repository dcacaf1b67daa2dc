package io.openpmd4j.internal.tree;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One change outside the iterations of a container.
 *
 * @param attribute null if the node at the path is removed
 * @param value null if the attribute is removed
 */
public record RootChange(
        String path, @Nullable String attribute, @Nullable Attribute value) {
    /** Returns the changes of an edited root. Their order does not matter. */
    public static List<RootChange> of(Draft edited) {
        List<RootChange> all = new ArrayList<>();
        for (DraftNode node : edited.top().walk()) {
            Changes changes = requireNonNull(node.changes());
            for (String name : changes.attributes()) {
                all.add(new RootChange(node.path(), name, node.attributes().get(name)));
            }
            for (String name : changes.removedChildren()) {
                all.add(new RootChange(NodePaths.join(node.path(), name), null, null));
            }
        }
        return all;
    }

    /** Whether this change removes the node at a path, or one above it. */
    public boolean removes(String nodePath) {
        return attribute == null && NodePaths.isAtOrBelow(nodePath, path);
    }

    /** Makes the same change to a writer's root, which would otherwise bring the old state back. */
    public void applyTo(Draft root) {
        DraftNode node = root.find(path);
        if (node == null) {
            return;
        }
        if (attribute == null) {
            root.remove(node);
        } else if (value == null) {
            node.attributes().remove(attribute);
        } else {
            node.attributes().put(attribute, value);
        }
    }
}
