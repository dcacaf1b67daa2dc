package io.openpmd4j.zarr.internal.array;

import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.storage.Staging;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.zarr.internal.document.Links;
import io.openpmd4j.zarr.internal.document.TypeTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the chunks of a stored array among the files of its directory. */
public final class ChunkFiles {
    /** An array with a fill value, or one that cannot be listed, is given as its chunks up to this many, and beyond that as one block. */
    private static final int MAX_IMPLIED_BLOCKS = 1 << 16;

    private final ReadableStorage storage;
    private final Path document;
    private final Path directory;
    private final ArrayLayout layout;
    private final @Nullable StoredFiles listed;

    /** Takes the path of the array's metadata. */
    public ChunkFiles(ReadableStorage storage, Path document, ArrayLayout layout, @Nullable StoredFiles listed) {
        this.listed = listed;
        this.storage = storage;
        this.document = document;
        this.directory = Staging.parentOf(document);
        this.layout = layout;
    }

    /** Returns the regions that hold something other than zero, in row-major order. */
    public List<Block> blocks(Box shape) {
        List<Box> chunks = new ArrayList<>();
        if (shape.count() == 0) {
            return List.of();
        } else if (layout.fillsWithZero() && storage.listsAll()) {
            List<long[]> cells = new ArrayList<>();
            collect(directory, new ArrayList<>(), layout.keyAt(new long[shape.rank()]).length, shape, cells);
            if (listed != null) {
                // Whoever reads all blocks must meet the loss.
                cells.addAll(listed.missingFrom(cells));
            }
            cells.sort(Arrays::compare);
            cells.forEach(cell -> chunks.add(layout.grid().chunkAt(cell)));
        } else if (chunkCount(shape) <= MAX_IMPLIED_BLOCKS) {
            chunks.addAll(layout.grid().chunksOf(shape));
        } else {
            chunks.add(shape);
        }
        List<Block> blocks = new ArrayList<>(chunks.size());
        for (Box chunk : chunks) {
            blocks.add(new Block(chunk.intersection(shape)));
        }
        return blocks;
    }

    /** Returns the size of all files of chunks. */
    public long storedBytes(Box shape) {
        List<long[]> cells = new ArrayList<>();
        if (storage.listsAll()) {
            collect(directory, new ArrayList<>(), layout.keyAt(new long[shape.rank()]).length, shape, cells);
        } else if (shape.count() > 0) {
            layout.grid()
                    .chunksOf(shape)
                    .forEach(chunk -> cells.add(layout.grid().cellOf(chunk)));
        }
        return cells.stream()
                .mapToLong(
                        cell -> storage.fileStatus(pathOf(layout.keyAt(cell))).size())
                .sum();
    }

    Path pathOf(String[] key) {
        return directory.resolve(String.join("/", key));
    }

    /** Opens the file of a chunk; null if it was never stored. */
    @Nullable
    ReadableFile open(String[] key) {
        Path path = directory;
        for (int i = 0; i < key.length; i++) {
            path = Links.refuse(storage, path.resolve(key[i]));
            if (i < key.length - 1 && storage.isRemote()) {
                continue;
            }
            Kind kind = storage.fileStatus(path).kind();
            if (kind == Kind.ABSENT) {
                confirmAbsence();
                return null;
            }
            if (kind != (i == key.length - 1 ? Kind.FILE : Kind.DIRECTORY)) {
                throw new DamagedDataException(
                        kind == Kind.FILE
                                ? "a file stands where a directory of chunks should be"
                                : "a directory stands where the file of a chunk should be");
            }
        }
        return storage.openToRead(path);
    }

    /** Throws if a chunk that has no file is known to have had one. */
    void requireUnwritten(Box chunk) {
        if (listed != null && listed.contains(layout.grid().cellOf(chunk))) {
            throw new DamagedDataException(
                    "its file is missing; if another program has removed it on purpose, also remove "
                            + StoredFiles.MEMBER + " from the array's attribute " + TypeTable.NAME);
        }
    }

    /** A chunk also looks absent once the array is removed. */
    private void confirmAbsence() {
        if (storage.kind(document) == Kind.ABSENT) {
            throw new StorageException("it was removed").at(directory.toString());
        }
    }

    private long chunkCount(Box shape) {
        long[] counts = layout.grid().chunkShape();
        Arrays.setAll(counts, axis -> (shape.extent(axis) - 1) / counts[axis] + 1);
        return Box.whole(counts).count();
    }

    private void collect(Path parent, List<String> key, int keyLength, Box shape, List<long[]> cells) {
        for (String name : storage.list(parent)) {
            key.add(name);
            if (key.size() == keyLength) {
                long[] cell = parse(key, shape);
                if (cell != null) {
                    cells.add(cell);
                }
            } else if (name.equals("c") || NodePaths.parseIndex(name).isPresent()) {
                collect(Links.refuse(storage, parent.resolve(name)), key, keyLength, shape, cells);
            }
            key.remove(key.size() - 1);
        }
    }

    /** Returns the cell that has this key; null for any other file, and for a chunk that shrinking left outside. */
    private long @Nullable [] parse(List<String> key, Box shape) {
        String[] words = String.join(".", key).split("\\.", -1);
        long[] chunkShape = layout.grid().chunkShape();
        long[] cell = new long[shape.rank()];
        for (int axis = 0; axis < cell.length; axis++) {
            int word = words.length - cell.length + axis;
            cell[axis] = word < 0 ? -1 : NodePaths.parseIndex(words[word]).orElse(-1);
            if (cell[axis] < 0 || cell[axis] > (shape.extent(axis) - 1) / chunkShape[axis]) {
                return null;
            }
        }
        return Arrays.asList(layout.keyAt(cell)).equals(key) ? cell : null;
    }
}
