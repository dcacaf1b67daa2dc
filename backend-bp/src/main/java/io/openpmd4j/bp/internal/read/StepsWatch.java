package io.openpmd4j.bp.internal.read;

import io.openpmd4j.bp.internal.model.BpFiles;
import io.openpmd4j.bp.internal.model.IndexHeader;
import io.openpmd4j.bp.internal.model.Steps;
import io.openpmd4j.internal.format.FileWatch;
import io.openpmd4j.internal.format.Identities;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.storage.ReadableStorage;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether the steps that were read are still those in the files. Our writer only adds to {@code md.0}, and removes
 * steps by replacing the index. ADIOS2 cuts the files and writes over them.
 */
final class StepsWatch {
    private final ReadableStorage storage;
    private final boolean directory;
    private final Path metadata;
    private final FileWatch index;
    private final long metadataKey;
    private long end;
    private long sample;
    private boolean mayKeepItsSize;

    /** Call it before the steps are read. */
    StepsWatch(ReadableStorage storage, Path container) {
        this.storage = storage;
        FileWatch inside = new FileWatch(storage, container.resolve(IndexHeader.FILE));
        directory = inside.opened().kind() != FileStatus.Kind.ABSENT
                || (storage.changesInPlace() && storage.kind(container) == FileStatus.Kind.DIRECTORY);
        metadata = directory ? container.resolve(BpFiles.METADATA) : container;
        index = directory ? inside : new FileWatch(storage, container);
        metadataKey = storage.changesInPlace() ? storage.status(metadata).key() : 0;
    }

    /** Returns the status that {@code md.idx} had; null if that file is not watched. */
    @Nullable
    FileStatus indexAtStart() {
        return directory ? index.opened() : null;
    }

    void note(Catalog catalog) {
        Steps steps = catalog.steps();
        end = steps.metadataEnd();
        sample = storage.changesInPlace() ? catalog.sampleAsRead(end) : 0;
        // The sample of our own steps has a random identity.
        // A writer that closed while the steps were read has cleared its flag in the index, which keeps its size.
        mayKeepItsSize = catalog.isOurs() || steps.writerActive() || index.hasChanged();
    }

    /** Returns whether our writer has replaced the index, and throws if anything else has happened to the steps. */
    boolean isSuperseded(Steps steps) {
        boolean replaced = index.isReplaced(now ->
                (mayKeepItsSize || (end > 0 && now.size() > index.opened().size())) && steps.sample(end) == sample);
        if (replaced && storage.status(metadata).key() != metadataKey) {
            throw Identities.rewritten();
        }
        return replaced || (!storage.renamesOpenFiles() && steps.isSuperseded());
    }
}
