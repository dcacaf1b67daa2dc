package io.openpmd4j.hdf5.internal.selection;

import io.openpmd4j.data.Box;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.array.Boxes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A selection that is stored block by block. libhdf5 stores even a plain stride that way, unless a newer format is asked for. */
final class BlockList {
    private final int rank;
    private final int count;

    /** For each block, its first element and then its last. */
    private final long[] corners;

    BlockList(int rank, long[] corners) {
        this.rank = rank;
        this.corners = corners;
        count = corners.length / (2 * rank);
    }

    /** Returns the selection's parts in row-major order, and tells {@code room} their number before it makes them. */
    List<Hyperslab> hyperslabs(LongConsumer room) {
        Hyperslab regular = count == 0 ? null : asOne();
        if (regular != null) {
            room.accept(1);
            return List.of(regular);
        }
        room.accept(count);
        List<Box> boxes = new ArrayList<>();
        for (int block = 0; block < count; block++) {
            boxes.add(boxOf(block));
        }
        boxes.sort(Boxes::compare);
        if (!followEachOther(boxes)) {
            // Blocks side by side take turns, row by row.
            List<Box> rows = new ArrayList<>();
            for (Box box : boxes) {
                room.accept(box.count() / box.extent(rank - 1));
                box.split(box.extent(rank - 1)).forEach(rows::add);
            }
            rows.sort(Boxes::compare);
            boxes = rows;
        }
        if (!followEachOther(boxes)) {
            throw new DamagedDataException("damaged HDF5 selection: its blocks overlap");
        }
        return boxes.stream().map(Hyperslab::of).toList();
    }

    /** Takes the spacing from the first blocks, and returns null unless all others keep to it. */
    private @Nullable Hyperslab asOne() {
        Axis[] axes = new Axis[rank];
        int period = 1;
        for (int axis = rank - 1; axis >= 0; axis--) {
            int blocks = 1;
            while (blocks * period < count && startsLikeTheFirst(blocks * period, axis)) {
                blocks++;
            }
            long length = length(0, axis);
            long stride = blocks == 1 ? length : first(period, axis) - first(0, axis);
            if (stride < length) {
                return null;
            }
            for (int block = 0; block < count; block++) {
                long distance = first(block, axis) - first(0, axis);
                if (distance % stride != 0
                        || distance / stride != block / period % blocks
                        || length(block, axis) != length) {
                    return null;
                }
            }
            axes[axis] = new Axis(first(0, axis), stride, length, blocks * length);
            period *= blocks;
        }
        return period == count ? new Hyperslab(axes) : null;
    }

    private boolean startsLikeTheFirst(int block, int axes) {
        return Arrays.equals(corners, 0, axes, corners, 2 * rank * block, 2 * rank * block + axes);
    }

    private long first(int block, int axis) {
        return corners[2 * rank * block + axis];
    }

    private long length(int block, int axis) {
        long length = corners[2 * rank * block + rank + axis] + 1 - first(block, axis);
        if (length < 1) {
            throw new DamagedDataException("damaged HDF5 selection: a block ends before it starts");
        }
        return length;
    }

    private Box boxOf(int block) {
        Axis[] axes = new Axis[rank];
        Arrays.setAll(axes, axis -> Axis.solid(first(block, axis), length(block, axis)));
        return new Hyperslab(axes).bounds();
    }

    private boolean followEachOther(List<Box> boxes) {
        long[] last = new long[rank];
        for (int i = 1; i < boxes.size(); i++) {
            Box before = boxes.get(i - 1);
            Arrays.setAll(last, axis -> before.end(axis) - 1);
            if (Arrays.compare(last, boxes.get(i).offset()) >= 0) {
                return false;
            }
        }
        return true;
    }
}
