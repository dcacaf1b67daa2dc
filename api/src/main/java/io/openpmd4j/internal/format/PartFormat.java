package io.openpmd4j.internal.format;

import io.openpmd4j.internal.tree.Draft;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * How a format lets several processes write one iteration. Each writes a part into a hidden directory that all share.
 * One party then plans their assembly, all help with it, and that party's {@link ContainerWriter#adopt} takes the result.
 * No step may send the bulk of the data through one process.
 */
public interface PartFormat {
    /** Stores the boxes of one process' parts. Calls come one at a time; after a failure only {@link #close} does. */
    interface Writer extends AutoCloseable {
        /** As {@link ContainerWriter#write}. The rows of a growable dataset will be moved along the first axis. */
        void write(Draft draft, List<Piece> pieces);

        /** Lets other processes read a part, synced if {@link FormatContext#sync}, and returns what the planner must know. */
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
    record Part(String writer, byte[] blockList, Map<String, Long> firstRows) {}

    /** A plan for making one iteration of parts. */
    interface Assembly {
        /** Returns, for each part, the work that must be done before adoption; an empty array if there is none. */
        List<byte[]> steps();
    }

    /** Starts a writer that may create {@code own}, in the shared directory, as a file or as a directory. */
    Writer createWriter(FormatContext context, Path own);

    /**
     * Plans an iteration; where parts overlap the later wins. Only one plan at a time exists in a directory.
     *
     * @param joined the tree of the whole iteration, in which no dataset is growable
     */
    Assembly plan(FormatContext context, Path directory, Draft joined, List<Part> parts);

    /** Does one of {@link Assembly#steps}, in any process. Doing it again, or twice at once, is harmless. */
    void run(FormatContext context, Path directory, byte[] step);
}
