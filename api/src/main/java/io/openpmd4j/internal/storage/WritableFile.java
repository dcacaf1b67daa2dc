package io.openpmd4j.internal.storage;

import java.nio.ByteBuffer;

/** An open file that is also written by position, from any number of threads. */
public interface WritableFile extends ReadableFile {
    /** Writes all remaining bytes, extending the file if need be. */
    void write(ByteBuffer from, long position);

    /** Cuts the file, or extends it with zeros. */
    void setSize(long size);

    /** Makes the content and the size survive power loss. */
    void sync();
}
