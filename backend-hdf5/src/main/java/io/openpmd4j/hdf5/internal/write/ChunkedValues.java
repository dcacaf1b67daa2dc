package io.openpmd4j.hdf5.internal.write;

import io.openpmd4j.data.Box;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.bulk.RawArray;
import io.openpmd4j.internal.codec.Codec;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.plan.Layers;
import io.openpmd4j.internal.storage.MergingFile;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.KeptPart;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Values in chunks. Each goes to the end of the file, compressed or not. */
final class ChunkedValues implements DatasetValues {
    /** Compressing takes about this many times as long as copying. */
    private static final int FILTER_COST = 8;

    private final FileSpace space;
    private final DraftNode dataset;
    private final ChunkGrid grid;
    private final ChunkIndexWriter index;
    private final @Nullable FilterPipeline filters;

    /** Chunks that start before this address are published, with the elements of this shape. */
    private long publishedEnd;

    private Box publishedShape;

    ChunkedValues(FileSpace space, DraftNode dataset, ChunkIndexWriter index) {
        this.space = space;
        this.dataset = dataset;
        this.index = index;
        DatasetSpec spec = dataset.spec();
        grid = new ChunkGrid(index.chunkShape());
        filters = FilterPipeline.of(spec);
        publishedShape = spec.shape();
    }

    @Override
    public ChunkGrid grid() {
        return grid;
    }

    @Override
    public long cost(long bytes) {
        return filters == null ? bytes : bytes * FILTER_COST;
    }

    @Override
    public void put(List<Layers> chunks) {
        for (Layers chunk : chunks) {
            if (filters == null) {
                putRaw(chunk);
            } else {
                putFiltered(chunk, filters.codec());
            }
        }
    }

    /** Adds a chunk of the stored dataset that this one replaces. */
    void keep(KeptPart chunk) {
        index.put(chunk.box(), chunk.position(), chunk.length());
    }

    @Override
    public void describe(Header header) {
        if (filters != null) {
            filters.describe(header);
        }
        publishedEnd = space.end();
        publishedShape = dataset.spec().shape();
        index.write(header);
    }

    private void putRaw(Layers chunk) {
        int bytes = Math.toIntExact(chunk.byteCount());
        ChunkIndexWriter.Entry stored = index.get(chunk.box());
        if (stored == null && bytes <= MergingFile.MAX_MERGED_BYTES) {
            index.put(chunk.box(), space.append(chunk), bytes);
            return;
        }
        long address;
        // Rows that are appended lie where no reader looks yet.
        if (stored != null
                && (stored.address() >= publishedEnd || chunk.bounds().offset(0) >= publishedShape.extent(0))) {
            address = stored.address();
        } else {
            address = stored == null || chunk.isCovered() ? space.reserve(bytes) : space.copy(stored.address(), bytes);
            index.put(chunk.box(), address, bytes);
        }
        chunk.write(space.file(), new RawArray(address, chunk.box()), stored != null);
    }

    private void putFiltered(Layers chunk, Codec codec) {
        ChunkIndexWriter.Entry stored = index.get(chunk.box());
        try (PooledBuffer elements = chunk.gather(stored == null ? null : room -> decode(stored, codec, room));
                PooledBuffer scratch =
                        PooledBuffer.heap(codec.maxEncodedSize(elements.buffer().remaining()))) {
            ByteBuffer encoded = scratch.buffer();
            codec.encode(elements.buffer(), encoded);
            int size = encoded.flip().remaining();
            index.put(chunk.box(), space.append(encoded), size);
        }
    }

    private void decode(ChunkIndexWriter.Entry stored, Codec codec, ByteBuffer elements) {
        try (PooledBuffer scratch = PooledBuffer.heap(stored.size())) {
            space.file().read(scratch.buffer(), stored.address());
            codec.decode(scratch.buffer().flip(), elements);
        }
    }
}
