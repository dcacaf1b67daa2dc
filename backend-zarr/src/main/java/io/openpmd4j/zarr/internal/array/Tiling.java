package io.openpmd4j.zarr.internal.array;

import io.openpmd4j.data.Box;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.plan.BoxPattern;
import io.openpmd4j.internal.tree.DatasetSpec;
import java.util.Arrays;
import java.util.function.ToDoubleFunction;

/**
 * How a new array is cut up.
 *
 * @param chunk the unit of encoding
 * @param file what one file holds: a chunk, or a shard of whole chunks
 */
public record Tiling(long[] chunk, long[] file) {
    private static final long RAW_BYTES = 4 << 20;
    private static final long COMPRESSED_BYTES = 1 << 20;

    /** A compressed chunk is encoded whole however little of it a growing array comes to use. */
    private static final long COMPRESSED_GROWTH_BYTES = 256 << 10;

    /** Creating a file takes about as long as writing this much, and a chunk in a shard as long as the latter. */
    public static final long FILE_COST = 32 << 10;

    private static final long INNER_CHUNK_COST = 2 << 10;

    private static final long MAX_SHARDED_CHUNK_BYTES = 256 << 10;
    private static final long MIN_SHARDED_CHUNKS = 500;
    private static final long SHARD_BYTES = 16 << 20;

    /** Each load reads the whole index of a shard. */
    private static final long MAX_CHUNKS_IN_SHARD = 4096;

    private static final int INDEX_ENTRY_BYTES = 16;

    /** Chooses from the declaration alone, so that several writers choose alike. */
    public static Tiling of(DatasetSpec spec) {
        long[] chunk = denseChunk(spec, spec.growable());
        return new Tiling(chunk, requestedShard(spec, chunk));
    }

    /** Chooses for an array of the root, which has no shards because each change would copy one. */
    public static Tiling ofRoot(DatasetSpec spec) {
        long[] chunk = denseChunk(spec, spec.growable());
        return new Tiling(chunk, chunk);
    }

    /** Chooses for an array of an iteration, from its first boxes. */
    public static Tiling of(BoxPattern first) {
        DatasetSpec spec = first.spec();
        boolean dense = first.isDense();
        if (dense || spec.chunks().length > 0) {
            return around(denseChunk(spec, spec.growable() && !first.complete()), first, dense);
        }
        // Small chunks waste less room, but shards of them may cover too little to save any file.
        Tiling best = null;
        for (long chunkCost = FILE_COST; best == null || chunkCost >= INNER_CHUNK_COST; chunkCost /= 4) {
            Tiling tiling =
                    around(first.suitedChunk(spec.encoded() ? COMPRESSED_BYTES : RAW_BYTES, chunkCost), first, false);
            best = best == null || tiling.costOf(first) < best.costOf(first) ? tiling : best;
        }
        return best;
    }

    public boolean isSharded() {
        return !Arrays.equals(chunk, file);
    }

    private static Tiling around(long[] chunk, BoxPattern first, boolean dense) {
        return new Tiling(
                chunk,
                first.spec().shards().length > 0
                        ? requestedShard(first.spec(), chunk)
                        : suitedShard(first, dense, chunk));
    }

    private double costOf(BoxPattern boxes) {
        return boxes.touchedChunks(chunk)
                        * (ChunkGrid.product(chunk) * boxes.spec().type().size() + INNER_CHUNK_COST)
                + boxes.touchedChunks(file) * (FILE_COST + INDEX_ENTRY_BYTES * ChunkGrid.countOver(file, chunk));
    }

    private static long[] denseChunk(DatasetSpec spec, boolean grows) {
        long[] chunk = spec.shape().extent();
        if (spec.chunks().length > 0) {
            for (int axis = 0; axis < chunk.length; axis++) {
                chunk[axis] =
                        spec.growable() ? spec.chunks()[axis] : Math.min(spec.chunks()[axis], Math.max(1, chunk[axis]));
            }
            return chunk;
        }
        int size = spec.type().size();
        long target = spec.encoded() ? COMPRESSED_BYTES : RAW_BYTES;
        if (spec.shape().count() == 0 || spec.shape().count() > target / size) {
            chunk = ChunkGrid.chooseShape(chunk, size, target);
        }
        if (grows && chunk.length > 0) {
            // A small first piece says nothing of the final length, and must not lead to a million files.
            long rowBytes = Box.whole(chunk).count() / chunk[0] * size;
            chunk[0] = Math.max(chunk[0], (spec.encoded() ? COMPRESSED_GROWTH_BYTES : RAW_BYTES) / rowBytes);
        }
        return chunk;
    }

    private static long[] requestedShard(DatasetSpec spec, long[] chunk) {
        long[] shard = chunk.clone();
        boolean off = Arrays.equals(spec.shards(), spec.chunks());
        for (int axis = 0; axis < spec.shards().length && !off; axis++) {
            long wanted = spec.growable()
                    ? spec.shards()[axis]
                    : Math.min(spec.shards()[axis], spec.shape().extent(axis));
            shard[axis] *= Math.max(1, (wanted - 1) / chunk[axis] + 1);
        }
        return shard;
    }

    /** Doubles one axis at a time, each time the one that leaves the fewest files, and takes the cheapest shape on the way. */
    private static long[] suitedShard(BoxPattern first, boolean dense, long[] chunk) {
        double chunkBytes = ChunkGrid.product(chunk) * first.spec().type().size();
        long[] shape = first.expectedShape(first.complete() ? 0 : 4 * SHARD_BYTES);
        ToDoubleFunction<long[]> files = file -> dense ? ChunkGrid.countOver(shape, file) : first.touchedChunks(file);
        if (chunkBytes > MAX_SHARDED_CHUNK_BYTES || first.boxes().isEmpty()) {
            return chunk;
        }
        double chunks = files.applyAsDouble(chunk);
        long[] best = chunk;
        double lowest = chunks * FILE_COST;
        long[] shard = chunk;
        for (long cells = 2; chunks >= MIN_SHARDED_CHUNKS && cells <= MAX_CHUNKS_IN_SHARD; cells *= 2) {
            long[] smaller = shard;
            double fewest = Double.POSITIVE_INFINITY;
            for (int axis = chunk.length - 1; axis >= 0; axis--) {
                long[] doubled = smaller.clone();
                doubled[axis] *= 2;
                if (smaller[axis] < shape[axis]
                        && doubled[axis] <= Integer.MAX_VALUE
                        && files.applyAsDouble(doubled) < fewest) {
                    fewest = files.applyAsDouble(doubled);
                    shard = doubled;
                }
            }
            double cost = fewest * (double) (FILE_COST + INDEX_ENTRY_BYTES * cells);
            if (cost < lowest && chunks / fewest * chunkBytes <= SHARD_BYTES) {
                lowest = cost;
                best = shard;
            }
        }
        return best;
    }
}
