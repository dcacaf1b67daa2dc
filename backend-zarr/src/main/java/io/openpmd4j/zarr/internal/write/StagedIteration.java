package io.openpmd4j.zarr.internal.write;

import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.zarr.internal.document.Json;
import io.openpmd4j.zarr.internal.document.NodeDocument;
import io.openpmd4j.zarr.internal.document.TypeTable;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** An open iteration: a directory of the work area, which gets its chunks as they come and its documents at the end. */
final class StagedIteration {
    private final WriteContext context;
    private final Draft draft;
    private final Path top;
    private final Map<String, Path> directories = new HashMap<>();
    private final Map<DraftNode, ArrayWriter> arrays = new HashMap<>();

    StagedIteration(WriteContext context, Draft draft) {
        this.context = context;
        this.draft = draft;
        top = context.work().newPath();
        context.storage().createDirectory(top);
        directories.put("", top);
    }

    /** Takes over the chunks that several writers have made. Their shapes are those that an {@link ArrayWriter} chooses. */
    StagedIteration(WriteContext context, Draft draft, ChunkPlan done) {
        this.context = context;
        this.draft = draft;
        top = context.work().newPath();
        context.storage().rename(done.top(), top);
        done.directories().forEach(path -> directories.put(path, top.resolve(path)));
    }

    Path top() {
        return top;
    }

    ArrayWriter array(DraftNode dataset) {
        ArrayWriter array = arrays.get(dataset);
        if (array == null) {
            array = new ArrayWriter(context, dataset, directory(dataset.path()));
            arrays.put(dataset, array);
        }
        return array;
    }

    /** Stores the chunks that still wait, and adds the work that completes every file. */
    void addFinishing(List<Runnable> jobs) {
        context.assembler().finish(arrays.values());
        addFinishing(draft.top(), jobs);
    }

    void addDirectorySyncs(List<Runnable> jobs) {
        for (Path directory : directories.values()) {
            jobs.add(() -> context.storage().syncDirectory(directory));
        }
    }

    void delete() {
        context.assembler().discard(arrays.values());
        context.storage().deleteTree(top);
    }

    private void addFinishing(DraftNode node, List<Runnable> jobs) {
        Path file = directory(node.path()).resolve(NodeDocument.V3);
        Map<String, Object> document;
        if (node.isDataset()) {
            ArrayWriter array = array(node);
            array.trim();
            array.addFinishing(jobs);
            document = array.describe();
            document.put("dimension_names", DimensionNames.of(draft, node));
        } else {
            document = NodeDocument.ofGroup(Map.of());
        }
        jobs.add(() -> {
            boolean holdsChars = node.isDataset() && node.spec().type() == DataType.CHAR;
            document.put("attributes", TypeTable.encode(node.attributes(), holdsChars));
            WorkArea.writeNew(context.storage(), file, Json.toBytes(document), context.sync());
            if (node == draft.top()) { // Its status is the iteration's identity.
                context.storage().touch(file);
            }
        });
        for (DraftNode child : node.children().values()) {
            addFinishing(child, jobs);
        }
    }

    private Path directory(String path) {
        Path directory = directories.get(path);
        if (directory == null) {
            directory = directory(NodePaths.parent(path)).resolve(NodePaths.name(path));
            context.storage().createDirectory(directory);
            directories.put(path, directory);
        }
        return directory;
    }
}
