package io.openpmd4j.internal.remote;

import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.concurrent.Workers;
import io.openpmd4j.internal.memory.LruCache;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.spool.Spool;
import io.openpmd4j.internal.spool.Spools;
import io.openpmd4j.internal.storage.ByteRange;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.UrlPath;
import io.openpmd4j.options.StorageOptions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Fetches the files of one server in blocks, and keeps those within the memory budget. Thread-safe. */
final class Blocks {
    static final int BLOCK_BYTES = 16 << 10;

    /** About what a line of 50 Mbit/s carries in a round trip of 20 ms. Smaller gaps are read across. */
    static final int REQUEST_COST = 128 << 10;

    static final int MAX_REQUEST_BLOCKS = 256;
    private static final int PARALLEL_REQUESTS = 32;

    private final ObjectSource source;
    private final StorageOptions options;
    private final Retries retries;
    private final Workers workers = new Workers(PARALLEL_REQUESTS);
    private final LruCache<Key, byte[]> cache = new LruCache<>(64 << 20);
    private final Spools spools;
    private final AtomicLong requests = new AtomicLong();

    /** @param ranges false if the server sends this file only whole, so that it is read from a spool */
    record Version(Kind kind, long size, String tag, boolean ranges) {
        boolean isSame(Version other) {
            return kind == other.kind && size == other.size && tag.equals(other.tag);
        }
    }

    /** Blocks of a file that one request fetches. The version is null if the file has not been seen yet. */
    record Run(UrlPath file, @Nullable Version version, long first, int count) {}

    private record Key(UrlPath file, String tag, long size, long block) {
        // The generated methods would cost a fresh JVM more than several requests do.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Key that
                    && block == that.block
                    && size == that.size
                    && tag.equals(that.tag)
                    && file.equals(that.file);
        }

        @Override
        public int hashCode() {
            return 31 * file.hashCode() + Long.hashCode(block);
        }
    }

    Blocks(ObjectSource source, StorageOptions options, Retries retries) {
        this.source = source;
        this.options = options;
        this.retries = retries;
        spools = new Spools(options);
    }

    /** Counts the requests that have ended. */
    long requests() {
        return requests.get();
    }

    byte @Nullable [] cached(UrlPath file, Version version, long block) {
        return cache.get(new Key(file, version.tag, version.size, block));
    }

    /** Returns the requests for what the cache lacks of these ranges, which are in the order of their file. */
    List<Run> plan(UrlPath file, @Nullable Version version, List<ByteRange> ranges) {
        List<Run> runs = new ArrayList<>();
        long size = version == null ? Long.MAX_VALUE / 2 : version.ranges ? version.size : 0;
        long first = -1;
        long next = 0;
        for (ByteRange range : ranges) {
            long start = Math.min(size, Math.max(0, range.position()));
            long end = start + Math.min(size - start, Math.min(range.length(), ByteRange.window()));
            for (long block = Math.max(next, start / BLOCK_BYTES); start < end && block * BLOCK_BYTES < end; block++) {
                if (version == null || cached(file, version, block) == null) {
                    if (first >= 0
                            && ((block - next) * BLOCK_BYTES > REQUEST_COST || block - first >= MAX_REQUEST_BLOCKS)) {
                        runs.add(new Run(file, version, first, (int) (next - first)));
                        first = -1;
                    }
                    first = first < 0 ? block : first;
                    next = block + 1;
                }
            }
        }
        if (first >= 0) {
            runs.add(new Run(file, version, first, (int) (next - first)));
        }
        return runs;
    }

    /** Sends requests side by side, but no more than the cache can hold the answers of. */
    void inParallel(List<Run> runs, Consumer<Run> fetch) {
        int count = 0;
        for (long room = 2 * ByteRange.window(); count < runs.size() && room > 0; count++) {
            room -= (long) runs.get(count).count * BLOCK_BYTES;
        }
        workers.forEach(runs.subList(0, count), Long.MAX_VALUE, fetch);
    }

    /**
     * Fetches a run into the cache, and returns the version that the server has. That must be the run's, if it has one.
     *
     * @param blocks gets the blocks too, since the cache may drop them at once. The server may send fewer
     */
    Version fetch(Run run, @Nullable List<byte[]> blocks) {
        return retries.run("read", run.file, () -> {
            try (Reply reply = source.get(run.file, run.first * BLOCK_BYTES, (long) run.count * BLOCK_BYTES)) {
                return reply.size() < 0 ? measure(run, reply, blocks) : take(run, reply, blocks);
            } finally {
                requests.incrementAndGet();
            }
        });
    }

    private Version take(Run run, Reply reply, @Nullable List<byte[]> blocks) throws IOException {
        boolean ranges = !reply.isWholeFile() || reply.size() <= (long) MAX_REQUEST_BLOCKS * BLOCK_BYTES;
        Version version = new Version(reply.kind(), reply.size(), reply.tag(), ranges);
        requireSame(run.version, version);
        long position = run.first * BLOCK_BYTES;
        if (!ranges || position >= reply.size()) {
            return version;
        }
        if (!reply.isWholeFile()
                && (reply.start() != position || reply.length() < Math.min(BLOCK_BYTES, reply.size() - position))) {
            throw new IOException("the server sent " + reply.length() + " bytes from byte " + reply.start()
                    + ", but was asked for those from byte " + position);
        }
        long end = Math.min(reply.start() + reply.length(), reply.start() + (long) MAX_REQUEST_BLOCKS * BLOCK_BYTES);
        if (blocks != null) {
            blocks.clear();
        }
        for (long at = reply.start(); at < end && Math.min(at + BLOCK_BYTES, reply.size()) <= end; at += BLOCK_BYTES) {
            byte[] block = new byte[(int) Math.min(BLOCK_BYTES, reply.size() - at)];
            int count = reply.body().readNBytes(block, 0, block.length);
            if (count < block.length) {
                throw endsEarly(at + count - reply.start(), reply.length());
            }
            cache.put(new Key(run.file, version.tag, version.size, at / BLOCK_BYTES), block, block.length + 128);
            if (blocks != null && at >= position) {
                blocks.add(block);
            }
        }
        return version;
    }

    /** Takes a whole file whose size shows only at its end. */
    private Version measure(Run run, Reply reply, @Nullable List<byte[]> blocks) throws IOException {
        byte[] start = reply.body().readNBytes(ByteRange.HEAD_BYTES);
        var again = new ByteArrayInputStream(start);
        if (start.length < ByteRange.HEAD_BYTES) {
            return take(run, Reply.of(null, start.length, reply.tag(), again), blocks);
        }
        Spool spool = new Spool(options);
        try {
            spool.append(new SequenceInputStream(again, reply.body()), Long.MAX_VALUE);
            Version version = new Version(Kind.FILE, spool.size(), reply.tag(), false);
            requireSame(run.version, version);
            spools.add(new Key(run.file, version.tag, version.size, 0), spool);
            return version;
        } catch (IOException | RuntimeException e) {
            spool.close();
            throw e;
        }
    }

    /** Reads from a copy of a file that the server sends only whole. */
    int readSpooled(UrlPath file, Version version, ByteBuffer into, long position) {
        if (version.size > options.spoolBytes()) {
            throw new StorageException("cannot read: the server ignores requests for a range, and the file's "
                            + version.size + " bytes are over the limit for a temporary copy; download it, or raise"
                            + " the option storage.spool_bytes")
                    .at(file.toString());
        }
        return spools.read(
                new Key(file, version.tag, version.size, 0),
                version.size,
                () -> retries.run("read", file, () -> download(file, version)),
                into,
                position);
    }

    private Spool download(UrlPath file, Version version) throws IOException {
        try (Reply reply = source.get(file, 0, version.size)) {
            long size = reply.size() < 0 ? version.size : reply.size();
            requireSame(version, new Version(reply.kind(), size, reply.tag(), false));
            Spool spool = new Spool(options);
            try {
                if (reply.start() != 0 || spool.append(reply.body(), size) < size) {
                    throw endsEarly(spool.size(), size);
                }
                return spool;
            } catch (IOException | RuntimeException e) {
                spool.close();
                throw e;
            }
        } finally {
            requests.incrementAndGet();
        }
    }

    static void requireSame(@Nullable Version before, Version now) {
        if (now.kind == Kind.OTHER && before != null) {
            throw webPage();
        }
        if (before != null && !before.isSame(now)) {
            throw new StorageException("it was " + (now.kind == Kind.FILE ? "changed" : "removed")
                    + " on the server while it was being read; open the series again");
        }
    }

    static StorageException webPage() {
        return new StorageException(
                "cannot read: the server sent a web page, not a file; use the address of the download itself");
    }

    private static IOException endsEarly(long found, long expected) {
        return new IOException("the answer ends after " + found + " of " + expected + " bytes");
    }

    void clear() {
        new Cleanup().run(cache::clear).run(spools::close).finish();
    }
}
