package io.openpmd4j.zarr.internal.write;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Box;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.internal.tree.Changes;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.KeptPart;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.zarr.internal.array.ArrayLayout;
import io.openpmd4j.zarr.internal.array.Layouts;
import io.openpmd4j.zarr.internal.array.Tiling;
import io.openpmd4j.zarr.internal.document.Json;
import io.openpmd4j.zarr.internal.document.Links;
import io.openpmd4j.zarr.internal.document.NodeDocument;
import io.openpmd4j.zarr.internal.document.StandIn;
import io.openpmd4j.zarr.internal.document.TypeTable;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Puts an edit in the place of a stored iteration. An edit of one document, or one that adds or removes one node, is one
 * rename. Any other gets a whole new tree, with hard links to the files that stay. No portable call swaps two directories, so
 * that tree goes in as a {@link StandIn}, the old one goes out, and the new one takes its name.
 */
final class EditedIteration {
    private final WriteContext context;
    private final WritableStorage storage;
    private final WorkArea work;
    private final Draft draft;
    private final StagedIteration staged;
    private final Path data;
    private final Path stored;
    private final List<Path> linkedDirectories = new ArrayList<>();

    /** If so, each group on the way to a change loses its {@link CoordinateArrays}. */
    private boolean outdatesCoordinates;

    /** @param staged has the new nodes and chunks, complete and synced */
    EditedIteration(WriteContext context, Draft draft, StagedIteration staged, Path data) {
        this.context = context;
        this.draft = draft;
        this.staged = staged;
        this.data = data;
        storage = context.storage();
        work = context.work();
        stored = data.resolve(draft.name());
    }

    /** Finishes or undoes the swaps that a kill has cut short, and returns a sentence for each. */
    static List<String> recover(WriteContext context, Path data) {
        WritableStorage storage = context.storage();
        List<String> done = new ArrayList<>();
        List<String> names = storage.list(data);
        for (String name : names) {
            if (StandIn.is(name)) {
                String index = Long.toUnsignedString(NodePaths.parseIndex(name).orElseThrow());
                boolean early = StandIn.isEarly(name, names);
                if (early) {
                    context.work().remove(data.resolve(name));
                } else {
                    storage.rename(data.resolve(name), data.resolve(index));
                    context.work().syncDirectory(data);
                }
                done.add((early ? "removed an unfinished edit of iteration " : "finished the edit of iteration ")
                        + index);
            }
        }
        return done;
    }

    void publish() {
        List<Runnable> renames = new ArrayList<>();
        draft.top().walk().stream().filter(this::isRelabelled).forEach(array -> draft.noteChange(array.path()));
        outdatesCoordinates = outdatesCoordinates(draft.top(), stored);
        if (!outdatesCoordinates && addRenames(draft.top(), stored, renames) && renames.size() == 1) {
            // The status of this document is the iteration's identity.
            Path identity = stored.resolve(NodeDocument.V3);
            storage.touch(identity);
            renames.get(0).run();
            storage.touch(identity);
            staged.delete();
        } else {
            swap();
        }
    }

    /** Returns whether a node is a stored array whose axes the edit gives other names. */
    private boolean isRelabelled(DraftNode node) {
        return node.isDataset()
                && node.changes() != null
                && Stream.of(node, draft.obtain(NodePaths.parent(node.path())))
                        .flatMap(labelled -> requireNonNull(labelled.changes()).attributes().stream())
                        .anyMatch(DimensionNames.SOURCES::contains);
    }

    /** Returns whether there are coordinates on the way to a changed grid, or in the place of a new node. */
    private boolean outdatesCoordinates(DraftNode node, Path place) {
        List<?> names = TypeTable.coordinatesIn(read(place).attributes());
        return (!names.isEmpty()
                        && (changesGrid(node)
                                || node.children().keySet().stream().anyMatch(names::contains)))
                || node.children().entrySet().stream()
                        .filter(child -> child.getValue().changes() != null
                                && child.getValue().isChanged())
                        .anyMatch(child -> outdatesCoordinates(child.getValue(), place.resolve(child.getKey())));
    }

    private static boolean changesGrid(DraftNode node) {
        Changes changes = node.changes();
        return changes != null
                && (changes.attributes().stream().anyMatch(CoordinateArrays.SOURCES::contains)
                        || node.children().values().stream().anyMatch(EditedIteration::changesGrid));
    }

    /** Returns false if there is a change that renames alone cannot make. */
    private boolean addRenames(DraftNode node, Path place, List<Runnable> renames) {
        Changes changes = requireNonNull(node.changes());
        NodeDocument document = read(place);
        if (!changes.attributes().isEmpty() || document.isConsolidated() || isRelabelled(node)) {
            renames.add(() -> {
                work.replace(document.file(), edited(node, document));
                work.syncDirectory(place);
            });
        }
        changes.removedChildren().forEach(name -> renames.add(() -> work.remove(place.resolve(name))));
        boolean possible = !node.hasNewValues();
        for (DraftNode child : node.children().values()) {
            Path below = place.resolve(NodePaths.name(child.path()));
            if (child.changes() == null) {
                renames.add(() -> {
                    storage.rename(staged.directory(child.path()), below);
                    work.syncDirectory(place);
                });
            } else if (child.isChanged()) {
                possible = possible && renames.size() < 2 && addRenames(child, below, renames);
            }
        }
        return possible;
    }

    private void swap() {
        complete(draft.top(), stored);
        storage.touch(staged.top().resolve(NodeDocument.V3));
        linkedDirectories.forEach(work::syncDirectory);
        Path standIn = data.resolve(StandIn.nameOf(draft.index()));
        Path away = work.newPath();
        for (List<Path> move :
                List.of(List.of(staged.top(), standIn), List.of(stored, away), List.of(standIn, stored))) {
            storage.rename(move.get(0), move.get(1));
            work.syncDirectory(data);
        }
        storage.deleteTree(away);
    }

    /** Gives the staged copy of a changed node its document, and all that stays. */
    private void complete(DraftNode node, Path place) {
        Changes changes = requireNonNull(node.changes());
        NodeDocument document = read(place);
        Path copy = staged.directory(node.path());
        linkedDirectories.add(copy);
        WorkArea.writeNew(storage, copy.resolve(NodeDocument.V3), edited(node, document), context.sync());
        if (node.hasNewValues()) {
            ArrayLayout layout = new Layouts().of(3, document.members().asMap());
            for (KeptPart kept : changes.kept()) {
                Box chunk = kept.box();
                link(
                        place.resolve(String.join("/", layout.key(chunk))),
                        copy.resolve(ArrayLayout.newKey(layout.grid().cellOf(chunk))));
            }
            return;
        }
        for (String name : storage.list(place)) {
            DraftNode child = node.children().get(name);
            if (name.equals(NodeDocument.V3)
                    || changes.removedChildren().contains(name)
                    || (outdatesCoordinates
                            && TypeTable.coordinatesIn(document.attributes()).contains(name))) {
                continue;
            }
            if (child != null && child.changes() != null && child.isChanged()) {
                complete(child, place.resolve(name));
            } else {
                link(place.resolve(name), copy.resolve(name));
            }
        }
    }

    private ByteBuffer edited(DraftNode node, NodeDocument document) {
        Map<String, Object> members = new LinkedHashMap<>(document.members().asMap());
        Changes changes = requireNonNull(node.changes());
        Map<String, Object> attributes = TypeTable.edit(document.attributes(), changes.attributes(), node.attributes());
        if (node.hasNewValues()) {
            ArrayWriter array = staged.array(node);
            ChunkGrid files = new ChunkGrid(Tiling.of(node.spec()).file());
            changes.kept().forEach(kept -> array.noteFile(files.cellOf(kept.box())));
            members.putAll(array.describe());
            attributes = array.withFileList(attributes);
        }
        if (outdatesCoordinates
                && !TypeTable.coordinatesIn(document.attributes()).isEmpty()) {
            attributes = TypeTable.with(attributes, TypeTable.COORDINATES, List.of());
        }
        if (isRelabelled(node) && members.get("dimension_names") != null) {
            members.put("dimension_names", DimensionNames.of(draft, node));
        }
        members.put("attributes", attributes);
        return Json.toBytes(members);
    }

    private void link(Path from, Path to) {
        if (!storage.isLink(from) && storage.kind(from) == FileStatus.Kind.DIRECTORY) {
            storage.createDirectory(to);
            linkedDirectories.add(to);
            storage.list(from).forEach(name -> link(from.resolve(name), to.resolve(name)));
        } else if (!storage.link(from, to)) {
            copy(Links.refuse(storage, from), to);
        }
    }

    private void copy(Path from, Path to) {
        try (ReadableFile source = storage.openToRead(from);
                WritableFile target = storage.create(to);
                PooledBuffer scratch = PooledBuffer.direct()) {
            ByteBuffer buffer = scratch.buffer();
            for (long done = 0, size = source.size(); done < size; done += buffer.capacity()) {
                source.read(buffer.clear().limit((int) Math.min(buffer.capacity(), size - done)), done);
                target.write(buffer.flip(), done);
            }
            if (context.sync()) {
                target.sync();
            }
        }
    }

    private NodeDocument read(Path place) {
        NodeDocument document = NodeDocument.read(storage, place, 3);
        if (document == null) {
            throw ContainerWriter.overwritten(place.toString());
        }
        return document;
    }
}
