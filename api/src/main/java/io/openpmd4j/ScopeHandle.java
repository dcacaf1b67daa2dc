package io.openpmd4j;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.array.StringBox;
import io.openpmd4j.internal.backend.ScopeView;
import io.openpmd4j.internal.edit.Edit;
import io.openpmd4j.internal.format.Identities;
import io.openpmd4j.internal.queue.IoHandler;
import io.openpmd4j.internal.queue.Task;
import io.openpmd4j.internal.rounding.DatasetRounding;
import io.openpmd4j.internal.rounding.RecordedError;
import io.openpmd4j.internal.rounding.Rounder;
import io.openpmd4j.internal.text.Messages;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.RootChange;
import io.openpmd4j.internal.tree.Scope;
import io.openpmd4j.internal.tree.Tree;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.ErrorBound;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The plain tree of an iteration or of the root, through which every node reads and changes it. While it is being
 * written the answers come from its draft; afterwards, and in a series that is read, from the backend.
 */
final class ScopeHandle {
    private static final int NODE_BYTES = 400;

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
    /** Null until a dataset has a bound on its error. The handler's monitor guards it. */
    private @Nullable Map<DraftNode, DatasetRounding> roundings;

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
                if (tree != null && !isKept(tree, path)) {
                    return query.apply(tree);
                }
            }
        }
        return queryStored(path, query::apply);
    }

    <T> T queryStored(String path, Function<ScopeView, T> query) {
        Edit open = edit;
        if (open != null) {
            synchronized (handler) {
                return open.queryStored(path, query);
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
        } else if (tree != null && !isKept(tree, path)) {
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
                    isKept(requireNonNull(writing), path)
                            ? "it was stored before the series was continued, and cannot be changed here; use editRoot"
                            : "it was removed");
        }
        return node;
    }

    /** Returns the draft, or refuses the change to {@code path}. The caller holds the handler's monitor. */
    Draft draft(String path) {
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
        return tree.draft();
    }

    /** Creates a group and returns its path. */
    String createGroup(String parent, String name) {
        synchronized (handler) {
            String path = newChild(parent, name);
            try {
                checkNameAmongAttributes(path);
                series.backend.limits().checkGroup(!scope.isRoot(), path);
            } catch (UnsupportedFeatureException e) {
                throw e.at(place(path));
            }
            if (scope.isRoot()) {
                handler.enqueue(new Task.CreateGroup(scope, path));
            }
            draft(path).obtain(path);
            noteNew(path);
            return path;
        }
    }

    /** Creates whichever groups along a path are missing. */
    void ensureGroup(String path) {
        synchronized (handler) {
            if (draft(path).find(path) == null) {
                ensureGroup(NodePaths.parent(path));
                createGroup(NodePaths.parent(path), NodePaths.name(path));
            }
        }
    }

    /** Makes the next flush publish the root, whether or not it has changed. */
    void ensureStored() {
        handler.enqueue(new Task.CreateGroup(scope, ""));
    }

    /** Creates a dataset and returns its path. With an empty name the group {@code parent} itself becomes the dataset. */
    String createDataset(String parent, String name, DataType type, long[] shape, DatasetOptions given) {
        synchronized (handler) {
            String path = name.isEmpty() ? parent : newChild(parent, name);
            if (name.isEmpty() && writable(path).changes() != null) {
                throw misuse(path, "it is stored as a group; to make it scalar, remove it and create it again");
            }
            Box whole = wholeBox(path, type, shape);
            DatasetOptions options =
                    given.orElse(series.options.datasetOptions(series.backend.name(), scope.index(), path));
            boolean growable = isPart() ? shape.length > 0 && shape[0] == 0 : options.resizable() || whole.count() == 0;
            if (type == DataType.STRING) {
                declare(path, DatasetSpec.ofStrings(whole, growable));
                noteNew(path);
                return path;
            }
            long[] chunks = options.chunks();
            if (chunks.length != shape.length) {
                if (given.chunks().length > 0) {
                    throw misuse(
                            path,
                            "the chunks " + Arrays.toString(chunks) + " do not have the rank of "
                                    + Arrays.toString(shape));
                }
                chunks = new long[0];
            }
            for (int axis = 0; axis < chunks.length && !growable; axis++) {
                chunks[axis] = Math.min(chunks[axis], shape[axis]);
            }
            declare(
                    path,
                    new DatasetSpec(
                            type,
                            whole,
                            growable,
                            chunks,
                            shardsOf(path, given, options, shape.length),
                            options.compression(),
                            hasChecksums(options)));
            ErrorBound bound = (scope.isRoot() ? given : options).maxError().orElse(null);
            if (bound != null && bound.amount() > 0 && Rounder.canRound(type)) {
                roundings = roundings != null ? roundings : new HashMap<>();
                roundings.put(writable(path), new DatasetRounding(bound));
            }
            noteNew(path);
            return path;
        }
    }

    /** Creates a dataset with all of its strings, or not at all, and returns its path. */
    String createStrings(String parent, String name, StringBox values) {
        synchronized (handler) {
            String path = newChild(parent, name);
            declare(path, DatasetSpec.ofStrings(values.box(), false).withStrings(values));
            noteNew(path);
            return path;
        }
    }

    /** Stores strings in a dataset that has this shape afterwards. If they are refused, it does not grow either. */
    void storeStrings(String path, Box shape, StringBox values) {
        synchronized (handler) {
            DatasetSpec spec = grown(path, shape.extent());
            Edit open = edit;
            if (values.box().count() > 0 && open != null && writable(path).changes() != null) {
                open.replaceStrings(writable(path), values);
            } else if (values.box().count() > 0) {
                declare(path, spec.withStrings(values));
            }
        }
    }

    void resize(String path, long[] shape) {
        synchronized (handler) {
            DatasetSpec spec = grown(path, shape);
            if (!spec.shape().equals(writable(path).spec().shape())) {
                declare(path, spec);
            }
        }
    }

    private DatasetSpec grown(String path, long[] shape) {
        DatasetSpec spec = writable(path).spec();
        Box whole = wholeBox(path, spec.type(), shape);
        if (!whole.contains(spec.shape())) {
            throw misuse(
                    path,
                    "a dataset can only grow, but "
                            + Arrays.toString(spec.shape().extent()) + " would become " + Arrays.toString(shape));
        }
        if (!whole.equals(spec.shape()) && writable(path).changes() != null) {
            throw misuse(path, "a stored dataset keeps its shape; remove it and create it again");
        }
        if (!whole.equals(spec.shape()) && !spec.growable()) {
            throw misuse(
                    path,
                    isPart()
                            ? "several writers share its shape; for each to add its own rows, declare it with none"
                            : "the dataset cannot grow; declare it with an extent of 0, or as resizable in its options");
        }
        return spec.withShape(whole);
    }

    /** The caller holds the handler's monitor. */
    boolean rounds(DraftNode dataset) {
        return roundings != null && roundings.containsKey(dataset);
    }

    /** Returns a write as its dataset is to hold it, and records the error of that. The caller holds the handler's monitor. */
    Task.WriteBox rounded(Task.WriteBox write) {
        DraftNode node = write.dataset();
        DatasetRounding rounding = roundings == null ? null : roundings.get(node);
        if (rounding == null) {
            return write;
        }
        double unit = RecordedError.unitOf(
                node.attributes(), writable(NodePaths.parent(node.path())).attributes());
        BoxValues values = rounding.round(write.from(), node.spec().shape(), unit);
        record(node, rounding);
        return new Task.WriteBox(scope, node, values);
    }

    void setAttribute(String path, String name, Attribute value) {
        synchronized (handler) {
            DatasetRounding rounding = roundings == null ? null : roundings.get(writable(path));
            if (rounding == null) {
                putAttribute(path, name, value);
                return;
            }
            try {
                rounding.noteAttribute(name, value);
            } catch (MisuseException e) {
                throw e.at(place(path));
            }
            putAttribute(path, name, value);
            record(writable(path), rounding);
        }
    }

    private void record(DraftNode dataset, DatasetRounding rounding) {
        rounding.attributes().forEach((name, value) -> {
            if (!value.equals(dataset.attributes().get(name))) {
                putAttribute(dataset.path(), name, value);
            }
        });
    }

    private void putAttribute(String path, String name, Attribute value) {
        synchronized (handler) {
            DraftNode node = writable(path);
            if (name.isEmpty() || name.indexOf(0) >= 0) {
                throw misuse(path, "an attribute's name must not be empty or contain NUL");
            }
            Edit open = edit;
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
                throw e.at(place(path));
            }
            if (open != null) {
                open.draft().noteAttribute(node, name);
            } else if (scope.isRoot()) {
                handler.enqueue(new Task.SetAttribute(scope, path, name, value));
            } else if (series.options.batch() > 1) {
                treeBytes += NODE_BYTES / 4 + IoHandler.sizeOf(value);
            }
            node.attributes().put(name, value);
        }
    }

    void removeAttribute(String path, String name) {
        synchronized (handler) {
            if (isWritersRoot(path)) {
                editRoot(root -> root.removeAttribute(path, name));
                return;
            }
            DraftNode node = writable(path);
            Map<String, Attribute> attributes = requireNonNull(writing).attributes(path);
            if (!attributes.containsKey(name)) {
                throw miss(path, "attribute", name, attributes.keySet());
            }
            Edit open = edit;
            if (open != null) {
                open.checkAttribute(node, name, null);
            }
            attributes.remove(name);
            draft(path).noteAttribute(node, name);
            unchecked = true;
        }
    }

    /** Removes a node and all below it. */
    void remove(String path) {
        synchronized (handler) {
            if (isWritersRoot(path)) {
                editRoot(root -> root.remove(path));
                return;
            }
            Draft draft = draft(path);
            if (scope.isRoot()
                    && (path.equals(NodePaths.DATA)
                            || (NodePaths.parent(path).equals(NodePaths.DATA)
                                    && NodePaths.parseIndex(NodePaths.name(path))
                                            .isPresent()))) {
                throw misuse(path, "it holds iterations; use removeIteration");
            }
            DraftNode node = draft.find(path);
            if (node == null) {
                String missing = path;
                while (draft.find(NodePaths.parent(missing)) == null) {
                    missing = NodePaths.parent(missing);
                }
                String parent = NodePaths.parent(missing);
                throw miss(
                        parent,
                        "child",
                        NodePaths.name(missing),
                        requireNonNull(writing).childNames(parent));
            }
            if (isPart()) {
                throw new UnsupportedFeatureException(
                                "one of several writers cannot remove a node; edit the iteration after its commit")
                        .at(place(path));
            }
            Edit open = edit;
            if (open != null) {
                open.requireChangeable(writable(NodePaths.parent(path)));
            }
            draft.remove(node);
            unchecked = true;
        }
    }

    /** Makes changes to the stored root, and the same to this one, which is the writer's. The caller holds the handler's monitor. */
    void editRoot(Consumer<ScopeHandle> editing) {
        Draft own = draft("");
        if (series.backend.encoding() == Encoding.FILE
                && series.openIterations.values().stream().anyMatch(open -> open.edit != null)) {
            throw misuse("", "the root is in the files of the iterations, so it cannot be edited while one of them is");
        }
        if (own.top().attributes().isEmpty()) {
            ensureStored();
        }
        handler.flush();
        Edit started = series.editor().ofRoot(own, RootDefaults.layout(this));
        ScopeHandle handle = edited(series, scope, started);
        try {
            editing.accept(handle);
        } finally {
            handle.writing = null;
            handle.edit = null;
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

    /** Whether this is the root to which a writer adds. Its changes are queued, and only an edit takes them back. */
    private boolean isWritersRoot(String path) {
        draft(path);
        return scope.isRoot() && edit == null;
    }

    private void noteNew(String path) {
        treeBytes += NODE_BYTES;
        Edit open = edit;
        if (open != null) {
            open.draft().noteChange(path);
        }
    }

    /** Ends an iteration. The caller holds the handler's monitor. */
    void end(boolean commit) {
        Edit ended = edit;
        edit = null;
        writing = null;
        discarded = !commit;
        roundings = null;
        series.openIterations.remove(scope.index());
        if (commit && (ended == null || ended.draft().top().isChanged())) {
            series.committed.add(scope.index());
            handler.commit(scope, treeBytes);
        } else {
            handler.discard(scope, ended == null ? 0 : treeBytes);
        }
    }

    Box wholeBox(String path, DataType type, long[] shape) {
        try {
            Box whole = Box.whole(shape);
            if (whole.count() > (Long.MAX_VALUE >> 1) / Math.max(1, type.size())) {
                throw new MisuseException("the shape " + Arrays.toString(shape) + " is over 2^62 bytes");
            }
            return whole;
        } catch (MisuseException e) {
            throw e.at(place(path));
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

    /** A compression that the format ignores brings no checksums with it. */
    private boolean hasChecksums(DatasetOptions options) {
        return options.checksums()
                && (series.backend.limits().compresses()
                        || options.withCompression(Compression.NONE).checksums());
    }

    private long[] shardsOf(String path, DatasetOptions given, DatasetOptions options, int rank) {
        long[] shards = options.shards();
        if (shards.length != rank && given.shards().length > 0) {
            throw misuse(
                    path, "the shards " + Arrays.toString(shards) + " do not have the dataset's " + rank + " axes");
        }
        return shards.length == rank ? shards : new long[0];
    }

    private void checkNameAmongAttributes(String path) {
        DraftNode parent = draft(path).find(NodePaths.parent(path));
        if (parent != null && parent.attributes().containsKey(NodePaths.name(path))) {
            series.backend.limits().checkSharedName(NodePaths.name(path));
        }
    }

    private void declare(String path, DatasetSpec spec) {
        try {
            checkNameAmongAttributes(path);
            if (spec.strings() != null) {
                StringBox.requireRoom(spec.shape().count(), spec.byteCount());
                treeBytes += NODE_BYTES + spec.strings().latest().byteCount();
            }
            series.backend.limits().checkDataset(!scope.isRoot(), path, spec);
        } catch (UnsupportedFeatureException e) {
            throw e.at(place(path));
        }
        if (scope.isRoot()) {
            handler.enqueue(new Task.DeclareDataset(scope, path, spec));
        }
        draft(path).obtain(path).declare(spec);
    }

    private String newChild(String parent, String name) {
        DraftNode group = writable(parent);
        if (name.isEmpty() || name.equals(".") || name.equals("..") || name.indexOf('/') >= 0 || name.indexOf(0) >= 0) {
            throw misuse(parent, "'" + name + "' is no valid name: it must not be empty, . or .., or contain / or NUL");
        }
        String path = NodePaths.join(parent, name);
        Edit open = edit;
        if (open != null && scope.isRoot()) {
            throw misuse(path, "an edit of the root adds no node; create it in Series.root()");
        }
        if (open != null) {
            open.requireChangeable(group);
        }
        if (group.isDataset()) {
            throw misuse(parent, "it is a dataset, and cannot have the child " + name);
        }
        if (group.children().containsKey(name) || isKept(requireNonNull(writing), path)) {
            throw misuse(
                    path, open == null ? "it exists already" : "it exists already; to replace it, remove it first");
        }
        if (scope.isRoot()
                && parent.equals(NodePaths.DATA)
                && NodePaths.parseIndex(name).isPresent()) {
            throw misuse(path, "this name belongs to an iteration; use createIteration");
        }
        return path;
    }

    private static boolean isKept(DraftTree tree, String path) {
        for (String above = path; !above.isEmpty() && !tree.keptPaths().isEmpty(); above = NodePaths.parent(above)) {
            if (tree.keptPaths().contains(above)) {
                return true;
            }
        }
        return false;
    }
}
