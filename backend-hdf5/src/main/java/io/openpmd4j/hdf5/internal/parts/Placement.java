package io.openpmd4j.hdf5.internal.parts;

import io.openpmd4j.data.Box;
import java.util.List;

/**
 * Where the values of a dataset are in the file.
 *
 * @param chunkShape empty if it is contiguous
 * @param address that of a contiguous dataset
 */
public record Placement(long[] chunkShape, long address, List<StoredChunk> chunks) {
    /** A chunk, and its range of the file. */
    public record StoredChunk(Box box, long address, int bytes) {}
}
