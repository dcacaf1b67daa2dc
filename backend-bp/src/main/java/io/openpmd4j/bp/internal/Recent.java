package io.openpmd4j.bp.internal;

import java.util.LinkedHashMap;
import java.util.Map;

/** A map that keeps only the entries used last. Guava's cache would take longer to load than a series takes to open. */
final class Recent<K, V> extends LinkedHashMap<K, V> {
    private final int capacity;

    Recent(int capacity) {
        super(16, 0.75f, true);
        this.capacity = capacity;
    }

    @Override
    protected boolean removeEldestEntry(Map.Entry<K, V> eldest) {
        return size() > capacity;
    }
}
