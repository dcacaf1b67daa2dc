package io.openpmd4j.options;

/** What a flushed commit survives. */
public enum Durability {
    /** The death of the process. Nothing is synced. */
    PROCESS,
    /** Power loss as well: data is synced before whatever points to it. */
    SYNC
}
