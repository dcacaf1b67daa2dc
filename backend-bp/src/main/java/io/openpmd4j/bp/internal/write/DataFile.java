package io.openpmd4j.bp.internal.write;

import io.openpmd4j.bp.internal.model.MinMax;
import io.openpmd4j.bp.internal.model.OperatorFrame;
import io.openpmd4j.bp.internal.model.StoredBlock;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.bulk.RawArray;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.storage.MergingFile;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.WritableFile;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** One writer's {@code data.N}. Blocks have no framing, and follow each other in the order in which they come. Thread-safe. */
final class DataFile implements AutoCloseable {
    private final int number;
    private final boolean findsExtremes;
    private volatile MergingFile file;
    private long end;

    DataFile(WritableFile file, int number, long end) {
        this(file, number, end, true);
    }

    /** @param findsExtremes false leaves the blocks without their minimum and maximum */
    DataFile(WritableFile file, int number, long end, boolean findsExtremes) {
        this.findsExtremes = findsExtremes;
        this.file = new MergingFile(file);
        this.number = number;
        this.end = end;
    }

    int number() {
        return number;
    }

    synchronized long end() {
        return end;
    }

    ReadableFile file() {
        return file;
    }

    /** Takes room for a block that {@link #writeRun} then fills. */
    synchronized long reserve(long length) {
        end = RawArray.alignedStart(end, length) + length;
        return end - length;
    }

    /** Writes a box of at most one transfer buffer, and returns its extremes. */
    byte[] writeRun(BoxValues values, Box run, long position) {
        DataType type = values.type();
        ByteBuffer direct = values instanceof Slab slab && slab.box().contains(run) ? slab.directBytes(run) : null;
        try (PooledBuffer scratch = PooledBuffer.direct()) {
            ByteBuffer bytes = direct != null ? direct : scratch.buffer().limit((int) run.count() * type.size());
            byte[] minMax = direct != null ? extremesOf(Slab.ofBytes(type, run, bytes)) : copy(values, run, bytes);
            file.write(bytes, position);
            return minMax;
        }
    }

    /** Stores a box of at most one transfer buffer as a block. */
    StoredBlock addRaw(BoxValues values, Box box) {
        int length = (int) box.count() * values.type().size();
        long position;
        byte[] minMax;
        if (length > MergingFile.MAX_MERGED_BYTES) {
            position = reserve(length);
            minMax = writeRun(values, box, position);
        } else {
            // Under the lock, small blocks reach the file in its order and can be joined.
            synchronized (this) {
                position = reserve(length);
                minMax = merge(values, box, position, length);
            }
        }
        return new StoredBlock(storedBox(box), 0, number, position, length, StoredBlock.Packing.RAW, minMax);
    }

    /** Stores a block that is read only as a whole: it is compressed, or has a checksum, or both. */
    StoredBlock addEncoded(BoxValues values, Box box, @Nullable OperatorFrame frame, boolean withChecksum) {
        int bytes = (int) box.count() * values.type().size();
        try (PooledBuffer raw = PooledBuffer.heap(bytes);
                PooledBuffer framed = frame == null ? null : PooledBuffer.heap(frame.maxSize(bytes))) {
            byte[] minMax = copy(values, box, raw.buffer());
            ByteBuffer stored = (framed == null ? raw : framed).buffer();
            if (frame != null) {
                frame.encode(raw.buffer(), stored);
            }
            int length = stored.remaining();
            long checksum = withChecksum ? StoredBlock.checksumOf(stored) : StoredBlock.NO_CHECKSUM;
            StoredBlock.Packing packing = frame == null ? StoredBlock.Packing.RAW : StoredBlock.Packing.FRAME;
            return new StoredBlock(storedBox(box), 0, number, append(stored), length, packing, minMax, checksum);
        }
    }

    /** ADIOS2 has no array without axes, so a single value is stored as an array of one. */
    static Box storedBox(Box box) {
        return box.rank() == 0 ? Box.whole(1) : box;
    }

    void park() {
        file.park();
    }

    /** Hands everything to the operating system, or with {@code sync} to the disk. */
    void flush(boolean sync) {
        if (sync) {
            file.sync();
        } else {
            file.drain();
        }
    }

    /** Drops what lies behind a position, to which no step may point. */
    synchronized void cut(long position) {
        if (position < end) {
            file.setSize(position);
            end = position;
        }
    }

    /** Goes on in the same file after it was closed and moved. */
    void reopen(WritableFile moved) {
        file = new MergingFile(moved);
    }

    @Override
    public void close() {
        file.close();
    }

    private long append(ByteBuffer bytes) {
        long position;
        synchronized (this) {
            position = end;
            end += bytes.remaining();
            if (bytes.remaining() <= MergingFile.MAX_MERGED_BYTES) {
                file.write(bytes, position);
                return position;
            }
        }
        file.write(bytes, position);
        return position;
    }

    /** Adds a small block to those that wait for a system call, and returns its extremes. */
    private byte[] merge(BoxValues values, Box box, long position, int length) {
        MergingFile merging = file;
        ByteBuffer ready = values instanceof Slab slab && slab.box().equals(box) ? slab.bytes(box) : null;
        if (ready != null) {
            merging.write(ready, position);
            return extremesOf((Slab) values);
        }
        synchronized (merging) {
            return copy(values, box, merging.room(position, length));
        }
    }

    /** Returns the extremes, which are found while the values are still in the processor's cache, and best in an array. */
    private byte[] copy(BoxValues values, Box box, ByteBuffer room) {
        Slab copy = Slab.ofBytes(values.type(), box, room);
        values.copyTo(copy);
        Slab source = values instanceof Slab slab && slab.box().contains(box) ? slab.part(box) : copy;
        return extremesOf(source.isSolidArray() ? source : copy);
    }

    private byte[] extremesOf(Slab values) {
        return findsExtremes ? MinMax.of(values) : StoredBlock.NO_MIN_MAX;
    }
}
