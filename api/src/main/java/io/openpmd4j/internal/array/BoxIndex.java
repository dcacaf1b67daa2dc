package io.openpmd4j.internal.array;

import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.function.IntPredicate;

/** Finds which of many boxes meet a region, by a tree of bounding boxes. */
public final class BoxIndex {
    private final List<Box> boxes;

    /** Positions in {@link #boxes}. The middle of each range is the root of a tree over that range. */
    private final Integer[] order;

    /** For each root, the box around its whole range. */
    private final Box[] bounds;

    public BoxIndex(List<Box> boxes) {
        this.boxes = boxes;
        order = new Integer[boxes.size()];
        Arrays.setAll(order, i -> i);
        bounds = new Box[boxes.size()];
        build(0, order.length);
    }

    /** Cuts from each block what later ones cover, so that every element is in exactly one, and drops empty ones. */
    public static List<Block> withoutOverlaps(List<Block> blocks) {
        BoxIndex index = new BoxIndex(blocks.stream().map(Block::box).toList());
        List<Block> visible = new ArrayList<>();
        Deque<Box> open = new ArrayDeque<>();
        for (int i = 0; i < blocks.size(); i++) {
            int own = i;
            Block block = blocks.get(i);
            for (Box part = block.box(); part != null; part = open.poll()) {
                int cover = index.find(part, other -> other > own, 0, blocks.size());
                if (cover >= 0) {
                    subtract(part, blocks.get(cover).box(), open);
                } else if (part.count() > 0) {
                    visible.add(new Block(part, block.writer(), block.minimum(), block.maximum()));
                }
            }
        }
        return visible;
    }

    /** Returns the positions of the boxes that share an element with a region, in rising order. */
    public List<Integer> meeting(Box region) {
        List<Integer> found = new ArrayList<>();
        find(region, position -> !found.add(position), 0, order.length);
        found.sort(null);
        return found;
    }

    /** Returns a box that meets the region and passes the test, or -1. */
    private int find(Box region, IntPredicate wanted, int from, int to) {
        int middle = (from + to) >>> 1;
        if (from == to || !meet(bounds[middle], region)) {
            return -1;
        }
        if (meet(boxes.get(order[middle]), region) && wanted.test(order[middle])) {
            return order[middle];
        }
        int found = find(region, wanted, from, middle);
        return found >= 0 ? found : find(region, wanted, middle + 1, to);
    }

    private void build(int from, int to) {
        if (from == to) {
            return;
        }
        long[] low = boxes.get(order[from]).offset();
        long[] extent = new long[low.length];
        long widest = 0;
        int splitAxis = 0;
        for (int axis = 0; axis < low.length; axis++) {
            long lastStart = 0;
            long end = 0;
            for (int i = from; i < to; i++) {
                Box box = boxes.get(order[i]);
                low[axis] = Math.min(low[axis], box.offset(axis));
                lastStart = Math.max(lastStart, box.offset(axis));
                end = Math.max(end, box.end(axis));
            }
            extent[axis] = end - low[axis];
            if (lastStart - low[axis] > widest) {
                widest = lastStart - low[axis];
                splitAxis = axis;
            }
        }
        if (widest > 0) {
            int axis = splitAxis;
            Arrays.sort(
                    order, from, to, Comparator.comparingLong(i -> boxes.get(i).offset(axis)));
        }
        int middle = (from + to) >>> 1;
        bounds[middle] = Box.of(low, extent);
        build(from, middle);
        build(middle + 1, to);
    }

    private static boolean meet(Box a, Box b) {
        for (int axis = 0; axis < a.rank(); axis++) {
            if (Math.max(a.offset(axis), b.offset(axis)) >= Math.min(a.end(axis), b.end(axis))) {
                return false;
            }
        }
        return true;
    }

    private static void subtract(Box box, Box cover, Deque<Box> remainders) {
        Box common = box.intersection(cover);
        Box rest = box;
        for (int axis = 0; axis < box.rank(); axis++) {
            if (common.offset(axis) > box.offset(axis)) {
                remainders.push(rest.withRange(axis, box.offset(axis), common.offset(axis) - box.offset(axis)));
            }
            if (common.end(axis) < box.end(axis)) {
                remainders.push(rest.withRange(axis, common.end(axis), box.end(axis) - common.end(axis)));
            }
            rest = rest.withRange(axis, common.offset(axis), common.extent(axis));
        }
    }
}
