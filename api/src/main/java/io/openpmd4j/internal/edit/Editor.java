package io.openpmd4j.internal.edit;

import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.backend.Backend;
import io.openpmd4j.internal.backend.ScopeView;
import io.openpmd4j.internal.queue.IoHandler;
import io.openpmd4j.internal.schema.SeriesLayout;
import io.openpmd4j.internal.tree.Changes;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.IndexSet;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.Scope;
import io.openpmd4j.internal.tree.Tree;
import io.openpmd4j.options.Encoding;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Starts the edits of one open series, and remembers what one edit must know of those before. Callers hold the handler's monitor. */
public final class Editor {
    final Backend backend;
    final IoHandler handler;

    /** For a path and an attribute's name, the iterations whose edit removes it, where other readers inherit attributes. */
    private final Map<List<String>, IndexSet> removals = new HashMap<>();

    public Editor(Backend backend, IoHandler handler) {
        this.backend = backend;
        this.handler = handler;
    }

    public Edit ofIteration(long index) {
        Scope scope = Scope.iteration(index);
        handler.settle(scope);
        forgetRemovals(scope);
        backend.requireEditable(scope);
        return backend.inspect(scope, "", view -> {
            if (!NodePaths.isIteration(view.prefix())) {
                throw SeriesLayout.notChangeable();
            }
            Draft draft = Draft.ofEdit(index, NodePaths.name(view.prefix()));
            StoredTree.read(view, draft, path -> false);
            return new Edit(this, scope, draft, view.layout());
        });
    }

    /**
     * Starts an edit of all that lies outside the iterations.
     *
     * @param own the root as the writer has it. With one file per iteration, some of it may be in no file yet
     */
    public Edit ofRoot(Draft own, SeriesLayout layout) {
        backend.requireEditable(Scope.ROOT);
        Draft draft = Draft.ofRoot();
        if (backend.encoding() != Encoding.FILE || backend.iterations().size() > 0) {
            backend.inspect(Scope.ROOT, "", view -> {
                StoredTree.read(view, draft, NodePaths::isIteration);
                return draft;
            });
        }
        for (DraftNode node : own.top().walk()) {
            DraftNode twin = draft.obtain(node.path());
            if (twin.changes() == null) {
                twin.markStored(new Changes(null));
            }
            twin.attributes().putAll(node.attributes());
            if (node.isDataset()) {
                twin.declare(node.spec());
            }
        }
        return new Edit(this, Scope.ROOT, draft, layout);
    }

    /** Refuses to remove an attribute that other readers would go on showing, because an earlier iteration has it. */
    void requireNotInherited(Scope scope, String path, String name) {
        handler.awaitBackground();
        OptionalLong before = backend.inspect(scope, "", ScopeView::inheritsFrom);
        IndexSet removed = removals.computeIfAbsent(List.of(path, name), key -> new IndexSet());
        while (before.isPresent() && !removed.contains(before.getAsLong())) {
            Scope earlier = Scope.iteration(before.getAsLong());
            // A dry run still reads what it has removed.
            if (backend.iterations().contains(earlier.index())
                    && backend.inspect(
                            earlier,
                            path,
                            view -> view.kind(path) != Tree.Kind.ABSENT
                                    && view.attributes(path).containsKey(name))) {
                throw new UnsupportedFeatureException(
                        "in the variable encoding other readers would go on showing the attribute "
                                + name + ", since iteration " + Long.toUnsignedString(earlier.index())
                                + " has it; remove it from the earlier iterations first, or convert to the group encoding");
            }
            before = backend.inspect(earlier, "", ScopeView::inheritsFrom);
        }
        removed.add(scope.index());
    }

    /** Forgets which attributes were removed from an iteration. Later edits then look at what it has stored. */
    void forgetRemovals(Scope scope) {
        removals.values().forEach(removed -> removed.remove(scope.index(), scope.index()));
    }
}
