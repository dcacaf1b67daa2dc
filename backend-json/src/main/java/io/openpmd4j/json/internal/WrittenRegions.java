package io.openpmd4j.json.internal;

import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds boxes that cover the cells which are not null, by merging neighbouring slices with the same pattern. */
final class WrittenRegions {
    /** Beyond this the whole dataset counts as one block, whose null cells read as zero all the same. */
    private static final int MAX_BLOCKS = 10_000;

    private final Box shape;
    private final BitSet nulls;
    private final int partsPerCell;

    private WrittenRegions(Box shape, BitSet nulls, int partsPerCell) {
        this.shape = shape;
        this.nulls = nulls;
        this.partsPerCell = partsPerCell;
    }

    static List<Block> of(Box shape, BitSet nulls, int partsPerCell) {
        List<Box> boxes = nulls.isEmpty()
                ? null
                : new WrittenRegions(shape, nulls, partsPerCell).inSlice(0, 0, (int) shape.count());
        return boxes == null
                ? List.of(new Block(shape))
                : boxes.stream().map(Block::new).toList();
    }

    /** Returns the boxes of one slice, at full extent on the axes before {@code axis}; null if there are too many. */
    private @Nullable List<Box> inSlice(int axis, int firstCell, int cells) {
        if (axis == shape.rank()) {
            int first = firstCell * partsPerCell;
            return nulls.get(first) && nulls.get(first + partsPerCell - 1) ? List.of() : List.of(shape);
        }
        int extent = (int) shape.extent(axis);
        int step = cells / extent;
        List<Box> boxes = new ArrayList<>();
        List<Box> pattern = List.of();
        int patternStart = 0;
        for (int i = 0; i <= extent; i++) {
            List<Box> slice = i < extent ? inSlice(axis + 1, firstCell + i * step, step) : List.of();
            if (slice == null || boxes.size() > MAX_BLOCKS) {
                return null;
            }
            if (!slice.equals(pattern)) {
                for (Box box : pattern) {
                    boxes.add(box.withRange(axis, patternStart, i - patternStart));
                }
                pattern = slice;
                patternStart = i;
            }
        }
        return boxes;
    }
}
