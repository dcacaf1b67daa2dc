package io.openpmd4j.internal.storage;

import io.openpmd4j.internal.memory.MemoryBudget;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Bytes of a file that a reader is about to need. The range may reach beyond the file's end, and the file may be absent. */
public record ByteRange(Path file, long position, long length) {
    /** What a remote storage fetches at the least, and so of a file that is only looked up. */
    public static final int HEAD_BYTES = 64 << 10;

    /** A short range takes a whole block or two of the cache. */
    private static final int LEAST_COST = 32 << 10;

    public static ByteRange headOf(Path file) {
        return new ByteRange(file, 0, HEAD_BYTES);
    }

    /** Returns how much may be fetched ahead of its use and still be in the cache then. */
    public static long window() {
        return Math.max(HEAD_BYTES, Math.min(32 << 20, MemoryBudget.capacity() / 5));
    }

    /**
     * Works through items a window at a time, and has the ranges of each window fetched first.
     *
     * @param rangeOf gives null for an item that needs no bytes
     */
    public static <T> void inWindows(
            List<T> items,
            Function<T, @Nullable ByteRange> rangeOf,
            Consumer<List<ByteRange>> prefetch,
            Consumer<List<T>> work) {
        for (int next = 0; next < items.size(); ) {
            int first = next;
            List<ByteRange> ranges = new ArrayList<>();
            for (long room = window(); next < items.size(); next++) {
                ByteRange range = rangeOf.apply(items.get(next));
                if (range != null) {
                    room -= Math.max(LEAST_COST, Math.min(range.length, Integer.MAX_VALUE));
                    if (room < 0 && !ranges.isEmpty()) {
                        break;
                    }
                    ranges.add(range);
                }
            }
            prefetch.accept(ranges);
            work.accept(items.subList(first, next));
        }
    }
}
