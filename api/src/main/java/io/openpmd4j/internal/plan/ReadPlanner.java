package io.openpmd4j.internal.plan;

import io.openpmd4j.data.Box;
import io.openpmd4j.internal.array.Boxes;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.concurrent.Workers;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.memory.PooledBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Loads many boxes of one dataset, so that the cost follows the bytes: neighbours are read together, once, and then shared out. */
public final class ReadPlanner {
    private static final int WINDOW_BYTES = 4 << 20;

    /** What a read of its own costs for each run of a box, in bytes. */
    private static final int RUN_COST = 4096;

    private ReadPlanner() {}

    public static void read(StoredDataset dataset, List<Slab> targets, Workers workers) {
        List<Runnable> jobs = new ArrayList<>();
        List<Slab> small = new ArrayList<>();
        long bytes = 0;
        for (Slab target : targets) {
            bytes += target.byteCount() + RUN_COST;
            if (target.byteCount() >= WINDOW_BYTES && Boxes.isOneRun(target.box(), dataset.shape())) {
                jobs.add(() -> dataset.read(target));
            } else {
                small.add(target);
            }
        }
        windowsOf(dataset)
                .byChunk(small)
                .forEach((window, touching) -> jobs.add(() -> read(dataset, window, touching)));
        workers.forEach(jobs, bytes, Runnable::run);
    }

    /** A window is a run of a dataset without chunks, and otherwise a run of whole chunks. */
    private static ChunkGrid windowsOf(StoredDataset dataset) {
        long[] shape = dataset.shape().extent();
        long[] chunk = dataset.layout().chunkShape();
        if (chunk.length != shape.length
                || ChunkGrid.product(chunk) * dataset.type().size() > 4 * WINDOW_BYTES) {
            return new ChunkGrid(ChunkGrid.chooseRun(shape, dataset.type().size(), WINDOW_BYTES));
        }
        long[] cells = new long[shape.length];
        Arrays.setAll(cells, axis -> (shape[axis] + chunk[axis] - 1) / chunk[axis]);
        long[] window = ChunkGrid.chooseRun(
                cells, (int) (ChunkGrid.product(chunk) * dataset.type().size()), WINDOW_BYTES);
        Arrays.setAll(window, axis -> window[axis] * chunk[axis]);
        return new ChunkGrid(window);
    }

    private static void read(StoredDataset dataset, Box window, List<Slab> targets) {
        Box bounds = Boxes.around(targets).intersection(window);
        int size = dataset.type().size();
        long apart = 0;
        for (int i = 0; i < targets.size() && apart < bounds.count() * size; i++) {
            Box box = targets.get(i).box().intersection(window);
            long runs = box.rank() == 0 ? 1 : box.count() / box.extent(box.rank() - 1);
            apart += RUN_COST + Math.min(box.count() * size + runs * RUN_COST, Boxes.span(box, dataset.shape()) * size);
        }
        if (targets.size() == 1 || apart < bounds.count() * size) {
            targets.forEach(target -> dataset.read(target.part(target.box().intersection(window))));
            return;
        }
        try (PooledBuffer scratch = PooledBuffer.heap((int) bounds.count() * size)) {
            Slab all = Slab.ofBytes(dataset.type(), bounds, scratch.buffer());
            dataset.read(all);
            targets.forEach(all::copyTo);
        }
    }
}
