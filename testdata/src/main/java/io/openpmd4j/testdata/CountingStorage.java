package io.openpmd4j.testdata;

import io.openpmd4j.internal.storage.ForwardingFile;
import io.openpmd4j.internal.storage.ForwardingStorage;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.internal.storage.WritableFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the file operations of every series that is opened below a directory, until it is closed. */
public final class CountingStorage extends ForwardingStorage implements AutoCloseable {
    public final AtomicLong reads = new AtomicLong();
    public final AtomicLong bytesRead = new AtomicLong();
    public final AtomicLong writes = new AtomicLong();
    public final AtomicLong bytesWritten = new AtomicLong();
    public final AtomicLong syncs = new AtomicLong();
    public final AtomicLong openFiles = new AtomicLong();
    public final AtomicLong peakOpenFiles = new AtomicLong();
    public final Set<Path> opened = ConcurrentHashMap.newKeySet();

    private final Mounts.Mount mount;

    public CountingStorage(Path directory) {
        super(Storages.of(directory));
        mount = Mounts.mount(directory, this);
    }

    /** Sets all counts but that of the open files to zero. */
    public void reset() {
        for (AtomicLong count : List.of(reads, bytesRead, writes, bytesWritten, syncs, peakOpenFiles)) {
            count.set(0);
        }
        opened.clear();
    }

    @Override
    public void syncDirectory(Path directory) {
        syncs.incrementAndGet();
        super.syncDirectory(directory);
    }

    @Override
    protected WritableFile wrap(ReadableFile counted, boolean writable) {
        opened.add(counted.path());
        peakOpenFiles.accumulateAndGet(openFiles.incrementAndGet(), Math::max);
        AtomicBoolean closed = new AtomicBoolean();
        return new ForwardingFile(counted) {
            @Override
            public int readSome(ByteBuffer into, long position) {
                int count = super.readSome(into, position);
                reads.incrementAndGet();
                bytesRead.addAndGet(count);
                return count;
            }

            @Override
            public void write(ByteBuffer from, long position) {
                writes.incrementAndGet();
                bytesWritten.addAndGet(from.remaining());
                super.write(from, position);
            }

            @Override
            public void sync() {
                syncs.incrementAndGet();
                super.sync();
            }

            @Override
            public void close() {
                if (!closed.getAndSet(true)) {
                    openFiles.decrementAndGet();
                }
                super.close();
            }
        };
    }

    @Override
    public void close() {
        mount.close();
    }
}
