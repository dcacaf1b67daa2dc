package io.openpmd4j.bp.internal.write;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.bp.internal.model.StoredBlock;
import io.openpmd4j.internal.bulk.RawReader;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.plan.BoxPattern;
import io.openpmd4j.internal.plan.ChunkStore;
import io.openpmd4j.internal.plan.WritePlanner;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns the boxes of the open drafts into the blocks of one {@link DataFile}. */
final class BlockWriter implements WritePlanner.Layouts, AutoCloseable {
    private final DataFile data;
    private final RawReader reader;
    private final WritePlanner planner;
    private final Map<Draft, Map<DraftNode, DatasetBlocks>> open = new HashMap<>();
    private final Map<DraftNode, List<StoredBlock>> rootBlocks = new HashMap<>();
    private final Set<DraftNode> writtenInRoot = new LinkedHashSet<>();

    BlockWriter(FormatContext context, DataFile data, Path container) {
        this.data = data;
        reader = new RawReader(context.workers(), false);
        planner = new WritePlanner(context, Staging.spillBeside(container), this);
    }

    /** See {@link WritePlanner#write}. */
    void write(Draft draft, List<Piece> pieces, boolean finish) {
        if (draft.isRoot()) {
            for (Piece piece : pieces) {
                writtenInRoot.add(piece.dataset());
            }
        }
        planner.write(draft, pieces, finish);
        if (!finish) {
            data.park();
        }
    }

    @Override
    public ChunkStore open(Draft draft, DraftNode dataset, BoxPattern first) {
        DatasetBlocks blocks = new DatasetBlocks(data, reader, first);
        if (!open.containsKey(draft)) {
            open.put(draft, new LinkedHashMap<>());
        }
        requireNonNull(open.get(draft)).put(dataset, blocks);
        return blocks;
    }

    /** Stores what waits of an iteration, forgets it, and returns its blocks. */
    Map<DraftNode, List<StoredBlock>> finish(Draft iteration) {
        planner.write(iteration, List.of(), true);
        Map<DraftNode, List<StoredBlock>> blocks = new LinkedHashMap<>();
        for (Map.Entry<DraftNode, DatasetBlocks> dataset :
                open.getOrDefault(iteration, Map.of()).entrySet()) {
            blocks.put(dataset.getKey(), dataset.getValue().finish());
        }
        open.remove(iteration);
        return blocks;
    }

    /** Stores what waits of the root, and returns all its blocks. A dataset that has not changed keeps its list. */
    Map<DraftNode, List<StoredBlock>> finishRoot(Draft root) {
        planner.write(root, List.of(), true);
        for (DraftNode dataset : writtenInRoot) {
            rootBlocks.put(
                    dataset,
                    requireNonNull(requireNonNull(open.get(root)).get(dataset)).finishAndShorten());
        }
        writtenInRoot.clear();
        return rootBlocks;
    }

    /** Whether no block has been written but those of iterations that are finished or discarded. */
    boolean isEmpty() {
        return open.isEmpty();
    }

    void discard(Draft iteration) {
        planner.discard(iteration);
        open.remove(iteration);
    }

    @Override
    public void close() {
        planner.close();
    }
}
