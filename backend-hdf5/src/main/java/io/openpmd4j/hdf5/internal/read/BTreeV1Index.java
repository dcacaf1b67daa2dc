package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.hdf5.internal.structure.BTreeV1;
import io.openpmd4j.hdf5.internal.structure.Cursor;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Chunks in a {@link BTreeV1}, sorted by their offsets in elements.
 *
 * <pre>key = size:u32  skippedFilters:u32  offset:u64[rank]  zero:u64</pre>
 */
final class BTreeV1Index implements ChunkIndex {
    private final ChunkGeometry geometry;
    private final BTreeV1 tree;
    private final int keyBytes;

    BTreeV1Index(Hdf5File file, long address, ChunkGeometry geometry) {
        this.geometry = geometry;
        keyBytes = 16 + 8 * geometry.rank();
        tree = new BTreeV1(file, address, BTreeV1.CHUNKS, keyBytes);
    }

    @Override
    public @Nullable Chunk find(long[] cell) {
        Cursor entry = tree.find(key -> compare(key, cell) <= 0 ? -1 : 1);
        if (entry == null || compare(entry, cell) != 0) {
            return null;
        }
        long address = entry.seek(keyBytes).address();
        return new Chunk(address, entry.seek(0).u32(), (int) entry.u32());
    }

    @Override
    public void forEachCell(Consumer<long[]> visitor) {
        tree.forEach(entry -> {
            long[] cell = new long[geometry.rank()];
            entry.seek(8);
            for (int axis = 0; axis < cell.length; axis++) {
                cell[axis] = position(entry, axis);
            }
            visitor.accept(cell);
        });
    }

    private int compare(Cursor key, long[] cell) {
        key.seek(8);
        int order = 0;
        for (int axis = 0; axis < cell.length && order == 0; axis++) {
            order = Long.compare(position(key, axis), cell[axis]);
        }
        return order;
    }

    private long position(Cursor key, int axis) {
        long offset = key.unsigned(8);
        if (offset < 0 || offset % geometry.extent(axis) != 0) {
            throw key.damaged("a chunk starts at " + offset + ", not at a multiple of " + geometry.extent(axis));
        }
        return offset / geometry.extent(axis);
    }
}
