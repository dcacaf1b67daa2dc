package io.openpmd4j.analysis.internal.stream;

import com.google.common.collect.AbstractIterator;
import io.openpmd4j.data.Box;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts boxes at the edges of a fixed grid, and gives the parts cell by cell. Sums that are taken for each cell do not
 * depend on how the boxes were cut before.
 */
public final class GridGroups extends AbstractIterator<List<Box>> {
    private final Iterator<Box> boxes;
    private final long[] cell;
    private @Nullable Box box;
    private long[] position = {};

    /**
     * @param boxes not empty, and with their elements in row-major order
     * @param cell the shape of a cell, which is one run in row-major order
     */
    public GridGroups(Iterator<Box> boxes, long... cell) {
        this.boxes = boxes;
        this.cell = cell;
        startNextBox();
    }

    @Override
    protected @Nullable List<Box> computeNext() {
        List<Box> group = new ArrayList<>();
        long[] first = position.clone();
        for (Box current = box; current != null && isInCellOf(first); current = box) {
            group.add(cut(current));
        }
        return group.isEmpty() ? endOfData() : group;
    }

    private boolean isInCellOf(long[] other) {
        for (int axis = 0; axis < cell.length; axis++) {
            if (position[axis] / cell[axis] != other[axis] / cell[axis]) {
                return false;
            }
        }
        return true;
    }

    /** Returns the part at the position, and moves on. */
    private Box cut(Box current) {
        long[] extent = new long[cell.length];
        Arrays.setAll(
                extent, axis -> Math.min(cell[axis] - position[axis] % cell[axis], current.end(axis) - position[axis]));
        Box part = Box.of(position, extent);
        for (int axis = cell.length - 1; axis >= 0; axis--) {
            if (part.end(axis) < current.end(axis)) {
                position[axis] = part.end(axis);
                return part;
            }
            position[axis] = current.offset(axis);
        }
        startNextBox();
        return part;
    }

    private void startNextBox() {
        box = boxes.hasNext() ? boxes.next() : null;
        if (box != null) {
            position = box.offset();
        }
    }
}
