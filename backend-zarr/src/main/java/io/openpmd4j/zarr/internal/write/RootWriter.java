package io.openpmd4j.zarr.internal.write;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.RootChange;
import io.openpmd4j.zarr.internal.array.Tiling;
import io.openpmd4j.zarr.internal.document.Json;
import io.openpmd4j.zarr.internal.document.Links;
import io.openpmd4j.zarr.internal.document.Members;
import io.openpmd4j.zarr.internal.document.NodeDocument;
import io.openpmd4j.zarr.internal.document.TypeTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Publishes what lies outside the iterations, node by node: a new one by renaming its directory in, a changed one by
 * replacing its document. Whatever else a stored document holds is kept, except consolidated metadata.
 */
final class RootWriter {
    private final WriteContext context;
    private final WritableStorage storage;
    private final WorkArea work;
    private final Path store;
    private final Map<DraftNode, ArrayWriter> arrays = new HashMap<>();

    private final Map<DraftNode, StringArrayWriter> stringArrays = new HashMap<>();

    RootWriter(WriteContext context, Path store) {
        this.context = context;
        this.storage = context.storage();
        this.work = context.work();
        this.store = store;
    }

    ArrayWriter array(DraftNode dataset) {
        ArrayWriter array = arrays.get(dataset);
        if (array == null) {
            array = new ArrayWriter(context, dataset, Tiling.ofRoot(dataset.spec()), newDirectory());
            arrays.put(dataset, array);
        }
        return array;
    }

    /** Brings the store into being as a group that holds only the layout's version. */
    void showEmptyStore() {
        show(newDirectory(), store, NodeDocument.ofGroup(TypeTable.merge(new Members(Map.of()), Map.of(), false)));
    }

    void publish(Draft root) {

        List<Runnable> jobs = new ArrayList<>();
        for (ArrayWriter array : arrays.values()) {
            array.addFinishing(jobs);
        }
        context.run(jobs);
        publish(root, root.top(), store);
    }

    /** Makes changes to published nodes, with one rename for each node. */
    void change(List<RootChange> changes) {
        Map<String, List<RootChange>> byNode = new LinkedHashMap<>();
        changes.forEach(change ->
                byNode.computeIfAbsent(change.path(), path -> new ArrayList<>()).add(change));
        byNode.forEach((path, ofNode) -> {
            Path place = store;
            for (String name : path.isEmpty() ? new String[0] : path.split("/", -1)) {
                dropConsolidated(requireNode(place));
                place = place.resolve(name);
            }
            if (ofNode.get(0).attribute() == null) {
                work.remove(place);
                arrays.keySet().removeIf(dataset -> ofNode.get(0).removes(dataset.path()));
            } else {
                changeAttributes(path.equals(NodePaths.DATA) ? obtainData() : place, ofNode);
            }
        });
    }

    private void changeAttributes(Path place, List<RootChange> changes) {
        Set<String> names = new HashSet<>();
        Map<String, Attribute> values = new LinkedHashMap<>();
        for (RootChange change : changes) {
            String name = requireNonNull(change.attribute());
            names.add(name);
            if (change.value() != null) {
                values.put(name, change.value());
            }
        }
        NodeDocument stored = requireNode(place);
        Map<String, Object> document = new LinkedHashMap<>(stored.members().asMap());
        document.put("attributes", TypeTable.edit(stored.attributes(), names, values));
        work.replace(stored.file(), Json.toBytes(document));
        work.syncDirectory(place);
    }

    private NodeDocument requireNode(Path place) {
        NodeDocument document = NodeDocument.read(storage, place, 3);
        if (document == null) {
            throw ContainerWriter.overwritten(place.toString());
        }
        return document;
    }

    /** Returns the directory of the group that iterations join, first adding it if it is missing. */
    Path obtainData() {
        Path data = store.resolve(NodePaths.DATA);
        if (readData(storage, store) == null) {
            show(newDirectory(), data, NodeDocument.ofGroup(Map.of()));
        }
        return data;
    }

    /** Returns the document of the group that iterations join; null if there is none yet. */
    static @Nullable NodeDocument readData(WritableStorage storage, Path store) {
        NodeDocument data = NodeDocument.read(storage, Links.refuse(storage, store.resolve(NodePaths.DATA)), 3);
        if (data != null && data.isArray()) {
            throw new UnsupportedFeatureException("/data is an array, so iterations cannot be added below it");
        }
        return data;
    }

    /** Rewrites a document without its consolidated metadata, which would hide every change from zarr-python. */
    void dropConsolidated(NodeDocument document) {
        if (document.isConsolidated()) {
            work.replace(document.file(), Json.toBytes(document.members().asMap()));
            work.syncDirectory(Staging.parentOf(document.file()));
        }
    }

    private void publish(Draft root, DraftNode node, Path place) {
        NodeDocument stored = NodeDocument.read(storage, place, 3);
        Map<String, Object> document = document(root, node, stored);
        ArrayWriter array = node.isDataset() && !node.spec().holdsStrings() ? array(node) : null;
        if (stored == null && place.equals(store)) {
            work.replace(place.resolve(NodeDocument.V3), Json.toBytes(document));
            work.syncDirectory(place);
        } else if (stored == null) {
            Path built = array != null ? array.directory() : newDirectory();
            writeStrings(node, built);
            show(built, place, document);
        } else {
            if (array != null) {
                bringChunks(array, stored, place);
            }
            writeStrings(node, place);
            if (stored.isConsolidated() || !document.equals(stored.members().asMap())) {
                work.replace(stored.file(), Json.toBytes(document));
                work.syncDirectory(place);
            }
        }
        if (array != null) {
            array.shownAt(place);
        }
        for (Map.Entry<String, DraftNode> child : node.children().entrySet()) {
            publish(root, child.getValue(), Links.refuse(storage, place.resolve(child.getKey())));
        }
    }

    private Map<String, Object> document(Draft root, DraftNode node, @Nullable NodeDocument stored) {
        Map<String, Object> document;
        if (node.isDataset() && node.spec().holdsStrings()) {
            document = stringArrays
                    .computeIfAbsent(node, key -> new StringArrayWriter(node, false))
                    .describe();
        } else if (node.isDataset()) {
            document = array(node).describe();
            document.put("dimension_names", DimensionNames.of(root, node));
        } else {
            document = stored != null ? new LinkedHashMap<>(stored.members().asMap()) : NodeDocument.ofGroup(Map.of());
        }
        boolean holdsChars = node.isDataset() && node.spec().type() == DataType.CHAR;
        Members attributes = stored != null ? stored.attributes() : new Members(Map.of());
        // The root of a new store carries the layout's version even if it has no attribute.
        boolean needsTable = holdsChars
                || !node.attributes().isEmpty()
                || (stored == null && node.path().isEmpty());
        Map<String, Object> plain =
                needsTable ? TypeTable.merge(attributes, node.attributes(), holdsChars) : attributes.asMap();
        ArrayWriter array = arrays.get(node);
        StringArrayWriter strings = stringArrays.get(node);
        plain = strings != null ? strings.withFileList(plain) : plain;
        document.put("attributes", array != null ? array.withFileList(plain) : plain);
        return document;
    }

    private void writeStrings(DraftNode node, Path directory) {
        StringArrayWriter strings = stringArrays.get(node);
        if (strings != null) {
            strings.writeChanges((name, content) -> work.replace(directory.resolve(name), content));
            work.syncDirectory(directory);
        }
    }

    /** Puts an array's chunks in place ahead of the document that points to them. It may have been an empty group. */
    private void bringChunks(ArrayWriter array, NodeDocument stored, Path place) {
        if (!array.directory().equals(place)) {
            if (stored.isArray()) {
                throw new MisuseException("the dataset " + place + " exists already");
            }
            for (String name : storage.list(array.directory())) {
                storage.rename(array.directory().resolve(name), place.resolve(name));
            }
        }
        work.syncDirectory(place);
    }

    private Path newDirectory() {
        Path directory = work.newPath();
        storage.createDirectory(directory);
        return directory;
    }

    private void show(Path built, Path place, Map<String, Object> document) {
        WorkArea.writeNew(storage, built.resolve(NodeDocument.V3), Json.toBytes(document), context.sync());
        work.syncDirectory(built);
        storage.rename(built, place);
        work.syncDirectory(Staging.parentOf(place));
    }
}
