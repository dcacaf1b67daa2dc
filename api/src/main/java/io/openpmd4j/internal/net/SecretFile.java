package io.openpmd4j.internal.net;

import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.storage.Staging;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;

/** A small file that only some users may read, because its content admits to a server. */
public final class SecretFile {
    private SecretFile() {}

    /** Creates a directory that only its owner can enter, for more of what a server gives to those that it admits. */
    public static void createDirectory(Path directory) {
        try {
            if (hasPermissions(directory)) {
                Files.createDirectory(
                        directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            } else {
                Files.createDirectory(directory);
            }
        } catch (IOException e) {
            throw new StorageException("cannot create it: " + e, e).at(directory.toString());
        }
    }

    private static boolean hasPermissions(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }

    /**
     * Writes the file in one step, replacing any that has its name.
     *
     * @param permissions such as {@code rw-------}; a file system without them goes by the rules of the directory
     */
    public static void publish(Path file, String content, String permissions) {
        Path staged = Staging.beside(file);
        try {
            Files.deleteIfExists(staged);
            if (hasPermissions(file)) {
                var wanted = PosixFilePermissions.fromString(permissions);
                Files.createFile(staged, PosixFilePermissions.asFileAttribute(wanted));
                // The umask may have taken some away.
                if (!Files.getPosixFilePermissions(staged).containsAll(wanted)) {
                    Files.setPosixFilePermissions(staged, wanted);
                }
            }
            Files.writeString(staged, content);
            Files.move(staged, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new StorageException("cannot write it: " + e, e).at(file.toString());
        }
    }
}
