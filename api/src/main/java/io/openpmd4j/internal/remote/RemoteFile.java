package io.openpmd4j.internal.remote;

import static io.openpmd4j.internal.remote.Blocks.BLOCK_BYTES;

import io.openpmd4j.internal.storage.ByteRange;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.UrlPath;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** One version of a file on a server. While it is read from front to back, each request fetches more than the last. */
final class RemoteFile implements ReadableFile {
    private static final int HEAD_BLOCKS = ByteRange.HEAD_BYTES / BLOCK_BYTES;
    private static final int GROWTH = 4;

    private final Blocks blocks;
    private final UrlPath path;
    private final Blocks.Version version;
    private final Lock lock = new ReentrantLock();
    private final Condition ended = lock.newCondition();
    private final Set<Blocks.Run> underWay = Collections.newSetFromMap(new IdentityHashMap<>(2));
    private volatile boolean ranges;

    /** Where the last request ended, and how much it took. */
    private long nextBlock = HEAD_BLOCKS;

    private int ahead = HEAD_BLOCKS;

    RemoteFile(Blocks blocks, UrlPath path, Blocks.Version version) {
        this.blocks = blocks;
        this.path = path;
        this.version = version;
        ranges = version.ranges();
    }

    @Override
    public Path path() {
        return path;
    }

    @Override
    public long size() {
        return version.size();
    }

    @Override
    public int requestCost() {
        return Blocks.REQUEST_COST;
    }

    @Override
    public boolean isRemote() {
        return true;
    }

    @Override
    public void prefetch(List<ByteRange> wanted) {
        List<ByteRange> sorted = new ArrayList<>(ranges ? wanted : List.of());
        sorted.sort(Comparator.comparingLong(ByteRange::position));
        blocks.inParallel(blocks.plan(path, version, sorted), run -> blocks.fetch(run, null));
    }

    @Override
    public int readSome(ByteBuffer into, long position) {
        int total = (int) Math.max(0, Math.min(into.remaining(), size() - position));
        long end = position + total;
        List<byte[]> fetched = new ArrayList<>();
        long firstFetched = 0;
        for (long at = position; at < end; ) {
            if (!ranges) {
                return (int) (at - position) + blocks.readSpooled(path, version, into, at);
            }
            long block = at / BLOCK_BYTES;
            byte[] bytes = block - firstFetched < fetched.size()
                    ? fetched.get((int) (block - firstFetched))
                    : blocks.cached(path, version, block);
            if (bytes == null) {
                if (end - at > (long) Blocks.MAX_REQUEST_BLOCKS * BLOCK_BYTES) {
                    prefetch(List.of(new ByteRange(path, at, end - at)));
                }
                Blocks.Run run = start(block, (end - 1) / BLOCK_BYTES, fetched.isEmpty());
                if (run != null) {
                    firstFetched = run.first();
                    try {
                        ranges = blocks.fetch(run, fetched).ranges();
                    } finally {
                        end(run);
                    }
                }
                continue;
            }
            int offset = (int) (at % BLOCK_BYTES);
            int count = (int) Math.min(bytes.length - offset, end - at);
            into.put(bytes, offset, count);
            at += count;
        }
        return total;
    }

    /** Returns the request for a block; null if it has come meanwhile. Threads that want the same block share one request. */
    private Blocks.@Nullable Run start(long first, long last, boolean mayStartEarlier) {
        lock.lock();
        try {
            while (isUnderWay(first)) {
                ended.awaitUninterruptibly();
            }
            if (blocks.cached(path, version, first) != null) {
                return null;
            }
            Blocks.Run run = runFor(first, last, mayStartEarlier);
            underWay.add(run);
            return run;
        } finally {
            lock.unlock();
        }
    }

    private void end(Blocks.Run run) {
        lock.lock();
        try {
            underWay.remove(run);
            ended.signalAll();
        } finally {
            lock.unlock();
        }
    }

    private boolean isUnderWay(long block) {
        for (Blocks.Run run : underWay) {
            if (block >= run.first() && block < run.first() + run.count()) {
                return true;
            }
        }
        return false;
    }

    private Blocks.Run runFor(long first, long last, boolean mayStartEarlier) {
        boolean sequential = first >= nextBlock && (first - nextBlock) * BLOCK_BYTES <= Blocks.REQUEST_COST;
        long most = Math.min(Blocks.MAX_REQUEST_BLOCKS, ByteRange.window() / BLOCK_BYTES);
        ahead = sequential ? (int) Math.min(most, (long) ahead * GROWTH) : HEAD_BLOCKS;
        long all = (size() - 1) / BLOCK_BYTES + 1;
        long limit = Math.min(all, first + Math.min(most, Math.max(ahead, last - first + 1)));
        long end = first + 1;
        while (end < limit && (end <= last || (blocks.cached(path, version, end) == null && !isUnderWay(end)))) {
            end++;
        }
        nextBlock = end;
        // An index at the end of a file is read backwards.
        long start = end == all && mayStartEarlier ? Math.max(0, Math.min(first, all - HEAD_BLOCKS)) : first;
        return new Blocks.Run(path, version, start, (int) (end - start));
    }

    @Override
    public void close() {}
}
