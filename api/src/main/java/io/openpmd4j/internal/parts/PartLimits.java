package io.openpmd4j.internal.parts;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.tree.DatasetSpec;

/** A container's limits for the writer of a part. They are synchronized because, on rank 0, a join in the background may use them at the same time as the frontend. */
public final class PartLimits implements Limits {
    private final Limits limits;
    private final boolean ownsRoot;

    public PartLimits(Limits limits, boolean ownsRoot) {
        this.limits = limits;
        this.ownsRoot = ownsRoot;
    }

    @Override
    public synchronized void checkGroup(boolean inIteration, String path) {
        limits.checkGroup(inIteration, path);
    }

    @Override
    public synchronized void checkDataset(boolean inIteration, String path, DatasetSpec spec) {
        if (!inIteration && !ownsRoot) {
            throw new UnsupportedFeatureException(
                    "only rank 0, or the driver of a shared iteration, writes datasets outside the iterations");
        }
        limits.checkDataset(inIteration, path, spec);
    }

    @Override
    public synchronized void checkAttribute(boolean inIteration, String path, String name, Attribute value) {
        limits.checkAttribute(inIteration, path, name, value);
    }

    @Override
    public synchronized void checkSharedName(String name) {
        limits.checkSharedName(name);
    }
}
