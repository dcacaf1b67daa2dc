package io.openpmd4j.internal.archive;

import io.openpmd4j.internal.storage.ReadableFile;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;

/** Shows a file to Commons Compress. That reads a few bytes at a time, and keeps all it has read, so both are seen to here. */
final class FileChannelView implements SeekableByteChannel {
    private final ReadableFile file;
    private final ByteBuffer page = ByteBuffer.allocate(4096).limit(0);
    private long pageStart;
    private long position;
    private long allowance;

    /** @param allowance the bytes that may be read before the archive counts as too large */
    FileChannelView(ReadableFile file, long allowance) {
        this.file = file;
        this.allowance = allowance;
    }

    @Override
    public int read(ByteBuffer into) {
        if (position < pageStart || position >= pageStart + page.limit()) {
            pageStart = position - Math.floorMod(position, page.capacity());
            page.limit(position < 0 ? 0 : file.readSome(page.clear(), pageStart));
        }
        int count = (int) Math.min(into.remaining(), pageStart + page.limit() - position);
        if (count <= 0) {
            return into.hasRemaining() ? -1 : 0;
        }
        allowance -= count;
        if (allowance < 0) {
            throw Contents.tooManyEntries();
        }
        into.put(page.array(), (int) (position - pageStart), count);
        position += count;
        return count;
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public SeekableByteChannel position(long next) {
        position = next;
        return this;
    }

    @Override
    public long size() {
        return file.size();
    }

    @Override
    public int write(ByteBuffer from) {
        throw new NonWritableChannelException();
    }

    @Override
    public SeekableByteChannel truncate(long size) {
        throw new NonWritableChannelException();
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public void close() {}
}
