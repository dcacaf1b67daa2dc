package io.openpmd4j.internal.format;

import io.openpmd4j.error.StorageException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/** See {@link StoredGroup#identity}. */
public final class Identities {
    private static final AtomicLong NEXT =
            new AtomicLong(ThreadLocalRandom.current().nextLong());

    private Identities() {}

    /** Returns a number for a writer to store with a new iteration. */
    public static long fresh() {
        return NEXT.incrementAndGet();
    }

    public static long mix(long first, long second) {
        return first * 0x9e3779b97f4a7c15L + second;
    }

    public static StorageException rewritten() {
        return new StorageException(
                "the iteration was removed or written again while it was being read; open the series again");
    }
}
