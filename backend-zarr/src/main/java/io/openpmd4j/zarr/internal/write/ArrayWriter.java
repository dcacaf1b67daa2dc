package io.openpmd4j.zarr.internal.write;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Box;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.plan.ChunkStore;
import io.openpmd4j.internal.plan.Layers;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.zarr.internal.array.ArrayLayout;
import io.openpmd4j.zarr.internal.array.StoredFiles;
import io.openpmd4j.zarr.internal.array.Tiling;
import io.openpmd4j.zarr.internal.document.TypeTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Writes the chunks of one array, and keeps no file open between calls.
 *
 * <p>The directory is hidden until the array is published. Only an array outside the iterations is written after that,
 * and then each new file appears whole.
 */
final class ArrayWriter implements ChunkStore {
    private static final int FILTER_COST = 8;

    private final WriteContext context;
    private final WritableStorage storage;
    private final DraftNode node;
    private final boolean encoded;
    private final Map<String, ChunkFile> files = new ConcurrentHashMap<>();
    private final Set<String> changed = ConcurrentHashMap.newKeySet();
    /** The place of each file in the grid of files, if the array has checksums. */
    private final List<long[]> cells = new ArrayList<>(0);

    private Tiling tiling;
    private Path directory;
    private boolean visible;

    /** The directory exists. */
    ArrayWriter(WriteContext context, DraftNode node, Tiling tiling, Path directory) {
        this.context = context;
        this.storage = context.storage();
        this.node = node;
        this.tiling = tiling;
        this.directory = directory;
        encoded = node.spec().encoded();
    }

    Path directory() {
        return directory;
    }

    /** Returns the array's document as it is now, without attributes and names. */
    Map<String, Object> describe() {
        return ArrayLayout.describe(node.spec(), tiling);
    }

    /** Notes a file of the array, which may be another writer's work. */
    synchronized void noteFile(long[] cell) {
        if (node.spec().checksums()) {
            cells.add(cell);
        }
    }

    /** Returns the array's plain attributes, with the list of its files if it has checksums. */
    synchronized Map<String, Object> withFileList(Map<String, Object> attributes) {
        return node.spec().checksums()
                ? TypeTable.with(
                        attributes,
                        StoredFiles.MEMBER,
                        StoredFiles.describe(node.spec().shape(), tiling.file(), cells))
                : attributes;
    }

    @Override
    public ChunkGrid grid() {
        return new ChunkGrid(tiling.chunk());
    }

    @Override
    public long cost(long bytes) {
        return (encoded ? bytes * FILTER_COST : bytes) + (tiling.isSharded() ? 0 : Tiling.FILE_COST);
    }

    @Override
    public void put(List<Layers> chunks) {
        ChunkGrid grid = new ChunkGrid(tiling.file());
        for (int next = 0; next < chunks.size(); ) {
            int first = next;
            long[] cell = grid.cellOf(chunks.get(next++).box());
            Box box = grid.chunkAt(cell);
            while (next < chunks.size() && box.contains(chunks.get(next).box())) {
                next++;
            }
            String name = ArrayLayout.newKey(cell);
            ChunkFile file = files.get(name);
            if (file == null) {
                file = files.computeIfAbsent(name, key -> {
                    noteFile(cell);
                    return new ChunkFile(node.spec(), tiling, box);
                });
            }
            changed.add(name);
            write(file, directory.resolve(name), chunks.subList(first, next));
        }
    }

    /**
     * Gives back the room to grow that an array did not use, once it is final. Rows lie one after another, so a chunk
     * that holds them all only has to be cut short.
     */
    void trim() {
        DatasetSpec spec = node.spec();
        long[] chunk = tiling.chunk().clone();
        if (encoded
                || tiling.isSharded()
                || spec.chunks().length > 0
                || chunk.length == 0
                || spec.shape().extent(0) >= chunk[0]) {
            return;
        }
        chunk[0] = Math.max(1, spec.shape().extent(0));
        tiling = new Tiling(chunk, chunk);
        files.values()
                .forEach(file ->
                        file.trimTo(Box.whole(chunk).count() * spec.type().size()));
    }

    /** Adds the work that completes each file and, if commits must survive power loss, syncs it. */
    void addFinishing(List<Runnable> jobs) {
        for (String name : changed) {
            ChunkFile file = requireNonNull(files.get(name));
            if (file.isUnfinished() || (context.sync() && !storage.isRemote())) {
                Path path = directory.resolve(name);
                jobs.add(() -> {
                    try (WritableFile opened = storage.openToWrite(path)) {
                        finish(file, opened);
                    }
                });
            }
        }
        changed.clear();
    }

    void movedTo(Path place) {
        directory = place;
    }

    /** Notes that the chunks have moved to where readers see them. */
    void shownAt(Path place) {
        directory = place;
        visible = true;
    }

    private void write(ChunkFile file, Path path, List<Layers> chunks) {
        if (visible && (encoded || file.isEmpty() || storage.isRemote())) {
            replace(file, path, chunks.get(0));
            return;
        }
        try (WritableFile opened = open(file, path)) {
            file.write(opened, chunks);
        }
    }

    private void replace(ChunkFile file, Path path, Layers chunk) {
        Path built = context.work().newPath();
        try (ReadableFile earlier = file.isEmpty() ? null : storage.openToRead(path);
                WritableFile opened = storage.create(built)) {
            if (encoded) {
                try (PooledBuffer bytes = file.encode(chunk, earlier)) {
                    file.writeEncoded(opened, chunk, bytes.buffer());
                }
            } else {
                if (earlier != null) {
                    opened.write(earlier.read(0, earlier.size()), 0);
                }
                file.write(opened, List.of(chunk));
            }
            finish(file, opened);
        }
        storage.rename(built, path);
        file.markCreated();
    }

    private WritableFile open(ChunkFile file, Path path) {
        synchronized (file) {
            return file.markCreated() ? storage.create(path) : storage.openToWrite(path);
        }
    }

    private void finish(ChunkFile file, WritableFile opened) {
        file.finish(opened);
        if (context.sync()) {
            opened.sync();
        }
    }
}
