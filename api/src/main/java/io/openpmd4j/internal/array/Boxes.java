package io.openpmd4j.internal.array;

import io.openpmd4j.data.Box;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where boxes lie in a row-major array, and in relation to each other. */
public final class Boxes {
    private Boxes() {}

    /** Returns the index of a region's first element in the array. */
    public static long flatIndex(Box region, Box array) {
        long index = 0;
        for (int axis = 0; axis < array.rank(); axis++) {
            index = index * array.extent(axis) + region.offset(axis) - array.offset(axis);
        }
        return index;
    }

    /** Returns the number of elements of the array from a region's first to its last. */
    public static long span(Box region, Box array) {
        long last = 0;
        for (int axis = 0; axis < array.rank(); axis++) {
            last = last * array.extent(axis) + region.extent(axis) - 1;
        }
        return last + 1;
    }

    public static boolean isOneRun(Box region, Box array) {
        return span(region, array) == region.count();
    }

    /** Returns the smallest box around a region that is one run of the array. */
    public static Box runAround(Box region, Box array) {
        long[] offset = region.offset();
        long[] extent = region.extent();
        boolean inner = false;
        for (int axis = 0; axis < extent.length; axis++) {
            if (inner) {
                offset[axis] = array.offset(axis);
                extent[axis] = array.extent(axis);
            }
            inner |= extent[axis] > 1;
        }
        return Box.of(offset, extent);
    }

    /**
     * Returns for each axis of a box the axis of another that has the same extent, in order, and -1 for an extent of 1. Returns
     * null unless the boxes have the same shape, axes of extent 1 aside.
     */
    public static int @Nullable [] matchAxes(Box box, Box other) {
        int[] axes = new int[box.rank()];
        int next = 0;
        for (int axis = 0; axis < axes.length; axis++) {
            axes[axis] = -1;
            if (box.extent(axis) != 1) {
                while (next < other.rank() && other.extent(next) == 1) {
                    next++;
                }
                if (next == other.rank() || other.extent(next) != box.extent(axis)) {
                    return null;
                }
                axes[axis] = next++;
            }
        }
        return box.count() == other.count() ? axes : null;
    }

    /** Returns the number of elements that both boxes have. */
    public static long sharedCount(Box first, Box second) {
        long count = 1;
        for (int axis = 0; axis < first.rank(); axis++) {
            count *= Math.max(
                    0, Math.min(first.end(axis), second.end(axis)) - Math.max(first.offset(axis), second.offset(axis)));
        }
        return count;
    }

    /** Returns the smallest box around the boxes of some values; there must be at least one. */
    public static Box around(List<? extends BoxValues> values) {
        List<Box> boxes = new ArrayList<>(values.size());
        for (BoxValues one : values) {
            boxes.add(one.box());
        }
        return enclosing(boxes);
    }

    /** Returns the smallest box around some others; there must be at least one. */
    public static Box enclosing(List<Box> boxes) {
        if (boxes.size() == 1) {
            return boxes.get(0);
        }
        long[] offset = boxes.get(0).offset();
        long[] extent = new long[offset.length];
        for (int axis = 0; axis < offset.length; axis++) {
            long end = 0;
            for (Box box : boxes) {
                offset[axis] = Math.min(offset[axis], box.offset(axis));
                end = Math.max(end, box.end(axis));
            }
            extent[axis] = end - offset[axis];
        }
        return Box.of(offset, extent);
    }

    /** Returns fewer boxes that cover just what disjoint ones cover: neighbours are joined, up to {@code maxCount} elements. */
    public static List<Box> join(List<Box> boxes, long maxCount) {
        List<Box> joined = new ArrayList<>(boxes);
        for (int axis = boxes.size() < 2 ? -1 : boxes.get(0).rank() - 1; axis >= 0; axis--) {
            joined = joinAlong(axis, joined, maxCount);
        }
        return joined;
    }

    private static List<Box> joinAlong(int axis, List<Box> boxes, long maxCount) {
        boxes.sort((a, b) -> {
            int across = compareAcross(axis, a, b);
            return across != 0 ? across : Long.compare(a.offset(axis), b.offset(axis));
        });
        List<Box> joined = new ArrayList<>();
        for (int next = 0; next < boxes.size(); ) {
            Box start = boxes.get(next++);
            long end = start.end(axis);
            long count = start.count();
            while (next < boxes.size()
                    && boxes.get(next).offset(axis) == end
                    && count + boxes.get(next).count() <= maxCount
                    && compareAcross(axis, start, boxes.get(next)) == 0) {
                count += boxes.get(next).count();
                end = boxes.get(next++).end(axis);
            }
            joined.add(
                    end == start.end(axis)
                            ? start
                            : start.withRange(axis, start.offset(axis), end - start.offset(axis)));
        }
        if (axis == 0) {
            joined.sort(Boxes::compare);
        }
        return joined;
    }

    /** Orders boxes as their first elements lie in a row-major array. */
    public static int compare(Box first, Box second) {
        int order = 0;
        for (int axis = 0; axis < first.rank() && order == 0; axis++) {
            order = Long.compare(first.offset(axis), second.offset(axis));
        }
        return order;
    }

    private static int compareAcross(int skipped, Box first, Box second) {
        int order = 0;
        for (int axis = 0; axis < first.rank() && order == 0; axis++) {
            if (axis != skipped) {
                order = first.offset(axis) != second.offset(axis)
                        ? Long.compare(first.offset(axis), second.offset(axis))
                        : Long.compare(first.extent(axis), second.extent(axis));
            }
        }
        return order;
    }
}
