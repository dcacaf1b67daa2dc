package io.openpmd4j.internal.storage;

import java.nio.ByteBuffer;
import java.nio.file.Path;

/**
 * Joins small writes that follow each other in a file into one system call. Whatever reads, sizes or syncs the file
 * drains it first; {@link #close} does not, so that giving up after an error writes nothing more.
 */
public final class MergingFile implements WritableFile {
    private static final int CAPACITY = 128 << 10;

    private final WritableFile file;
    private ByteBuffer pending = ByteBuffer.allocate(8 << 10);
    private long pendingPosition;

    public MergingFile(WritableFile file) {
        this.file = file;
    }

    /** Hands the waiting bytes to the operating system. Call it before writing anything that points to them. */
    public synchronized void drain() {
        if (pending.position() > 0) {
            try {
                file.write(pending.flip(), pendingPosition);
            } finally {
                pending.clear();
            }
        }
    }

    @Override
    public void write(ByteBuffer from, long position) {
        if (from.remaining() > CAPACITY / 4) {
            drain();
            file.write(from, position);
        } else {
            merge(from, position);
        }
    }

    private synchronized void merge(ByteBuffer from, long position) {
        if (position != pendingPosition + pending.position() || pending.position() + from.remaining() > CAPACITY) {
            drain();
            pendingPosition = position;
        }
        if (from.remaining() > pending.remaining()) {
            int needed = pending.position() + from.remaining();
            pending = ByteBuffer.allocate(Math.min(CAPACITY, 2 * needed)).put(pending.flip());
        }
        pending.put(from);
    }

    @Override
    public Path path() {
        return file.path();
    }

    @Override
    public long size() {
        drain();
        return file.size();
    }

    @Override
    public int readSome(ByteBuffer into, long position) {
        drain();
        return file.readSome(into, position);
    }

    @Override
    public void setSize(long size) {
        drain();
        file.setSize(size);
    }

    @Override
    public void sync() {
        drain();
        file.sync();
    }

    @Override
    public void close() {
        file.close();
    }
}
