package io.openpmd4j.internal.edit;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.backend.ScopeView;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.tree.Changes;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.Tree;
import io.openpmd4j.options.Compression;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

/** Reads stored metadata into a draft. What cannot be read is marked, so that the rest can still be edited. */
final class StoredTree {
    private StoredTree() {}

    /** Reads all below the top of a view, but for the paths that are {@code skipped}. */
    static void read(ScopeView view, Draft into, Predicate<String> skipped) {
        into.top().markStored(new Changes(view.whyFixed("")));
        Deque<DraftNode> pending = new ArrayDeque<>(List.of(into.top()));
        while (!pending.isEmpty()) {
            DraftNode node = pending.remove();
            try {
                pending.addAll(readNode(view, into, node, skipped));
            } catch (DamagedDataException | UnsupportedFeatureException e) {
                if (node.path().isEmpty()) {
                    throw e;
                }
                requireNonNull(node.changes()).setUnreadable(e);
            }
        }
    }

    /** Returns the node's children, which are still to be read. */
    private static List<DraftNode> readNode(ScopeView view, Draft draft, DraftNode node, Predicate<String> skipped) {
        String path = node.path();
        node.attributes().putAll(view.attributes(path));
        if (view.kind(path) == Tree.Kind.DATASET) {
            StoredDataset dataset = view.dataset(path);
            node.declare(
                    dataset.type() == DataType.STRING
                            ? DatasetSpec.ofStrings(dataset.shape(), false, false)
                            : new DatasetSpec(dataset.type(), dataset.shape(), false, new long[0], Compression.NONE));
            return List.of();
        }
        String fixed = requireNonNull(node.changes()).whyFixed();
        List<DraftNode> children = new ArrayList<>();
        for (String name : view.childNames(path)) {
            String below = NodePaths.join(path, name);
            if (!skipped.test(below)) {
                Changes none = new Changes(fixed != null ? fixed : view.whyFixed(below));
                DraftNode child = draft.obtain(below);
                child.markStored(none);
                children.add(child);
            }
        }
        return children;
    }
}
