package io.openpmd4j.internal.bulk;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.array.ChunkGrid;
import java.nio.ByteBuffer;

/** Where the chunks of one compressed dataset go. Called from several threads at once, for different chunks. */
public interface ChunkStore {
    DataType type();

    ChunkGrid grid();

    /** The box of the dataset as it is now; it may grow between calls. */
    Box dataset();

    /** Whether the dataset may still grow, so that a chunk at its edge is not yet complete. */
    boolean growable();

    /** Encodes and stores a whole chunk from a heap buffer of little-endian elements, replacing an earlier copy. */
    void put(Box chunk, ByteBuffer elements);

    /** Decodes the stored copy of a chunk into a heap buffer; false if there is none. */
    boolean get(Box chunk, ByteBuffer elements);
}
