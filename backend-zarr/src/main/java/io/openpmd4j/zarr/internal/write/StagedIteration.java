package io.openpmd4j.zarr.internal.write;

import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.zarr.internal.array.Tiling;
import io.openpmd4j.zarr.internal.document.Json;
import io.openpmd4j.zarr.internal.document.NodeDocument;
import io.openpmd4j.zarr.internal.document.TypeTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An open iteration: a directory of the work area, which gets its chunks as they come and its documents at the end. */
final class StagedIteration {
    private final WriteContext context;
    private final Draft draft;

    private final Map<String, Path> directories = new HashMap<>();
    private final Map<DraftNode, ArrayWriter> arrays = new HashMap<>();
    private Path top;
    private @Nullable CoordinateArrays coordinates;

    StagedIteration(WriteContext context, Draft draft) {
        this.context = context;
        this.draft = draft;
        top = context.work().newPath();
        context.storage().createDirectory(top);
        directories.put("", top);
    }

    /** Takes over the chunks that several writers have made. They are cut by {@link Tiling#of(DatasetSpec)}. */
    StagedIteration(WriteContext context, Draft draft, ChunkPlan done) {
        this.context = context;
        this.draft = draft;
        top = context.work().newPath();
        context.storage().rename(done.top(), top);
        done.directories().forEach(path -> directories.put(path, top.resolve(path)));
        done.files()
                .forEach((dataset, cells) -> cells.forEach(open(
                        draft.obtain(dataset), Tiling.of(draft.obtain(dataset).spec()))::noteFile));
    }

    Path top() {
        return top;
    }

    ArrayWriter open(DraftNode dataset, Tiling tiling) {
        if (!draft.hasRemovals()) {
            return open(dataset, tiling, directory(dataset.path()));
        }
        // A removed node may still have its place.
        Path apart = context.work().newPath();
        context.storage().createDirectory(apart);
        return open(dataset, tiling, apart);
    }

    private ArrayWriter open(DraftNode dataset, Tiling tiling, Path directory) {
        ArrayWriter array = new ArrayWriter(context, dataset, tiling, directory);
        arrays.put(dataset, array);
        return array;
    }

    /** Returns the writer of a dataset, once the draft is final. */
    ArrayWriter array(DraftNode dataset) {
        ArrayWriter array = arrays.get(dataset);
        return array != null ? array : open(dataset, Tiling.of(dataset.spec()), directory(dataset.path()));
    }

    /** Adds the work that completes every file, but for the documents of an edit's stored nodes. */
    void addFinishing(List<Runnable> jobs) {
        if (draft.hasRemovals()) {
            leaveRemovedBehind();
        }

        if (!draft.isEdit()
                && context.series()
                        .options()
                        .setting(CoordinateArrays.SETTING)
                        .orElse("")
                        .equals("true")) {
            coordinates = new CoordinateArrays(draft);
            coordinates.addWriting(context, this::directory, jobs);
        }
        addFinishing(draft.top(), jobs);
    }

    void addDirectorySyncs(List<Runnable> jobs) {
        for (Path directory : directories.values()) {
            jobs.add(() -> context.storage().syncDirectory(directory));
        }
    }

    void delete() {

        context.storage().deleteTree(top);
        if (draft.hasRemovals()) {
            arrays.values().forEach(array -> context.storage().deleteTree(array.directory()));
        }
    }

    /** Moves the arrays that are still wanted into a new tree, and deletes the rest. */
    private void leaveRemovedBehind() {
        List<Path> unwanted = new ArrayList<>(List.of(top));
        top = context.work().newPath();
        context.storage().createDirectory(top);
        directories.clear();
        directories.put("", top);
        arrays.forEach((node, array) -> {
            if (node.equals(draft.find(node.path()))) {
                Path place = directory(NodePaths.parent(node.path())).resolve(NodePaths.name(node.path()));
                context.storage().rename(array.directory(), place);
                array.movedTo(place);
                directories.put(node.path(), place);
            } else {
                unwanted.add(array.directory());
            }
        });
        unwanted.forEach(context.storage()::deleteTree);
    }

    private void addFinishing(DraftNode node, List<Runnable> jobs) {
        if (node.changes() != null) {
            if (node.hasNewValues()) {
                array(node).addFinishing(jobs);
            }
            for (DraftNode child : node.children().values()) {
                if (child.isChanged()) {
                    addFinishing(child, jobs);
                }
            }
            return;
        }
        Path file = directory(node.path()).resolve(NodeDocument.V3);
        Map<String, Object> document;
        boolean holdsNumbers = node.isDataset() && !node.spec().holdsStrings();
        ArrayWriter array = holdsNumbers ? array(node) : null;
        StringArrayWriter strings = node.isDataset() && !holdsNumbers ? new StringArrayWriter(node, true) : null;
        if (strings != null) {
            jobs.add(() -> strings.writeChanges((name, content) ->
                    WorkArea.writeNew(context.storage(), file.resolveSibling(name), content, context.sync())));
            document = strings.describe();
        } else if (array != null) {
            array.trim();
            array.addFinishing(jobs);
            document = array.describe();
            List<String> placed = coordinates == null ? null : coordinates.dimensionsOf(node);
            document.put("dimension_names", placed != null ? placed : DimensionNames.of(draft, node));
        } else {
            document = NodeDocument.ofGroup(Map.of());
        }
        jobs.add(() -> {
            boolean holdsChars = node.isDataset() && node.spec().type() == DataType.CHAR;
            Map<String, Object> attributes = TypeTable.encode(node.attributes(), holdsChars);
            attributes = coordinates == null ? attributes : coordinates.listedIn(node, attributes);
            attributes = strings == null ? attributes : strings.withFileList(attributes);
            document.put("attributes", array != null ? array.withFileList(attributes) : attributes);
            WorkArea.writeNew(context.storage(), file, Json.toBytes(document), context.sync());
            if (node == draft.top()) { // Its status is the iteration's identity.
                context.storage().touch(file);
            }
        });
        for (DraftNode child : node.children().values()) {
            addFinishing(child, jobs);
        }
    }

    /** Returns the directory of a node, creating it if need be. */
    Path directory(String path) {
        Path directory = directories.get(path);
        if (directory == null) {
            directory = directory(NodePaths.parent(path)).resolve(NodePaths.name(path));
            context.storage().createDirectory(directory);
            directories.put(path, directory);
        }
        return directory;
    }
}
