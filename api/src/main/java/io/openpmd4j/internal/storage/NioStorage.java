package io.openpmd4j.internal.storage;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.concurrent.Interrupts;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads any file system of NIO, with the calls that all of them have. */
class NioStorage implements ReadableStorage {
    @Override
    public FileStatus status(Path path) {
        BasicFileAttributes attributes = attributes(path);
        return attributes == null ? FileStatus.ABSENT : FileStatus.of(attributes);
    }

    @Override
    public boolean isLink(Path path) {
        BasicFileAttributes attributes = attributes(path, LinkOption.NOFOLLOW_LINKS);
        return attributes != null && attributes.isSymbolicLink();
    }

    @Override
    public Path followLink(Path path) {
        try {
            return isLink(path) ? path.toRealPath() : path;
        } catch (NoSuchFileException broken) {
            return path;
        } catch (IOException e) {
            throw failure("look up", path, e);
        }
    }

    @Override
    public List<String> list(Path directory) {
        List<String> names = new ArrayList<>();
        try (DirectoryStream<Path> entries = Files.newDirectoryStream(directory)) {
            for (Path entry : entries) {
                names.add(String.valueOf(entry.getFileName()));
            }
        } catch (IOException e) {
            throw failure("list", directory, e);
        } catch (DirectoryIteratorException e) {
            throw failure("list", directory, requireNonNull(e.getCause()));
        }
        return names;
    }

    @Override
    public ReadableFile openToRead(Path file) {
        try {
            return new ChannelFile(file, Interrupts.putAside(() -> Files.newByteChannel(file)));
        } catch (IOException e) {
            throw failure("open", file, e);
        }
    }

    BasicFileAttributes readAttributes(Path path, LinkOption... links) throws IOException {
        return Interrupts.putAside(() -> Files.readAttributes(path, BasicFileAttributes.class, links));
    }

    private @Nullable BasicFileAttributes attributes(Path path, LinkOption... links) {
        try {
            return readAttributes(path, links);
        } catch (NoSuchFileException absent) {
            return null;
        } catch (IOException e) {
            // Nothing lies below a file, but the JDK reports that like any other failure.
            Path parent = path.getParent();
            if (parent != null && kind(parent) != Kind.DIRECTORY) {
                return null;
            }
            throw failure("look up", path, e);
        }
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
        return new StorageException("cannot " + action + ": " + reason, cause).at(path.toString());
    }

    /** A channel has one position, so threads take turns. */
    private record ChannelFile(Path path, SeekableByteChannel channel) implements ReadableFile {
        @Override
        public long size() {
            try {
                return Interrupts.putAside(channel::size);
            } catch (IOException e) {
                throw failure("read", path, e);
            }
        }

        @Override
        public synchronized int readSome(ByteBuffer into, long position) {
            try {
                return Interrupts.putAside(() -> fill(into, position));
            } catch (IOException e) {
                throw failure("read", path, e);
            }
        }

        private int fill(ByteBuffer into, long position) throws IOException {
            int start = into.position();
            boolean more = position < channel.size();
            if (more) {
                channel.position(position);
            }
            while (more && into.hasRemaining()) {
                more = channel.read(into) >= 0;
            }
            return into.position() - start;
        }

        @Override
        public void close() {
            try {
                channel.close();
            } catch (IOException e) {
                throw failure("close", path, e);
            }
        }
    }
}
