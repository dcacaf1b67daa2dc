package io.openpmd4j;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.edit.Edit;
import io.openpmd4j.internal.queue.IoHandler;
import io.openpmd4j.internal.queue.Task;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.RootChange;
import io.openpmd4j.internal.tree.Scope;
import io.openpmd4j.options.Encoding;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Creates groups, sets attributes and removes nodes in a tree that is being written or edited. */
final class DraftChanges {
    private final ScopeHandle tree;
    private final SeriesState series;
    private final Scope scope;
    private final IoHandler handler;

    DraftChanges(ScopeHandle tree) {
        this.tree = tree;
        series = tree.series;
        scope = tree.scope;
        handler = series.handler;
    }

    /** Creates a group and returns its path. */
    String createGroup(String parent, String name) {
        synchronized (handler) {
            DraftNode group = tree.writable(parent);
            String path = newChild(group, name);
            checkPlace(group, name, path);
            try {
                series.backend.limits().checkGroup(!scope.isRoot(), path);
            } catch (UnsupportedFeatureException e) {
                throw e.at(tree.place(path));
            }
            if (scope.isRoot()) {
                handler.enqueue(new Task.CreateGroup(scope, path));
            }
            tree.draft(path).add(group, name, path);
            noteNew(path);
            return path;
        }
    }

    /** Refuses a child that could not be read back. An iteration lies at {@code data/<index>}. */
    void checkPlace(DraftNode group, String name, String path) {
        try {
            NodePaths.checkDepth(scope.isRoot() ? 0 : 2, path);
            if (group.attributes().containsKey(name)) {
                series.backend.limits().checkSharedName(name);
            }
        } catch (UnsupportedFeatureException e) {
            throw e.at(tree.place(path));
        }
    }

    /** Creates whichever groups along a path are missing. */
    void ensureGroup(String path) {
        synchronized (handler) {
            if (tree.draft(path).find(path) == null) {
                ensureGroup(NodePaths.parent(path));
                createGroup(NodePaths.parent(path), NodePaths.name(path));
            }
        }
    }

    /** Makes the next flush publish the root, whether or not it has changed. */
    void ensureStored() {
        handler.enqueue(new Task.CreateGroup(scope, ""));
    }

    void setAttribute(String path, String name, Attribute value) {
        synchronized (handler) {
            if (tree.roundsAny()) {
                tree.datasets().setAttribute(path, name, value);
            } else {
                putAttribute(path, name, value);
            }
        }
    }

    /** Sets an attribute without regard to its bearing on a dataset's rounding. */
    void putAttribute(String path, String name, Attribute value) {
        synchronized (handler) {
            DraftNode node = tree.writable(path);
            if (name.isEmpty() || name.indexOf(0) >= 0) {
                throw tree.misuse(path, "an attribute's name must not be empty or contain NUL");
            }
            Edit open = tree.edit();
            if (open != null) {
                // The root is still written, since earlier files or steps may have another value.
                if (!scope.isRoot()
                        && value.equals(node.attributes().get(name))
                        && !requireNonNull(node.attributes().get(name)).isVariableLength()) {
                    return;
                }
                open.checkAttribute(node, name, value);
            }
            try {
                if (node.children().containsKey(name)) {
                    series.backend.limits().checkSharedName(name);
                }
                series.backend.limits().checkAttribute(!scope.isRoot(), path, name, value);
            } catch (UnsupportedFeatureException e) {
                throw e.at(tree.place(path));
            }
            if (open != null) {
                open.draft().noteAttribute(node, name);
            } else if (scope.isRoot()) {
                handler.enqueue(new Task.SetAttribute(scope, path, name, value));
            } else if (series.options.batch() > 1) {
                tree.countBytes(ScopeHandle.NODE_BYTES / 4 + IoHandler.sizeOf(value));
            }
            node.attributes().put(name, value);
        }
    }

    void removeAttribute(String path, String name) {
        synchronized (handler) {
            if (isWritersRoot(path)) {
                editRoot(root -> root.changes().removeAttribute(path, name));
                return;
            }
            DraftNode node = tree.writable(path);
            Map<String, Attribute> attributes = tree.draftTree(path).attributes(path);
            if (!attributes.containsKey(name)) {
                throw tree.miss(path, "attribute", name, attributes.keySet());
            }
            Edit open = tree.edit();
            if (open != null) {
                open.checkAttribute(node, name, null);
            }
            if (scope.isRoot() && path.isEmpty() && series.conformance != null) {
                series.conformance.checkRemovalFromRoot(name);
            }
            attributes.remove(name);
            tree.draft(path).noteAttribute(node, name);
            tree.unchecked = true;
        }
    }

    /** Removes a node and all below it. */
    void remove(String path) {
        synchronized (handler) {
            if (isWritersRoot(path)) {
                editRoot(root -> root.changes().remove(path));
                return;
            }
            Draft draft = tree.draft(path);
            if (scope.isRoot() && (path.equals(NodePaths.DATA) || NodePaths.isIteration(path))) {
                throw tree.misuse(path, "it holds iterations; use removeIteration");
            }
            DraftNode node = draft.find(path);
            if (node == null) {
                String missing = path;
                while (draft.find(NodePaths.parent(missing)) == null) {
                    missing = NodePaths.parent(missing);
                }
                String parent = NodePaths.parent(missing);
                throw tree.miss(
                        parent,
                        "child",
                        NodePaths.name(missing),
                        tree.draftTree(parent).childNames(parent));
            }
            if (tree.isPart()) {
                throw new UnsupportedFeatureException(
                                "one of several writers cannot remove a node; edit the iteration after its commit")
                        .at(tree.place(path));
            }
            Edit open = tree.edit();
            if (open != null) {
                open.requireChangeable(tree.writable(NodePaths.parent(path)));
            }
            draft.remove(node);
            tree.unchecked = true;
        }
    }

    /** Makes changes to the stored root, and the same to this one, which is the writer's. The caller holds the handler's monitor. */
    void editRoot(Consumer<ScopeHandle> editing) {
        Draft own = tree.draft("");
        if (series.backend.encoding() == Encoding.FILE
                && series.openIterations.values().stream().anyMatch(open -> open.edit() != null)) {
            throw tree.misuse(
                    "", "the root is in the files of the iterations, so it cannot be edited while one of them is");
        }
        if (own.top().attributes().isEmpty()) {
            ensureStored();
        }
        handler.flush();
        Edit started = series.editor().ofRoot(own, RootDefaults.layout(tree));
        ScopeHandle handle = ScopeHandle.edited(series, scope, started);
        try {
            editing.accept(handle);
        } finally {
            handle.stopWriting();
        }
        List<RootChange> changes = RootChange.of(started.draft());
        if (!changes.isEmpty()) {
            handler.flush();
            handler.runAlone(series.backend.planRootChanges(changes));
            changes.forEach(change -> change.applyTo(own));
            if (series.conformance != null) {
                series.conformance.rootChanged();
            }
        }
    }

    /** Returns the path for a new child of a group. */
    String newChild(DraftNode group, String name) {
        String parent = group.path();
        if (name.isEmpty() || name.equals(".") || name.equals("..") || name.indexOf('/') >= 0 || name.indexOf(0) >= 0) {
            throw tree.misuse(
                    parent, "'" + name + "' is no valid name: it must not be empty, . or .., or contain / or NUL");
        }
        String path = NodePaths.join(parent, name);
        Edit open = tree.edit();
        if (open != null && scope.isRoot()) {
            throw tree.misuse(path, "an edit of the root adds no node; create it in Series.root()");
        }
        if (open != null) {
            open.requireChangeable(group);
        }
        if (group.isDataset()) {
            throw tree.misuse(parent, "it is a dataset, and cannot have the child " + name);
        }
        if (group.children().containsKey(name) || tree.draftTree(path).isKept(path)) {
            throw tree.misuse(
                    path, open == null ? "it exists already" : "it exists already; to replace it, remove it first");
        }
        if (scope.isRoot() && NodePaths.isIteration(path)) {
            throw tree.misuse(path, "this name belongs to an iteration; use createIteration");
        }
        return path;
    }

    void noteNew(String path) {
        tree.countBytes(ScopeHandle.NODE_BYTES);
        Edit open = tree.edit();
        if (open != null) {
            open.draft().noteChange(path);
        }
    }

    /** Whether this is the root to which a writer adds. Its changes are queued, and only an edit takes them back. */
    private boolean isWritersRoot(String path) {
        tree.draft(path);
        return scope.isRoot() && tree.edit() == null;
    }
}
