package io.openpmd4j.bench;

import io.openpmd4j.data.Box;
import io.openpmd4j.error.MisuseException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a cube into tiles, with the same cuts on every axis. The C++ twin and the check draw the same numbers. */
final class Tiles {
    private final long smallest;
    private final long largest;
    private long state;

    private Tiles(long smallest, long largest, long seed) {
        this.smallest = smallest;
        this.largest = largest;
        state = seed;
    }

    /** Takes "SMALLEST LARGEST SEED": the range of the tiles' edges, and a seed that shuffles them unless it is 0. */
    static List<Box> of(String description, long edge) {
        Matcher parts =
                Pattern.compile("([1-9]\\d{0,8}) ([1-9]\\d{0,8}) (\\d{1,9})").matcher(description);
        if (!parts.matches() || Long.parseLong(parts.group(1)) > Long.parseLong(parts.group(2))) {
            throw new MisuseException(
                    "TILES must be \"SMALLEST LARGEST SEED\", such as \"32 32 0\", not " + description);
        }
        return new Tiles(Long.parseLong(parts.group(1)), Long.parseLong(parts.group(2)), Long.parseLong(parts.group(3)))
                .cut(edge);
    }

    private List<Box> cut(long edge) {
        boolean shuffled = state != 0;
        List<Span> spans = new ArrayList<>();
        long offset = 0;
        while (offset < edge) {
            long length = Math.min(edge - offset, smallest + draw(largest - smallest + 1));
            spans.add(new Span(offset, length));
            offset += length;
        }
        List<Box> tiles = new ArrayList<>();
        for (Span z : spans) {
            for (Span y : spans) {
                for (Span x : spans) {
                    tiles.add(Box.of(
                            new long[] {z.offset(), y.offset(), x.offset()},
                            new long[] {z.length(), y.length(), x.length()}));
                }
            }
        }
        for (int left = tiles.size(); shuffled && left > 1; left--) {
            Collections.swap(tiles, left - 1, (int) draw(left));
        }
        return tiles;
    }

    private long draw(long bound) {
        state = state * 48271 % Integer.MAX_VALUE;
        return state % bound;
    }

    private record Span(long offset, long length) {}
}
