package io.openpmd4j.internal.storage;

import io.openpmd4j.internal.memory.PooledBuffer;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Joins small writes that follow each other in a file into one system call. Whatever reads, sizes or syncs the file
 * drains it first; {@link #close} does not, so that giving up after an error writes nothing more.
 */
public final class MergingFile implements WritableFile {
    /** A larger write is worth a system call of its own. */
    public static final int MAX_MERGED_BYTES = 128 << 10;

    private static final int MAX_PARKED_BYTES = 16 << 10;

    private final WritableFile file;

    /** On loan only while something waits, since thousands of files may be open. */
    private @Nullable PooledBuffer pending;

    private long pendingPosition;

    /** What waits while no buffer is on loan. */
    private @Nullable ByteBuffer parked;

    public MergingFile(WritableFile file) {
        this.file = file;
    }

    /** Hands the waiting bytes to the operating system. Call it before writing anything that points to them. */
    public synchronized void drain() {
        unpark();
        PooledBuffer waiting = pending;
        if (waiting != null) {
            pending = null;
            try (waiting) {
                file.write(waiting.buffer().flip(), pendingPosition);
            }
        }
    }

    /** Gives the buffer back, for a pause in writing. A few bytes go on waiting, and more are written. */
    public synchronized void park() {
        PooledBuffer waiting = pending;
        if (waiting != null && waiting.buffer().position() <= MAX_PARKED_BYTES) {
            pending = null;
            try (waiting) {
                parked = ByteBuffer.allocate(waiting.buffer().position())
                        .put(waiting.buffer().flip())
                        .flip();
            }
        } else if (waiting != null) {
            drain();
        }
    }

    /** Returns the place of a small write, for the caller to fill while it holds this object's lock. */
    public ByteBuffer room(long position, int length) {
        ByteBuffer all = pendingFor(position, length);
        ByteBuffer room = all.slice(all.position(), length);
        all.position(all.position() + length);
        return room;
    }

    /** Returns the buffer whose position stands for this one in the file, with room for so many bytes. */
    private ByteBuffer pendingFor(long position, int length) {
        unpark();
        if (pending != null
                && (position != pendingPosition + pending.buffer().position()
                        || length > pending.buffer().remaining())) {
            drain();
        }
        if (pending == null) {
            pending = PooledBuffer.direct();
            pendingPosition = position;
        }
        return pending.buffer();
    }

    @Override
    public void write(ByteBuffer from, long position) {
        if (from.remaining() > MAX_MERGED_BYTES) {
            drain();
            file.write(from, position);
        } else {
            synchronized (this) {
                pendingFor(position, from.remaining()).put(from);
            }
        }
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

    /** Drops what waits, and leaves the file open. */
    public synchronized void abandon() {
        if (pending != null) {
            pending.close();
            pending = null;
        }
        parked = null;
    }

    @Override
    public synchronized void close() {
        abandon();
        file.close();
    }

    private void unpark() {
        if (parked != null) {
            pending = PooledBuffer.direct();
            pending.buffer().put(parked);
            parked = null;
        }
    }
}
