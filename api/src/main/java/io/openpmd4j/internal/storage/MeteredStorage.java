package io.openpmd4j.internal.storage;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The storage of one series. It counts the bytes and the syncs, and lets nothing be changed once the lock is lost. */
public final class MeteredStorage extends ForwardingStorage {
    private final AtomicLong bytesRead = new AtomicLong();
    private final AtomicLong bytesWritten = new AtomicLong();
    private final AtomicLong syncs = new AtomicLong();
    private volatile @Nullable Lock lock;

    public MeteredStorage(ReadableStorage target) {
        super(target);
    }

    public long bytesRead() {
        return bytesRead.get();
    }

    public long bytesWritten() {
        return bytesWritten.get();
    }

    public long syncs() {
        return syncs.get();
    }

    /** Counts bytes that a stream has received. */
    public void countRead(long bytes) {
        bytesRead.addAndGet(bytes);
    }

    /** Counts bytes that a stream has taken to send. */
    public void countWritten(long bytes) {
        bytesWritten.addAndGet(bytes);
    }

    public void guardWith(Lock held) {
        lock = held;
    }

    @Override
    public ReadableFile openMetadata(Path file) {
        return wrap(target.openMetadata(file), false);
    }

    @Override
    public void rename(Path from, Path to) {
        requireLock();
        super.rename(from, to);
    }

    @Override
    public void delete(Path path) {
        requireLock();
        super.delete(path);
    }

    private void requireLock() {
        Lock held = lock;
        if (held != null) {
            held.requireHeld();
        }
    }

    @Override
    public void syncDirectory(Path directory) {
        syncs.incrementAndGet();
        super.syncDirectory(directory);
    }

    @Override
    protected WritableFile wrap(ReadableFile opened, boolean writable) {
        return new ForwardingFile(opened) {
            @Override
            public int readSome(ByteBuffer into, long position) {
                int count = super.readSome(into, position);
                bytesRead.addAndGet(count);
                return count;
            }

            @Override
            public boolean readMapped(long position, int length, Consumer<ByteBuffer> reader) {
                boolean mapped = file.readMapped(position, length, reader);
                bytesRead.addAndGet(mapped ? length : 0);
                return mapped;
            }

            @Override
            public void write(ByteBuffer from, long position) {
                int count = from.remaining();
                requireLock();
                super.write(from, position);
                bytesWritten.addAndGet(count);
            }

            @Override
            public void setSize(long size) {
                requireLock();
                super.setSize(size);
            }

            @Override
            public void sync() {
                syncs.incrementAndGet();
                super.sync();
            }
        };
    }
}
