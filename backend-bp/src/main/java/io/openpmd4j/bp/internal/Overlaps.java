package io.openpmd4j.bp.internal;

import io.openpmd4j.data.Box;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds what later blocks leave visible of earlier ones. ADIOS2 reads blocks on several threads, so where two overlap,
 * it returns the values of either.
 */
final class Overlaps {
    private Overlaps() {}

    /** A region, and the boxes that are still to be taken out of it. */
    private record Cut(Box region, List<Box> covers) {}

    /** Returns the visible regions of each block that a later one overlaps, by its place in the list. */
    static Map<Integer, List<Box>> visibleParts(List<StoredBlock> blocks) {
        int axis = thinnestAxis(blocks);
        Integer[] order = new Integer[blocks.size()];
        for (int i = 0; i < order.length; i++) {
            order[i] = i;
        }
        Arrays.sort(order, Comparator.comparingLong(i -> blocks.get(i).box().offset(axis)));
        Map<Integer, List<Box>> covers = new HashMap<>();
        BitSet hidden = new BitSet();
        for (int i = 0; i < order.length; i++) {
            Box box = blocks.get(order[i]).box();
            for (int j = i + 1; j < order.length && !hidden.get(order[i]); j++) {
                Box other = blocks.get(order[j]).box();
                if (other.offset(axis) >= box.end(axis)) {
                    break;
                }
                if (meet(box, other) && !hidden.get(order[j])) {
                    int earlier = Math.min(order[i], order[j]);
                    Box later = blocks.get(Math.max(order[i], order[j])).box();
                    covers.computeIfAbsent(earlier, key -> new ArrayList<>()).add(later);
                    hidden.set(earlier, later.contains(blocks.get(earlier).box()));
                }
            }
        }
        for (Map.Entry<Integer, List<Box>> covered : covers.entrySet()) {
            int place = covered.getKey();
            covered.setValue(
                    hidden.get(place) ? List.of() : subtract(blocks.get(place).box(), covered.getValue()));
        }
        return covers;
    }

    /** Returns the axis along which the fewest blocks lie side by side, so that a sweep compares the fewest. */
    private static int thinnestAxis(List<StoredBlock> blocks) {
        int best = 0;
        double least = Double.POSITIVE_INFINITY;
        for (int axis = 0; axis < blocks.get(0).box().rank(); axis++) {
            long start = Long.MAX_VALUE;
            long end = 0;
            double total = 0;
            for (StoredBlock block : blocks) {
                start = Math.min(start, block.box().offset(axis));
                end = Math.max(end, block.box().end(axis));
                total += (double) block.box().extent(axis);
            }
            double depth = total / (double) (end - start);
            if (depth < least) {
                least = depth;
                best = axis;
            }
        }
        return best;
    }

    private static boolean meet(Box first, Box second) {
        for (int axis = 0; axis < first.rank(); axis++) {
            if (first.offset(axis) >= second.end(axis) || second.offset(axis) >= first.end(axis)) {
                return false;
            }
        }
        return true;
    }

    private static List<Box> subtract(Box box, List<Box> covers) {
        List<Box> visible = new ArrayList<>();
        Deque<Cut> cuts = new ArrayDeque<>(List.of(new Cut(box, covers)));
        while (!cuts.isEmpty()) {
            Cut cut = cuts.pop();
            List<Box> inside = new ArrayList<>();
            for (Box cover : cut.covers) {
                if (meet(cover, cut.region)) {
                    inside.add(cover);
                }
            }
            if (inside.isEmpty()) {
                visible.add(cut.region);
            } else {
                // The covers are sorted, so the one in the middle halves the work.
                for (Box part : around(inside.get(inside.size() / 2).intersection(cut.region), cut.region)) {
                    cuts.push(new Cut(part, inside));
                }
            }
        }
        return visible;
    }

    /** Cuts along the first axis first, which leaves the largest parts contiguous. */
    private static List<Box> around(Box hole, Box region) {
        List<Box> parts = new ArrayList<>();
        Box rest = region;
        for (int axis = 0; axis < region.rank(); axis++) {
            if (rest.offset(axis) < hole.offset(axis)) {
                parts.add(rest.withRange(axis, rest.offset(axis), hole.offset(axis) - rest.offset(axis)));
            }
            if (hole.end(axis) < rest.end(axis)) {
                parts.add(rest.withRange(axis, hole.end(axis), rest.end(axis) - hole.end(axis)));
            }
            rest = rest.withRange(axis, hole.offset(axis), hole.extent(axis));
        }
        return parts;
    }
}
