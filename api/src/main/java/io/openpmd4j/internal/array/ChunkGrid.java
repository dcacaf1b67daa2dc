package io.openpmd4j.internal.array;

import io.openpmd4j.data.Box;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.memory.LongMap;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;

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
        while (product(chunk) > (double) limit) {
            int cut = 0;
            for (int axis = 1; axis < chunk.length && chunk[0] <= 4; axis++) {
                cut = chunk[axis] > chunk[cut] ? axis : cut;
            }
            chunk[cut] = (chunk[cut] + 1) / 2;
        }
        return chunk;
    }

    /** Chooses a chunk of at most {@code targetBytes} that is one run of the row-major array. */
    public static long[] chooseRun(long[] shape, int elementBytes, long targetBytes) {
        long[] chunk = new long[shape.length];
        long room = targetBytes / elementBytes;
        for (int axis = chunk.length - 1; axis >= 0; axis--) {
            chunk[axis] = Math.max(1, Math.min(shape[axis], room));
            room /= Math.max(1, shape[axis]);
        }
        return chunk;
    }

    /** Returns how many chunks cover a shape. */
    public static double countOver(long[] shape, long[] chunk) {
        double count = 1;
        for (int axis = 0; axis < shape.length; axis++) {
            long along = (shape[axis] + chunk[axis] - 1) / chunk[axis];
            count *= (double) along;
        }
        return count;
    }

    /** Multiplies extents, without overflow. */
    public static double product(long[] extents) {
        double product = 1;
        for (long extent : extents) {
            product *= (double) extent;
        }
        return product;
    }

    /** Returns the boxes that touch each chunk, in their own order, with the chunks in row-major order. */
    public <T extends BoxValues> SortedMap<Box, List<T>> byChunk(List<T> values) {
        SortedMap<Box, List<T>> byChunk = new TreeMap<>(Boxes::compare);
        if (values.isEmpty()) {
            return byChunk;
        }
        Box bounds = Boxes.around(values);
        int rank = chunkShape.length;
        LongMap numbers = new LongMap();
        List<List<T>> lists = new ArrayList<>();
        long[] cell = new long[rank];
        for (T one : values) {
            Box box = one.box();
            for (int axis = 0; axis < rank; axis++) {
                cell[axis] = box.offset(axis) / chunkShape[axis];
            }
            for (boolean more = true; more; more = advance(cell, box)) {
                long key = 0;
                for (int axis = 0; axis < rank; axis++) {
                    key = key * bounds.end(axis) + cell[axis];
                }
                long number = numbers.get(key);
                if (number == LongMap.NONE) {
                    number = lists.size();
                    numbers.put(key, number);
                    lists.add(new ArrayList<>(1));
                    byChunk.put(chunkAt(cell), lists.get((int) number));
                }
                lists.get((int) number).add(one);
            }
        }
        return byChunk;
    }

    /** Moves to the next cell that a box touches; false after the last. */
    private boolean advance(long[] cell, Box box) {
        for (int axis = cell.length - 1; axis >= 0; axis--) {
            if (++cell[axis] * chunkShape[axis] < box.end(axis)) {
                return true;
            }
            cell[axis] = box.offset(axis) / chunkShape[axis];
        }
        return false;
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
