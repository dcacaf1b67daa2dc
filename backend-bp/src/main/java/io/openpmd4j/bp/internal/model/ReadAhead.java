package io.openpmd4j.bp.internal.model;

import io.openpmd4j.internal.storage.ReadableFile;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.CRC32;

/** Reads small ranges of a file that only grows, with one system call for many that follow each other. */
public final class ReadAhead implements AutoCloseable {
    private static final int MIN_WINDOW = 8 << 10;
    private static final int MAX_WINDOW = 256 << 10;

    private final ReadableFile file;
    private ByteBuffer window = ByteBuffer.allocate(0);
    private long windowStart;
    private long size;

    public ReadAhead(ReadableFile file) {
        this.file = file;
    }

    /** Forgets what was read ahead, and learns the file's size anew. */
    public void refresh() {
        window = size <= MIN_WINDOW ? ByteBuffer.allocate(0) : window.limit(0);
        size = file.size();
    }

    /** The size as of the last refresh. */
    public long size() {
        return size;
    }

    public boolean holds(long position, long length) {
        return position >= 0 && length >= 0 && length <= size - position;
    }

    public Bytes read(long position, long length) {
        if (length > MAX_WINDOW / 2 || !holds(position, length)) {
            return Bytes.read(file, position, length);
        }
        if (size <= MIN_WINDOW) {
            return readSmall(position, length);
        }
        long windowEnd = windowStart + window.limit();
        if (position < windowStart || position + length > windowEnd) {
            boolean onward = position >= windowStart && position <= windowEnd;
            int ahead = onward ? Math.min(MAX_WINDOW, Math.max(MIN_WINDOW, 2 * window.limit())) : MIN_WINDOW;
            int wanted = (int) Math.min(size - position, Math.max(length, ahead));
            window = wanted > window.capacity()
                    ? ByteBuffer.allocate(wanted)
                    : window.clear().limit(wanted);
            windowStart = position;
            try {
                file.readSome(window, position);
            } finally {
                window.flip();
            }
            if (window.limit() < length) {
                return Bytes.read(file, position, length);
            }
        }
        int from = (int) (position - windowStart);
        return new Bytes(Arrays.copyOfRange(window.array(), from, from + (int) length));
    }

    /** A small file is read whole into an array that is never used again, so its ranges need no copy. */
    private Bytes readSmall(long position, long length) {
        if (window.limit() == 0) {
            ByteBuffer whole = ByteBuffer.allocate((int) size);
            file.readSome(whole, 0);
            window = whole.flip();
            windowStart = 0;
        }
        return position + length <= window.limit()
                ? new Bytes(window.array()).slice(position, length)
                : Bytes.read(file, position, length);
    }

    /** Whether the file has these bytes now. Thread-safe. */
    public boolean stillHas(long position, byte[] bytes) {
        ByteBuffer now = ByteBuffer.allocate(bytes.length);
        file.readSome(now, position);
        return now.flip().equals(ByteBuffer.wrap(bytes));
    }

    /** See {@link Steps#sample}. BP4 has a header here, which is left out. */
    public long sample(long end) {
        CRC32 crc = new CRC32();
        long head = Math.min(end, end <= 2 * MIN_WINDOW ? end : MIN_WINDOW);
        if (head > IndexHeader.SIZE) {
            crc.update(file.read(IndexHeader.SIZE, head - IndexHeader.SIZE));
        }
        if (head < end) {
            crc.update(file.read(end - MIN_WINDOW, MIN_WINDOW));
        }
        return crc.getValue();
    }

    /** See {@link Steps#sampleAsRead}. */
    public long sampleAsRead(long end) {
        if (windowStart > 0 || end <= IndexHeader.SIZE || end > Math.min(window.limit(), 2 * MIN_WINDOW)) {
            return sample(end);
        }
        CRC32 crc = new CRC32();
        crc.update(window.slice(IndexHeader.SIZE, (int) end - IndexHeader.SIZE));
        return crc.getValue();
    }

    @Override
    public void close() {
        file.close();
    }
}
