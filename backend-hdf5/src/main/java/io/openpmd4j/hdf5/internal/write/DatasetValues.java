package io.openpmd4j.hdf5.internal.write;

import io.openpmd4j.internal.plan.ChunkStore;

/** The values of one dataset on their way into the file. */
interface DatasetValues extends ChunkStore {
    /**
     * Stores the index, if any, and adds the messages that say where the values are. What is stored so far is then about
     * to be published, so that a later write changes a copy of it.
     */
    void describe(Header header);
}
