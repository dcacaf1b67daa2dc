package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.data.Box;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.array.ChunkGrid;

/** How chunks divide a dataset. A cell is the position of a chunk in their grid. */
final class ChunkGeometry {
    private final Dataspace space;
    private final long[] extent;
    private final long chunkBytes;
    private final Box cells;

    ChunkGeometry(Dataspace space, long[] extent, long elementBytes) {
        this.space = space;
        this.extent = extent;
        if ((double) Box.whole(extent).count() * (double) elementBytes >= 0x1p62) {
            throw new DamagedDataException("damaged HDF5 dataset: a chunk has over 2^62 bytes");
        }
        chunkBytes = Box.whole(extent).count() * elementBytes;
        long[] counts = new long[extent.length];
        for (int axis = 0; axis < counts.length; axis++) {
            counts[axis] = chunksIn(space.shape().extent(axis), axis);
        }
        cells = Box.whole(counts);
    }

    /** Returns the same chunks of a dataset that is seen as bytes. */
    ChunkGeometry inBytes(long elementBytes) {
        return new ChunkGeometry(
                space.inBytes(elementBytes),
                Dataspace.inBytes(Box.whole(extent), elementBytes).extent(),
                1);
    }

    int rank() {
        return extent.length;
    }

    long extent(int axis) {
        return extent[axis];
    }

    /** The size of a chunk without filters. Chunks at the edge are stored whole. */
    long chunkBytes() {
        return chunkBytes;
    }

    ChunkGrid grid() {
        return new ChunkGrid(extent);
    }

    /** The cells of the dataset as large as it is now. */
    Box cells() {
        return cells;
    }

    boolean contains(long[] cell) {
        for (int axis = 0; axis < cell.length; axis++) {
            if (cell[axis] < 0 || cell[axis] >= cells.extent(axis)) {
                return false;
            }
        }
        return true;
    }

    /** Returns the numbering that the array indexes use, after checking how many axes are unlimited. */
    Numbering numbering(int unlimitedAxes) {
        int unlimited = 0;
        int slowest = 0;
        for (int axis = 0; axis < rank(); axis++) {
            if (space.maximum()[axis] == Dataspace.UNLIMITED) {
                unlimited++;
                slowest = axis;
            }
        }
        if (unlimited != unlimitedAxes) {
            throw new DamagedDataException("damaged HDF5 dataset: it has " + unlimited
                    + " unlimited axes, but its chunk index has " + unlimitedAxes);
        }
        long[] counts = cells.extent();
        for (int axis = 0; axis < rank(); axis++) {
            counts[axis] = axis == slowest ? counts[axis] : chunksIn(space.maximum()[axis], axis);
        }
        long end = Dataspace.box(counts).count();
        return new Numbering(counts, slowest, end);
    }

    private long chunksIn(long length, int axis) {
        return length == 0 ? 0 : (length - 1) / extent[axis] + 1;
    }

    /**
     * Numbers cells in row-major order of the largest grid that the dataset may grow to, but with an unlimited axis
     * moved to the front.
     *
     * @param end no cell of the present dataset has this number or a higher one
     */
    record Numbering(long[] counts, int slowest, long end) {
        long numberOf(long[] cell) {
            long number = cell[slowest];
            for (int axis = 0; axis < counts.length; axis++) {
                number = axis == slowest ? number : number * counts[axis] + cell[axis];
            }
            return number;
        }

        long[] cellOf(long number) {
            long[] cell = new long[counts.length];
            long rest = number;
            for (int axis = counts.length - 1; axis >= 0; axis--) {
                if (axis != slowest) {
                    cell[axis] = rest % counts[axis];
                    rest /= counts[axis];
                }
            }
            cell[slowest] = rest;
            return cell;
        }
    }
}
