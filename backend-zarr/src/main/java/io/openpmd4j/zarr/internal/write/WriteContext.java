package io.openpmd4j.zarr.internal.write;

import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.zarr.internal.array.Tiling;
import java.util.List;

/** What the parts of one writer share. */
record WriteContext(FormatContext series, WorkArea work) {

    WritableStorage storage() {
        return series.output();
    }

    boolean sync() {
        return series.sync();
    }

    /** Runs independent jobs, each on one file, that write little. */
    void run(List<Runnable> jobs) {
        series.workers().forEach(jobs, jobs.size() * Tiling.FILE_COST, Runnable::run);
    }
}
