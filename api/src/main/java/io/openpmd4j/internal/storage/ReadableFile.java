package io.openpmd4j.internal.storage;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** An open file, read by position from any number of threads. Interrupts do not disturb it. */
public interface ReadableFile extends AutoCloseable {
    Path path();

    long size();

    /** Reads until the buffer is full or the file ends, and returns the number of bytes. */
    int readSome(ByteBuffer into, long position);

    /** Returns what one more request costs, as the bytes that could be read in that time. Smaller gaps are read across. */
    default int requestCost() {
        return 4096;
    }

    /** Whether a read is a request to a server, so that {@link #prefetch} pays. */
    default boolean isRemote() {
        return false;
    }

    /** Fetches ranges of this file side by side, for reads that follow. They should fit in a {@link ByteRange#window}. */
    default void prefetch(List<ByteRange> ranges) {}

    /** Returns a way to read many ranges without a round trip for each; null where reads have none. */
    default @Nullable Pipeline pipeline() {
        return null;
    }

    /** Sends requests ahead of their replies. */
    interface Pipeline {
        /** Shows each range, of at most one transfer buffer, to {@code reader} with its place in the list, on any thread. */
        void read(List<ByteRange> ranges, ObjIntConsumer<ByteBuffer> reader);
    }

    /**
     * Shows a range to {@code reader} in place, for the length of the call, if that is faster than reading it. Returns whether
     * it did; if not, whatever the reader has taken so far is worthless, and the caller reads the range instead.
     */
    default boolean readMapped(long position, int length, Consumer<ByteBuffer> reader) {
        return false;
    }

    @Override
    void close();

    /** Fills the buffer, or throws a {@link DamagedDataException} if the file is too short. */
    default void read(ByteBuffer into, long position) {
        int wanted = into.remaining();
        if (position < 0 || position + wanted < 0 || readSome(into, position) < wanted) {
            throw truncated(position, wanted);
        }
    }

    /** Reads a range into a new little-endian buffer, after checking it against the file's size. */
    default ByteBuffer read(long position, long length) {
        if (position < 0 || length < 0 || (length > 65536 && length > size() - position)) {
            throw truncated(position, length);
        }
        if (length > Integer.MAX_VALUE - 8) {
            throw new UnsupportedFeatureException("a structure of " + length + " bytes is over the limit of 2 GiB");
        }
        ByteBuffer bytes = ByteBuffer.allocate((int) length).order(ByteOrder.LITTLE_ENDIAN);
        read(bytes, position);
        return bytes.flip();
    }

    private DamagedDataException truncated(long position, long length) {
        return new DamagedDataException(path().getFileName() + " is truncated or damaged: it has " + size()
                + " bytes, but " + length + " are needed at byte " + Long.toUnsignedString(position));
    }
}
