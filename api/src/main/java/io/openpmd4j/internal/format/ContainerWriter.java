package io.openpmd4j.internal.format;

import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.RootChange;
import java.nio.file.Path;
import java.util.List;

/**
 * Writes one container. Calls come one at a time. After any of them has failed, only {@link #close} is called.
 *
 * <p>Iteration N is stored as the group {@code data/N}, or as a step. Several may be open at once and are published in
 * any order; an index that the container holds is published again only after it was removed, or as an
 * {@linkplain Draft#isEdit edit}. That replaces the iteration whole or not at all, and gives it a new identity.
 */
public interface ContainerWriter extends AutoCloseable {
    /** What this container cannot hold, given what is in it. Always the same object. */
    Limits limits();

    /**
     * Stores boxes of an iteration's datasets, or of the root's; where they overlap the later wins. Each box is inside
     * its dataset's current shape and not empty. The memory is the caller's again on return, and none of an open
     * iteration is visible to any reader. What nobody writes reads as zero.
     */
    void write(Draft draft, List<Piece> pieces);

    /** As {@link #write}, for the last boxes before the draft is published. A format that knows this can plan better. */
    default void writeLast(Draft draft, List<Piece> pieces) {
        write(draft, pieces);
    }

    /**
     * Makes iterations visible, each whole or not at all, and forgets them. On return they survive the death of the
     * process and, if {@link FormatContext#sync}, power loss; data is then synced before whatever points to it, as few
     * times for the whole list as the format allows.
     *
     * <p>The root is the same growing draft at every call: the root's attributes and whatever lies outside the
     * iterations. Its child {@code data}, if it has one, is the group that the iterations join. In a container opened to
     * append, it holds only what has changed since: attributes that replace or join those stored, and new children.
     *
     * @param rootChanged whether the root's tree or data changed since the last call; true in a new container's first
     * @param iterations may be empty
     */
    void publish(Draft root, boolean rootChanged, List<Draft> iterations);

    /**
     * Takes over the boxes that other processes have written for an iteration. The assembly is one that
     * {@link PartFormat#plan} of this format has returned, and all of its steps have run. Only datasets in which no part has a box are written afterwards.
     */
    default void adopt(Draft iteration, PartFormat.Assembly assembly) {
        throw new UnsupportedOperationException("this format has no parts");
    }

    /** Lets the writers that meet in a new shared directory write into this container; see {@link PartFormat#sharesContainer}. */
    default void share(Path directory) {
        throw new UnsupportedOperationException("this format does not share its container");
    }

    /**
     * Changes nodes outside the iterations, for other readers in all their modes too. The nodes are published, and the
     * changes are made to the root's draft as well. Iterations may be open.
     */
    default void changeRoot(List<RootChange> changes) {
        throw new UnsupportedOperationException("this format takes no edits");
    }

    /** Whether each publication or removal puts a new file at the container's path. */
    default boolean replacesContainer() {
        return false;
    }

    /**
     * Throws {@link #overwritten} if the files that this writer has open are no longer the container's, or hold something else.
     *
     * @param status that of the container, which has not been replaced as a whole
     */
    default void requireInPlace(FileStatus status) {}

    static StorageException overwritten(String what) {
        return new StorageException(what + " was replaced or changed by another program while it was being written");
    }

    /** Forgets an open iteration, of which anything or nothing may have been written. */
    void discard(Draft iteration);

    /**
     * Removes stored iterations, for other readers too. They come highest first, and a crash leaves some tail of the list
     * still there and whole. A zero-padded name counts as its number. No iteration is open.
     */
    void remove(long[] indices);

    /** Publishes nothing more, and leaves nothing of open iterations that a reader would see. */
    @Override
    void close();
}
