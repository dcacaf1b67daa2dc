package io.openpmd4j.zarr.internal.write;

import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.PartFormat;
import io.openpmd4j.internal.tree.Draft;
import java.nio.file.Path;
import java.util.List;

/**
 * Zarr from several processes. A writer finishes the chunks that its boxes cover, and keeps the rest raw. The plan then
 * gives each chunk to one of the writers that have something of it, who moves it into place or builds it.
 */
public final class ZarrParts implements PartFormat {

    @Override
    public Writer createWriter(FormatContext context, Path own) {
        return new FragmentWriter(context, own);
    }

    @Override
    public Assembly plan(FormatContext context, Path directory, Draft joined, List<FinishedPart> parts) {
        return new ChunkPlan(context.output(), directory, joined, parts);
    }

    @Override
    public void run(FormatContext context, Path directory, byte[] step) {
        ChunkJob.runAll(context, directory, step);
    }
}
