package io.openpmd4j.internal.storage;

import io.openpmd4j.error.StorageException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class LocalStorage implements Storage {
    @Override
    public Kind kind(Path path) {
        // Unlike readAttributes, these do not pay for an exception when the path is absent.
        if (Files.isRegularFile(path)) {
            return Kind.FILE;
        }
        return Files.isDirectory(path) ? Kind.DIRECTORY : Kind.ABSENT;
    }

    @Override
    public boolean isLink(Path path) {
        return Files.isSymbolicLink(path);
    }

    @Override
    public Path followLink(Path path) {
        try {
            return isLink(path) ? path.toRealPath() : path;
        } catch (IOException broken) {
            return path;
        }
    }

    @Override
    public List<String> list(Path directory) {
        String[] quickly = directory.toAbsolutePath().toFile().list();
        if (quickly != null) {
            return Arrays.asList(quickly);
        }
        // The slower call says why it fails.
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.map(entry -> String.valueOf(entry.getFileName())).toList();
        } catch (IOException e) {
            throw failure("list", directory, e);
        }
    }

    @Override
    public StorageFile openToRead(Path file) {
        return LocalFile.open(file, Set.of(StandardOpenOption.READ));
    }

    @Override
    public StorageFile openToWrite(Path file) {
        return LocalFile.open(file, Set.of(StandardOpenOption.READ, StandardOpenOption.WRITE));
    }

    @Override
    public StorageFile create(Path file) {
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
            throw failure("rename " + from + " to", to, e);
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
            try (StorageFile entries = openToRead(directory.toAbsolutePath())) {
                entries.sync();
            }
        }
    }

    @Override
    public @Nullable Claim claim(Path lockFile) {
        return LockFile.claim(lockFile);
    }

    @Override
    public boolean isClaimed(Path lockFile) {
        return LockFile.isClaimed(lockFile);
    }

    static StorageException failure(String action, Path path, Throwable cause) {
        String reason;
        if (cause instanceof NoSuchFileException) {
            reason = "no such file or directory";
        } else if (cause instanceof AccessDeniedException) {
            reason = "permission denied";
        } else if (cause instanceof FileAlreadyExistsException) {
            reason = "it exists already";
        } else if (cause instanceof NotDirectoryException) {
            reason = "not a directory";
        } else if (cause instanceof DirectoryNotEmptyException) {
            reason = "the directory is not empty";
        } else if (cause instanceof FileSystemException e && e.getReason() != null) {
            reason = e.getReason();
        } else {
            reason = cause.getMessage() != null
                    ? cause.getMessage()
                    : cause.getClass().getSimpleName();
        }
        return new StorageException("cannot " + action + " " + path + ": " + reason, cause);
    }
}
