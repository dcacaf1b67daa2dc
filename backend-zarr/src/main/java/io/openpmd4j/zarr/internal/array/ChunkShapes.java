package io.openpmd4j.zarr.internal.array;

import io.openpmd4j.data.Box;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.tree.DatasetSpec;

/** Chooses the chunks of a new array. Every chunk is a file, and the unit of parallel work. */
public final class ChunkShapes {
    private static final long RAW_BYTES = 4 << 20;
    private static final long COMPRESSED_BYTES = 1 << 20;

    /** A compressed chunk is encoded whole however little of it a growing array comes to use. */
    private static final long COMPRESSED_GROWTH_BYTES = 256 << 10;

    private ChunkShapes() {}

    public static long[] choose(DatasetSpec spec) {
        long[] chunk = spec.shape().extent();
        if (spec.chunks().length > 0) {
            for (int axis = 0; axis < chunk.length; axis++) {
                chunk[axis] =
                        spec.growable() ? spec.chunks()[axis] : Math.min(spec.chunks()[axis], Math.max(1, chunk[axis]));
            }
            return chunk;
        }
        int size = spec.type().size();
        long target = spec.compressed() ? COMPRESSED_BYTES : RAW_BYTES;
        if (spec.shape().count() == 0 || spec.shape().count() > target / size) {
            chunk = ChunkGrid.chooseShape(chunk, size, target);
        }
        if (spec.growable() && chunk.length > 0) {
            // A small first piece says nothing of the final length, and must not lead to a million files.
            long rowBytes = Box.whole(chunk).count() / chunk[0] * size;
            chunk[0] = Math.max(chunk[0], (spec.compressed() ? COMPRESSED_GROWTH_BYTES : RAW_BYTES) / rowBytes);
        }
        return chunk;
    }
}
