package io.openpmd4j.hdf5.internal.read;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the chunks of a dataset (section VII), reading only the parts of the index that it needs. Thread-safe. */
interface ChunkIndex {
    /** Returns the chunk of a cell of the dataset, or null if it was never written. */
    @Nullable
    Chunk find(long[] cell);

    /** Visits the cells of all stored chunks. Some may lie outside the dataset. */
    void forEachCell(Consumer<long[]> visitor);

    /** The dataset is one chunk, which the layout message describes. */
    record Single(Chunk chunk, int rank) implements ChunkIndex {
        @Override
        public Chunk find(long[] cell) {
            return chunk;
        }

        @Override
        public void forEachCell(Consumer<long[]> visitor) {
            visitor.accept(new long[rank]);
        }
    }
}
