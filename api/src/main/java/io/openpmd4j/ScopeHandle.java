package io.openpmd4j;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.backend.ScopeView;
import io.openpmd4j.internal.edit.Edit;
import io.openpmd4j.internal.format.Identities;
import io.openpmd4j.internal.queue.IoHandler;
import io.openpmd4j.internal.queue.Task;
import io.openpmd4j.internal.text.Messages;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.DraftTree;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.Scope;
import io.openpmd4j.internal.tree.Tree;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The plain tree of an iteration or of the root, through which every node reads it. While it is being written the answers come from
 * its draft, which {@link #changes} and {@link #datasets} change; afterwards, and in a series that is read, they come from the backend.
 */
final class ScopeHandle {
    /** Roughly the memory of a node of the draft. */
    static final int NODE_BYTES = 400;

    final SeriesState series;
    final Scope scope;
    /** Whether something was done that may break the standard. The handler's monitor guards it. */
    boolean unchecked;

    /** The iteration that shows this tree; null for a root. */
    @Nullable
    Iteration iteration;

    private final IoHandler handler;
    private volatile @Nullable DraftTree writing;
    /** Set while the draft is one that has started from what is stored. */
    private volatile @Nullable Edit edit;

    private volatile boolean discarded;
    private volatile boolean touched;
    private volatile long identity;

    /** Roughly the memory of the draft, which counts against the write buffer while its commit waits. */
    private long treeBytes;

    // Made on first use, so that a reader loads neither class.
    private @Nullable DraftChanges changes;
    private @Nullable DraftDatasets datasets;

    private ScopeHandle(SeriesState series, Scope scope, @Nullable DraftTree writing) {
        this.series = series;
        this.scope = scope;
        this.handler = series.handler;
        this.writing = writing;
    }

    static ScopeHandle stored(SeriesState series, Scope scope) {
        return new ScopeHandle(series, scope, null);
    }

    static ScopeHandle newIteration(SeriesState series, long index) {
        Scope scope = Scope.iteration(index);
        Draft draft = Draft.ofIteration(index);
        series.handler.enqueue(new Task.Open(scope, draft));
        return new ScopeHandle(series, scope, new DraftTree(draft, Set.of(), scope, series.backend.path()));
    }

    static ScopeHandle edited(SeriesState series, Scope scope, Edit edit) {
        ScopeHandle handle =
                new ScopeHandle(series, scope, new DraftTree(edit.draft(), Set.of(), scope, series.backend.path()));
        handle.edit = edit;
        if (!scope.isRoot()) {
            series.handler.enqueue(new Task.Open(scope, edit.draft()));
            handle.treeBytes = 4L * NODE_BYTES * edit.draft().top().walk().size();
        }
        return handle;
    }

    /** The root of a series that is written; that of a continued one starts with the stored attributes. */
    static ScopeHandle writableRoot(SeriesState series) {
        Draft draft = Draft.ofRoot();
        if (series.opened.continued()) {
            for (String path : List.of("", NodePaths.DATA)) {
                draft.obtain(path)
                        .attributes()
                        .putAll(series.backend.inspect(
                                Scope.ROOT,
                                path,
                                stored -> stored.kind(path) == Tree.Kind.GROUP
                                        ? stored.attributes(path)
                                        : Map.<String, Attribute>of()));
            }
        }
        return new ScopeHandle(
                series,
                Scope.ROOT,
                new DraftTree(draft, series.backend.keptPaths(), Scope.ROOT, series.backend.path()));
    }

    /**
     * Whether other writers store the same iteration. A growable dataset then counts only this writer's rows, from 0, and
     * the join puts them after those of the writers before.
     */
    boolean isPart() {
        return !scope.isRoot() && series.backend.writesParts();
    }

    boolean isBeingWritten() {
        return writing != null;
    }

    @Nullable
    Edit edit() {
        return edit;
    }

    /** Runs a query about {@code path}. The tree, and the maps that it returns, are valid only during the call. */
    <T> T query(String path, Function<Tree, T> query) {
        if (writing != null) {
            synchronized (handler) {
                DraftTree tree = writing;
                if (tree != null && !tree.isKept(path)) {
                    return query.apply(tree);
                }
            }
        }
        return queryStored(path, query);
    }

    <T> T queryStored(String path, Function<? super ScopeView, T> query) {
        Edit open = edit;
        if (open != null) {
            synchronized (handler) {
                return open.queryStored(path, query::apply);
            }
        }
        requireStored(path);
        return series.backend.inspect(scope, path, view -> {
            if (!touched) {
                identity = view.identity();
                touched = true;
            } else if (identity != view.identity()) {
                throw Identities.rewritten();
            }
            return query.apply(view);
        });
    }

    /** The identity of the stored iteration that this handle has shown. Any query for stored metadata fixes it. */
    long identity() {
        return identity;
    }

    /** Refuses what is not stored yet, and otherwise makes sure that the backend has it. */
    void requireStored(String path) {
        series.requireOpen();
        DraftTree tree = writing;
        if (discarded) {
            throw misuse(path, "the iteration was discarded");
        } else if (tree != null && !tree.isKept(path)) {
            throw misuse(
                    path,
                    scope.isRoot()
                            ? "what this writer adds to the root can be loaded once the series is closed"
                            : "the iteration is still open; it can be loaded after commit()");
        }
        if (series.opened.writable()) {
            handler.publishCommits();
            if (!scope.isRoot() && !series.backend.iterations().contains(scope.index())) {
                throw misuse(path, "the iteration is not in the series: it was truncated, or its flush failed");
            }
        }
    }

    /** Returns a node that may be changed. The caller holds the handler's monitor. */
    DraftNode writable(String path) {
        DraftNode node = draft(path).find(path);
        if (node == null) {
            throw misuse(
                    path,
                    draftTree(path).isKept(path)
                            ? "it was stored before the series was continued, and cannot be changed here; use editRoot"
                            : "it was removed");
        }
        return node;
    }

    /** Returns the draft, or refuses the change to {@code path}. The caller holds the handler's monitor. */
    Draft draft(String path) {
        return draftTree(path).draft();
    }

    DraftTree draftTree(String path) {
        series.requireWritable();
        DraftTree tree = writing;
        if (tree == null) {
            throw misuse(
                    path,
                    discarded
                            ? "the iteration was discarded"
                            : scope.kind() == Scope.Kind.ITERATION
                                    ? "the iteration is committed, and cannot be changed; use editIteration"
                                    : "this view of the root cannot be changed; use editRoot");
        }
        return tree;
    }

    /** It has no state, so threads that race may each make their own. */
    DraftChanges changes() {
        DraftChanges known = changes;
        if (known == null) {
            known = new DraftChanges(this);
            changes = known;
        }
        return known;
    }

    DraftDatasets datasets() {
        synchronized (handler) {
            if (datasets == null) {
                datasets = new DraftDatasets(this);
            }
            return datasets;
        }
    }

    /** The caller holds the handler's monitor. */
    boolean roundsAny() {
        return datasets != null && datasets.roundsAny();
    }

    /** Counts memory that the draft has taken. The caller holds the handler's monitor. */
    void countBytes(long bytes) {
        treeBytes += bytes;
    }

    /** From now on, changes are refused and the answers come from the backend. */
    void stopWriting() {
        edit = null;
        writing = null;
    }

    /** Ends an iteration. The caller holds the handler's monitor. */
    void end(boolean commit) {
        Edit ended = edit;
        stopWriting();
        discarded = !commit;
        datasets = null;
        series.openIterations.remove(scope.index());
        if (commit && (ended == null || ended.draft().top().isChanged())) {
            series.committed.add(scope.index());
            handler.commit(scope, treeBytes);
        } else {
            if (ended != null) {
                ended.discard();
            }
            handler.discard(scope, ended == null ? 0 : treeBytes);
        }
    }

    String place(String path) {
        return scope.describe(series.backend.path(), path);
    }

    MisuseException misuse(String path, String message) {
        return new MisuseException(message).at(place(path));
    }

    /** Returns the error for a lookup that found nothing. */
    MisuseException miss(String path, String what, String name, Collection<String> present) {
        return misuse(path, "there is no " + what + " '" + name + "'; there are: " + Messages.list(present));
    }
}
