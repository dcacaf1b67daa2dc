package io.openpmd4j.hdf5.internal.write;

import io.openpmd4j.hdf5.internal.parts.Placement;
import io.openpmd4j.hdf5.internal.structure.Message;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.plan.BoxPattern;
import io.openpmd4j.internal.plan.ChunkStore;
import io.openpmd4j.internal.plan.WritePlanner;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.tree.Changes;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Chooses a layout for each dataset of the open drafts from its first boxes, and describes it in a header.
 *
 * <p>A dataset is contiguous unless it is compressed, growable or sparse, or has checksums or a chunk shape of its own. One of the root may
 * change after it is published, and has small chunks because only those that change are copied.
 */
final class Datasets implements WritePlanner.Layouts, AutoCloseable {
    private static final int CHUNK_BYTES = 1 << 20;
    private static final int MIN_GROWING_CHUNK_BYTES = 256 << 10;
    private static final int MIN_ROOT_CHUNK_BYTES = 2 << 10;

    /** What a chunk costs beyond its bytes: its key, and the work of writer and reader. */
    private static final int CHUNK_COST = 1 << 10;

    private final FileSpace space;
    private final NodeSizes sizes;
    private final boolean rootIsRepublished;
    private final WritePlanner planner;
    private final Map<DraftNode, DatasetValues> open = new HashMap<>();
    private final Set<DraftNode> writtenInRoot = new HashSet<>();

    Datasets(FormatContext context, FileSpace space, NodeSizes sizes, Path file, boolean rootIsRepublished) {
        this.space = space;
        this.sizes = sizes;
        this.rootIsRepublished = rootIsRepublished;
        planner = new WritePlanner(context, Staging.spillBeside(file), this);
    }

    /** See {@link WritePlanner#write}. */
    void write(Draft draft, List<Piece> pieces, boolean finish) {
        if (draft.isRoot()) {
            for (Piece piece : pieces) {
                writtenInRoot.add(piece.dataset());
            }
        }
        planner.write(draft, pieces, finish);
    }

    @Override
    public ChunkStore open(Draft draft, DraftNode dataset, BoxPattern first) {
        DatasetValues values = layOut(dataset, first, draft.isRoot());
        open.put(dataset, values);
        return values;
    }

    /** Takes over a dataset of an iteration that other processes have written. */
    void adopt(DraftNode dataset, Placement placement) {
        DatasetSpec spec = dataset.spec();
        if (placement.chunkShape().length == 0) {
            open.put(dataset, new ContiguousValues(space, spec, placement.address()));
            return;
        }
        ChunkIndexWriter index =
                new ChunkIndexWriter(placement.chunkShape(), spec.type().size(), sizes.chunkChildren(), false);
        for (Placement.StoredChunk chunk : placement.chunks()) {
            index.put(chunk.box(), chunk.address(), chunk.bytes());
        }
        open.put(dataset, new ChunkedValues(space, dataset, index));
    }

    /** Returns whether a dataset of the root was written to since it was last described. */
    boolean wasWritten(DraftNode dataset) {
        return writtenInRoot.contains(dataset);
    }

    /** Adds the messages that make a header a dataset's. One of an iteration is forgotten afterwards. */
    void describe(DraftNode dataset, boolean inRoot, Header header) {
        DatasetSpec spec = dataset.spec();
        if (spec.holdsStrings()) {
            VariableStrings.describe(spec.allStrings(), space, header);
            return;
        }
        DatasetValues values = inRoot ? open.get(dataset) : open.remove(dataset);
        if (values == null) {
            values = layOut(dataset, new BoxPattern(spec, List.of(), true), false);
        }
        Changes changes = dataset.changes();
        if (changes != null && values instanceof ChunkedValues chunks) {
            changes.kept().forEach(chunks::keep);
        }
        boolean chunked = values instanceof ChunkedValues;
        Dataspaces.put(spec.shape().extent(), spec.growable() && chunked, header.message(Message.DATASPACE));
        header.endMessage();
        Datatypes.putNumber(spec.type(), header.message(Message.DATATYPE));
        header.endMessage();
        // Version 3 (IV.A.2.f): space comes chunk by chunk or at the first write, and unwritten elements are zero.
        header.message(Message.FILL_VALUE).u8(3).u8(chunked ? 0x0B : 0x0A);
        header.endMessage();
        values.describe(header);
        if (inRoot) {
            writtenInRoot.remove(dataset);
        }
    }

    void discard(Draft iteration) {
        planner.discard(iteration);
        forget(iteration.top());
        forgetRemoved(iteration);
    }

    void forgetRemoved(Draft iteration) {
        for (DraftNode removed : iteration.removed()) {
            forget(removed);
        }
    }

    @Override
    public void close() {
        planner.close();
    }

    /** Returns the chunk shape that the user asked for; HDF5 allows none beyond a dataset that cannot grow. */
    static long[] requestedChunk(DatasetSpec spec) {
        long[] chunk = spec.chunks().clone();
        for (int axis = 0; axis < chunk.length && !spec.growable(); axis++) {
            chunk[axis] = Math.min(chunk[axis], spec.shape().extent(axis));
        }
        return chunk;
    }

    private DatasetValues layOut(DraftNode dataset, BoxPattern first, boolean inRoot) {
        DatasetSpec spec = first.spec();
        boolean republished = inRoot && rootIsRepublished;
        boolean dense = first.isDense();
        boolean wantsChunks = spec.encoded()
                || spec.chunks().length > 0
                || !dense
                || (republished && spec.byteCount() > 2 * MIN_ROOT_CHUNK_BYTES);
        if (spec.shape().rank() == 0 || !(spec.growable() || (wantsChunks && spec.byteCount() > 0))) {
            return new ContiguousValues(space, spec);
        }
        long[] chunkShape;
        if (spec.chunks().length > 0) {
            chunkShape = requestedChunk(spec);
        } else if (republished) {
            chunkShape = rootChunk(first);
        } else if (dense) {
            long least = first.complete() || inRoot ? 0 : MIN_GROWING_CHUNK_BYTES;
            chunkShape = ChunkGrid.chooseShape(
                    first.expectedShape(least), spec.type().size(), CHUNK_BYTES);
        } else {
            chunkShape = first.suitedChunk(CHUNK_BYTES, CHUNK_COST);
        }
        return new ChunkedValues(
                space,
                dataset,
                new ChunkIndexWriter(chunkShape, spec.type().size(), sizes.chunkChildren(), republished));
    }

    /** A change copies a chunk, unless it adds uncompressed rows. So a chunk holds a few changes like the first. */
    private static long[] rootChunk(BoxPattern first) {
        DatasetSpec spec = first.spec();
        long change = first.storedBytes();
        long bytes;
        if (spec.growable()) {
            bytes = change * (spec.encoded() ? 4 : 64);
        } else {
            // What is filled at once may still be changed bit by bit.
            bytes = change < spec.byteCount() / 2 ? Math.max(change, spec.byteCount() >> 16) : spec.byteCount() >> 9;
        }
        bytes = Math.max(MIN_ROOT_CHUNK_BYTES, Math.min(CHUNK_BYTES, bytes));
        return ChunkGrid.chooseRun(first.expectedShape(bytes), spec.type().size(), bytes);
    }

    private void forget(DraftNode node) {
        open.remove(node);
        for (DraftNode child : node.children().values()) {
            forget(child);
        }
    }
}
