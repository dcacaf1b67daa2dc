package io.openpmd4j.bp.internal.model;

import java.nio.file.Path;
import java.util.Optional;

/** The steps of one BP file, numbered from 0. Not thread-safe. */
public interface Steps extends AutoCloseable {
    int count();

    Step step(int number);

    /** Finds the steps that are new. Returns false if known ones have changed, after which the file must be reopened. */
    boolean refresh();

    /** Where the metadata of the known steps ends; 0 if the file cannot grow. */
    default long metadataEnd() {
        return 0;
    }

    /** Returns a checksum of the first and the last metadata before an end, read afresh. Thread-safe. */
    default long sample(long end) {
        return 0;
    }

    /** As {@link #sample}, from what was read already where that is at hand. */
    default long sampleAsRead(long end) {
        return sample(end);
    }

    /** Whether another index has taken the place of the one that was read. The data of removed steps may then be reused. */
    default boolean isSuperseded() {
        return false;
    }

    /** Changes to the root that no step carries yet. */
    default Optional<Step> pendingRoot() {
        return Optional.empty();
    }

    /** Whether the header tells ADIOS2 that a writer has the file open. */
    boolean writerActive();

    /** The minor version of the ADIOS2 2 that created the file. */
    int writerVersion();

    /** The file that holds the blocks of a subfile. */
    Path subfile(int number);

    @Override
    void close();
}
