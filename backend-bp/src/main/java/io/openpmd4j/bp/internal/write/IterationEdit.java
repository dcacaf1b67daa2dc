package io.openpmd4j.bp.internal.write;

import io.openpmd4j.bp.internal.bp5.StepContent;
import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.bp.internal.model.MinMax;
import io.openpmd4j.bp.internal.model.StoredBlock;
import io.openpmd4j.bp.internal.model.Variable;
import io.openpmd4j.bp.internal.read.BpDataset;
import io.openpmd4j.bp.internal.read.Catalog;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.array.Boxes;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.format.ContainerWriter;
import io.openpmd4j.internal.format.StoredGroup;
import io.openpmd4j.internal.format.StoredNode;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.tree.Changes;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.KeptPart;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An edit of one iteration in flat names: those that it takes out of the iteration's steps, and those that it defines. */
final class IterationEdit {
    final List<Integer> steps;
    final StepContent added = new StepContent();
    final Map<String, Variable> variables = new LinkedHashMap<>();

    private final Draft draft;
    private final int levels;

    /** @param top the flat name of the iteration's group */
    IterationEdit(
            Draft draft, String top, Map<DraftNode, List<StoredBlock>> blocks, Catalog catalog, StepBuilder builder) {
        this.draft = draft;
        steps = catalog.iterations().stepsOf(draft.index());
        levels = catalog.stepwise() ? 1 : 2;
        builder.addEdit(draft, top, blocks, added, variables);
        for (DraftNode node : draft.top().walk()) {
            Changes changes = node.changes();
            if (changes != null && changes.overwritten() != null) {
                variables.computeIfPresent(
                        FlatNames.below(top, node.path()),
                        (name, fresh) -> withKept(fresh, changes.kept(), stored(catalog, node.path())));
            }
        }
    }

    long index() {
        return draft.index();
    }

    /** Whether a stored attribute or marker goes, if only to be defined again. */
    boolean dropsAttribute(String name) {
        String path = FlatNames.pathOf(name, levels);
        String owner = NodePaths.parent(path);
        DraftNode node = draft.find(owner);
        if (node == null) {
            return isRemoved(owner);
        }
        Changes changes = node.changes();
        return changes == null
                || (changes.attributes().contains(NodePaths.name(path)) && !name.startsWith(FlatNames.DATASET));
    }

    boolean dropsGroup(String marker) {
        return isRemoved(FlatNames.pathOf(marker, levels));
    }

    boolean dropsVariable(String name) {
        String path = FlatNames.pathOf(name, levels);
        DraftNode node = draft.find(path);
        return isRemoved(path) || (node != null && node.hasNewValues());
    }

    boolean changesVariables() {
        return draft.hasRemovals() || !variables.isEmpty();
    }

    /** Whether an attribute is on a node that the iteration has afterwards. */
    boolean hasOwnerOf(String name) {
        return draft.find(NodePaths.parent(FlatNames.pathOf(name, levels))) != null;
    }

    private boolean isRemoved(String path) {
        for (String below = path; !below.isEmpty(); below = NodePaths.parent(below)) {
            DraftNode parent = draft.find(NodePaths.parent(below));
            Changes changes = parent == null ? null : parent.changes();
            if (changes != null && changes.removedChildren().contains(NodePaths.name(below))) {
                return true;
            }
        }
        return false;
    }

    private BpDataset stored(Catalog catalog, String path) {
        StoredNode node = catalog.iteration(Long.toUnsignedString(draft.index()));
        for (String name : path.split("/", -1)) {
            node = node instanceof StoredGroup group ? group.child(name) : null;
        }
        if (node instanceof BpDataset dataset) {
            return dataset;
        }
        throw ContainerWriter.overwritten(path);
    }

    /** Adds blocks that point to stored bytes. A part of a block is read, but only for its extremes. */
    private static Variable withKept(Variable fresh, List<KeptPart> kept, BpDataset stored) {
        DataType type = fresh.type();
        boolean statistics = stored.variable().statistics();
        List<StoredBlock> blocks = new ArrayList<>(fresh.blocks());
        for (KeptPart region : kept) {
            Box part = region.box();
            StoredBlock block = stored.blockOf(part);
            boolean whole = block.box().equals(part);
            boolean known = !statistics || !MinMax.exist(type) || (whole && block.minMax().length > 0);
            blocks.add(new StoredBlock(
                    part,
                    block.writer(),
                    block.subfile(),
                    block.position() + Boxes.flatIndex(part, block.box()) * type.size(),
                    whole ? block.length() : part.count() * type.size(),
                    block.packing(),
                    known ? block.minMax() : extremesOf(stored, part),
                    block.checksum()));
        }
        blocks.sort((first, second) -> Boxes.compare(first.box(), second.box()));
        return new Variable(type, fresh.shape(), fresh.compressed(), statistics, blocks);
    }

    private static byte[] extremesOf(BpDataset dataset, Box region) {
        DataType type = dataset.type();
        List<byte[]> extremes = new ArrayList<>();
        for (Box piece : region.split(PooledBuffer.TRANSFER_BYTES / type.size())) {
            try (PooledBuffer scratch = PooledBuffer.heap((int) piece.count() * type.size())) {
                Slab values = Slab.ofBytes(type, piece, scratch.buffer());
                dataset.read(values);
                extremes.add(MinMax.of(values));
            }
        }
        return MinMax.join(type, extremes.toArray(new byte[0][]));
    }
}
