package io.openpmd4j.internal.storage;

import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import java.nio.file.Path;
import java.util.List;

/** Files that can be looked up and read in ranges. Every failure is a {@link StorageException} at the path. Thread-safe. */
public interface ReadableStorage {
    /** Looks up a path. It is absent only if there is no such file; any other failure is thrown. */
    FileStatus status(Path path);

    default Kind kind(Path path) {
        return status(path).kind();
    }

    /** Looks up a path where a file is expected. A directory may count as absent, which saves a server a request. */
    default FileStatus fileStatus(Path file) {
        return status(file);
    }

    /** As {@link #fileStatus}, but never from what a remote storage has kept. */
    default FileStatus currentStatus(Path file) {
        return status(file);
    }

    ReadableFile openToRead(Path file);

    /**
     * As {@link #openToRead}, for a file that will not be mapped. That spares a local one a system call. A wrapper that
     * adds to {@code openToRead} must not forward this, or the file would pass it by.
     */
    default ReadableFile openMetadata(Path file) {
        return openToRead(file);
    }

    /** Returns the names in a directory, in no order. */
    default List<String> list(Path directory) {
        throw new UnsupportedFeatureException("this storage cannot list a directory").at(directory.toString());
    }

    /** Returns whether the last element of the path is a symbolic link. */
    default boolean isLink(Path path) {
        return false;
    }

    /** Returns where a symbolic link leads in the end; any other path, and a broken link, is returned as it is. */
    default Path followLink(Path path) {
        return path;
    }

    /** Returns whether a live writer, in this process or another, holds the lock file. */
    default boolean isLocked(Path lockFile) {
        return false;
    }

    /** Whether an open file shows what another program writes over it. If so, look-ups are cheap, and readers watch for that. */
    default boolean changesInPlace() {
        return false;
    }

    /** False on Windows, which neither replaces a file that anyone has open nor moves the directory that holds one. */
    default boolean renamesOpenFiles() {
        return true;
    }

    /** Returns the writing side of this storage, or refuses if it has none. */
    default WritableStorage writable() {
        throw new UnsupportedFeatureException("this file system is only read; write to a local path");
    }

    /** Whether a look-up is a request to a server. Readers then list only on demand, and say what they will need. */
    default boolean isRemote() {
        return false;
    }

    /** Fetches ranges of any files side by side, for reads that follow. They should fit in a {@link ByteRange#window}. */
    default void prefetch(List<ByteRange> ranges) {}

    /** False if {@link #list} may fail or leave files out, as the index page of a web server may. */
    default boolean listsAll() {
        return true;
    }

    /** Forgets what it has kept of earlier answers, for a reader that follows a writer. */
    default void refresh() {}

    /** Frees caches and temporary files, when its series is closed. */
    default void release() {}
}
