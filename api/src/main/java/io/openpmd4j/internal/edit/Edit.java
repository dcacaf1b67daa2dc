package io.openpmd4j.internal.edit;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.array.BoxIndex;
import io.openpmd4j.internal.array.Boxes;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.array.StringBox;
import io.openpmd4j.internal.backend.Backend;
import io.openpmd4j.internal.backend.ScopeView;
import io.openpmd4j.internal.queue.IoHandler;
import io.openpmd4j.internal.queue.Task;
import io.openpmd4j.internal.schema.SeriesLayout;
import io.openpmd4j.internal.tree.Changes;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.KeptPart;
import io.openpmd4j.internal.tree.RootChange;
import io.openpmd4j.internal.tree.Scope;
import io.openpmd4j.options.Encoding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An open edit of an iteration or of the root. A dataset that it overwrites is written anew: first the caller's boxes, and
 * at the commit whatever else the format cannot take over from the stored one. Callers hold the handler's monitor, unless
 * a method says otherwise.
 */
public final class Edit {
    /** Without these, or with other values, readers would not find the iterations. */
    private static final Set<String> LOCATING = Set.of("basePath", "iterationEncoding");

    private static final Set<String> REQUIRED = Set.of("openPMD", "iterationFormat");

    private final Editor editor;
    private final Backend backend;
    private final IoHandler handler;
    private final Scope scope;
    private final Draft draft;
    private SeriesLayout layout;

    Edit(Editor editor, Scope scope, Draft draft, SeriesLayout layout) {
        this.editor = editor;
        this.scope = scope;
        this.draft = draft;
        this.layout = layout;
        backend = editor.backend;
        handler = editor.handler;
    }

    public Draft draft() {
        return draft;
    }

    /** Says where the iteration's own container keeps meshes and species. */
    public SeriesLayout layout() {
        return layout;
    }

    /** Has the container's root name the group of meshes or of species, as it has not so far. */
    public void declareFolder(String attribute, String path) {
        boolean meshes = attribute.equals("meshesPath");
        draft.rootChanges().add(new RootChange("", attribute, Attribute.of(path + "/")));
        layout = new SeriesLayout(
                layout.seriesPath(),
                layout.base(),
                layout.indices(),
                layout.otherPaths(),
                meshes ? path : layout.meshesPath(),
                meshes ? layout.particlesPath() : path,
                layout.fieldMaps());
    }

    /** Refuses a change to a node, or to the list of its children, that the format cannot make. */
    public void requireChangeable(DraftNode node) {
        Changes changes = node.changes();
        if (changes != null && changes.unreadable() != null) {
            throw changes.unreadable().at(place(node.path()));
        }
        if (changes != null && changes.whyFixed() != null) {
            throw new UnsupportedFeatureException(changes.whyFixed()).at(place(node.path()));
        }
    }

    /** Refuses to set an attribute, or with a null value to remove it. */
    public void checkAttribute(DraftNode node, String name, @Nullable Attribute value) {
        requireChangeable(node);
        if (scope.isRoot()) {
            boolean needed = LOCATING.contains(name)
                    ? !Objects.equals(value, node.attributes().get(name))
                    : value == null && REQUIRED.contains(name);
            if (needed && node.path().isEmpty()) {
                throw misuse("", "readers find the iterations by the attribute " + name + ", so it must stay");
            }
        } else if (value == null && node.changes() != null && backend.encoding() == Encoding.VARIABLE) {
            try {
                editor.requireNotInherited(scope, node.path(), name);
            } catch (UnsupportedFeatureException e) {
                throw e.at(place(node.path()));
            }
        }
    }

    /** Ends the edit without a commit. */
    public void discard() {
        editor.forgetRemovals(scope);
    }

    /** Prepares a dataset for the caller's boxes. */
    public void startOverwriting(DraftNode dataset, Box first) {
        Changes changes = dataset.changes();
        if (changes == null || changes.overwritten() != null || first.count() == 0) {
            return;
        }
        String path = dataset.path();
        requireOverwritable(dataset);
        DatasetSpec spec = inspect(path, view -> view.dataset(path).declaration(first));
        checkLimits(path, spec);
        dataset.declare(spec);
        changes.startOverwriting();
        draft.noteChange(path);
    }

    /** Strings stay in the draft until it is published, so a stored dataset gives way to a new one that has them all. */
    public void replaceStrings(DraftNode dataset, StringBox values) {
        String path = dataset.path();
        requireOverwritable(dataset);
        Box shape = dataset.spec().shape();
        boolean checksums = inspect(path, view -> view.dataset(path).hasChecksums(shape));
        DatasetSpec spec = DatasetSpec.ofStrings(shape, false, checksums)
                .withStrings(inspect(path, view -> view.dataset(path).readStrings(shape)))
                .withStrings(values);
        checkLimits(path, spec);
        draft.remove(dataset);
        DraftNode replacement = draft.obtain(path);
        replacement.attributes().putAll(dataset.attributes());
        replacement.declare(spec);
    }

    private void requireOverwritable(DraftNode dataset) {
        if (scope.isRoot()) {
            throw misuse(
                    dataset.path(),
                    "an edit of the root stores no values; remove the dataset, and create it in Series.root()");
        }
        requireChangeable(dataset);
    }

    private void checkLimits(String path, DatasetSpec spec) {
        try {
            backend.limits().checkDataset(true, path, spec);
        } catch (UnsupportedFeatureException e) {
            throw e.at(place(path));
        }
    }

    /** Notes a box that the caller has stored. Any thread may call it. */
    public void noteStored(DraftNode dataset, Box box) {
        Changes changes = dataset.changes();
        if (changes == null || box.count() == 0) {
            return;
        }
        synchronized (handler) {
            List<Box> boxes = requireNonNull(changes.overwritten());
            Box joined = box;
            // Boxes mostly come in order, and the list stays short if each is joined with the one before.
            while (!boxes.isEmpty()) {
                List<Box> both = Boxes.join(List.of(boxes.get(boxes.size() - 1), joined), Long.MAX_VALUE);
                if (both.size() > 1) {
                    break;
                }
                joined = both.get(0);
                boxes.remove(boxes.size() - 1);
            }
            boxes.add(joined);
        }
    }

    /** Runs a query on a node as it is stored, which must still hold for its values. */
    public <T> T queryStored(String path, Function<ScopeView, T> query) {
        if (stored(path).overwritten() != null) {
            throw misuse(path, "this edit overwrites it, so its layout is known only after commit()");
        }
        return inspect(path, query);
    }

    /** Loads a box that the edit has not overwritten. Any thread may call it. */
    public void load(String path, Slab target) {
        synchronized (handler) {
            List<Box> overwritten = stored(path).overwritten();
            if (overwritten != null && overwritten.stream().anyMatch(box -> Boxes.sharedCount(box, target.box()) > 0)) {
                throw misuse(
                        path, "this edit has stored values in " + target.box() + "; they can be loaded after commit()");
            }
            if (backend.encoding() == Encoding.FILE) {
                // Under the lock: a flush of this edit grows the file, which changes the identity of another program's.
                loadStored(path, target);
                return;
            }
        }
        loadStored(path, target);
    }

    /** Queues the values that each overwritten dataset still lacks. It can be called again after it failed. */
    public void completeOverwritten() {
        for (DraftNode node : draft.top().walk()) {
            Changes changes = node.changes();
            if (changes != null && changes.overwritten() != null) {
                complete(node, changes, changes.overwritten());
            }
        }
    }

    private void complete(DraftNode node, Changes changes, List<Box> overwritten) {
        String path = node.path();
        DataType type = node.spec().type();
        List<Box> rest = without(
                inspect(
                        path,
                        view -> view.dataset(path).blocks().stream()
                                .map(Block::box)
                                .toList()),
                overwritten);
        changes.keep(inspect(path, view -> view.dataset(path).reusable(node.spec(), rest)));
        for (Box region :
                without(rest, changes.kept().stream().map(KeptPart::box).toList())) {
            handler.storeInPlace(
                    scope,
                    node,
                    region,
                    false,
                    (piece, room) -> loadStored(path, Slab.ofBytes(type, piece, room)),
                    () -> {});
        }
    }

    /** Returns the parts of some boxes that neither later ones nor the cover hide. */
    private static List<Box> without(List<Box> boxes, List<Box> cover) {
        Map<Integer, List<Box>> cut = BoxIndex.visibleParts(
                Stream.concat(boxes.stream(), cover.stream()).toList());
        List<Box> rest = new ArrayList<>();
        for (int box = 0; box < boxes.size(); box++) {
            rest.addAll(cut.getOrDefault(box, List.of(boxes.get(box))));
        }
        return rest;
    }

    /** The series is locked and the iteration open, so it is the same whatever becomes of its identity. */
    private void loadStored(String path, Slab target) {
        long identity = inspect(path, ScopeView::identity);
        handler.load(new Task.ReadBox(scope, identity, path, target, new CompletableFuture<>()));
    }

    private <T> T inspect(String path, Function<ScopeView, T> query) {
        handler.awaitBackground();
        return backend.inspect(scope, path, query);
    }

    private Changes stored(String path) {
        DraftNode node = draft.find(path);
        Changes changes = node == null ? null : node.changes();
        if (changes == null) {
            throw misuse(
                    path, node == null ? "it was removed" : "it is new in this edit; it can be loaded after commit()");
        }
        return changes;
    }

    private String place(String path) {
        return scope.describe(backend.path(), path);
    }

    private MisuseException misuse(String path, String message) {
        return new MisuseException(message).at(place(path));
    }
}
