package io.openpmd4j.internal.plan;

import io.openpmd4j.data.Box;
import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.array.ChunkGrid;
import java.util.List;

/**
 * Where the values of one dataset go, once its format has chosen a layout. The planner works in the chunks of its grid,
 * which for a layout without chunks are only windows onto it.
 */
public interface ChunkStore {
    ChunkGrid grid();

    /**
     * Lays values over what some chunks hold, which is zeros at first. Threads call it at once, for different chunks. Most
     * chunks come once and whole; one comes again only if its elements are stored again, or the dataset grows.
     */
    void put(List<Layers> chunks);

    /** Whether the layout can take this box as it is, so that nothing is gained by sorting it into chunks. */
    default boolean takesWhole(Box box, Box dataset) {
        return false;
    }

    /** Whether a chunk leaves alone what it has no box for, so that a box in the same chunk can be taken whole beside it. */
    default boolean keepsBoxesApart() {
        return false;
    }

    /** Stores such a box, or adds the jobs that will. */
    default void takeWhole(BoxValues values, List<Runnable> jobs) {
        throw new UnsupportedOperationException();
    }

    /** Returns the work of storing a chunk of this size, as the bytes that could be copied in that time. */
    default long cost(long bytes) {
        return bytes;
    }
}
