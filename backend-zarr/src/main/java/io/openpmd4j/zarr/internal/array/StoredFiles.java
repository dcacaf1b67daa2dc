package io.openpmd4j.zarr.internal.array;

import io.openpmd4j.data.Box;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.zarr.internal.document.Json;
import io.openpmd4j.zarr.internal.document.Members;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The list of the files of an array with checksums. Zarr alone cannot tell a lost chunk from one that nobody wrote.
 *
 * <pre>"files": {"grid": [4, 2], "runs": [0, 3, 6, 2]}</pre>
 *
 * The grid has the number of chunks, or of shards, along each axis. Each run is a first row-major index and a count.
 */
public final class StoredFiles {
    public static final String MEMBER = "files";

    /** A few bytes can list any number of files, so looking for the missing ones ends here. */
    private static final int MAX_MISSING = 1 << 16;

    private final long[] grid;
    /** Where each run starts and ends, in ascending order. */
    private final long[] edges;

    private StoredFiles(long[] grid, long[] edges) {
        this.grid = grid;
        this.edges = edges;
    }

    public static Map<String, Object> describe(Box shape, long[] fileShape, List<long[]> cells) {
        long[] grid = gridOf(shape, fileShape);
        long[] indices = new long[cells.size()];
        for (int i = 0; i < indices.length; i++) {
            indices[i] = indexOf(cells.get(i), grid);
        }
        Arrays.sort(indices);
        List<Long> runs = new ArrayList<>();
        for (int next = 0; next < indices.length; ) {
            int first = next++;
            while (next < indices.length && indices[next] == indices[next - 1] + 1) {
                next++;
            }
            runs.add(indices[first]);
            runs.add((long) next - first);
        }
        return Json.object("grid", ArrayLayout.listOf(grid), "runs", runs);
    }

    /** Returns null if the list is not this array's: other programs copy attributes to arrays that they cut or name otherwise. */
    public static @Nullable StoredFiles of(Members list, ArrayLayout layout, Box shape) {
        long[] grid = gridOf(shape, layout.grid().chunkShape());
        if (!layout.hasNewKeys() || !layout.hasChecksums() || !Arrays.equals(grid, list.extents("grid"))) {
            return null;
        }
        long[] edges = list.extents("runs");
        long cells = Box.whole(grid).count();
        for (int i = 0; i < edges.length; i += 2) {
            if (i + 1 == edges.length
                    || (i > 0 && edges[i] <= edges[i - 1])
                    || edges[i + 1] < 1
                    || edges[i + 1] > cells - edges[i]) {
                throw new DamagedDataException("its list of files has no ascending runs inside a grid of " + cells);
            }
            edges[i + 1] += edges[i];
        }
        return new StoredFiles(grid, edges);
    }

    boolean contains(long[] cell) {
        int found = Arrays.binarySearch(edges, indexOf(cell, grid));
        return (found >= 0 ? found : -found - 2) % 2 == 0;
    }

    /** Returns the listed cells that are not among those that were found. */
    List<long[]> missingFrom(List<long[]> found) {
        long[] present =
                found.stream().mapToLong(cell -> indexOf(cell, grid)).sorted().toArray();
        List<long[]> missing = new ArrayList<>();
        for (int run = 0; run < edges.length; run += 2) {
            for (long index = edges[run]; index < edges[run + 1]; index++) {
                if (Arrays.binarySearch(present, index) < 0) {
                    missing.add(cellAt(index));
                }
                if (missing.size() > MAX_MISSING) {
                    throw new DamagedDataException("over " + MAX_MISSING + " of its files are missing");
                }
            }
        }
        return missing;
    }

    private long[] cellAt(long index) {
        long[] cell = new long[grid.length];
        long rest = index;
        for (int axis = grid.length - 1; axis >= 0; rest /= grid[axis--]) {
            cell[axis] = rest % grid[axis];
        }
        return cell;
    }

    private static long indexOf(long[] cell, long[] grid) {
        long index = 0;
        for (int axis = 0; axis < grid.length; axis++) {
            index = index * grid[axis] + cell[axis];
        }
        return index;
    }

    private static long[] gridOf(Box shape, long[] fileShape) {
        long[] grid = new long[fileShape.length];
        for (int axis = 0; axis < grid.length; axis++) {
            grid[axis] = (shape.extent(axis) + fileShape[axis] - 1) / fileShape[axis];
        }
        return grid;
    }
}
