package io.openpmd4j.hdf5.internal.structure;

import io.jhdf.checksum.JenkinsLookup3HashLittle;
import io.openpmd4j.internal.memory.ByteSink;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Bob Jenkins' lookup3 hash, which HDF5 uses for checksums and for names in dense storage. jhdf computes it: that code
 * takes no size from the file and does not start jhdf's logging.
 */
public final class Lookup3 {
    private Lookup3() {}

    /** Appends the checksum of all that the sink holds. */
    public static ByteSink append(ByteSink sink) {
        return sink.u32(of(sink.view()));
    }

    /** Consumes a buffer and returns the hash of its bytes. */
    public static int of(ByteBuffer bytes) {
        return JenkinsLookup3HashLittle.hash(bytes);
    }

    public static int of(byte[] bytes) {
        return of(ByteBuffer.wrap(bytes));
    }

    /** Returns whether the last four of {@code length} bytes are the checksum of those before them. */
    static boolean endsWithChecksum(byte[] bytes, int length) {
        return length >= 4 && of(ByteBuffer.wrap(bytes, 0, length - 4)) == stored(bytes, length - 4);
    }

    /** Returns whether four bytes inside a block are the checksum of the block with zeros in their place. */
    static boolean containsChecksum(byte[] bytes, int position) {
        if (position > bytes.length - 4) {
            return false;
        }
        byte[] blanked = bytes.clone();
        Arrays.fill(blanked, position, position + 4, (byte) 0);
        return of(blanked) == stored(bytes, position);
    }

    private static int stored(byte[] bytes, int position) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt(position);
    }
}
