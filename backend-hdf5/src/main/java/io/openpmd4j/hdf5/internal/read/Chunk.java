package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.hdf5.internal.structure.Cursor;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;
import org.jspecify.annotations.Nullable;

/**
 * Where one chunk is stored.
 *
 * @param size its bytes in the file
 * @param skippedFilters has bit n set if filter n of the pipeline was not applied to it
 */
record Chunk(long address, long size, int skippedFilters) {
    /**
     * Parses an entry of the newer indexes, which takes the rest of the cursor; null if the chunk is not stored.
     *
     * <pre>address  [filtered: size:1..8  skippedFilters:u32]</pre>
     */
    static @Nullable Chunk parse(Cursor entry, ChunkGeometry geometry) {
        long address = entry.address();
        if (address == Hdf5File.UNDEFINED) {
            return null;
        }
        if (entry.remaining() == 0) {
            return new Chunk(address, geometry.chunkBytes(), 0);
        }
        int sizeWidth = entry.remaining() - 4;
        if (sizeWidth < 1 || sizeWidth > 8) {
            throw entry.damaged("the size of a chunk has " + sizeWidth + " bytes");
        }
        return new Chunk(address, entry.unsigned(sizeWidth), (int) entry.u32());
    }
}
