package io.openpmd4j.testdata;

import io.openpmd4j.data.Box;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;

/** The ways in which programs cut up what they store. */
public enum BoxPatterns {
    TILES,
    SHUFFLED_UNEVEN_TILES,
    ROWS,
    COLUMNS,
    PATCHES,
    OVERLAPPING;

    /** Returns the boxes in the order in which they are stored. */
    public List<Box> boxes(Box shape, Random random) {
        List<Box> boxes = new ArrayList<>();
        switch (this) {
            case TILES -> boxes.addAll(tiles(shape, () -> 8));
            case SHUFFLED_UNEVEN_TILES -> {
                boxes.addAll(tiles(shape, () -> 3 + random.nextInt(20)));
                Collections.shuffle(boxes, random);
            }
            case ROWS ->
                shape.split(shape.rank() == 1 ? 16 : shape.extent(shape.rank() - 1))
                        .forEach(boxes::add);
            case COLUMNS -> {
                int last = shape.rank() - 1;
                long width = last == 0 ? 64 : 1;
                for (long at = 0; at < shape.extent(last); at += width) {
                    boxes.add(shape.withRange(last, at, Math.min(width, shape.extent(last) - at)));
                }
                Collections.reverse(boxes);
            }
            default -> {
                for (int i = 0; i < 40; i++) {
                    boxes.add(randomBox(shape, this == PATCHES ? 5 : Long.MAX_VALUE, random));
                }
            }
        }
        return boxes;
    }

    /** Returns a box inside a shape, with no extent over {@code most}. */
    public static Box randomBox(Box shape, long most, Random random) {
        long[] offset = new long[shape.rank()];
        long[] extent = new long[shape.rank()];
        for (int axis = 0; axis < offset.length; axis++) {
            offset[axis] = random.nextLong(shape.extent(axis));
            extent[axis] = 1 + random.nextLong(Math.min(most, shape.extent(axis) - offset[axis]));
        }
        return Box.of(offset, extent);
    }

    private static List<Box> tiles(Box shape, IntSupplier edge) {
        List<Box> tiles = List.of(shape);
        for (int axis = 0; axis < shape.rank(); axis++) {
            List<Box> finer = new ArrayList<>();
            for (Box tile : tiles) {
                for (long at = 0, length; at < shape.extent(axis); at += length) {
                    length = Math.min(edge.getAsInt() * (shape.rank() == 1 ? 10L : 1), shape.extent(axis) - at);
                    finer.add(tile.withRange(axis, at, length));
                }
            }
            tiles = finer;
        }
        return tiles;
    }
}
