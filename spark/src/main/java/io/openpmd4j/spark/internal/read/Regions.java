package io.openpmd4j.spark.internal.read;

import io.openpmd4j.Coverage;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.parallel.Balancer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/** Set arithmetic on boxes. The balancer does it already: it lets later blocks cover earlier ones, and sorts by writer. */
final class Regions {
    private static final int SMALL_BOX_ROWS = 1024;

    private Regions() {}

    /** Returns the regions in which the topmost block passes a test. */
    static List<Box> where(List<Block> blocks, Predicate<Block> test) {
        return kept(blocks.stream()
                .map(block -> marked(block.box(), test.test(block)))
                .toList());
    }

    /** Returns what some boxes cover and others do not, with no overlaps and cut along the boxes' boundaries. */
    static List<Box> without(List<Box> boxes, List<Box> removed) {
        List<Block> layers = new ArrayList<>();
        boxes.forEach(box -> layers.add(marked(box, true)));
        removed.forEach(box -> layers.add(marked(box, false)));
        return kept(layers);
    }

    /** Joins boxes that are mostly small, since each is read as a batch of its own. */
    static List<Box> joinedIfSmall(List<Box> boxes) {
        if (boxes.stream().mapToLong(Box::count).sum() >= (long) SMALL_BOX_ROWS * boxes.size()) {
            return boxes;
        }
        long[] ends = new long[boxes.get(0).rank()];
        boxes.forEach(box -> Arrays.setAll(ends, axis -> Math.max(ends[axis], box.end(axis))));
        Box all = Box.whole(ends);
        return Coverage.of(all, boxes).within(all);
    }

    private static Block marked(Box box, boolean keep) {
        return new Block(box, keep ? 0 : 1, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
    }

    private static List<Box> kept(List<Block> layers) {
        return Balancer.BY_WRITER.divideBlocks(layers, 2).get(0);
    }
}
