package io.openpmd4j.internal.bulk;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.array.ByteSwap;
import io.openpmd4j.internal.array.Runs;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.concurrent.Workers;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.WritableFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * An uncompressed row-major array in a file: a contiguous dataset, a chunk or a block.
 *
 * @param position where its first element is
 * @param box the part of the dataset that it holds
 */
public record RawArray(ReadableFile file, long position, Box box, ByteOrder order) {

    private static final int PARALLEL_PIECE_BYTES = 1 << 20;

    public RawArray(ReadableFile file, long position, Box box) {
        this(file, position, box, ByteOrder.LITTLE_ENDIAN);
    }

    /**
     * Returns where an array of this size should start in a file that ends at {@code end}. The kernel takes aligned
     * writes a fifth faster, which is worth a hole of a few percent.
     */
    public static long alignedStart(long end, long bytes) {
        long unit = bytes >= 32L * PooledBuffer.TRANSFER_BYTES
                ? PooledBuffer.TRANSFER_BYTES
                : bytes >= 64 * PooledBuffer.PAGE_BYTES ? PooledBuffer.PAGE_BYTES : 1;
        return (end + unit - 1) & -unit;
    }

    /** Writes the part of {@code source} that this array holds, on one thread: writes to one file take turns anyway. */
    public void write(Slab source) {
        Box region = box.intersection(source.box());
        if (region.count() > 0) {
            write(region, source);
        }
    }

    /** Reads the part of {@code target} that this array holds. */
    public void read(Slab target, Workers workers) {
        Box region = box.intersection(target.box());
        if (region.count() == 0) {
            return;
        }
        int size = target.type().size();
        int last = region.rank() - 1;
        // A read across short rows moves the gaps as well.
        boolean sieved = last > 0 && box.extent(last) <= file.requestCost() / size;
        long bytes = (sieved ? region.count() / region.extent(last) * box.extent(last) : region.count()) * size;
        if (bytes < 2 * PARALLEL_PIECE_BYTES || workers.threads() == 1) {
            read(region, target);
            return;
        }
        List<Box> pieces = new ArrayList<>();
        region.split(Math.max(1, region.count() / (bytes / PARALLEL_PIECE_BYTES)))
                .forEach(pieces::add);
        workers.forEach(pieces, bytes, piece -> read(piece, target));
    }

    /** Reads {@code region}, which this array and the slab must contain, on the calling thread. */
    public void read(Box region, Slab target) {
        Runs runs = new Runs(region, box, target.box());
        int size = target.type().size();
        int capacity = PooledBuffer.TRANSFER_BYTES / size;
        try (PooledBuffer scratch = PooledBuffer.direct()) {
            Slab window = Slab.ofBytes(target.type(), Box.of(0, capacity), scratch.buffer());
            if (runs.length() > capacity / 2 || runs.length() == region.count()) {
                while (runs.next()) {
                    for (long done = 0; done < runs.length(); done += capacity) {
                        int count = (int) Math.min(capacity, runs.length() - done);
                        fetch(scratch.buffer(), runs.first() + done, count, target.type());
                        window.copyRun(0, target, runs.second() + done, count);
                    }
                }
                return;
            }
            Spans spans = new Spans(new Runs(region, box, target.box()), capacity, file.requestCost() / size);
            while (spans.next()) {
                fetch(scratch.buffer(), spans.start, (int) (spans.end - spans.start), target.type());
                spans.scatter(runs, window, target);
            }
        }
    }

    /**
     * Gathers runs that one read can fetch. Its loops stand apart from the I/O, so that the JIT compiler finishes them
     * in milliseconds.
     */
    private static final class Spans {
        private final Runs ahead;
        private final int capacity;
        private final int maxGap;
        private boolean more;
        private int runCount;
        long start;
        long end;

        Spans(Runs ahead, int capacity, int maxGap) {
            this.ahead = ahead;
            this.capacity = capacity;
            this.maxGap = maxGap;
            more = ahead.next();
        }

        boolean next() {
            start = ahead.first();
            end = start;
            runCount = 0;
            while (more && ahead.first() - end <= maxGap && ahead.first() + ahead.length() - start <= capacity) {
                end = ahead.first() + ahead.length();
                runCount++;
                more = ahead.next();
            }
            return runCount > 0;
        }

        void scatter(Runs runs, Slab window, Slab target) {
            for (int run = 0; run < runCount && runs.next(); run++) {
                window.copyRun(runs.first() - start, target, runs.second(), runs.length());
            }
        }
    }

    /** Writes {@code region}, which this array and the slab must contain, on the calling thread. */
    public void write(Box region, Slab source) {
        Runs runs = new Runs(region, box, source.box());
        int capacity = PooledBuffer.TRANSFER_BYTES / source.type().size();
        try (PooledBuffer scratch = PooledBuffer.direct()) {
            Slab window = Slab.ofBytes(source.type(), Box.of(0, capacity), scratch.buffer());
            long start = 0;
            int held = 0;
            while (runs.next()) {
                for (long done = 0; done < runs.length(); ) {
                    if (held == capacity || runs.first() + done != start + held) {
                        send(scratch.buffer(), start, held, source.type());
                        start = runs.first() + done;
                        held = 0;
                    }
                    int count = (int) Math.min(capacity - held, runs.length() - done);
                    source.copyRun(runs.second() + done, window, held, count);
                    held += count;
                    done += count;
                }
            }
            send(scratch.buffer(), start, held, source.type());
        }
    }

    private void fetch(ByteBuffer buffer, long element, int count, DataType type) {
        file.read(buffer.clear().limit(count * type.size()), position + element * type.size());
        if (order == ByteOrder.BIG_ENDIAN) {
            ByteSwap.inPlace(buffer.flip(), type);
        }
    }

    private void send(ByteBuffer buffer, long element, int count, DataType type) {
        if (count > 0) {
            buffer.clear().limit(count * type.size());
            if (order == ByteOrder.BIG_ENDIAN) {
                ByteSwap.inPlace(buffer, type);
            }
            ((WritableFile) file).write(buffer, position + element * type.size());
        }
    }
}
