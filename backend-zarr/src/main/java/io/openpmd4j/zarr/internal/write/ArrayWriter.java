package io.openpmd4j.zarr.internal.write;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.bulk.ChunkStore;
import io.openpmd4j.internal.bulk.RawArray;
import io.openpmd4j.internal.codec.Codec;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.storage.MergingFile;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.zarr.internal.array.ArrayLayout;
import io.openpmd4j.zarr.internal.array.BoxReader;
import io.openpmd4j.zarr.internal.array.ByteCodecs;
import io.openpmd4j.zarr.internal.array.ChunkShapes;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes the chunks of one array, and keeps no file open between calls. An uncompressed chunk takes boxes by position,
 * with no reading; a compressed one arrives whole.
 *
 * <p>The directory is hidden until the array is published. Only an array outside the iterations is written after that,
 * and then each new file appears whole.
 */
final class ArrayWriter implements ChunkStore {
    /** From this many boxes on, neighbours in a file are worth joining. */
    private static final int MERGED_BOXES = 4;

    private final WriteContext context;
    private final WritableStorage storage;
    private final DraftNode node;
    private final @Nullable Codec codec;
    private final Map<Box, ChunkFile> files = new ConcurrentHashMap<>();
    private ArrayLayout layout;
    private Path directory;
    private boolean visible;

    /** One thread at a time works on a chunk. */
    private static final class ChunkFile {
        final String name;
        boolean fullSize;
        boolean unsynced;

        ChunkFile(String name) {
            this.name = name;
        }
    }

    /** Fixes the chunk shape. The directory exists. */
    ArrayWriter(WriteContext context, DraftNode node, Path directory) {
        this.context = context;
        this.storage = context.storage();
        this.node = node;
        this.directory = directory;
        DatasetSpec spec = node.spec();
        codec = spec.compressed() ? ByteCodecs.encoder(spec.compression(), spec.type()) : null;
        layout = context.layouts().of(3, describe(spec, ChunkShapes.choose(spec)));
    }

    boolean compressed() {
        return codec != null;
    }

    Path directory() {
        return directory;
    }

    /** Returns the array's document as it is now, without attributes and names. */
    Map<String, Object> describe() {
        return describe(node.spec(), grid().chunkShape());
    }

    /** Writes the parts of these boxes that lie in one uncompressed chunk, in order. */
    void write(Box chunk, List<Slab> slabs) {
        ChunkFile known = files.get(chunk);
        ChunkFile state = known != null ? known : add(chunk);
        Path path = directory.resolve(state.name);
        if (known == null && visible) {
            Path built = context.work().newPath();
            storage.create(built).close();
            settle(built, chunk);
            storage.rename(built, path);
            state.fullSize = true;
        }
        try (WritableFile file = known == null && !visible ? storage.create(path) : storage.openToWrite(path)) {
            MergingFile merging = slabs.size() >= MERGED_BOXES ? new MergingFile(file) : null;
            RawArray array = new RawArray(merging != null ? merging : file, 0, chunk);
            for (Slab slab : slabs) {
                Box region = chunk.intersection(slab.box());
                array.write(region, slab);
                state.fullSize |= holdsLastElement(region, chunk);
            }
            if (merging != null) {
                merging.drain();
            }
        }
        state.unsynced = true;
    }

    @Override
    public void put(Box chunk, ByteBuffer elements) {
        Codec encoder = requireNonNull(codec);
        ChunkFile known = files.get(chunk);
        ChunkFile state = known != null ? known : add(chunk);
        Path path = directory.resolve(state.name);
        try (PooledBuffer encoded = PooledBuffer.heap(encoder.maxEncodedSize(elements.remaining()))) {
            encoder.encode(elements, encoded.buffer());
            if (visible) {
                context.work().replace(path, encoded.buffer().flip());
            } else {
                if (known != null) {
                    storage.delete(path);
                }
                WorkArea.writeNew(storage, path, encoded.buffer().flip(), false);
            }
        }
        state.fullSize = true;
        state.unsynced = !visible;
    }

    @Override
    public boolean get(Box chunk, ByteBuffer elements) {
        ChunkFile state = files.get(chunk);
        if (state == null) {
            return false;
        }
        try (ReadableFile file = storage.openToRead(directory.resolve(state.name))) {
            BoxReader.decodeWhole(file, requireNonNull(codec), elements);
        }
        return true;
    }

    /**
     * Gives back the room to grow that an array did not use, once it is final. Rows lie one after another, so a chunk
     * that holds them all only has to be cut short.
     */
    void trim() {
        DatasetSpec spec = node.spec();
        long[] chunkShape = grid().chunkShape();
        if (codec != null
                || spec.chunks().length > 0
                || chunkShape.length == 0
                || spec.shape().extent(0) >= chunkShape[0]) {
            return;
        }
        chunkShape[0] = Math.max(1, spec.shape().extent(0));
        layout = context.layouts().of(3, describe(spec, chunkShape));
        Map<Box, ChunkFile> untrimmed = new HashMap<>(files);
        files.clear();
        untrimmed.forEach((chunk, state) -> files.put(chunk.withRange(0, 0, chunkShape[0]), state));
    }

    /** Adds the work that brings each file to its full size and, if commits must survive power loss, syncs it. */
    void addFinishing(List<Runnable> jobs) {
        for (Map.Entry<Box, ChunkFile> file : files.entrySet()) {
            ChunkFile state = file.getValue();
            if (!state.fullSize || (state.unsynced && context.sync())) {
                Path path = directory.resolve(state.name);
                jobs.add(() -> settle(path, file.getKey()));
                state.fullSize = true;
                state.unsynced = false;
            }
        }
    }

    /** Notes that the chunks have moved to where readers see them. */
    void shownAt(Path place) {
        directory = place;
        visible = true;
    }

    @Override
    public DataType type() {
        return node.spec().type();
    }

    @Override
    public ChunkGrid grid() {
        return layout.grid();
    }

    @Override
    public Box dataset() {
        return node.spec().shape();
    }

    @Override
    public boolean growable() {
        return node.spec().growable();
    }

    private ChunkFile add(Box chunk) {
        ChunkFile state = new ChunkFile(layout.key(chunk)[0]);
        files.put(chunk, state);
        return state;
    }

    private void settle(Path path, Box chunk) {
        try (WritableFile file = storage.openToWrite(path)) {
            if (codec == null) {
                file.setSize(chunk.count() * type().size());
            }
            if (context.sync()) {
                file.sync();
            }
        }
    }

    private static boolean holdsLastElement(Box region, Box chunk) {
        for (int axis = 0; axis < chunk.rank(); axis++) {
            if (region.end(axis) < chunk.end(axis)) {
                return false;
            }
        }
        return true;
    }

    private static Map<String, Object> describe(DatasetSpec spec, long[] chunkShape) {
        return ArrayLayout.describe(spec.type(), spec.shape(), chunkShape, spec.compression());
    }
}
