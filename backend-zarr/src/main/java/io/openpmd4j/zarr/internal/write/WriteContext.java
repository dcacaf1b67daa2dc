package io.openpmd4j.zarr.internal.write;

import io.openpmd4j.internal.bulk.ChunkAssembler;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.zarr.internal.array.Layouts;
import java.util.List;

/** What the parts of one writer share. */
record WriteContext(FormatContext series, WorkArea work, Layouts layouts, ChunkAssembler assembler) {
    /** Creating or syncing a file takes about as long as copying this much. */
    private static final long FILE_COST_BYTES = 32 << 10;

    WriteContext(FormatContext series, WorkArea work) {
        this(series, work, new Layouts(), new ChunkAssembler(series.output(), work.newPath(), series.workers()));
    }

    WritableStorage storage() {
        return series.output();
    }

    boolean sync() {
        return series.sync();
    }

    /** Runs independent jobs, each on one file, that together write about this many bytes. */
    void run(List<Runnable> jobs, long bytes) {
        series.workers().forEach(jobs, bytes + jobs.size() * FILE_COST_BYTES, Runnable::run);
    }
}
