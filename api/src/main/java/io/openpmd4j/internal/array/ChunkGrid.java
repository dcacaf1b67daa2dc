package io.openpmd4j.internal.array;

import io.openpmd4j.data.Box;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Divides an array into equal chunks. A chunk is named by its box, which at the array's edge reaches beyond it. */
public final class ChunkGrid {
    private final long[] chunkShape;

    public ChunkGrid(long[] chunkShape) {
        this.chunkShape = chunkShape.clone();
    }

    /**
     * Chooses a chunk of at most {@code targetBytes}. Whole rows are kept together, so that a chunk is one run of the
     * caller's array, until the chunk would be a single plane; from there on the longest axis is halved, so that slices
     * across any axis touch few chunks. An axis of extent 0 is taken to be one that will grow.
     */
    public static long[] chooseShape(long[] shape, int elementBytes, long targetBytes) {
        long limit = Math.max(1, targetBytes / elementBytes);
        long[] chunk = shape.clone();
        for (int axis = 0; axis < chunk.length; axis++) {
            // Nothing says how far it will grow, and a chunk is stored whole however little it holds.
            chunk[axis] = shape[axis] == 0 ? Math.min(limit, 16384) : shape[axis];
        }
        while (Arrays.stream(chunk).asDoubleStream().reduce(1, (a, b) -> a * b) > (double) limit) {
            int cut = 0;
            for (int axis = 1; axis < chunk.length && chunk[0] <= 4; axis++) {
                cut = chunk[axis] > chunk[cut] ? axis : cut;
            }
            chunk[cut] = (chunk[cut] + 1) / 2;
        }
        return chunk;
    }

    public long[] chunkShape() {
        return chunkShape.clone();
    }

    /** Returns the chunk at a position in the grid. */
    public Box chunkAt(long[] cell) {
        long[] offset = new long[cell.length];
        for (int axis = 0; axis < cell.length; axis++) {
            offset[axis] = cell[axis] * chunkShape[axis];
        }
        return Box.of(offset, chunkShape);
    }

    /** Returns a chunk's position in the grid. */
    public long[] cellOf(Box chunk) {
        long[] cell = new long[chunkShape.length];
        for (int axis = 0; axis < cell.length; axis++) {
            cell[axis] = chunk.offset(axis) / chunkShape[axis];
        }
        return cell;
    }

    /** Returns the chunks that a region touches, in row-major order. The list takes no memory. */
    public List<Box> chunksOf(Box region) {
        if (region.count() == 0) {
            return List.of();
        }
        long[] first = cellOf(region);
        long[] counts = new long[first.length];
        for (int axis = 0; axis < first.length; axis++) {
            counts[axis] = (region.end(axis) - 1) / chunkShape[axis] - first[axis] + 1;
        }
        long total = Box.whole(counts).count();
        if (total > Integer.MAX_VALUE) {
            throw new UnsupportedFeatureException(region + " touches " + total + " chunks; the limit is 2^31");
        }
        return new AbstractList<>() {
            @Override
            public Box get(int index) {
                long rest = Objects.checkIndex(index, size());
                long[] cell = new long[first.length];
                for (int axis = cell.length - 1; axis >= 0; axis--) {
                    cell[axis] = first[axis] + rest % counts[axis];
                    rest /= counts[axis];
                }
                return chunkAt(cell);
            }

            @Override
            public int size() {
                return (int) total;
            }
        };
    }
}
