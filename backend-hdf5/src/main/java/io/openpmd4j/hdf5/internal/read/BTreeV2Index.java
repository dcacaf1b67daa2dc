package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.hdf5.internal.structure.BTreeV2;
import io.openpmd4j.hdf5.internal.structure.Cursor;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Chunks in a {@link BTreeV2}, sorted by their cells; used when several axes are unlimited.
 *
 * <pre>record = entry  cell:u64[rank]</pre>
 */
final class BTreeV2Index implements ChunkIndex {
    private static final int PLAIN_CHUNKS = 10;
    private static final int FILTERED_CHUNKS = 11;

    private final ChunkGeometry geometry;
    private final BTreeV2 tree;
    private final int entryBytes;

    BTreeV2Index(Hdf5File file, long address, ChunkGeometry geometry, boolean filtered) {
        this.geometry = geometry;
        tree = new BTreeV2(file, address, filtered ? FILTERED_CHUNKS : PLAIN_CHUNKS);
        entryBytes = tree.recordBytes() - 8 * geometry.rank();
    }

    @Override
    public @Nullable Chunk find(long[] cell) {
        List<Cursor> records = tree.find(record -> Arrays.compare(cellOf(record), cell));
        return records.isEmpty() ? null : Chunk.parse(records.get(0).part(entryBytes, "chunk index"), geometry);
    }

    @Override
    public void forEachCell(Consumer<long[]> visitor) {
        tree.forEach(record -> visitor.accept(cellOf(record)));
    }

    private long[] cellOf(Cursor record) {
        record.seek(entryBytes);
        long[] cell = new long[geometry.rank()];
        for (int axis = 0; axis < cell.length; axis++) {
            cell[axis] = record.unsigned(8);
        }
        return cell;
    }
}
