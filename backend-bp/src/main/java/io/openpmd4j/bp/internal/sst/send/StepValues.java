package io.openpmd4j.bp.internal.sst.send;

import static io.openpmd4j.bp.internal.sst.send.PagePool.PAGE_BYTES;

import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.internal.storage.WritableStorage;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The values of one step, which readers ask for by position. They are in pages of memory up to the point at which the step has
 * its share or the budget is used up, and from there on in a file. Thread-safe.
 */
final class StepValues implements WritableFile {
    private final WritableStorage storage;
    private final Path path;
    private final PagePool pool;
    private final LongConsumer taken;
    private final List<ByteBuffer> pages = new ArrayList<>();

    /** The position from which the values are in the file. */
    private long memoryEnd;

    private @Nullable WritableFile spill;
    private long size;
    private int holders = 1;

    /** @param taken is told the bytes that are written to memory */
    StepValues(WritableStorage storage, Path path, PagePool pool, long maxMemory, LongConsumer taken) {
        this.storage = storage;
        this.path = path;
        this.pool = pool;
        this.taken = taken;
        memoryEnd = Math.max(1, maxMemory / PAGE_BYTES) * PAGE_BYTES;
    }

    @Override
    public Path path() {
        return path;
    }

    @Override
    public synchronized long size() {
        return size;
    }

    /** The bytes that the step takes in memory and on the disk. */
    synchronized long footprint() {
        return Math.max(size, (long) PAGE_BYTES * pages.size());
    }

    @Override
    public void write(ByteBuffer from, long position) {
        grow(position + from.remaining());
        long at = position;
        for (ByteBuffer part : inMemory(position, from.remaining())) {
            int count = part.remaining();
            part.put(0, from, from.position(), count);
            from.position(from.position() + count);
            at += count;
        }
        taken.accept(at - position);
        if (from.hasRemaining()) {
            spill().write(from, at - memoryEnd());
        }
    }

    @Override
    public int readSome(ByteBuffer into, long position) {
        int start = into.position();
        inMemory(position, Math.min(into.remaining(), size() - position)).forEach(into::put);
        long at = position + into.position() - start;
        if (into.hasRemaining() && at < size()) {
            spill().readSome(into, at - memoryEnd());
        }
        return into.position() - start;
    }

    /** Returns views of the start of a range, as far as that is in memory. They are valid until the last {@link #close}. */
    synchronized List<ByteBuffer> inMemory(long position, long length) {
        List<ByteBuffer> parts = new ArrayList<>();
        long end = Math.min(position + length, (long) PAGE_BYTES * pages.size());
        for (long at = position; at < end; ) {
            int offset = (int) (at % PAGE_BYTES);
            int count = (int) Math.min(end - at, PAGE_BYTES - offset);
            parts.add(pages.get((int) (at / PAGE_BYTES)).slice(offset, count));
            at += count;
        }
        return parts;
    }

    private synchronized void grow(long end) {
        size = Math.max(size, end);
        while ((long) PAGE_BYTES * pages.size() < Math.min(end, memoryEnd)) {
            ByteBuffer page = pool.take();
            if (page == null) {
                memoryEnd = (long) PAGE_BYTES * pages.size();
            } else {
                pages.add(page);
            }
        }
    }

    private synchronized long memoryEnd() {
        return memoryEnd;
    }

    private synchronized WritableFile spill() {
        if (spill == null) {
            spill = storage.create(path);
        }
        return spill;
    }

    @Override
    public void setSize(long newSize) {
        throw new UnsupportedOperationException("a step only grows by writes");
    }

    @Override
    public void sync() {
        // A stream ends with its writer, so nothing of it needs to survive.
    }

    /** Keeps the values until one more {@link #close}. */
    synchronized StepValues hold() {
        holders++;
        return this;
    }

    @Override
    public synchronized void close() {
        if (--holders == 0) {
            pages.forEach(pool::give);
            pages.clear();
            if (spill != null) {
                spill.close();
                storage.delete(path);
            }
        }
    }
}
