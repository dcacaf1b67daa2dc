package io.openpmd4j.zarr.internal.write;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Box;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.bulk.RawArray;
import io.openpmd4j.internal.codec.Codec;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.plan.Layers;
import io.openpmd4j.internal.storage.MergingFile;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.zarr.internal.array.ByteCodecs;
import io.openpmd4j.zarr.internal.array.Tiling;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** A file of an array that is being written: one chunk, or a shard, whose index follows once all its chunks are in it. */
final class ChunkFile {
    private static final long ABSENT = -1;

    private final ChunkGrid chunks;
    private final @Nullable Codec codec;
    private final boolean sharded;
    private final Box cells;

    /** The offset and the length of each chunk. */
    private final long[] index;

    private boolean created;
    private long end;

    /** How long the file is; a raw chunk's last elements may be missing. */
    private long size;

    /** @param box what the file holds */
    ChunkFile(DatasetSpec spec, Tiling tiling, Box box) {
        chunks = new ChunkGrid(tiling.chunk());
        codec = spec.encoded() ? ByteCodecs.encoder(spec) : null;
        sharded = tiling.isSharded();
        long[] counts = box.extent();
        Arrays.setAll(counts, axis -> counts[axis] / tiling.chunk()[axis]);
        cells = Box.of(chunks.cellOf(box), counts);
        index = new long[2 * (int) cells.count()];
        Arrays.fill(index, ABSENT);
    }

    boolean isEmpty() {
        return end == 0;
    }

    /** Notes that the file exists from now on, and returns whether that is news. */
    boolean markCreated() {
        boolean news = !created;
        created = true;
        return news;
    }

    /** Lays values over some of the file's chunks. Threads may call it at once, for different chunks. */
    void write(WritableFile file, List<Layers> batch) {
        MergingFile merging = batch.size() > 1 ? new MergingFile(file) : null;
        WritableFile target = merging != null ? merging : file;
        if (codec == null) {
            BitSet stored = placeRaw(batch);
            for (int i = 0; i < batch.size(); i++) {
                writeRaw(target, batch.get(i), stored.get(i));
            }
        } else {
            for (Layers chunk : batch) {
                try (PooledBuffer encoded = encode(chunk, file)) {
                    writeEncoded(target, chunk, encoded.buffer());
                }
            }
        }
        if (merging != null) {
            merging.drain();
        }
    }

    /** Returns an encoded chunk, with its values laid over those that a file has of it. */
    PooledBuffer encode(Layers chunk, @Nullable ReadableFile file) {
        Codec encoder = requireNonNull(codec);
        int entry = entryOf(chunk);
        Consumer<ByteBuffer> stored = index[entry] == ABSENT
                ? null
                : room -> encoder.decode(requireNonNull(file).read(index[entry], index[entry + 1]), room);
        try (PooledBuffer elements = chunk.gather(stored)) {
            PooledBuffer encoded =
                    PooledBuffer.heap(encoder.maxEncodedSize(elements.buffer().remaining()));
            encoder.encode(elements.buffer(), encoded.buffer());
            encoded.buffer().flip();
            return encoded;
        }
    }

    void writeEncoded(WritableFile file, Layers chunk, ByteBuffer encoded) {
        long position = place(entryOf(chunk), encoded.remaining());
        noteWritten(position + encoded.remaining());
        file.write(encoded, position);
    }

    /** Whether {@link #finish} has anything to do. */
    boolean isUnfinished() {
        return sharded || size != end;
    }

    /** Gives the file its full size, and a shard its index. */
    void finish(WritableFile file) {
        if (sharded) {
            ByteBuffer entries = ByteBuffer.allocate(Long.BYTES * index.length + Integer.BYTES)
                    .order(ByteOrder.LITTLE_ENDIAN);
            entries.asLongBuffer().put(index);
            CRC32C checksum = new CRC32C();
            checksum.update(entries.array(), 0, Long.BYTES * index.length);
            file.write(entries.putInt(Long.BYTES * index.length, (int) checksum.getValue()), end);
        } else if (size != end) {
            file.setSize(end);
            size = end;
        }
    }

    /** Cuts a raw chunk short. */
    void trimTo(long bytes) {
        end = bytes;
    }

    /** Gives new chunks their places, next to each other, and returns which of the batch had one already. */
    private synchronized BitSet placeRaw(List<Layers> batch) {
        BitSet stored = new BitSet();
        for (int i = 0; i < batch.size(); i++) {
            int entry = entryOf(batch.get(i));
            if (index[entry] == ABSENT) {
                place(entry, batch.get(i).byteCount());
            } else {
                stored.set(i);
            }
        }
        return stored;
    }

    private synchronized void noteWritten(long upTo) {
        size = Math.max(size, upTo);
    }

    private void writeRaw(WritableFile file, Layers chunk, boolean stored) {
        RawArray array = new RawArray(index[entryOf(chunk)], chunk.box());
        if (!stored && sharded && chunk.byteCount() <= MergingFile.MAX_MERGED_BYTES) {
            // Written whole, it can be joined with its neighbours.
            array.write(
                    file, chunk.box(), chunk, chunk.isWhole() ? RawArray.Background.NONE : RawArray.Background.ZEROS);
        } else {
            Box span = chunk.write(file, array, stored);
            noteWritten(array.positionOf(span, chunk.type())
                    + span.count() * chunk.type().size());
        }
    }

    /** A shard keeps a chunk that is replaced as a gap, which readers skip. */
    private synchronized long place(int entry, long length) {
        index[entry] = sharded ? end : 0;
        index[entry + 1] = length;
        end = index[entry] + length;
        return index[entry];
    }

    private int entryOf(Layers chunk) {
        long[] cell = chunks.cellOf(chunk.box());
        long entry = 0;
        for (int axis = 0; axis < cell.length; axis++) {
            entry = entry * cells.extent(axis) + cell[axis] - cells.offset(axis);
        }
        return 2 * (int) entry;
    }
}
