package io.openpmd4j.internal.copy;

import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Joins the stored blocks of a dataset into fewer boxes, so that a copy reads whole chunks and keeps the holes. */
public final class StoredRegions {
    private StoredRegions() {}

    /** Returns boxes that cover just what the blocks cover; neighbours are joined up to {@code maxCount} elements. */
    public static List<Box> merge(List<Block> blocks, long maxCount) {
        List<Box> boxes = new ArrayList<>();
        for (Block block : blocks) {
            boxes.add(block.box());
        }
        boxes.sort((a, b) -> Arrays.compare(a.offset(), b.offset()));
        Deque<Box> merged = new ArrayDeque<>();
        for (Box box : boxes) {
            Box grown = box;
            // A finished row of blocks may in turn continue the row before it.
            for (Box joined = join(merged.peekLast(), grown, maxCount);
                    joined != null;
                    joined = join(merged.peekLast(), grown, maxCount)) {
                merged.removeLast();
                grown = joined;
            }
            merged.addLast(grown);
        }
        return List.copyOf(merged);
    }

    private static @Nullable Box join(@Nullable Box first, Box second, long maxCount) {
        if (first == null || first.count() + second.count() > maxCount) {
            return null;
        }
        for (int axis = 0; axis < first.rank(); axis++) {
            if (first.end(axis) == second.offset(axis)
                    && first.withRange(axis, second.offset(axis), second.extent(axis))
                            .equals(second)) {
                return first.withRange(axis, first.offset(axis), first.extent(axis) + second.extent(axis));
            }
        }
        return null;
    }
}
