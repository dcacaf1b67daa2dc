package io.openpmd4j.hdf5.internal.parts;

import io.openpmd4j.internal.codec.Codec;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.tree.DatasetSpec;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** What the writers of parts must do just as the writer that describes their values. */
public interface FileRules {
    /** Returns the bytes at the start of a new file that hold no values. */
    long superblockBytes();

    /** Returns the chunk shape that the user has asked for; it is empty if there is none. */
    long[] requestedChunk(DatasetSpec spec);

    /** Returns what encodes a dataset's chunks, or null if its values are stored as they are. */
    @Nullable
    Codec codec(DatasetSpec spec);

    /** Makes sure that no later writer of a file, which nobody has open, uses an address below {@code end}. */
    void skipTo(FormatContext context, Path file, long end);
}
