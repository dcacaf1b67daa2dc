package io.openpmd4j.hdf5.internal.write;

import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.bulk.ChunkAssembler;
import java.util.List;

/** The values of one dataset on their way into the file. */
interface DatasetValues {
    /** Stores a box; it may also be queued in {@code compressed}, which the caller then hands to the assembler. */
    void write(Slab data, List<ChunkAssembler.Write> compressed);

    /**
     * Stores the index, if any, and adds the messages that say where the values are. What is stored so far is then about
     * to be published, so that a later write changes a copy of it.
     */
    void describe(Header header);

    default boolean isChunked() {
        return true;
    }
}
