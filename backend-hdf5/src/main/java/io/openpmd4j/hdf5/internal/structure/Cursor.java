package io.openpmd4j.hdf5.internal.structure;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Reads the fields of one structure in turn, and never beyond its end. The bytes are shared and must not change. */
public final class Cursor {
    private final byte[] bytes;
    private final int start;
    private final int end;
    private final Widths widths;
    private final String structure;
    private int next;

    /** The bytes in an address and in a length. */
    record Widths(int address, int length) {}

    Cursor(byte[] bytes, Widths widths, String structure) {
        this(bytes, 0, bytes.length, widths, structure);
    }

    Cursor(byte[] bytes, int start, int end, Widths widths, String structure) {
        this.bytes = bytes;
        this.start = start;
        this.end = end;
        this.widths = widths;
        this.structure = structure;
        next = start;
    }

    /** Returns the bytes that the format spends on a count of at most {@code maximum}. */
    public static int widthFor(long maximum) {
        return log2(Math.max(1, maximum)) / 8 + 1;
    }

    public static int log2(long value) {
        return 63 - Long.numberOfLeadingZeros(value);
    }

    int position() {
        return next - start;
    }

    public int remaining() {
        return end - next;
    }

    public Cursor seek(long position) {
        next = start;
        skip(position);
        return this;
    }

    public void skip(long count) {
        if (count < 0 || count > end - next) {
            throw damaged("it has " + (end - start) + " bytes, but " + Long.toUnsignedString(count)
                    + " are needed at byte " + position());
        }
        next += (int) count;
    }

    public int u8() {
        skip(1);
        return bytes[next - 1] & 0xff;
    }

    public int u16() {
        skip(2);
        return (bytes[next - 2] & 0xff) | (bytes[next - 1] & 0xff) << 8;
    }

    public long u32() {
        return unsigned(4);
    }

    /** Reads a number of up to 8 bytes; one of 2^63 or more comes out negative. */
    public long unsigned(int width) {
        skip(width);
        long value = 0;
        for (int at = next - 1; at >= next - width; at--) {
            value = value << 8 | (bytes[at] & 0xff);
        }
        return value;
    }

    /** Reads an address, or {@link Hdf5File#UNDEFINED}. */
    public long address() {
        return orUndefined(widths.address());
    }

    public long length() {
        return unsigned(widths.length());
    }

    /** Reads a length, or {@link Hdf5File#UNDEFINED} for one without limit. */
    public long lengthOrUnlimited() {
        return orUndefined(widths.length());
    }

    public byte[] bytes(long count) {
        int from = next;
        skip(count);
        return Arrays.copyOfRange(bytes, from, next);
    }

    /** Takes the next bytes as a structure of their own. */
    public Cursor part(long count, String name) {
        int from = next;
        skip(count);
        return new Cursor(bytes, from, next, widths, name);
    }

    public ByteBuffer buffer(long count) {
        int from = next;
        skip(count);
        return ByteBuffer.wrap(bytes, from, next - from);
    }

    /** Reads the bytes before the next NUL, and passes it. */
    public byte[] terminated() {
        int stop = next;
        while (stop < end && bytes[stop] != 0) {
            stop++;
        }
        byte[] text = bytes(stop - next);
        skip(1);
        return text;
    }

    /** Passes the signature if it comes next. */
    boolean accept(String signature) {
        if (remaining() < signature.length()) {
            return false;
        }
        for (int i = 0; i < signature.length(); i++) {
            if (bytes[next + i] != (byte) signature.charAt(i)) {
                return false;
            }
        }
        next += signature.length();
        return true;
    }

    void expect(String signature) {
        if (!accept(signature)) {
            throw damaged("the signature " + signature + " is missing");
        }
    }

    /** Reads a version number, which must be in a range. */
    public int version(int lowest, int highest) {
        int version = u8();
        if (version < lowest) {
            throw damaged("its version is " + version + ", but the first is " + lowest);
        }
        if (version > highest) {
            throw new UnsupportedFeatureException(
                    "the HDF5 " + structure + " has version " + version + "; the latest supported is " + highest);
        }
        return version;
    }

    /** Whether the structure, from its start to its end, has these bytes. */
    public boolean holds(byte[] content) {
        return Arrays.equals(bytes, start, end, content, 0, content.length);
    }

    public DamagedDataException damaged(String finding) {
        return new DamagedDataException("damaged HDF5 " + structure + ": " + finding);
    }

    private long orUndefined(int width) {
        long value = unsigned(width);
        return value == -1L >>> (64 - 8 * width) ? Hdf5File.UNDEFINED : value;
    }
}
