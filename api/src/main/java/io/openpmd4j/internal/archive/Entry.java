package io.openpmd4j.internal.archive;

import io.openpmd4j.internal.storage.ByteRange;
import io.openpmd4j.internal.storage.ReadableFile;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A file in an archive. */
interface Entry {
    long size();

    ReadableFile open(Path path);

    /** Returns the bytes of the archive that reading a range of this entry takes; null if it takes none. */
    @Nullable
    ByteRange locate(long position, long length);
}
