package io.openpmd4j.hdf5.internal.write;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.bulk.ChunkAssembler;
import io.openpmd4j.internal.bulk.RawArray;
import io.openpmd4j.internal.concurrent.Workers;
import java.util.ArrayList;
import java.util.List;

/** Values in uncompressed chunks. The first write to a chunk reserves all of it, so nothing waits in memory. */
final class RawChunks implements DatasetValues {
    private final FileSpace space;
    private final Workers workers;
    private final int nodeCapacity;
    private final ChunkGrid grid;
    private final ChunkIndexWriter index;
    private final int chunkBytes;

    /** Chunks that start before this address are published. */
    private long publishedEnd;

    RawChunks(FileSpace space, Workers workers, NodeSizes sizes, DataType type, long[] chunkShape) {
        this.space = space;
        this.workers = workers;
        nodeCapacity = sizes.chunkChildren();
        grid = new ChunkGrid(chunkShape);
        index = new ChunkIndexWriter(chunkShape, type.size());
        chunkBytes = Math.toIntExact(Box.whole(chunkShape).count() * type.size());
    }

    @Override
    public void write(Slab data, List<ChunkAssembler.Write> compressed) {
        List<RawArray> targets = new ArrayList<>();
        for (Box chunk : grid.chunksOf(data.box())) {
            targets.add(new RawArray(space.file(), writableAddress(chunk), chunk));
        }
        workers.forEach(targets, data.byteCount(), target -> target.write(data));
    }

    @Override
    public void describe(Header header) {
        publishedEnd = space.end();
        index.write(header, nodeCapacity);
    }

    private long writableAddress(Box chunk) {
        ChunkIndexWriter.Entry stored = index.get(chunk);
        if (stored != null && stored.address() >= publishedEnd) {
            return stored.address();
        }
        long address = stored == null ? space.reserve(chunkBytes) : space.copy(stored.address(), chunkBytes);
        index.put(chunk, address, chunkBytes);
        return address;
    }
}
