package io.openpmd4j.bp.internal;

import io.openpmd4j.error.UnsupportedFeatureException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Little-endian bytes that grow at the end. Skipped bytes are zero. */
final class Sink {
    private static final int MAX_BYTES = Integer.MAX_VALUE - 8;

    private byte[] array;
    private int size;

    Sink(int capacity) {
        array = new byte[capacity];
    }

    int size() {
        return size;
    }

    /** Adds zeros and returns where they start. */
    int skip(long count) {
        if (count > array.length - size) {
            if (count > MAX_BYTES - size) {
                throw new UnsupportedFeatureException("the metadata of one step is over the limit of 2 GiB");
            }
            array = Arrays.copyOf(array, (int) Math.min(MAX_BYTES, Math.max(size + count, 2L * size)));
        }
        size += (int) count;
        return size - (int) count;
    }

    /** Pads to a multiple of a power of two, and returns the new size. */
    int align(int multiple) {
        skip(-size & (multiple - 1));
        return size;
    }

    Sink u8(int value) {
        set8(skip(1), value);
        return this;
    }

    Sink u32(int value) {
        set32(skip(4), value);
        return this;
    }

    Sink u64(long value) {
        set64(skip(8), value);
        return this;
    }

    Sink put(byte[] bytes) {
        int at = skip(bytes.length);
        System.arraycopy(bytes, 0, array, at, bytes.length);
        return this;
    }

    Sink put(ByteBuffer bytes) {
        int length = bytes.remaining();
        int at = skip(length);
        bytes.get(array, at, length);
        return this;
    }

    /** Adds text and a NUL, and returns where it starts. */
    int text(String text) {
        int at = size;
        put(text.getBytes(StandardCharsets.UTF_8)).skip(1);
        return at;
    }

    void set8(int at, int value) {
        array[at] = (byte) value;
    }

    void set16BigEndian(int at, int value) {
        array[at] = (byte) (value >> 8);
        array[at + 1] = (byte) value;
    }

    void set32(int at, int value) {
        array[at] = (byte) value;
        array[at + 1] = (byte) (value >> 8);
        array[at + 2] = (byte) (value >> 16);
        array[at + 3] = (byte) (value >> 24);
    }

    void set64(int at, long value) {
        set32(at, (int) value);
        set32(at + 4, (int) (value >> 32));
    }

    ByteBuffer buffer() {
        return ByteBuffer.wrap(array, 0, size);
    }

    byte[] toArray() {
        return Arrays.copyOf(array, size);
    }

    void clear() {
        Arrays.fill(array, 0, size, (byte) 0);
        size = 0;
    }
}
