package io.openpmd4j.bp.internal.model;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.memory.MemoryBudget;
import io.openpmd4j.internal.storage.ReadableFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A range of little-endian bytes from a file. Every access is checked, and one outside the range is damage. */
public final class Bytes {
    private final byte[] array;
    private final int start;
    private final int length;

    public Bytes(byte[] array) {
        this(array, 0, array.length);
    }

    private Bytes(byte[] array, int start, int length) {
        this.array = array;
        this.start = start;
        this.length = length;
    }

    public static Bytes read(ReadableFile file, long position, long length) {
        long limit = MemoryBudget.heapShare(2);
        if (length > limit && length <= file.size() - position) {
            throw new UnsupportedFeatureException(length + " bytes in one piece of "
                    + file.path().getFileName() + " are over the limit of half the heap; raise it with -Xmx");
        }
        return new Bytes(file.read(position, length).array());
    }

    public int length() {
        return length;
    }

    public int u8(long at) {
        return array[check(at, 1)] & 0xff;
    }

    public int u16(long at) {
        int i = check(at, 2);
        return (array[i] & 0xff) | (array[i + 1] & 0xff) << 8;
    }

    public int u16BigEndian(long at) {
        return u8(at) << 8 | u8(at + 1);
    }

    public long u32(long at) {
        return unchecked32(check(at, 4));
    }

    public long u64(long at) {
        int i = check(at, 8);
        return unchecked32(i) | unchecked32(i + 4) << 32;
    }

    /** Returns a count from the file, once it is known that so many items of this size could fit. */
    public int count(long count, int itemBytes, String items) {
        if (count < 0 || count > length / itemBytes) {
            throw new DamagedDataException(
                    Long.toUnsignedString(count) + " " + items + " cannot fit a structure of " + length + " bytes");
        }
        return (int) count;
    }

    public Bytes slice(long at, long count) {
        return new Bytes(array, check(at, count), (int) count);
    }

    public Bytes from(long at) {
        return slice(at, length - at);
    }

    /** Returns the bytes from {@code at} up to the next NUL. */
    public Bytes terminated(long at) {
        int first = check(at, 1);
        for (int i = first; i < start + length; i++) {
            if (array[i] == 0) {
                return new Bytes(array, first, i - first);
            }
        }
        throw new DamagedDataException("the text at offset " + at + " of a structure has no end");
    }

    public String text() {
        return new String(array, start, length, StandardCharsets.UTF_8);
    }

    /** Whether these bytes stand at an offset. */
    public boolean holds(long at, byte[] expected) {
        return at >= 0
                && at <= length - expected.length
                && Arrays.equals(
                        array, start + (int) at, start + (int) at + expected.length, expected, 0, expected.length);
    }

    public byte[] toArray() {
        return Arrays.copyOfRange(array, start, start + length);
    }

    public ByteBuffer buffer() {
        return ByteBuffer.wrap(array, start, length).slice().order(ByteOrder.LITTLE_ENDIAN);
    }

    private long unchecked32(int i) {
        return (array[i] & 0xff)
                | (array[i + 1] & 0xff) << 8
                | (array[i + 2] & 0xff) << 16
                | (array[i + 3] & 0xffL) << 24;
    }

    private int check(long at, long count) {
        if (at < 0 || count < 0 || count > length - at) {
            throw outside(at, count);
        }
        return start + (int) at;
    }

    private DamagedDataException outside(long at, long count) {
        return new DamagedDataException(Long.toUnsignedString(count) + " bytes at offset " + Long.toUnsignedString(at)
                + " lie outside a structure of " + length + " bytes");
    }
}
