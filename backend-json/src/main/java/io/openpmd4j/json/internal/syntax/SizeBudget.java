package io.openpmd4j.json.internal.syntax;

import io.openpmd4j.data.DataType;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.memory.MemoryBudget;

/** Counts what a document takes in memory. Reader and writer count alike, so what one writes the other opens. */
public final class SizeBudget {
    /** A file-based series keeps eight files open, and reads a ninth before it closes one. */
    public static final long LIMIT = Math.min(1 << 30, MemoryBudget.heapShare(12));

    /** Tables and arrays together. */
    public static final int MAX_NESTING = 128;

    private static final int BYTES_PER_ENTRY = 128;

    private long total;
    private long entries;

    public SizeBudget(long bytes) {
        addBytes(bytes);
    }

    public void addBytes(long bytes) {
        total += bytes;
        if (total > LIMIT) {
            throw exceeded("the file");
        }
    }

    /** Counts keys, or strings in a list. */
    public void addEntries(long count) {
        entries += count;
        addBytes(count * BYTES_PER_ENTRY);
    }

    public long total() {
        return total;
    }

    public long entries() {
        return entries;
    }

    /** Returns the bytes that an array takes, if that is within the limit. */
    public static int ofArray(long count, DataType type) {
        if (count > LIMIT / type.size()) {
            throw exceeded("an array of " + count + " " + type + " values");
        }
        return (int) count * type.size();
    }

    public static UnsupportedFeatureException exceeded(String what) {
        return new UnsupportedFeatureException(what + " would take more than " + (LIMIT >> 20)
                + " MiB, the limit for JSON and TOML, which are held in memory (a twelfth of the heap, up to 1 GiB);"
                + " use a larger heap, one file per iteration or another backend");
    }

    static UnsupportedFeatureException tooDeep() {
        return new UnsupportedFeatureException("values are nested more than " + MAX_NESTING + " deep");
    }
}
