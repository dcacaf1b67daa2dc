package io.openpmd4j.internal.memory;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the values that were used last, within a capacity of its own and the {@link MemoryBudget}. Thread-safe. Guava's
 * cache would take longer to load than a series takes to open, and cannot share a bound with others.
 */
public final class LruCache<K, V> extends MemoryBudget.Cache {
    private static final int ENTRY_BYTES = 96;

    /** A walk returns to its node and its leaf, so only the budget takes the newest two, however large they are. */
    private static final int ALWAYS_KEPT = 2;

    private final long capacity;
    private final Map<K, Weighed<V>> entries = new LinkedHashMap<>(16, 0.75f, true);
    private long bytes;
    private volatile long lastUse;

    private record Weighed<V>(V value, long bytes) {}

    public LruCache(long capacityBytes) {
        capacity = capacityBytes;
    }

    public synchronized @Nullable V get(K key) {
        Weighed<V> entry = entries.get(key);
        if (entry == null) {
            return null;
        }
        if (lastUse != MemoryBudget.now()) {
            lastUse = MemoryBudget.now();
        }
        return entry.value;
    }

    /** Adds or replaces a value that takes about so many bytes of the heap. */
    public void put(K key, V value, long valueBytes) {
        long weight = valueBytes + ENTRY_BYTES;
        synchronized (this) {
            if (entries.isEmpty()) {
                MemoryBudget.track(this, true);
            }
            Weighed<V> replaced = entries.put(key, new Weighed<>(value, weight));
            bytes += weight;
            lastUse = MemoryBudget.now();
            if (replaced != null) {
                release(replaced);
            }
            if (bytes > capacity) {
                dropOldest(bytes - capacity, ALWAYS_KEPT);
            }
        }
        MemoryBudget.charge(weight);
    }

    /** Forgets all values. Whoever is done with a cache calls this, or they stay until the budget is short. */
    public void clear() {
        shed(Long.MAX_VALUE);
    }

    @Override
    long lastUse() {
        return lastUse;
    }

    @Override
    synchronized void shed(long wanted) {
        if (!entries.isEmpty()) {
            dropOldest(wanted, 0);
            if (entries.isEmpty()) {
                MemoryBudget.track(this, false);
            }
        }
    }

    private void dropOldest(long wanted, int kept) {
        long goal = bytes - wanted;
        for (Iterator<Weighed<V>> oldest = entries.values().iterator(); bytes > goal && entries.size() > kept; ) {
            release(oldest.next());
            oldest.remove();
        }
    }

    private void release(Weighed<V> entry) {
        bytes -= entry.bytes;
        MemoryBudget.release(entry.bytes);
    }
}
