package io.openpmd4j.s3.internal;

import static io.openpmd4j.internal.storage.Storages.LOCAL;

import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.WritableStorage;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The local directory of one writer, made at first use. A lock beside it tells later writers whether it is still needed. */
final class Scratch {
    private static final String PREFIX = "openpmd4j-upload-";
    private static final String LOCK = ".lock";

    private final Path parent;
    private final Path directory;
    private WritableStorage.@Nullable Lock lock;

    Scratch(Path parent) {
        this.parent = parent;
        directory = parent.resolve(PREFIX + UUID.randomUUID());
    }

    /** Returns its path, whether it exists or not. */
    Path path() {
        return directory;
    }

    synchronized void create() {
        if (lock != null) {
            return;
        }
        try {
            clearAbandoned();
            lock = LOCAL.lock(directory.resolveSibling(directory.getFileName() + LOCK));
            if (FileSystems.getDefault().supportedFileAttributeViews().contains("posix")) {
                Files.createDirectory(
                        directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            } else {
                Files.createDirectory(directory);
            }
        } catch (IOException | StorageException e) {
            throw new StorageException("cannot create a temporary directory; set the option storage.spool_directory", e)
                    .at(parent.toString());
        }
    }

    /** Deletes the directories of killed writers. */
    void clearAbandoned() {
        for (String name : LOCAL.list(parent)) {
            Path other = parent.resolve(name);
            try {
                Path lockFile = parent.resolve(name + LOCK);
                if (name.startsWith(PREFIX) && isOwnDirectory(other) && !LOCAL.isLocked(lockFile)) {
                    try (WritableStorage.Lock held = LOCAL.lock(lockFile)) {
                        if (held != null) {
                            LOCAL.deleteTree(other);
                        }
                    }
                }
            } catch (IOException | StorageException goneOrNotOurs) {
                // The next writer tries again.
            }
        }
    }

    /** In a directory that all may write to, another user could swap a link in while we delete. */
    private static boolean isOwnDirectory(Path path) throws IOException {
        return !LOCAL.isLink(path)
                && LOCAL.kind(path) == Kind.DIRECTORY
                && Files.getOwner(path).getName().equals(System.getProperty("user.name"));
    }

    synchronized void delete() {
        WritableStorage.Lock held = lock;
        if (held != null) {
            lock = null;
            try (held) {
                LOCAL.deleteTree(directory);
            }
        }
    }
}
