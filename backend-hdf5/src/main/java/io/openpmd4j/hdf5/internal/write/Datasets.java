package io.openpmd4j.hdf5.internal.write;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.hdf5.internal.structure.Message;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.bulk.ChunkAssembler;
import io.openpmd4j.internal.bulk.ChunkStore;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.DraftNode;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a layout for each dataset of the open drafts, takes its values and describes it in a header.
 *
 * <p>A dataset is contiguous unless it is compressed, growable or has a chunk shape of its own. A chunk is stored whole
 * however little it holds, so a growable dataset stays in memory while it is small: its chunks are chosen once it has
 * grown, or fitted to it when it is published.
 */
final class Datasets implements AutoCloseable {
    private static final int CHUNK_BYTES = 1 << 20;
    private static final int SMALL_BYTES = 128 << 10;
    private static final int MAX_HELD_BYTES = 4 << 20;

    private final FormatContext context;
    private final FileSpace space;
    private final NodeSizes sizes;
    private final Path spillPath;
    private final Map<DraftNode, DatasetValues> open = new HashMap<>();
    private final Map<DraftNode, Slab> held = new HashMap<>();
    private final Set<DraftNode> writtenInRoot = new HashSet<>();
    private long heldBytes;
    private @Nullable ChunkAssembler assembler;

    Datasets(FormatContext context, FileSpace space, NodeSizes sizes, Path file) {
        this.context = context;
        this.space = space;
        this.sizes = sizes;
        spillPath = spillPathOf(file);
    }

    /** Returns where compressed chunks wait that are incomplete and too many for memory. */
    static Path spillPathOf(Path file) {
        return file.resolveSibling("." + file.getFileName() + ".spill");
    }

    void write(List<Piece> pieces, boolean inRoot) {
        List<ChunkAssembler.Write> compressed = new ArrayList<>();
        for (Piece piece : pieces) {
            DraftNode dataset = piece.dataset();
            if (inRoot) {
                writtenInRoot.add(dataset);
            }
            DatasetValues values = open.get(dataset);
            if (values == null) {
                if (hold(dataset, piece.data())) {
                    continue;
                }
                values = start(dataset, inRoot, compressed);
            }
            values.write(piece.data(), compressed);
        }
        assemble(compressed);
    }

    /** Returns whether a dataset of the root was written to since it was last described. */
    boolean wasWritten(DraftNode dataset) {
        return writtenInRoot.contains(dataset);
    }

    /** Stores the incomplete compressed chunks of a tree, on all threads. */
    void finishChunks(DraftNode top) {
        if (assembler != null) {
            List<ChunkStore> stores = new ArrayList<>();
            collectStores(top, stores);
            assembler.finish(stores);
        }
    }

    /** Adds the messages that make a header a dataset's. One of an iteration is forgotten afterwards. */
    void describe(DraftNode dataset, boolean inRoot, Header header) {
        DatasetSpec spec = dataset.spec();
        DatasetValues values = open.get(dataset);
        if (values == null) {
            values = storeHeld(dataset, inRoot);
        }
        Dataspaces.put(spec.shape().extent(), spec.growable() && values.isChunked(), header.message(Message.DATASPACE));
        header.endMessage();
        Datatypes.putNumber(spec.type(), header.message(Message.DATATYPE));
        header.endMessage();
        // Version 3 (IV.A.2.f): space comes chunk by chunk or at the first write, and the fill value is the default,
        // zero.
        header.message(Message.FILL_VALUE).u8(3).u8(values.isChunked() ? 0x0B : 0x0A);
        header.endMessage();
        values.describe(header);
        if (inRoot) {
            writtenInRoot.remove(dataset);
        } else {
            forget(dataset);
        }
    }

    void discard(DraftNode top) {
        if (assembler != null) {
            List<ChunkStore> stores = new ArrayList<>();
            collectStores(top, stores);
            assembler.discard(stores);
        }
        forget(top);
    }

    @Override
    public void close() {
        if (assembler != null) {
            assembler.close();
        }
    }

    /** Keeps a box of a small growable dataset in memory, if there is room. */
    private boolean hold(DraftNode dataset, Slab data) {
        DatasetSpec spec = dataset.spec();
        if (!spec.growable() || spec.chunks().length > 0 || bytesOf(spec) > SMALL_BYTES) {
            return false;
        }
        Slab all = held.get(dataset);
        if (all == null || !all.box().equals(spec.shape())) {
            long growth = bytesOf(spec) - (all == null ? 0 : all.byteCount());
            if (heldBytes + growth > MAX_HELD_BYTES) {
                return false;
            }
            heldBytes += growth;
            Slab grown = Slab.ofBytes(spec.type(), spec.shape(), ByteBuffer.allocate((int) bytesOf(spec)));
            if (all != null) {
                all.copyTo(all.box(), grown);
            }
            all = grown;
            held.put(dataset, all);
        }
        data.copyTo(data.box(), all);
        return true;
    }

    /** Settles the layout of a dataset that is being written, and moves there what was held. */
    private DatasetValues start(DraftNode dataset, boolean inRoot, List<ChunkAssembler.Write> compressed) {
        DatasetSpec spec = dataset.spec();
        long[] expected = spec.shape().extent();
        if (spec.growable() && expected.length > 0 && bytesOf(spec) < SMALL_BYTES) {
            expected[0] *= SMALL_BYTES / bytesOf(spec);
        }
        DatasetValues values = layOut(dataset, expected, inRoot);
        open.put(dataset, values);
        Slab earlier = release(dataset);
        if (earlier != null) {
            values.write(earlier, compressed);
        }
        return values;
    }

    /** Stores a dataset that is held or was never written. One of the root stays held, since it may grow further. */
    private DatasetValues storeHeld(DraftNode dataset, boolean inRoot) {
        DatasetValues values = layOut(dataset, dataset.spec().shape().extent(), inRoot);
        Slab all = held.get(dataset);
        if (all != null) {
            List<ChunkAssembler.Write> compressed = new ArrayList<>();
            values.write(all, compressed);
            assemble(compressed);
            if (values instanceof ChunkStore store) {
                requireNonNull(assembler).finish(List.of(store));
            }
        }
        return values;
    }

    private DatasetValues layOut(DraftNode dataset, long[] expectedShape, boolean inRoot) {
        DatasetSpec spec = dataset.spec();
        // A dataset of the root may change after it is published, and then only the chunks that change are copied.
        boolean wantsChunks = spec.compressed() || spec.chunks().length > 0 || (inRoot && bytesOf(spec) > CHUNK_BYTES);
        if (expectedShape.length == 0 || !(spec.growable() || (wantsChunks && bytesOf(spec) > 0))) {
            return new ContiguousValues(space, spec);
        }
        long[] chunkShape = spec.chunks().length > 0
                ? requestedChunk(spec)
                : ChunkGrid.chooseShape(expectedShape, spec.type().size(), CHUNK_BYTES);
        return spec.compressed()
                ? new FilteredChunks(space, sizes, dataset, chunkShape)
                : new RawChunks(space, context.workers(), sizes, spec.type(), chunkShape);
    }

    /** Returns the chunk shape that the user asked for; HDF5 allows none beyond a dataset that cannot grow. */
    static long[] requestedChunk(DatasetSpec spec) {
        long[] chunk = spec.chunks().clone();
        for (int axis = 0; axis < chunk.length && !spec.growable(); axis++) {
            chunk[axis] = Math.min(chunk[axis], spec.shape().extent(axis));
        }
        return chunk;
    }

    private void assemble(List<ChunkAssembler.Write> compressed) {
        if (!compressed.isEmpty()) {
            if (assembler == null) {
                assembler = new ChunkAssembler(context.output(), spillPath, context.workers());
            }
            assembler.write(compressed);
        }
    }

    private void collectStores(DraftNode node, List<ChunkStore> stores) {
        if (open.get(node) instanceof ChunkStore store) {
            stores.add(store);
        }
        for (DraftNode child : node.children().values()) {
            collectStores(child, stores);
        }
    }

    private void forget(DraftNode node) {
        open.remove(node);
        release(node);
        for (DraftNode child : node.children().values()) {
            forget(child);
        }
    }

    private @Nullable Slab release(DraftNode dataset) {
        Slab all = held.remove(dataset);
        if (all != null) {
            heldBytes -= all.byteCount();
        }
        return all;
    }

    private static long bytesOf(DatasetSpec spec) {
        return spec.shape().count() * spec.type().size();
    }
}
