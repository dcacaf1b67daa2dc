package io.openpmd4j.internal.memory;

import io.openpmd4j.error.UnsupportedFeatureException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Little-endian bytes that grow at the end. A plain array, since that is several times faster than a buffer on a cold JVM. */
public final class ByteSink {
    private static final int MAX_BYTES = Integer.MAX_VALUE - 8;

    private byte[] array;
    private int size;

    public ByteSink(int capacity) {
        array = new byte[capacity];
    }

    public int size() {
        return size;
    }

    /** Forgets all but the first {@code newSize} bytes. */
    public ByteSink rewind(int newSize) {
        size = newSize;
        return this;
    }

    /** Adds zeros and returns where they start. */
    public int skip(long count) {
        int at = advance(count);
        Arrays.fill(array, at, size, (byte) 0);
        return at;
    }

    /** Adds zeros until there are {@code newSize} bytes. */
    public ByteSink padTo(int newSize) {
        skip(newSize - size);
        return this;
    }

    /** Pads to a multiple of a power of two, and returns the new size. */
    public int align(int multiple) {
        skip(-size & (multiple - 1));
        return size;
    }

    public ByteSink u8(int value) {
        setU8(advance(1), value);
        return this;
    }

    public ByteSink u16(int value) {
        setU16(advance(2), value);
        return this;
    }

    public ByteSink u32(int value) {
        setU32(advance(4), value);
        return this;
    }

    public ByteSink u64(long value) {
        setU64(advance(8), value);
        return this;
    }

    public ByteSink bytes(byte[] source) {
        int at = advance(source.length);
        System.arraycopy(source, 0, array, at, source.length);
        return this;
    }

    /** Adds a buffer's remaining bytes; its position stays. */
    public ByteSink bytes(ByteBuffer source) {
        int at = advance(source.remaining());
        source.get(source.position(), array, at, source.remaining());
        return this;
    }

    /** Adds text as UTF-8, with nothing after it. */
    public ByteSink text(String text) {
        return bytes(text.getBytes(StandardCharsets.UTF_8));
    }

    /** Adds text and a NUL, and returns where it starts. */
    public int terminated(String text) {
        int at = size;
        text(text).u8(0);
        return at;
    }

    public void setU8(int at, int value) {
        array[at] = (byte) value;
    }

    public void setU16(int at, int value) {
        array[at] = (byte) value;
        array[at + 1] = (byte) (value >>> 8);
    }

    public void setU32(int at, int value) {
        array[at] = (byte) value;
        array[at + 1] = (byte) (value >>> 8);
        array[at + 2] = (byte) (value >>> 16);
        array[at + 3] = (byte) (value >>> 24);
    }

    public void setU64(int at, long value) {
        setU32(at, (int) value);
        setU32(at + 4, (int) (value >>> 32));
    }

    /** Returns a view that holds until the next change. */
    public ByteBuffer view() {
        return ByteBuffer.wrap(array, 0, size);
    }

    public byte[] toArray() {
        return Arrays.copyOf(array, size);
    }

    private int advance(long count) {
        if (count > array.length - size) {
            grow(count);
        }
        size += (int) count;
        return size - (int) count;
    }

    private void grow(long count) {
        if (count > MAX_BYTES - size) {
            throw new UnsupportedFeatureException("one piece of metadata is over the limit of 2 GiB");
        }
        array = Arrays.copyOf(array, (int) Math.min(MAX_BYTES, Math.max(size + count, 2L * size)));
    }
}
