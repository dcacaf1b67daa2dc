package io.openpmd4j.internal.plan;

import io.openpmd4j.data.Box;
import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.array.Boxes;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.tree.DatasetSpec;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The first boxes of a dataset, from which its layout is chosen.
 *
 * @param boxes empty only if nothing was ever stored
 * @param complete whether no more will come, and the shape is final
 */
public record BoxPattern(DatasetSpec spec, List<BoxValues> boxes, boolean complete) {
    /** Whatever is stored of a smaller dataset, chunks would cost as much as they save. */
    private static final int SMALL_BYTES = 64 << 10;

    /** Boxes that look scattered may be the start of a dense dataset, whose chunks must not come to millions. */
    private static final int MIN_OPEN_CHUNK_BYTES = 32 << 10;

    private static final int MAX_SAMPLES = 512;

    /** Returns the shape, grown along its first axis to at least this many bytes if it can grow. */
    public long[] expectedShape(long bytes) {
        long[] shape = spec.shape().extent();
        if (spec.growable() && shape.length > 0 && spec.byteCount() > 0 && spec.byteCount() < bytes) {
            shape[0] = bytes / (spec.byteCount() / shape[0]);
        }
        return shape;
    }

    public long storedBytes() {
        long bytes = 0;
        for (BoxValues values : boxes) {
            bytes += values.byteCount();
        }
        return bytes;
    }

    /** Whether the dataset is filled, or is being filled in an order that suits a row-major layout. */
    public boolean isDense() {
        long stored = storedBytes();
        if (boxes.isEmpty() || spec.byteCount() <= SMALL_BYTES || stored >= spec.byteCount() / (complete ? 2 : 8)) {
            return true;
        }
        return !complete
                && stored
                        >= Boxes.runAround(Boxes.around(boxes), spec.shape()).count()
                                * spec.type().size()
                                / 2;
    }

    /**
     * Returns the chunk shape that stores these boxes most cheaply. From one element on, axes are doubled one by one, each time
     * the one that saves the most chunks. Powers of two tend to end where tiles do.
     *
     * @param chunkCost what each chunk costs beyond its size, in bytes
     */
    public long[] suitedChunk(long maxBytes, long chunkCost) {
        Box bounds = Boxes.around(boxes);
        long[] chunk = new long[bounds.rank()];
        Arrays.fill(chunk, 1);
        long[] best = chunk;
        double lowest = Double.POSITIVE_INFINITY;
        for (;
                chunk != null && ChunkGrid.product(chunk) * spec.type().size() <= (double) maxBytes;
                chunk = doubled(chunk, bounds)) {
            double bytes = ChunkGrid.product(chunk) * spec.type().size();
            double cost = touchedChunks(chunk, bounds) * (bytes + (double) chunkCost);
            if (!complete && bytes < MIN_OPEN_CHUNK_BYTES) {
                best = chunk;
            } else if (cost < lowest) {
                lowest = cost;
                best = chunk;
            }
        }
        return best;
    }

    /** Estimates how many chunks of this shape the boxes touch. */
    public double touchedChunks(long[] chunk) {
        return touchedChunks(chunk, Boxes.around(boxes));
    }

    /** Returns null once the chunk is the whole dataset. Among equally good axes the shortest grows. */
    private long @Nullable [] doubled(long[] chunk, Box bounds) {
        long[] best = null;
        double fewest = Double.POSITIVE_INFINITY;
        long shortest = Long.MAX_VALUE;
        for (int axis = chunk.length - 1; axis >= 0; axis--) {
            long[] candidate = chunk.clone();
            candidate[axis] = Math.min(2 * chunk[axis], spec.shape().extent(axis));
            double touched = candidate[axis] > chunk[axis] ? touchedChunks(candidate, bounds) : Double.NaN;
            if (touched < fewest || (touched == fewest && chunk[axis] < shortest)) {
                fewest = touched;
                shortest = chunk[axis];
                best = candidate;
            }
        }
        return best;
    }

    /** Boxes that share a chunk count it several times, so the chunks around all of them are a second bound. */
    private double touchedChunks(long[] chunk, Box bounds) {
        return Math.min(cellsOfEach(chunk), cells(bounds, chunk));
    }

    private double cellsOfEach(long[] chunk) {
        int samples = Math.min(boxes.size(), MAX_SAMPLES);
        double cells = 0;
        for (int i = 0; i < samples; i++) {
            cells += cells(boxes.get((int) ((long) i * boxes.size() / samples)).box(), chunk);
        }
        return cells * boxes.size() / samples;
    }

    private static double cells(Box box, long[] chunk) {
        double cells = 1;
        for (int axis = 0; axis < chunk.length; axis++) {
            long along = (box.end(axis) - 1) / chunk[axis] - box.offset(axis) / chunk[axis] + 1;
            cells *= (double) along;
        }
        return cells;
    }
}
