package io.openpmd4j.internal.storage;

import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A storage with what commits need: writes by position, atomic renames, syncs and a lock. */
public interface WritableStorage extends ReadableStorage {

    /** The right to write a series. It ends with {@link #close} or with the process. */
    interface Lock extends AutoCloseable {
        /** Throws if another writer has taken over. It is cheap enough to precede every change. */
        default void requireHeld() {}

        @Override
        void close();
    }

    @Override
    default WritableStorage writable() {
        return this;
    }

    /** Opens an existing file to read and write. */
    WritableFile openToWrite(Path file);

    /** Creates a file to read and write; it must not exist. */
    WritableFile create(Path file);

    /** Creates a directory in an existing one; it must not exist. */
    void createDirectory(Path directory);

    /** Renames in one atomic step, replacing a file that has the target's name. */
    void rename(Path from, Path to);

    /** Gives a file a second name, which must not exist. Returns false if this storage cannot, and the caller must copy it. */
    default boolean link(Path file, Path name) {
        return false;
    }

    /** Gives a file the permissions of another, which it is to replace. A storage that has none does nothing. */
    default void copyPermissions(Path from, Path to) {}

    /** Deletes a file, a link or an empty directory, or on a remote storage any directory; nothing happens if it is absent. */
    void delete(Path path);

    /** Makes the creations, renames and deletions in a directory survive power loss. */
    void syncDirectory(Path directory);

    /** Takes the lock file of a series for this process, or returns null if a live writer has it. */
    @Nullable
    Lock lock(Path lockFile);

    /** Gives a new file a status that no earlier file at its path had, even if the clock of the file system is coarse. */
    void touch(Path file);

    /** Shows other machines what this process has finished in a directory of parts, under the names with a prefix. */
    default void share(Path directory, String prefix) {}

    /**
     * Removes the unfinished uploads of some names beside the series, or of anything below them, and returns their paths.
     *
     * @param start what all those names start with
     */
    default List<Path> clearUploads(String start, Predicate<String> isName) {
        return List.of();
    }

    /**
     * For a remote storage, which cannot rename: runs {@code build}, which writes a series to {@link Staging#NEW} in the stage,
     * and puts its containers in the place of those beside the stage.
     */
    default void replace(Path stage, Predicate<String> isContainer, Runnable build) {
        throw new UnsupportedOperationException();
    }

    /** Finishes a {@link #replace} that was cut short after the building. Returns the number of containers put in place. */
    default int finishReplacing(Path stage, Predicate<String> isContainer) {
        return 0;
    }

    /** Creates a directory and its missing parents. Returns the directories that gained an entry. */
    default List<Path> createDirectories(Path directory) {
        Path parent = directory.toAbsolutePath().getParent();
        if (parent == null || kind(directory) == Kind.DIRECTORY) {
            return new ArrayList<>();
        }
        List<Path> changed = createDirectories(parent);
        try {
            createDirectory(directory);
        } catch (StorageException e) {
            // Another thread or process may have got there first.
            if (kind(directory) != Kind.DIRECTORY) {
                throw e;
            }
        }
        changed.add(parent);
        return changed;
    }

    /** Deletes a file or a whole directory, without following links. */
    default void deleteTree(Path path) {
        if (!isRemote() && !isLink(path) && kind(path) == Kind.DIRECTORY) {
            for (String name : list(path)) {
                deleteTree(path.resolve(name));
            }
        }
        delete(path);
    }
}
