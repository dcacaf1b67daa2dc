package io.openpmd4j.hdf5.internal.write;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.bulk.ChunkAssembler;
import io.openpmd4j.internal.bulk.ChunkStore;
import io.openpmd4j.internal.codec.Codec;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.tree.DraftNode;
import java.nio.ByteBuffer;
import java.util.List;

/** Values in compressed chunks, each appended to the file when the assembler has it whole. */
final class FilteredChunks implements DatasetValues, ChunkStore {
    private final FileSpace space;
    private final int nodeCapacity;
    private final DraftNode dataset;
    private final ChunkGrid grid;
    private final ChunkIndexWriter index;
    private final FilterPipeline filters;

    FilteredChunks(FileSpace space, NodeSizes sizes, DraftNode dataset, long[] chunkShape) {
        this.space = space;
        this.dataset = dataset;
        nodeCapacity = sizes.chunkChildren();
        grid = new ChunkGrid(chunkShape);
        int elementBytes = dataset.spec().type().size();
        index = new ChunkIndexWriter(chunkShape, elementBytes);
        filters = new FilterPipeline(dataset.spec().compression(), elementBytes);
    }

    @Override
    public void write(Slab data, List<ChunkAssembler.Write> compressed) {
        compressed.add(new ChunkAssembler.Write(this, data));
    }

    @Override
    public void describe(Header header) {
        filters.describe(header);
        index.write(header, nodeCapacity);
    }

    @Override
    public DataType type() {
        return dataset.spec().type();
    }

    @Override
    public ChunkGrid grid() {
        return grid;
    }

    @Override
    public Box dataset() {
        return dataset.spec().shape();
    }

    @Override
    public boolean growable() {
        return dataset.spec().growable();
    }

    @Override
    public void put(Box chunk, ByteBuffer elements) {
        Codec codec = filters.codec();
        try (PooledBuffer scratch = PooledBuffer.heap(codec.maxEncodedSize(elements.remaining()))) {
            ByteBuffer encoded = scratch.buffer();
            codec.encode(elements, encoded);
            int size = encoded.flip().remaining();
            index.put(chunk, space.append(encoded), size);
        }
    }

    @Override
    public boolean get(Box chunk, ByteBuffer elements) {
        ChunkIndexWriter.Entry stored = index.get(chunk);
        if (stored == null) {
            return false;
        }
        try (PooledBuffer scratch = PooledBuffer.heap(stored.size())) {
            space.file().read(scratch.buffer(), stored.address());
            filters.codec().decode(scratch.buffer().flip(), elements);
        }
        return true;
    }
}
