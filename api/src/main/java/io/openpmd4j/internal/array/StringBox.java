package io.openpmd4j.internal.array;

import com.google.common.base.Utf8;
import com.google.common.primitives.Bytes;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.memory.MemoryBudget;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/** The strings of one box of a dataset, row-major, each as its bytes. Those are shared, and nobody changes them. */
public final class StringBox {
    /** The most memory that the strings of one load, or of one dataset that is written, may take. */
    public static final long MAX_BYTES = Math.min(1 << 30, MemoryBudget.heapShare(8));

    /** What a string takes beyond its bytes. */
    public static final int OVERHEAD = 24;

    private static final byte[] EMPTY = {};

    private final Box box;
    private final byte[][] strings;

    /** Starts with empty strings. */
    public StringBox(Box box) {
        requireRoom(box.count(), 0);
        this.box = box;
        strings = new byte[(int) box.count()][];
        Arrays.fill(strings, EMPTY);
    }

    /** Takes as many strings as the box has elements. */
    public StringBox(Box box, List<byte[]> strings) {
        if (strings.size() != box.count()) {
            throw new IllegalArgumentException(strings.size() + " strings cannot fill " + box);
        }
        this.box = box;
        this.strings = strings.toArray(new byte[0][]);
    }

    /** Refuses so many strings, with so many bytes together, if they are too much to hold at once. */
    public static void requireRoom(long count, long bytes) {
        if (count > (MAX_BYTES - bytes) / OVERHEAD || bytes > MAX_BYTES) {
            throw new UnsupportedFeatureException(
                    count + (count == 1 ? " string is" : " strings are") + " over the limit of " + (MAX_BYTES >> 20)
                            + " MiB in memory (an eighth of the heap, and at most 1 GiB)");
        }
    }

    public Box box() {
        return box;
    }

    /** Returns the strings in a list through which they can be replaced. */
    public List<byte[]> strings() {
        return Arrays.asList(strings);
    }

    public long byteCount() {
        long bytes = 0;
        for (byte[] string : strings) {
            bytes += string.length;
        }
        return bytes;
    }

    public boolean anyMatch(Predicate<byte[]> test) {
        return Arrays.stream(strings).anyMatch(test);
    }

    public boolean hasNul() {
        return anyMatch(string -> Bytes.contains(string, (byte) 0));
    }

    public boolean isUtf8() {
        return !anyMatch(string -> !Utf8.isWellFormed(string));
    }

    /** Copies the elements that lie both in this box and in the target's. */
    public void copyTo(StringBox target) {
        Box shared = box.intersection(target.box);
        int row = shared.rank() == 0 ? 1 : (int) shared.extent(shared.rank() - 1);
        for (Box run : shared.split(Math.max(1, row))) {
            System.arraycopy(
                    strings,
                    (int) Boxes.flatIndex(run, box),
                    target.strings,
                    (int) Boxes.flatIndex(run, target.box),
                    row);
        }
    }

    /** Returns the strings of another box; those that this one lacks are empty. */
    public StringBox in(Box other) {
        StringBox part = new StringBox(other);
        copyTo(part);
        return part;
    }

    /**
     * Takes over what another writer has stored in a part of this box. An empty string gives way to any other.
     *
     * @return the index in {@code other} of the first string that contradicts one here, or -1
     */
    public int join(StringBox other) {
        StringBox joined = in(other.box);
        for (int i = 0; i < other.strings.length; i++) {
            if (joined.strings[i].length == 0) {
                joined.strings[i] = other.strings[i];
            } else if (other.strings[i].length > 0 && !Arrays.equals(joined.strings[i], other.strings[i])) {
                return i;
            }
        }
        joined.copyTo(this);
        return -1;
    }
}
