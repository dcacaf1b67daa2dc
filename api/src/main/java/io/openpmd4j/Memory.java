package io.openpmd4j;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.memory.MemoryBudget;

/**
 * The memory that all open series of this process share for their caches and for data that waits to be written. When it
 * is used up, caches are emptied and data goes to the disk sooner; no call fails. Arrays that a load returns do not count.
 */
public final class Memory {
    private static final long SMALLEST_BUDGET = 1 << 20;

    private Memory() {}

    /** Returns the bound in bytes: by default a third of the heap, and at most 512 MiB. */
    public static long budget() {
        return MemoryBudget.capacity();
    }

    /** Sets the bound, of at least 1 MiB, also for the series that are open. */
    public static void setBudget(long bytes) {
        if (bytes < SMALLEST_BUDGET) {
            throw new MisuseException("the memory budget must be at least " + SMALLEST_BUDGET + " bytes, not " + bytes);
        }
        MemoryBudget.setCapacity(bytes);
    }

    /** Returns an estimate of the bytes in use. */
    public static long used() {
        return MemoryBudget.used();
    }
}
