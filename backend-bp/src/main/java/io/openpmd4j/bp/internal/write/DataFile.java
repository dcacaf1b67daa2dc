package io.openpmd4j.bp.internal.write;

import io.openpmd4j.bp.internal.model.Bytes;
import io.openpmd4j.bp.internal.model.MinMax;
import io.openpmd4j.bp.internal.model.OperatorFrame;
import io.openpmd4j.bp.internal.model.StoredBlock;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.array.BoxIndex;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.array.Runs;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.bulk.RawArray;
import io.openpmd4j.internal.concurrent.Workers;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.Piece;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.storage.MergingFile;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.DraftNode;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One writer's {@code data.N}. Blocks have no framing, and follow each other in the order in which they come. */
public final class DataFile implements AutoCloseable {
    /** Bounds the memory of each thread that compresses, and what a reader decodes to get a slice. */
    private static final int COMPRESSED_BLOCK_BYTES = 1 << 20;

    private static final int MAX_CHUNK_BYTES = 4 << 20;

    /** Blocks up to this size are gathered into one system call. */
    private static final int SMALL_BYTES = 32 << 10;

    private final Workers workers;
    private final boolean sharesRawBlocks;
    private final int number;
    private MergingFile file;
    private long end;

    /** A share of the work on one piece: a run of a raw block, or a compressed block. */
    private abstract static class Task implements Runnable {
        byte[] minMax = StoredBlock.NO_MIN_MAX;
        long position;
        long length;
        Box box;

        Task(Box box) {
            this.box = box;
        }
    }

    DataFile(WritableFile file, int number, long end, FormatContext context) {
        this.file = new MergingFile(file);
        this.number = number;
        this.end = end;
        workers = context.workers();
        // Writes to one file take turns, so a second thread gains little, and in the background takes the caller's
        // core.
        sharesRawBlocks = !context.options().background();
    }

    int number() {
        return number;
    }

    synchronized long end() {
        return end;
    }

    /** Stores pieces, and returns the blocks of each. */
    List<List<StoredBlock>> write(List<Piece> pieces) {
        List<List<Task>> tasks = new ArrayList<>(pieces.size());
        List<Task> shared = new ArrayList<>();
        long work = 0;
        for (Piece piece : pieces) {
            boolean compressed = piece.dataset().spec().compressed();
            List<Task> own = compressed ? compressedBlocks(piece) : runs(piece.data());
            tasks.add(own);
            if (!compressed && (!sharesRawBlocks || piece.data().byteCount() <= SMALL_BYTES)) {
                for (Task task : own) {
                    task.run();
                }
            } else {
                shared.addAll(own);
                work += piece.data().byteCount();
            }
        }
        if (!shared.isEmpty()) {
            workers.forEach(shared, work, Task::run);
        }
        List<List<StoredBlock>> blocks = new ArrayList<>(pieces.size());
        for (int i = 0; i < pieces.size(); i++) {
            blocks.add(blocksOf(pieces.get(i), tasks.get(i)));
        }
        return blocks;
    }

    private List<StoredBlock> blocksOf(Piece piece, List<Task> tasks) {
        if (piece.dataset().spec().compressed()) {
            List<StoredBlock> blocks = new ArrayList<>(tasks.size());
            for (Task task : tasks) {
                blocks.add(new StoredBlock(
                        task.box, 0, number, task.position, task.length, StoredBlock.Packing.FRAME, task.minMax));
            }
            return blocks;
        }
        byte[][] parts = new byte[tasks.size()][];
        for (int i = 0; i < parts.length; i++) {
            parts[i] = tasks.get(i).minMax;
        }
        Task first = tasks.get(0);
        byte[] minMax = MinMax.join(piece.data().type(), parts);
        return List.of(new StoredBlock(
                first.box, 0, number, first.position, piece.data().byteCount(), StoredBlock.Packing.RAW, minMax));
    }

    private List<Task> runs(Slab data) {
        long start = reserveAligned(data.byteCount());
        int size = data.type().size();
        int step = PooledBuffer.TRANSFER_BYTES / size;
        List<Task> runs = new ArrayList<>();
        for (long next = 0; next < data.box().count(); next += step) {
            int from = (int) next;
            int count = (int) Math.min(step, data.box().count() - next);
            Task run = new Task(storedBox(data.box())) {
                @Override
                public void run() {
                    try (PooledBuffer scratch = PooledBuffer.direct()) {
                        data.get(from, count, scratch.buffer());
                        // The copy has just brought these elements into the cache.
                        minMax = MinMax.of(data, from, count);
                        file.write(scratch.buffer().flip(), position);
                    }
                }
            };
            run.position = start + next * size;
            runs.add(run);
        }
        return runs;
    }

    private List<Task> compressedBlocks(Piece piece) {
        DatasetSpec spec = piece.dataset().spec();
        Slab data = piece.data();
        OperatorFrame frame = new OperatorFrame(spec.compression(), data.type());
        boolean chunked = spec.chunks().length > 0;
        List<Task> blocks = new ArrayList<>();
        for (Box chunk : chunked ? new ChunkGrid(spec.chunks()).chunksOf(data.box()) : List.of(data.box())) {
            for (Box region : chunk.intersection(data.box())
                    .split((chunked ? MAX_CHUNK_BYTES : COMPRESSED_BLOCK_BYTES)
                            / data.type().size())) {
                blocks.add(new Task(storedBox(region)) {
                    @Override
                    public void run() {
                        int bytes = (int) region.count() * data.type().size();
                        try (PooledBuffer raw = PooledBuffer.heap(bytes);
                                PooledBuffer encoded = PooledBuffer.heap(frame.maxSize(bytes))) {
                            Slab copy = Slab.ofBytes(data.type(), region, raw.buffer());
                            data.copyTo(region, copy);
                            minMax = MinMax.of(copy, 0, (int) region.count());
                            frame.encode(raw.buffer(), encoded.buffer());
                            length = encoded.buffer().remaining();
                            position = reserve(length);
                            file.write(encoded.buffer(), position);
                        }
                    }
                });
            }
        }
        return blocks;
    }

    /** Replaces the blocks of each dataset by ones that hold the same values and do not overlap. ADIOS2 reads
     * blocks on several threads, so where two overlap, it returns the values of either. */
    void removeOverlaps(Map<DraftNode, List<StoredBlock>> datasets) {
        for (Map.Entry<DraftNode, List<StoredBlock>> dataset : datasets.entrySet()) {
            List<StoredBlock> blocks = dataset.getValue();
            Map<Integer, List<Box>> visible =
                    blocks.size() < 2 ? Map.of() : BoxIndex.visibleParts(StoredBlock.boxesOf(blocks));
            if (visible.isEmpty()) {
                continue;
            }
            List<StoredBlock> disjoint = new ArrayList<>();
            for (int i = 0; i < blocks.size(); i++) {
                StoredBlock block = blocks.get(i);
                List<Box> regions = visible.get(i);
                if (regions == null) {
                    disjoint.add(block);
                } else if (block.packing() == StoredBlock.Packing.RAW) {
                    keepRaw(dataset.getKey(), block, regions, disjoint);
                } else if (!regions.isEmpty()) {
                    keepCompressed(dataset.getKey(), block, regions, disjoint);
                }
            }
            dataset.setValue(disjoint);
        }
    }

    /** A part that is contiguous in the block stays where it is, and is read only for its extremes. */
    private void keepRaw(DraftNode dataset, StoredBlock block, List<Box> regions, List<StoredBlock> kept) {
        DataType type = dataset.spec().type();
        for (Box region : regions) {
            for (Box part : region.split(MAX_CHUNK_BYTES / type.size())) {
                int bytes = (int) part.count() * type.size();
                try (PooledBuffer scratch = PooledBuffer.heap(bytes)) {
                    Slab values = Slab.ofBytes(type, part, scratch.buffer());
                    new RawArray(file, block.position(), block.box()).read(part, values);
                    Runs runs = new Runs(part, block.box(), part);
                    if (runs.length() == part.count() && runs.next()) {
                        long position = block.position() + runs.first() * type.size();
                        byte[] minMax = MinMax.of(values, 0, (int) part.count());
                        kept.add(new StoredBlock(part, 0, number, position, bytes, block.packing(), minMax));
                    } else {
                        kept.addAll(write(List.of(new Piece(dataset, values))).get(0));
                    }
                }
            }
        }
    }

    private void keepCompressed(DraftNode dataset, StoredBlock block, List<Box> regions, List<StoredBlock> kept) {
        DataType type = dataset.spec().type();
        ByteBuffer raw = ByteBuffer.allocate((int) block.box().count() * type.size());
        OperatorFrame.decode(Bytes.read(file, block.position(), block.length()), block.packing(), raw);
        Slab whole = Slab.ofBytes(type, block.box(), raw.flip());
        List<Piece> pieces = new ArrayList<>(regions.size());
        for (Box region : regions) {
            Slab values = Slab.ofBytes(type, region, ByteBuffer.allocate((int) region.count() * type.size()));
            whole.copyTo(region, values);
            pieces.add(new Piece(dataset, values));
        }
        write(pieces).forEach(kept::addAll);
    }

    /** ADIOS2 has no array without axes, so a single value is stored as an array of one. */
    static Box storedBox(Box box) {
        return box.rank() == 0 ? Box.whole(1) : box;
    }

    private synchronized long reserveAligned(long length) {
        end = RawArray.alignedStart(end, length);
        return reserve(length);
    }

    private synchronized long reserve(long length) {
        end += length;
        return end - length;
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
}
