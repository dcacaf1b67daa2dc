package io.openpmd4j.bp.internal.write;

import io.openpmd4j.bp.internal.model.MinMax;
import io.openpmd4j.bp.internal.model.OperatorFrame;
import io.openpmd4j.bp.internal.model.StoredBlock;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.array.BoxIndex;
import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.array.Boxes;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.bulk.RawArray;
import io.openpmd4j.internal.bulk.RawReader;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.plan.BoxPattern;
import io.openpmd4j.internal.plan.ChunkStore;
import io.openpmd4j.internal.plan.Layers;
import io.openpmd4j.internal.storage.MergingFile;
import io.openpmd4j.internal.tree.DatasetSpec;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The blocks of one dataset. A large box becomes a block as it is, and small neighbours are gathered into one. A block never
 * has an element that was not stored, so readers see what was.
 */
final class DatasetBlocks implements ChunkStore {
    /** Bounds the memory of each thread, and what a reader decodes to get a slice. */
    private static final int GATHERED_BYTES = PooledBuffer.TRANSFER_BYTES;

    private static final int MIN_WHOLE_BYTES = 512 << 10;

    /** A run, such as the particles of one patch, is read as fast alone, and readers can skip it by its extremes. */
    private static final int MIN_WHOLE_RUN_BYTES = 32 << 10;

    private static final int MAX_CHUNK_BYTES = 4 << 20;

    private static final int BLOCK_METADATA_BYTES = 64;
    private static final int FILTER_COST = 8;

    private final DataFile data;
    private final RawReader reader;
    private final DataType type;
    private final @Nullable OperatorFrame frame;
    private final boolean checksums;
    /** Whether blocks are read only whole, and so are kept small. */
    private final boolean encoded;

    private final long[] window;
    private final boolean followsChunks;

    /** The later lies over the earlier. A block that threads are still writing has no extremes yet. */
    private List<StoredBlock> blocks = new ArrayList<>(1);

    private boolean gathered;

    /** The metadata that steps have spent on this list of blocks since it was last shortened. */
    private long listedBytes;

    DatasetBlocks(DataFile data, RawReader reader, BoxPattern first) {
        this.data = data;
        this.reader = reader;
        DatasetSpec spec = first.spec();
        type = spec.type();
        frame = spec.compressed() ? new OperatorFrame(spec.compression(), type) : null;
        checksums = spec.checksums();
        encoded = spec.encoded();
        followsChunks = spec.compressed() && spec.chunks().length > 0;
        if (followsChunks) {
            window = ChunkGrid.chooseRun(spec.chunks(), type.size(), MAX_CHUNK_BYTES);
        } else if (first.isDense()) {
            window = ChunkGrid.chooseRun(
                    first.expectedShape(first.complete() ? 0 : GATHERED_BYTES), type.size(), GATHERED_BYTES);
        } else {
            // Room that a window leaves unused costs nothing, so the fewer the better.
            window = first.suitedChunk(GATHERED_BYTES, GATHERED_BYTES);
        }
    }

    @Override
    public ChunkGrid grid() {
        return new ChunkGrid(window);
    }

    @Override
    public long cost(long bytes) {
        return frame == null ? bytes : bytes * FILTER_COST;
    }

    @Override
    public boolean takesWhole(Box box, Box dataset) {
        return !followsChunks
                && (box.count() == dataset.count()
                        || box.count() * type.size()
                                >= (Boxes.isOneRun(box, dataset) ? MIN_WHOLE_RUN_BYTES : MIN_WHOLE_BYTES));
    }

    @Override
    public boolean keepsBoxesApart() {
        return true;
    }

    @Override
    public void takeWhole(BoxValues values, List<Runnable> jobs) {
        Box box = values.box();
        if (!encoded && values.byteCount() <= MergingFile.MAX_MERGED_BYTES) {
            add(data.addRaw(values, box));
        } else if (!encoded) {
            addLarge(values, jobs);
        } else {
            gathered = true;
            for (Box piece : box.split(GATHERED_BYTES / type.size())) {
                jobs.add(() -> add(store(values, piece)));
            }
        }
    }

    @Override
    public void put(List<Layers> windows) {
        gathered = true;
        for (Layers layers : windows) {
            List<Box> stored = layers.coverage();
            if (stored.size() == 1) {
                add(store(layers, stored.get(0)));
                continue;
            }
            Box bounds = layers.bounds();
            try (PooledBuffer scratch = PooledBuffer.heap((int) bounds.count() * type.size())) {
                Slab all = Slab.ofBytes(type, bounds, scratch.buffer());
                layers.copyTo(all);
                stored.forEach(box -> add(store(all, box)));
            }
        }
    }

    /** Returns blocks that do not overlap. ADIOS2 reads blocks on several threads, so where two overlap, it returns the values of either. */
    List<StoredBlock> finish() {
        Map<Integer, List<Box>> visible =
                blocks.size() < 2 ? Map.of() : BoxIndex.visibleParts(StoredBlock.boxesOf(blocks));
        if (!visible.isEmpty()) {
            List<StoredBlock> all = blocks;
            blocks = new ArrayList<>();
            for (int i = 0; i < all.size(); i++) {
                List<Box> regions = visible.get(i);
                if (regions == null) {
                    blocks.add(all.get(i));
                } else {
                    keep(all.get(i), regions);
                }
            }
        }
        if (gathered) {
            // Threads have added them in any order.
            blocks.sort((first, second) -> Boxes.compare(first.box(), second.box()));
        }
        return blocks;
    }

    /**
     * As {@link #finish}, for a dataset of the root. Each step that changes it must list all its blocks, so they are kept few.
     * Appended rows are joined like the digits of a counter, which copies each a few times. Other small blocks are joined
     * once listing them has cost as much as copying them would.
     */
    List<StoredBlock> finishAndShorten() {
        finish();
        joinTail();
        listedBytes += (long) BLOCK_METADATA_BYTES * blocks.size();
        if (blocks.size() > 32) {
            joinCrowdedWindows();
        }
        return List.copyOf(blocks);
    }

    private void joinTail() {
        int first = blocks.size() - 1;
        Box joined = blocks.get(first).box();
        for (; first > 0; first--) {
            Box before = blocks.get(first - 1).box();
            List<Box> both = Boxes.join(List.of(before, joined), GATHERED_BYTES / type.size());
            if (before.count() > joined.count() || both.size() > 1) {
                break;
            }
            joined = both.get(0);
        }
        if (first < blocks.size() - 1) {
            List<StoredBlock> tail = blocks.subList(first, blocks.size());
            StoredBlock block = copy(tail, joined);
            tail.clear();
            blocks.add(block);
        }
    }

    /** The gaps between the blocks of a window become zeros, which is what they read as. */
    private void joinCrowdedWindows() {
        ChunkGrid grid = grid();
        Map<Box, List<Box>> byWindow = new TreeMap<>(Boxes::compare);
        for (StoredBlock block : blocks) {
            Box home = grid.chunkAt(grid.cellOf(block.box()));
            byWindow.computeIfAbsent(home, key -> new ArrayList<>())
                    .add(block.box().intersection(home));
        }
        List<Box> crowded = byWindow.values().stream()
                .filter(boxes -> boxes.size() > 2)
                .map(Boxes::enclosing)
                .toList();
        if (crowded.stream().mapToLong(Box::count).sum() * type.size() <= listedBytes) {
            List<StoredBlock> earlier = List.copyOf(blocks);
            crowded.forEach(region -> blocks.add(copy(earlier, region)));
            finish();
            listedBytes = 0;
        }
    }

    /** A part of a plain block that is contiguous in it stays where it is, and is read only for its extremes. */
    private void keep(StoredBlock block, List<Box> regions) {
        Slab decoded = block.isPlain() || regions.isEmpty() ? null : decode(block);
        for (Box region : regions) {
            for (Box part : region.split(GATHERED_BYTES / type.size())) {
                if (decoded != null) {
                    blocks.add(store(decoded, part));
                } else if (!Boxes.isOneRun(part, block.box())) {
                    blocks.add(copy(List.of(block), part));
                } else {
                    try (PooledBuffer scratch = PooledBuffer.heap((int) part.count() * type.size())) {
                        long position = new RawArray(block.position(), block.box()).positionOf(part, type);
                        byte[] minMax = MinMax.of(read(List.of(block), part, scratch));
                        blocks.add(new StoredBlock(
                                part, 0, data.number(), position, part.count() * type.size(), block.packing(), minMax));
                    }
                }
            }
        }
    }

    /** Stores anew what some blocks that do not overlap have of a region. */
    private StoredBlock copy(List<StoredBlock> sources, Box region) {
        try (PooledBuffer scratch = PooledBuffer.heap((int) region.count() * type.size())) {
            return store(read(sources, region, scratch), region);
        }
    }

    private Slab read(List<StoredBlock> sources, Box region, PooledBuffer room) {
        Slab.zero(room.buffer());
        Slab values = Slab.ofBytes(type, region, room.buffer());
        List<RawArray> raw = new ArrayList<>();
        for (StoredBlock block : sources) {
            if (block.isPlain()) {
                raw.add(new RawArray(block.position(), block.box()));
            } else if (Boxes.sharedCount(block.box(), region) > 0) {
                decode(block).copyTo(values);
            }
        }
        reader.read(data.file(), raw, values);
        return values;
    }

    private Slab decode(StoredBlock block) {
        ByteBuffer raw = ByteBuffer.allocate((int) block.box().count() * type.size());
        block.decode(data.file(), 0, raw);
        return Slab.ofBytes(type, block.box(), raw.flip());
    }

    private StoredBlock store(BoxValues values, Box box) {
        return encoded ? data.addEncoded(values, box, frame, checksums) : data.addRaw(values, box);
    }

    /** Shares one raw block among threads. The last to finish knows the extremes. */
    private void addLarge(BoxValues values, List<Runnable> jobs) {
        RawArray array = new RawArray(data.reserve(values.byteCount()), values.box());
        List<Box> runs = new ArrayList<>();
        values.box().split(PooledBuffer.TRANSFER_BYTES / type.size()).forEach(runs::add);
        byte[][] extremes = new byte[runs.size()][];
        AtomicInteger left = new AtomicInteger(runs.size());
        int place = blocks.size();
        add(blockOf(array, StoredBlock.NO_MIN_MAX));
        for (int i = 0; i < runs.size(); i++) {
            int number = i;
            jobs.add(() -> {
                Box run = runs.get(number);
                extremes[number] = data.writeRun(values, run, array.positionOf(run, type));
                if (left.decrementAndGet() == 0) {
                    replace(place, blockOf(array, MinMax.join(type, extremes)));
                }
            });
        }
    }

    private StoredBlock blockOf(RawArray array, byte[] minMax) {
        return new StoredBlock(
                array.box(),
                0,
                data.number(),
                array.position(),
                array.box().count() * type.size(),
                StoredBlock.Packing.RAW,
                minMax);
    }

    private synchronized void add(StoredBlock block) {
        blocks.add(block);
    }

    private synchronized void replace(int place, StoredBlock block) {
        blocks.set(place, block);
    }
}
