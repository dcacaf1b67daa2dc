package io.openpmd4j.internal.format;

import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.options.Encoding;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * How a format sends iterations to running readers, step by step, in place of storing them. The stream's path names a small
 * file that tells readers where the writer is.
 */
public interface StreamFormat {
    /** Throws unless a file that is at the path may be replaced without asking, as that of an earlier stream may. */
    void requireReplaceable(ReadableStorage storage, Path path);

    /**
     * Starts to listen, without waiting for a reader. The caller holds the path's lock.
     *
     * @param sentBytes is told the bytes of values that do not pass through the storage
     */
    Sender send(FormatContext context, Path path, Encoding encoding, LongConsumer sentBytes);

    /**
     * Joins a stream, without waiting for a step.
     *
     * @param appearance the longest wait for a writer to be there
     * @param timeout the longest wait for its answers
     * @param receivedBytes is told the bytes of values that are fetched
     */
    Receiver receive(
            FormatContext context, Path path, Duration appearance, Duration timeout, LongConsumer receivedBytes);

    /** The writing end. Calls come one at a time, but for {@link #discarded}; after a failure only {@link #close} does. */
    interface Sender extends AutoCloseable {
        Limits limits();

        /** As {@link ContainerWriter#write}, for an iteration. */
        void write(Draft iteration, List<Piece> pieces);

        /**
         * Makes a step of an iteration and the whole root, since a reader may join at any step. It may wait for readers, or
         * discard the step, as the options say.
         *
         * @param pieces the iteration's last boxes
         * @param rootPieces all values of the root's datasets
         */
        void send(Draft iteration, List<Piece> pieces, Draft root, List<Piece> rootPieces);

        /** Forgets an open iteration. */
        void abandon(Draft iteration);

        /** The steps that no reader was given. */
        long discarded();

        /** Ends the stream, and waits until the readers have released their steps. */
        @Override
        void close();
    }

    /** The reading end. One thread takes the steps; any may load, and close. */
    interface Receiver extends AutoCloseable {
        /** Waits for the next step. Returns null at the end of the stream, at the timeout, or if the thread is interrupted. */
        @Nullable
        Step next(Duration timeout);

        /** Whether the writer has closed the stream, and all its steps were taken. */
        boolean hasEnded();

        /** The steps that are known to have passed this reader by since it joined. */
        long discarded();

        @Override
        void close();
    }

    /** One step, seen as a container that holds the root and the step's iterations. */
    interface Step extends ContainerReader {
        /** Rises from step to step. */
        long number();

        /** Throws if a load has failed because the writer is lost. */
        void requireComplete();

        /** Lets the writer free the values. The metadata stays until {@link #close}. */
        void release();
    }
}
