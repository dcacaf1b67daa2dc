package io.openpmd4j.hdf5.internal.parts;

import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.format.PartFormat;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.tree.Draft;
import java.nio.file.Path;
import java.util.List;

/** HDF5 from several processes, into one ordinary file. */
public final class Hdf5Parts implements PartFormat {
    private final FileRules rules;

    public Hdf5Parts(FileRules rules) {
        this.rules = rules;
    }

    @Override
    public boolean sharesContainer() {
        return true;
    }

    @Override
    public Writer createWriter(FormatContext context, Path own) {
        return new PartWriter(context, rules, own);
    }

    @Override
    public Assembly plan(FormatContext context, Path directory, Draft joined, List<FinishedPart> parts) {
        return new IterationPlan(context, rules, directory, joined, parts);
    }

    @Override
    public void run(FormatContext context, Path directory, byte[] step) {
        AssemblyJob.runStep(context, rules, directory, step);
    }

    @Override
    public void shutOut(FormatContext context, Path container, Path parts) {
        long end = new SharedEnd(context, parts).takeOver();
        if (end > 0 && context.storage().kind(container) == Kind.FILE) {
            rules.skipTo(context, container, end);
        }
    }
}
