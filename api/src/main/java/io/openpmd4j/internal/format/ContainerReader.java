package io.openpmd4j.internal.format;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;

/**
 * An open container, seen as a plain tree exactly as it is stored. A format with steps shows each as the group
 * {@code data/<index>}, and hides its bookkeeping.
 *
 * <p>The reader and its nodes are used by several threads at once. They keep bounded memory however much is visited:
 * the caller caches nodes, so a node should not keep its children. Bad bytes give a {@link DamagedDataException} or an
 * {@link UnsupportedFeatureException}, from the narrowest call that needs them, and never another throwable or a hang.
 *
 * <p>A node never gives what was written after its iteration was removed: it gives the old content, or
 * {@link Identities#rewritten}.
 */
public interface ContainerReader extends AutoCloseable {
    StoredGroup root();

    /**
     * Looks again at a container that is being written, at a cost that follows what is new where the format allows.
     * Afterwards {@link #root} shows what has been published since; nodes from before are not used again.
     */
    void refresh();

    /**
     * Throws {@link Identities#rewritten} if what was just read below a node may be bytes that were written over it. A format
     * whose nodes see to that themselves need not.
     *
     * @param top the root, or the group of an iteration
     * @param grows whether a writer may have added iterations
     */
    default void requireIntact(StoredNode top, boolean grows) {}

    /** Whether the container says that another program's writer has it open, as of the last refresh. */
    default boolean writerActive() {
        return false;
    }

    /** Whether every list of texts shows as one empty text. The reader reports that itself, once. */
    default boolean losesTextLists() {
        return false;
    }

    @Override
    void close();
}
