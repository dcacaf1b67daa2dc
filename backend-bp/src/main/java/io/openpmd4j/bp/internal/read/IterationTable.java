package io.openpmd4j.bp.internal.read;

import io.openpmd4j.internal.memory.LongMap;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** Which steps hold which iteration, in about 50 bytes for each. Steps are added in order. */
public final class IterationTable {
    private final LongMap newestEntry = new LongMap();
    private long[] indices = new long[4];
    private int[] steps = new int[4];

    /** The entry of the same iteration before this one, or -1. */
    private int[] previous = new int[4];

    private final BitSet startsCopy = new BitSet();
    private int entries;
    private long[] distinct = new long[4];
    private int distinctCount;

    /** @param anew whether the iteration starts over in this step; otherwise the step continues it */
    void add(long index, int step, boolean anew) {
        int before = (int) newestEntry.get(index);
        if (before >= 0 && steps[before] == step) {
            startsCopy.set(before, anew || startsCopy.get(before));
            return;
        }
        if (entries == indices.length) {
            indices = Arrays.copyOf(indices, entries + entries / 2);
            steps = Arrays.copyOf(steps, indices.length);
            previous = Arrays.copyOf(previous, indices.length);
        }
        if (before < 0) {
            distinct = distinctCount == distinct.length
                    ? Arrays.copyOf(distinct, distinctCount + distinctCount / 2)
                    : distinct;
            distinct[distinctCount++] = index;
        }
        indices[entries] = index;
        steps[entries] = step;
        previous[entries] = before;
        startsCopy.set(entries, anew);
        newestEntry.put(index, entries++);
    }

    public boolean isEmpty() {
        return entries == 0;
    }

    /** Returns the steps of an iteration's last copy, in order; none if there is no such iteration. */
    public List<Integer> stepsOf(long index) {
        List<Integer> found = new ArrayList<>();
        for (int entry = (int) newestEntry.get(index);
                entry >= 0;
                entry = startsCopy.get(entry) ? -1 : previous[entry]) {
            found.add(steps[entry]);
        }
        Collections.reverse(found);
        return found;
    }

    /** Returns the iterations of which a step holds any part of any copy. */
    public long[] iterationsAt(int step) {
        int first = Arrays.binarySearch(steps, 0, entries, step);
        if (first < 0) {
            return new long[0];
        }
        int end = first;
        while (first > 0 && steps[first - 1] == step) {
            first--;
        }
        while (end < entries && steps[end] == step) {
            end++;
        }
        return Arrays.copyOfRange(indices, first, end);
    }

    /** Returns the iterations known by now, as a list that takes no memory. */
    List<String> names() {
        long[] known = distinct;
        int count = distinctCount;
        return new AbstractList<>() {
            @Override
            public String get(int position) {
                return Long.toUnsignedString(known[Objects.checkIndex(position, count)]);
            }

            @Override
            public int size() {
                return count;
            }
        };
    }
}
