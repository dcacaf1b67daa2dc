package io.openpmd4j.internal.tree;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A value for each attribute of a node, in the order in which they were first set. Most nodes have about ten and an iteration
 * may have a hundred thousand nodes, so they lie in two arrays, and get an index only when they are many.
 */
public final class NameTable<V> extends AbstractMap<String, V> {
    private static final int MAX_SCANNED = 24;
    private static final String[] NO_NAMES = {};
    private static final Object[] NO_VALUES = {};

    private String[] names = NO_NAMES;
    private Object[] values = NO_VALUES;
    private int size;
    private @Nullable Map<String, Integer> index;

    @Override
    public int size() {
        return size;
    }

    @Override
    public boolean containsKey(Object name) {
        return positionOf(name) >= 0;
    }

    @Override
    public @Nullable V get(Object name) {
        int position = positionOf(name);
        return position < 0 ? null : valueAt(position);
    }

    @Override
    public @Nullable V put(String name, V value) {
        int position = positionOf(name);
        if (position >= 0) {
            V earlier = valueAt(position);
            values[position] = value;
            return earlier;
        }
        if (size == names.length) {
            names = Arrays.copyOf(names, size * 2 + 4);
            values = Arrays.copyOf(values, names.length);
        }
        names[size] = name;
        values[size++] = value;
        if (size > MAX_SCANNED) {
            index = index != null ? index : new HashMap<>();
            for (int next = index.size(); next < size; next++) {
                index.put(names[next], next);
            }
        }
        return null;
    }

    @Override
    public @Nullable V remove(Object name) {
        int position = positionOf(name);
        if (position < 0) {
            return null;
        }
        V earlier = valueAt(position);
        size--;
        System.arraycopy(names, position + 1, names, position, size - position);
        System.arraycopy(values, position + 1, values, position, size - position);
        // The next new name builds it again.
        index = null;
        return earlier;
    }

    @Override
    public Set<Entry<String, V>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return size;
            }

            @Override
            public Iterator<Entry<String, V>> iterator() {
                return new Iterator<>() {
                    private int next;

                    @Override
                    public boolean hasNext() {
                        return next < size;
                    }

                    @Override
                    public Entry<String, V> next() {
                        if (next == size) {
                            throw new NoSuchElementException();
                        }
                        return Map.entry(names[next], valueAt(next++));
                    }

                    @Override
                    public void remove() {
                        NameTable.this.remove(names[--next]);
                    }
                };
            }
        };
    }

    @Override
    public void clear() {
        names = NO_NAMES;
        values = NO_VALUES;
        size = 0;
        index = null;
    }

    @SuppressWarnings("unchecked") // Only put adds values.
    private V valueAt(int position) {
        return (V) values[position];
    }

    private int positionOf(Object name) {
        if (index != null) {
            return index.getOrDefault(name, -1);
        }
        int hash = name.hashCode();
        for (int position = 0; position < size; position++) {
            if (names[position].hashCode() == hash && names[position].equals(name)) {
                return position;
            }
        }
        return -1;
    }
}
