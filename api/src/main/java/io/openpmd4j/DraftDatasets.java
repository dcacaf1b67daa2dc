package io.openpmd4j;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.array.StringBox;
import io.openpmd4j.internal.edit.Edit;
import io.openpmd4j.internal.queue.IoHandler;
import io.openpmd4j.internal.queue.Task;
import io.openpmd4j.internal.rounding.DatasetRounding;
import io.openpmd4j.internal.rounding.RecordedError;
import io.openpmd4j.internal.rounding.Rounder;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.Scope;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.ErrorBound;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Declares the datasets of a tree that is being written or edited, and keeps their shapes and their bounds on the error. */
final class DraftDatasets {
    private final ScopeHandle tree;
    private final SeriesState series;
    private final Scope scope;
    private final IoHandler handler;
    private final DraftChanges changes;
    /** The handler's monitor guards it. */
    private final Map<DraftNode, DatasetRounding> roundings = new HashMap<>();

    DraftDatasets(ScopeHandle tree) {
        this.tree = tree;
        series = tree.series;
        scope = tree.scope;
        handler = series.handler;
        changes = tree.changes();
    }

    /** Creates a dataset and returns its path. With an empty name the group {@code parent} itself becomes the dataset. */
    String createDataset(String parent, String name, DataType type, long[] shape, DatasetOptions given) {
        synchronized (handler) {
            DraftNode group = tree.writable(parent);
            String path = name.isEmpty() ? parent : changes.newChild(group, name);
            if (name.isEmpty() && group.changes() != null) {
                throw tree.misuse(path, "it is stored as a group; to make it scalar, remove it and create it again");
            }
            Box whole = wholeBox(path, type, shape);
            DatasetOptions options =
                    given.orElse(series.options.datasetOptions(series.backend.name(), scope.index(), path));
            boolean growable =
                    tree.isPart() ? shape.length > 0 && shape[0] == 0 : options.resizable() || whole.count() == 0;
            if (type == DataType.STRING) {
                create(group, name, path, DatasetSpec.ofStrings(whole, growable, hasChecksums(options)));
                return path;
            }
            long[] chunks = options.chunks();
            if (chunks.length != shape.length) {
                if (given.chunks().length > 0) {
                    throw tree.misuse(
                            path,
                            "the chunks " + Arrays.toString(chunks) + " do not have the rank of "
                                    + Arrays.toString(shape));
                }
                chunks = new long[0];
            }
            for (int axis = 0; axis < chunks.length && !growable; axis++) {
                chunks[axis] = Math.min(chunks[axis], shape[axis]);
            }
            create(
                    group,
                    name,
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
                roundings.put(tree.writable(path), new DatasetRounding(bound));
            }
            return path;
        }
    }

    /** Creates a dataset with all of its strings, or not at all, and returns its path. */
    String createStrings(String parent, String name, StringBox values) {
        synchronized (handler) {
            DraftNode group = tree.writable(parent);
            String path = changes.newChild(group, name);
            boolean checksums = hasChecksums(series.options.datasetOptions(series.backend.name(), scope.index(), path));
            create(
                    group,
                    name,
                    path,
                    DatasetSpec.ofStrings(values.box(), false, checksums).withStrings(values));
            return path;
        }
    }

    /** Stores strings in a dataset that has this shape afterwards. If they are refused, it does not grow either. */
    void storeStrings(String path, Box shape, StringBox values) {
        synchronized (handler) {
            DatasetSpec spec = grown(path, shape.extent());
            Edit open = tree.edit();
            if (values.box().count() > 0 && open != null && tree.writable(path).changes() != null) {
                open.replaceStrings(tree.writable(path), values);
            } else if (values.box().count() > 0) {
                declare(path, spec.withStrings(values));
            }
        }
    }

    void resize(String path, long[] shape) {
        synchronized (handler) {
            DatasetSpec spec = grown(path, shape);
            if (!spec.shape().equals(tree.writable(path).spec().shape())) {
                declare(path, spec);
            }
        }
    }

    /** The caller holds the handler's monitor. */
    boolean rounds(DraftNode dataset) {
        return roundings.containsKey(dataset);
    }

    /** Returns a write as its dataset is to hold it, and records the error of that. The caller holds the handler's monitor. */
    Task.WriteBox rounded(Task.WriteBox write) {
        DraftNode node = write.dataset();
        DatasetRounding rounding = roundings.get(node);
        if (rounding == null) {
            return write;
        }
        double unit = RecordedError.unitOf(
                node.attributes(), tree.writable(NodePaths.parent(node.path())).attributes());
        BoxValues values = rounding.round(write.from(), node.spec().shape(), unit);
        record(node, rounding);
        return new Task.WriteBox(scope, node, values);
    }

    boolean roundsAny() {
        return !roundings.isEmpty();
    }

    /** Sets an attribute, and records the error again if that depends on it. The caller holds the handler's monitor. */
    void setAttribute(String path, String name, Attribute value) {
        DatasetRounding rounding = roundings.get(tree.writable(path));
        if (rounding == null) {
            changes.putAttribute(path, name, value);
            return;
        }
        try {
            rounding.noteAttribute(name, value);
        } catch (MisuseException e) {
            throw e.at(tree.place(path));
        }
        changes.putAttribute(path, name, value);
        record(tree.writable(path), rounding);
    }

    Box wholeBox(String path, DataType type, long[] shape) {
        try {
            Box whole = Box.whole(shape);
            if (whole.count() > (Long.MAX_VALUE >> 1) / Math.max(1, type.size())) {
                throw new MisuseException("the shape " + Arrays.toString(shape) + " is over 2^62 bytes");
            }
            return whole;
        } catch (MisuseException e) {
            throw e.at(tree.place(path));
        }
    }

    private DatasetSpec grown(String path, long[] shape) {
        DatasetSpec spec = tree.writable(path).spec();
        Box whole = wholeBox(path, spec.type(), shape);
        if (!whole.contains(spec.shape())) {
            throw tree.misuse(
                    path,
                    "a dataset can only grow, but "
                            + Arrays.toString(spec.shape().extent()) + " would become " + Arrays.toString(shape));
        }
        if (!whole.equals(spec.shape()) && tree.writable(path).changes() != null) {
            throw tree.misuse(path, "a stored dataset keeps its shape; remove it and create it again");
        }
        if (!whole.equals(spec.shape()) && !spec.growable()) {
            throw tree.misuse(
                    path,
                    tree.isPart()
                            ? "several writers share its shape; for each to add its own rows, declare it with none"
                            : "the dataset cannot grow; declare it with an extent of 0, or as resizable in its options");
        }
        return spec.withShape(whole);
    }

    private void record(DraftNode dataset, DatasetRounding rounding) {
        rounding.attributes().forEach((name, value) -> {
            if (!value.equals(dataset.attributes().get(name))) {
                changes.putAttribute(dataset.path(), name, value);
            }
        });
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
            throw tree.misuse(
                    path, "the shards " + Arrays.toString(shards) + " do not have the dataset's " + rank + " axes");
        }
        return shards.length == rank ? shards : new long[0];
    }

    /** With an empty name the group itself becomes the dataset. */
    private void create(DraftNode group, String name, String path, DatasetSpec spec) {
        if (name.isEmpty()) {
            declare(path, spec);
        } else {
            changes.checkPlace(group, name, path);
            announce(path, spec);
            tree.draft(path).add(group, name, path).declare(spec);
        }
        changes.noteNew(path);
    }

    private void declare(String path, DatasetSpec spec) {
        announce(path, spec);
        tree.writable(path).declare(spec);
    }

    /** Lets the backend refuse a declaration, or learn of one in the root. */
    private void announce(String path, DatasetSpec spec) {
        try {
            if (spec.strings() != null) {
                StringBox.requireRoom(spec.shape().count(), spec.byteCount());
                tree.countBytes(ScopeHandle.NODE_BYTES + spec.strings().latest().byteCount());
            }
            series.backend.limits().checkDataset(!scope.isRoot(), path, spec);
        } catch (UnsupportedFeatureException e) {
            throw e.at(tree.place(path));
        }
        if (scope.isRoot()) {
            handler.enqueue(new Task.DeclareDataset(scope, path, spec));
        }
    }
}
