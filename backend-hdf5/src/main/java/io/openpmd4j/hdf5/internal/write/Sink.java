package io.openpmd4j.hdf5.internal.write;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.jhdf.checksum.ChecksumUtils;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** A growing run of little-endian bytes. It is a plain array because that is several times faster on a cold JVM. */
final class Sink {
    private byte[] bytes;
    private int size;

    Sink(int capacity) {
        bytes = new byte[capacity];
    }

    int size() {
        return size;
    }

    /** Forgets all but the first {@code newSize} bytes. */
    Sink rewind(int newSize) {
        size = newSize;
        return this;
    }

    Sink u8(int value) {
        int at = advance(1);
        bytes[at] = (byte) value;
        return this;
    }

    Sink u16(int value) {
        setU16(advance(2), value);
        return this;
    }

    Sink u32(int value) {
        setU32(advance(4), value);
        return this;
    }

    Sink u64(long value) {
        int at = advance(8);
        setU32(at, (int) value);
        setU32(at + 4, (int) (value >>> 32));
        return this;
    }

    Sink bytes(byte[] source) {
        return bytes(source, 0, source.length);
    }

    Sink bytes(byte[] source, int from, int length) {
        int at = advance(length);
        System.arraycopy(source, from, bytes, at, length);
        return this;
    }

    Sink bytes(ByteBuffer source) {
        int length = source.remaining();
        int at = advance(length);
        source.get(source.position(), bytes, at, length);
        return this;
    }

    Sink signature(String letters) {
        return bytes(letters.getBytes(US_ASCII));
    }

    /** Appends zeros until there are {@code newSize} bytes. */
    Sink padTo(int newSize) {
        int at = advance(newSize - size);
        Arrays.fill(bytes, at, size, (byte) 0);
        return this;
    }

    /** Appends the checksum of all bytes so far. */
    Sink checksum() {
        return u32(ChecksumUtils.checksum(toArray()));
    }

    void setU16(int at, int value) {
        bytes[at] = (byte) value;
        bytes[at + 1] = (byte) (value >>> 8);
    }

    void setU32(int at, int value) {
        bytes[at] = (byte) value;
        bytes[at + 1] = (byte) (value >>> 8);
        bytes[at + 2] = (byte) (value >>> 16);
        bytes[at + 3] = (byte) (value >>> 24);
    }

    /** Returns a view that holds until the next change. */
    ByteBuffer view() {
        return ByteBuffer.wrap(bytes, 0, size);
    }

    byte[] toArray() {
        return Arrays.copyOf(bytes, size);
    }

    private int advance(int length) {
        int at = size;
        size = Math.addExact(at, length);
        if (size > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size, 2 * bytes.length));
        }
        return at;
    }
}
