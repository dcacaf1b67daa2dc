package io.openpmd4j.analysis.internal.mesh;

import com.google.common.collect.AbstractIterator;
import io.openpmd4j.data.Box;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Covers the stored boxes of an array, and little else, with boxes whose elements follow in row-major order. */
public final class SparseCover extends AbstractIterator<Box> {
    /** Reading this many zeros costs about as much as one more load. */
    private static final long ZEROS_PER_LOAD = 2048;

    private final Deque<List<Box>> pending = new ArrayDeque<>();

    /** Takes boxes that are not empty, in any order. They may overlap. */
    public SparseCover(List<Box> stored) {
        pending.push(stored);
    }

    @Override
    protected @Nullable Box computeNext() {
        for (List<Box> boxes = pending.poll(); boxes != null && !boxes.isEmpty(); boxes = pending.poll()) {
            Box hull = hull(boxes);
            double worth = 0;
            for (Box box : boxes) {
                worth += 2.0 * box.count() + ZEROS_PER_LOAD;
            }
            if (hull.count() <= worth) {
                return hull;
            }
            // Only a cut across the slowest axis keeps the order.
            int axis = 0;
            while (hull.extent(axis) == 1) {
                axis++;
            }
            long half = hull.extent(axis) / 2;
            pending.push(within(boxes, hull.withRange(axis, hull.offset(axis) + half, hull.extent(axis) - half)));
            pending.push(within(boxes, hull.withRange(axis, hull.offset(axis), half)));
        }
        return endOfData();
    }

    private static List<Box> within(List<Box> boxes, Box region) {
        List<Box> inside = new ArrayList<>();
        for (Box box : boxes) {
            Box part = region.contains(box) ? box : region.intersection(box);
            if (part.count() > 0) {
                inside.add(part);
            }
        }
        return inside;
    }

    private static Box hull(List<Box> boxes) {
        long[] low = boxes.get(0).offset();
        long[] high = new long[low.length];
        for (Box box : boxes) {
            for (int axis = 0; axis < low.length; axis++) {
                low[axis] = Math.min(low[axis], box.offset(axis));
                high[axis] = Math.max(high[axis], box.end(axis));
            }
        }
        Arrays.setAll(high, axis -> high[axis] - low[axis]);
        return Box.of(low, high);
    }
}
