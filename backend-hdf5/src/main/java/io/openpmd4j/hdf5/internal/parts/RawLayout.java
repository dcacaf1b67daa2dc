package io.openpmd4j.hdf5.internal.parts;

import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import io.openpmd4j.data.Box;
import io.openpmd4j.internal.array.Boxes;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.array.Runs;
import io.openpmd4j.internal.bulk.RawArray;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.wire.WireInput;
import io.openpmd4j.internal.wire.WireOutput;
import java.util.List;

/**
 * A range of the file with a place for every element of an uncompressed dataset, so that each writer knows where its own go.
 *
 * @param chunk the shape of the chunks, which follow each other in row-major order; empty if the dataset is contiguous
 */
record RawLayout(DatasetSpec spec, long[] chunk, long address) {
    static final int CHUNK_BYTES = 1 << 20;

    /** A run of this size is worth a system call of its own. */
    private static final int LONG_RUN_BYTES = 64 << 10;

    private static final int MIN_CHUNK_BYTES = 16 << 10;

    /**
     * Returns the chunk shape for a dataset whose first writer has these boxes. It is empty, unless their rows would lie
     * apart and they look like the tiles of an even decomposition: each writer then fills whole chunks.
     */
    static long[] chunkFor(DatasetSpec spec, List<Box> tiles, List<Box> joined) {
        RawLayout contiguous = new RawLayout(spec, new long[0], 0);
        if (joined.stream().allMatch(box -> contiguous.meanRunBytes(box) >= LONG_RUN_BYTES)) {
            return new long[0];
        }
        Box shape = spec.shape();
        long[] chunk = new long[shape.rank()];
        for (int axis = 0; axis < chunk.length; axis++) {
            long extent = shape.extent(axis);
            long step = extent;
            long longest = 0;
            for (Box tile : tiles) {
                step = LongMath.gcd(LongMath.gcd(step, tile.offset(axis)), tile.extent(axis));
                longest = Math.max(longest, tile.extent(axis));
            }
            chunk[axis] = step >= longest / 2.0 ? step : extent;
        }
        int size = spec.type().size();
        for (int axis = 0; axis < chunk.length; axis++) {
            while (chunk[axis] > 1 && ChunkGrid.product(chunk) * size > CHUNK_BYTES) {
                chunk[axis] = (chunk[axis] + 1) / 2;
            }
        }
        boolean useful = ChunkGrid.product(chunk) * size >= MIN_CHUNK_BYTES && !Boxes.isOneRun(Box.whole(chunk), shape);
        return useful ? chunk : new long[0];
    }

    static RawLayout read(DatasetSpec spec, WireInput in) {
        return new RawLayout(spec, in.numbers(), in.number());
    }

    byte[] toBytes() {
        return new WireOutput().numbers(chunk).number(address).toBytes();
    }

    /** Returns the size of the range, which may be more than a file can hold. */
    double bytes() {
        return chunk.length == 0
                ? (double) spec.byteCount()
                : ChunkGrid.countOver(spec.shape().extent(), chunk)
                        * ChunkGrid.product(chunk)
                        * spec.type().size();
    }

    /** Returns the row-major arrays of the file that have some of a box. */
    List<RawArray> arraysOf(Box box) {
        return chunk.length == 0
                ? List.of(arrayOf(box))
                : Lists.transform(new ChunkGrid(chunk).chunksOf(box), this::arrayOf);
    }

    /** Returns the array that has the first element of a box. */
    RawArray arrayOf(Box box) {
        if (chunk.length == 0) {
            return new RawArray(address, spec.shape());
        }
        ChunkGrid grid = new ChunkGrid(chunk);
        long[] cell = grid.cellOf(box);
        long number = 0;
        for (int axis = 0; axis < cell.length; axis++) {
            number = number * ((spec.shape().extent(axis) - 1) / chunk[axis] + 1) + cell[axis];
        }
        Box whole = grid.chunkAt(cell);
        return new RawArray(address + number * whole.count() * spec.type().size(), whole);
    }

    /** Returns how much of a box one system call would write. */
    long meanRunBytes(Box box) {
        long runs = 0;
        for (RawArray array : arraysOf(box)) {
            Box piece = box.intersection(array.box());
            runs += piece.count() / new Runs(piece, piece, array.box()).length();
        }
        return box.count() * spec.type().size() / runs;
    }
}
