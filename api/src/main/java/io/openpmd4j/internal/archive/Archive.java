package io.openpmd4j.internal.archive;

/** An archive whose entries have been listed. It does not own the archive's file. Thread-safe. */
interface Archive extends AutoCloseable {
    Contents contents();

    /** Frees what was unpacked. */
    @Override
    void close();
}
