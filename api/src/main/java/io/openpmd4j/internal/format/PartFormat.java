package io.openpmd4j.internal.format;

import io.openpmd4j.internal.tree.Draft;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * How a format lets several processes write one iteration. Each writes a part into a hidden directory that all share.
 * One process then plans their assembly, which gives at most one assembly step for each part. The steps run in any
 * processes, and then the planner's {@link ContainerWriter#adopt} takes the result.
 * Nothing may send the bulk of the data through one process.
 */
public interface PartFormat {
    /** Stores the boxes of one process' parts. Calls come one at a time; after a failure only {@link #close} does. */
    interface Writer extends AutoCloseable {
        /** As {@link ContainerWriter#write}. The rows of a growable dataset will be moved along the first axis. */
        void write(Draft draft, List<Piece> pieces);

        /** Lets other processes read a part, synced if {@link FormatContext#sync}, and returns its block list for the planner. */
        byte[] finish(Draft draft);

        /** Forgets a part that was published or is discarded, and deletes what only it needed. */
        void forget(Draft draft);

        /** Deletes nothing: a finished part may still be published. */
        @Override
        void close();
    }

    /**
     * A finished part.
     *
     * @param writer the name of its writer's file or directory, the same for all parts of that writer
     * @param blockList what {@link Writer#finish} returned
     * @param firstRows for the path of each dataset that was growable, where this part's rows start
     */
    record FinishedPart(String writer, byte[] blockList, Map<String, Long> firstRows) {}

    /** A plan for making one iteration of parts. */
    interface Assembly {
        /** Returns, for each part, the serialized assembly step to run before adoption; an empty array if there is none. */
        List<byte[]> steps();
    }

    /** Starts a writer that may create {@code own}, in the shared directory, as a file or as a directory. */
    Writer createWriter(FormatContext context, Path own);

    /**
     * Plans an iteration; where parts overlap the later wins. Only one plan at a time exists in a directory.
     *
     * @param joined the tree of the whole iteration, in which no dataset is growable
     */
    Assembly plan(FormatContext context, Path directory, Draft joined, List<FinishedPart> parts);

    /** Runs one of {@link Assembly#steps}, in any process. Doing it again, or twice at once, is harmless. */
    void run(FormatContext context, Path directory, byte[] step);

    /** Whether parts are written into the container itself, which {@link ContainerWriter#share} must then allow. */
    default boolean sharesContainer() {
        return false;
    }

    /**
     * Keeps the processes that have outlived a publisher from harming the container that it shared. It is called by the
     * next holder of the lock, before that deletes {@code parts}, the parent of all shared directories.
     */
    default void shutOut(FormatContext context, Path container, Path parts) {}
}
