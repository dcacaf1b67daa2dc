package io.openpmd4j.spark.internal.read;

import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.parallel.Balancer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Set arithmetic on boxes. The balancer does it already: it lets later blocks cover earlier ones, and sorts by writer. */
final class Regions {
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

    private static Block marked(Box box, boolean keep) {
        return new Block(box, keep ? 0 : 1, Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
    }

    private static List<Box> kept(List<Block> layers) {
        return Balancer.BY_WRITER.divideBlocks(layers, 2).get(0);
    }
}
