package io.openpmd4j.internal.array;

import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Finds which of many boxes meet a region, by a tree of bounding boxes. */
public final class BoxIndex {
    private final List<Box> boxes;

    /** Positions in {@link #boxes}. The middle of each range is the root of a tree over that range. */
    private final int[] order;

    /** For each root, the start and the end of its whole range on each axis. They may enclose more than a {@link Box} can. */
    private final long[][] bounds;

    /** For each root, the highest position in its range, so that a box stored many times costs no more than others. */
    private final int[] latest;

    /** Seeded, so that the same boxes are always cut into the same parts. */
    private final SplittableRandom pivots = new SplittableRandom(1);

    public BoxIndex(List<Box> boxes) {
        this.boxes = boxes;
        order = new int[boxes.size()];
        Arrays.setAll(order, i -> i);
        bounds = new long[boxes.size()][];
        latest = new int[boxes.size()];
        build(0, order.length);
    }

    /** Cuts from each block what later ones cover, so that every element is in exactly one, and drops empty ones. */
    public static List<Block> withoutOverlaps(List<Block> blocks) {
        Map<Integer, List<Box>> covered =
                visibleParts(blocks.stream().map(Block::box).toList());
        List<Block> visible = new ArrayList<>();
        for (int i = 0; i < blocks.size(); i++) {
            Block block = blocks.get(i);
            for (Box part : covered.getOrDefault(i, List.of(block.box()))) {
                if (part.count() > 0) {
                    visible.add(new Block(part, block.writer(), block.minimum(), block.maximum()));
                }
            }
        }
        return visible;
    }

    /** Returns, for the position of each box that a later one overlaps, the parts of it that stay visible. */
    public static Map<Integer, List<Box>> visibleParts(List<Box> boxes) {
        Map<Integer, List<Box>> covered = new HashMap<>();
        if (areInOrder(boxes)) {
            return covered;
        }
        BoxIndex index = new BoxIndex(boxes);
        Deque<Box> open = new ArrayDeque<>();
        for (int i = 0; i < boxes.size(); i++) {
            for (Box part = boxes.get(i); part != null; part = open.poll()) {
                int cover = index.findAfter(i, part, 0, boxes.size());
                if (cover >= 0) {
                    covered.putIfAbsent(i, new ArrayList<>());
                    subtract(part, boxes.get(cover), open);
                } else if (covered.containsKey(i)) {
                    covered.get(i).add(part);
                }
            }
        }
        return covered;
    }

    /** Returns the parts of some boxes, which do not overlap each other, that lie in none of the covers. */
    public static List<Box> without(List<Box> boxes, List<Box> covers) {
        BoxIndex index = new BoxIndex(covers);
        List<Box> left = new ArrayList<>();
        Deque<Box> open = new ArrayDeque<>(boxes);
        for (Box part = open.poll(); part != null; part = open.poll()) {
            int cover = index.findAfter(-1, part, 0, covers.size());
            if (cover >= 0) {
                subtract(part, covers.get(cover), open);
            } else {
                left.add(part);
            }
        }
        return left;
    }

    /** Returns the positions of the boxes that share an element with a region, in rising order. */
    public List<Integer> meeting(Box region) {
        List<Integer> found = new ArrayList<>();
        collect(region, 0, order.length, found);
        found.sort(null);
        return found;
    }

    /** Returns whether each box ends before the next starts along the first axis, as appended ones do. */
    private static boolean areInOrder(List<Box> boxes) {
        for (int i = 1; i < boxes.size(); i++) {
            if (boxes.get(i).rank() == 0
                    || boxes.get(i).offset(0) < boxes.get(i - 1).end(0)) {
                return false;
            }
        }
        return true;
    }

    private void collect(Box region, int from, int to, List<Integer> found) {
        int middle = (from + to) >>> 1;
        if (from < to && meet(bounds[middle], region)) {
            if (meet(boxes.get(order[middle]), region)) {
                found.add(order[middle]);
            }
            collect(region, from, middle, found);
            collect(region, middle + 1, to, found);
        }
    }

    /** Returns a box after {@code position} that meets the region, or -1. */
    private int findAfter(int position, Box region, int from, int to) {
        int middle = (from + to) >>> 1;
        if (from == to || latest[middle] <= position || !meet(bounds[middle], region)) {
            return -1;
        }
        if (order[middle] > position && meet(boxes.get(order[middle]), region)) {
            return order[middle];
        }
        int found = findAfter(position, region, from, middle);
        return found >= 0 ? found : findAfter(position, region, middle + 1, to);
    }

    private void build(int from, int to) {
        if (from == to) {
            return;
        }
        int rank = boxes.get(order[from]).rank();
        long[] edges = new long[2 * rank];
        long widest = 0;
        int splitAxis = 0;
        for (int axis = 0; axis < rank; axis++) {
            long low = Long.MAX_VALUE;
            long lastStart = 0;
            long end = 0;
            for (int i = from; i < to; i++) {
                Box box = boxes.get(order[i]);
                low = Math.min(low, box.offset(axis));
                lastStart = Math.max(lastStart, box.offset(axis));
                end = Math.max(end, box.end(axis));
            }
            edges[2 * axis] = low;
            edges[2 * axis + 1] = end;
            if (lastStart - low > widest) {
                widest = lastStart - low;
                splitAxis = axis;
            }
        }
        int middle = (from + to) >>> 1;
        if (widest > 0) {
            partition(from, to, middle, splitAxis);
        }
        bounds[middle] = edges;
        for (int i = from; i < to; i++) {
            latest[middle] = Math.max(latest[middle], order[i]);
        }
        build(from, middle);
        build(middle + 1, to);
    }

    /** Moves the box that belongs at {@code middle} there, with none that starts later before it, and none earlier after it. */
    private void partition(int from, int to, int middle, int axis) {
        int low = from;
        int high = to - 1;
        while (low < high) {
            long pivot = boxes.get(order[low + pivots.nextInt(high + 1 - low)]).offset(axis);
            int left = low;
            int right = high;
            while (left <= right) {
                while (boxes.get(order[left]).offset(axis) < pivot) {
                    left++;
                }
                while (boxes.get(order[right]).offset(axis) > pivot) {
                    right--;
                }
                if (left <= right) {
                    int swapped = order[left];
                    order[left++] = order[right];
                    order[right--] = swapped;
                }
            }
            low = middle > right ? left : low;
            high = middle < left ? right : high;
        }
    }

    private static boolean meet(long[] edges, Box box) {
        for (int axis = 0; 2 * axis < edges.length; axis++) {
            if (Math.max(edges[2 * axis], box.offset(axis)) >= Math.min(edges[2 * axis + 1], box.end(axis))) {
                return false;
            }
        }
        return true;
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
