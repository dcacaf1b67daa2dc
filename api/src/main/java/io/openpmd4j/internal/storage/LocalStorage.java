package io.openpmd4j.internal.storage;

import io.openpmd4j.error.StorageException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The default file system. */
final class LocalStorage extends NioStorage implements WritableStorage {
    /** A path for each of thousands of entries takes a fresh JVM twice as long. Only NIO says why a listing fails. */
    @Override
    public List<String> list(Path directory) {
        String[] names = directory.toAbsolutePath().toFile().list();
        return names != null ? Arrays.asList(names) : super.list(directory);
    }

    /** No interrupt disturbs this on a local file, and each commit and each load asks. */
    @Override
    BasicFileAttributes readAttributes(Path path, LinkOption... links) throws IOException {
        return Files.readAttributes(path, BasicFileAttributes.class, links);
    }

    @Override
    public WritableFile openToRead(Path file) {
        return LocalFile.openMappable(file);
    }

    @Override
    public ReadableFile openMetadata(Path file) {
        return LocalFile.open(file, Set.of(StandardOpenOption.READ));
    }

    @Override
    public WritableFile openToWrite(Path file) {
        return LocalFile.open(file, Set.of(StandardOpenOption.READ, StandardOpenOption.WRITE));
    }

    @Override
    public WritableFile create(Path file) {
        return LocalFile.open(
                file, Set.of(StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.CREATE_NEW));
    }

    @Override
    public void createDirectory(Path directory) {
        try {
            Files.createDirectory(directory);
        } catch (IOException e) {
            throw failure("create", directory, e);
        }
    }

    @Override
    public void rename(Path from, Path to) {
        try {
            Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw failure("rename " + from.getFileName() + " to it", to, e);
        }
    }

    @Override
    public boolean link(Path file, Path name) {
        try {
            Files.createLink(name, file);
            return true;
        } catch (IOException | UnsupportedOperationException noHardLinks) {
            // Any other cause stops the copy too, and is reported there.
            return false;
        }
    }

    @Override
    public void copyPermissions(Path from, Path to) {
        try {
            Files.setPosixFilePermissions(to, Files.getPosixFilePermissions(from));
        } catch (IOException | UnsupportedOperationException noPermissions) {
            // Windows has none of this kind, and some mounts refuse to change them.
        }
    }

    @Override
    public void delete(Path path) {
        try {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            throw failure("delete", path, e);
        }
    }

    @Override
    public void syncDirectory(Path directory) {
        // Windows cannot open a directory, and journals its entries by itself.
        if (!LocalFile.WINDOWS) {
            try (WritableFile entries = openToRead(directory.toAbsolutePath())) {
                entries.sync();
            } catch (StorageException e) {
                if (!isUnsupported(e.getCause())) {
                    throw e;
                }
            }
        }
    }

    /** Some network file systems cannot sync a directory. Java gives the error's text, in the user's language, and no number. */
    static boolean isUnsupported(@Nullable Throwable failure) {
        String reason = failure == null ? "" : String.valueOf(failure.getMessage());
        if (failure instanceof AccessDeniedException
                || Set.of("Invalid argument", "Operation not supported", "Function not implemented")
                        .contains(reason)) {
            return true;
        }
        try (FileChannel unsyncable = FileChannel.open(Path.of("/dev/null"))) {
            unsyncable.force(true);
            return false;
        } catch (IOException invalidArgument) {
            return reason.equals(invalidArgument.getMessage());
        }
    }

    @Override
    public @Nullable Lock lock(Path lockFile) {
        return LockFile.lock(lockFile);
    }

    @Override
    public boolean isLocked(Path lockFile) {
        return LockFile.isLocked(lockFile);
    }

    @Override
    public void touch(Path file) {
        try {
            Files.setLastModifiedTime(file, FileTime.from(Instant.now()));
        } catch (IOException e) {
            throw failure("touch", file, e);
        }
    }

    @Override
    public boolean changesInPlace() {
        return true;
    }

    @Override
    public boolean renamesOpenFiles() {
        return !LocalFile.WINDOWS;
    }
}
