package io.openpmd4j.internal.tree;

import com.google.common.primitives.Longs;
import io.openpmd4j.internal.text.Messages;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;

/** A set of iteration indices in unsigned order, at eight bytes each. Thread-safe. */
public final class IndexSet {
    /** With the sign bit flipped, so that signed order is unsigned order. */
    private long[] keys;

    private int size;

    /** Takes distinct indices in any order. */
    public IndexSet(long... indices) {
        keys = flip(indices.clone());
        Arrays.sort(keys);
        size = keys.length;
    }

    public synchronized boolean contains(long index) {
        return Arrays.binarySearch(keys, 0, size, index ^ Long.MIN_VALUE) >= 0;
    }

    /** Adds an index, and returns whether it is new. */
    public synchronized boolean add(long index) {
        int at = -1 - Arrays.binarySearch(keys, 0, size, index ^ Long.MIN_VALUE);
        if (at < 0) {
            return false;
        }
        if (size == keys.length) {
            keys = Arrays.copyOf(keys, size + size / 2 + 16);
        }
        System.arraycopy(keys, at, keys, at + 1, size++ - at);
        keys[at] = index ^ Long.MIN_VALUE;
        return true;
    }

    /** Returns the indices from {@code first} to {@code last}, both included, highest first. */
    public synchronized long[] between(long first, long last) {
        long[] found = flip(Arrays.copyOfRange(keys, start(first), end(last)));
        Longs.reverse(found);
        return found;
    }

    /** Removes the indices from {@code first} to {@code last}, both included. */
    public synchronized void remove(long first, long last) {
        int start = start(first);
        int end = end(last);
        System.arraycopy(keys, end, keys, start, size - end);
        size -= end - start;
    }

    public synchronized void removeLast() {
        size--;
    }

    public synchronized int size() {
        return size;
    }

    public synchronized OptionalLong last() {
        return size == 0 ? OptionalLong.empty() : OptionalLong.of(keys[size - 1] ^ Long.MIN_VALUE);
    }

    public synchronized long[] toArray() {
        return flip(Arrays.copyOf(keys, size));
    }

    public List<Long> toList() {
        return Longs.asList(toArray());
    }

    @Override
    public String toString() {
        return Messages.indices(toList());
    }

    private static long[] flip(long[] values) {
        for (int i = 0; i < values.length; i++) {
            values[i] ^= Long.MIN_VALUE;
        }
        return values;
    }

    private int start(long index) {
        int at = Arrays.binarySearch(keys, 0, size, index ^ Long.MIN_VALUE);
        return at >= 0 ? at : -1 - at;
    }

    private int end(long index) {
        return start(index) + (contains(index) ? 1 : 0);
    }
}
