package io.openpmd4j.internal.memory;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The one bound on what all open series of a process keep in memory. Caches draw on it freely, and are emptied again,
 * the one unused for longest first, when the sum is over the bound. Whoever could also spill or flush asks first.
 *
 * <p>Nothing may be charged or reserved with the lock of a {@link Cache} held, since that may take that of another.
 */
public final class MemoryBudget {
    private static final long HEAP = Runtime.getRuntime().maxMemory();

    /** G1's choice for this heap. Other collectors waste less, and asking which one runs would slow the start. */
    private static final long REGION = Math.max(1 << 20, Math.min(32 << 20, Long.highestOneBit(HEAP / 1024 - 1)));

    private static final int ARRAY_HEADER = 16;
    private static final AtomicLong USED = new AtomicLong();
    private static final AtomicLong RESERVED = new AtomicLong();
    private static final List<Cache> CACHES = new ArrayList<>();
    private static volatile long capacity = Math.min(512 << 20, HEAP / 3);

    /** Memory that can be given up at any time. */
    abstract static class Cache {
        /** Its place in {@link #CACHES}, or -1. A hash set would be slow: hashing a locked object inflates its monitor. */
        private int place = -1;

        /** Returns when it was last used, by {@link #now}. */
        abstract long lastUse();

        /** Drops entries and releases their bytes, until it has freed this many or is empty. */
        abstract void shed(long bytes);
    }

    /** Counts charges. That orders uses well enough, and costs a reader no write that threads would contend for. */
    private static final AtomicLong CLOCK = new AtomicLong();

    private MemoryBudget() {}

    public static long capacity() {
        return capacity;
    }

    public static void setCapacity(long bytes) {
        capacity = bytes;
        makeRoom();
    }

    public static long used() {
        return USED.get();
    }

    /** Returns the limit on one thing that must be in memory whole, whatever a file claims: the heap divided by a number. */
    public static long heapShare(int divisor) {
        return HEAP / divisor;
    }

    /** Returns the heap that an array of this many bytes takes. From half a region on, G1 gives it whole regions. */
    public static long footprint(long arrayBytes) {
        long bytes = arrayBytes + ARRAY_HEADER;
        return bytes < REGION / 2 ? bytes : (bytes + REGION - 1) & -REGION;
    }

    /** Takes bytes if they fit once caches have given way. A quarter of the budget is always left to those. */
    public static boolean tryReserve(long bytes) {
        boolean granted = tryReserveCharged(bytes);
        if (granted) {
            charge(bytes);
        }
        return granted;
    }

    /** As {@link #tryReserve}, for memory that is charged separately. */
    public static boolean tryReserveCharged(long bytes) {
        for (long held = RESERVED.get(); held + bytes <= capacity - capacity / 4; held = RESERVED.get()) {
            if (RESERVED.compareAndSet(held, held + bytes)) {
                return true;
            }
        }
        return false;
    }

    public static void unreserveCharged(long bytes) {
        RESERVED.addAndGet(-bytes);
    }

    /** Gives back what {@link #tryReserve} has granted. */
    public static void unreserve(long bytes) {
        unreserveCharged(bytes);
        release(bytes);
    }

    /** Counts bytes that are in use already, and empties caches to make up for them. */
    static void charge(long bytes) {
        CLOCK.incrementAndGet();
        if (USED.addAndGet(bytes) > capacity) {
            makeRoom();
        }
    }

    static void release(long bytes) {
        USED.addAndGet(-bytes);
    }

    static long now() {
        return CLOCK.get();
    }

    /** Notes whether a cache holds anything, so that an empty one needs no closing. May be called under its lock. */
    static void track(Cache cache, boolean holdsEntries) {
        synchronized (CACHES) {
            if (holdsEntries && cache.place < 0) {
                cache.place = CACHES.size();
                CACHES.add(cache);
            } else if (!holdsEntries && cache.place >= 0) {
                Cache last = CACHES.get(CACHES.size() - 1);
                last.place = cache.place;
                CACHES.set(last.place, last);
                CACHES.remove(CACHES.size() - 1);
                cache.place = -1;
            }
        }
    }

    private static void makeRoom() {
        for (long excess = USED.get() - capacity; excess > 0; excess = USED.get() - capacity) {
            Cache oldest = null;
            synchronized (CACHES) {
                for (Cache cache : CACHES) {
                    oldest = oldest == null || cache.lastUse() < oldest.lastUse() ? cache : oldest;
                }
            }
            if (oldest == null) {
                return;
            }
            oldest.shed(excess);
        }
    }
}
