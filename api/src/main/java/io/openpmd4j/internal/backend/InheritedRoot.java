package io.openpmd4j.internal.backend;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.array.StringBox;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.RootChange;
import io.openpmd4j.internal.tree.Tree;
import io.openpmd4j.options.Compression;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The groups and datasets outside the iterations in the newest file of a series that is continued. Each new file repeats
 * them, but for those that the program creates again.
 */
final class InheritedRoot {
    private final Draft tree = Draft.ofRoot();
    private final Map<DraftNode, Slab> values = new HashMap<>();
    private long bytes;

    /** A root and the values of its datasets. */
    record Root(Draft draft, List<Piece> pieces) {}

    /** Takes all that lies beside the iterations. What the new files cannot hold is reported. */
    void read(ScopeView stored, Limits limits) {
        for (String name : stored.childNames("")) {
            if (!name.equals(NodePaths.DATA)) {
                readOrReport(stored, name, limits);
            }
        }
        if (stored.kind(NodePaths.DATA) == Tree.Kind.GROUP
                && !stored.layout().otherPaths().containsValue(NodePaths.DATA)) {
            tree.obtain(NodePaths.DATA).attributes().putAll(stored.attributes(NodePaths.DATA));
            for (String name : stored.childNames(NodePaths.DATA)) {
                if (NodePaths.parseIndex(name).isEmpty()) {
                    readOrReport(stored, NodePaths.join(NodePaths.DATA, name), limits);
                }
            }
        }
    }

    void apply(RootChange change) {
        change.applyTo(tree);
    }

    /** Returns the program's root, with what it lacks of this one. */
    Root under(Root own) {
        if (tree.top().children().values().stream()
                .allMatch(node -> node.path().equals(NodePaths.DATA)
                        && node.children().isEmpty()
                        && node.attributes().isEmpty())) {
            return own;
        }
        Root both = new Root(Draft.ofRoot(), new ArrayList<>());
        add(own.draft.top(), both, Map.of());
        own.pieces.forEach(piece ->
                both.pieces.add(new Piece(both.draft.obtain(piece.dataset().path()), piece.data())));
        tree.top().children().values().forEach(child -> add(child, both, values));
        return both;
    }

    private static void add(DraftNode node, Root root, Map<DraftNode, Slab> values) {
        DraftNode present = root.draft.find(node.path());
        if (present != null && (present.isDataset() || node.isDataset())) {
            return;
        }
        DraftNode copy = root.draft.obtain(node.path());
        node.attributes().forEach(copy.attributes()::putIfAbsent);
        if (node.isDataset()) {
            copy.declare(node.spec());
        }
        Slab held = values.get(node);
        if (held != null) {
            root.pieces.add(new Piece(copy, held));
        }
        node.children().values().forEach(child -> add(child, root, values));
    }

    private void readOrReport(ScopeView stored, String path, Limits limits) {
        try {
            readNode(stored, path, limits);
        } catch (DamagedDataException | UnsupportedFeatureException e) {
            stored.reportLoss(path, "it is not in the files that are added: " + e.reason());
        }
    }

    private void readNode(ScopeView stored, String path, Limits limits) {
        Map<String, Attribute> attributes = stored.attributes(path);
        attributes.forEach((name, value) -> limits.checkAttribute(false, path, name, value));
        if (stored.kind(path) == Tree.Kind.GROUP) {
            limits.checkGroup(false, path);
            tree.obtain(path).attributes().putAll(attributes);
            stored.childNames(path).forEach(name -> readOrReport(stored, NodePaths.join(path, name), limits));
            return;
        }
        StoredDataset dataset = stored.dataset(path);
        Box shape = dataset.shape();
        DatasetSpec spec = dataset.type() == DataType.STRING
                ? DatasetSpec.ofStrings(shape, false, false)
                        .withStrings(shape.count() > 0 ? dataset.readStrings(shape) : new StringBox(shape))
                : new DatasetSpec(dataset.type(), shape, shape.count() == 0, new long[0], Compression.NONE);
        limits.checkDataset(false, path, spec);
        long room = RepeatedRoot.MAX_BYTES - bytes;
        if (spec.holdsStrings()
                ? spec.byteCount() > room
                : shape.count() > room / spec.type().size()) {
            throw RepeatedRoot.tooLarge();
        }
        if (shape.count() > 0 && !spec.holdsStrings()) {
            Slab slab = Slab.of(shape, Values.allocate(spec.type(), shape.count()));
            dataset.read(slab);
            values.put(tree.obtain(path), slab);
        }
        bytes += spec.byteCount();
        tree.obtain(path).declare(spec);
        tree.obtain(path).attributes().putAll(attributes);
    }
}
