package io.openpmd4j.cli.fuzz;

import io.openpmd4j.error.StorageException;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.storage.WritableStorage;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Shows a bundle as a directory in memory. A reader that writes, or reads outside the directory, fails its test. */
final class BundleStorage implements ReadableStorage {
    /** Exists only in memory. */
    static final Path ROOT = Path.of("/bundle").toAbsolutePath();

    private final Map<Path, byte[]> files = new HashMap<>();
    private final Map<Path, Set<String>> directories = new HashMap<>();
    private int openFiles;

    BundleStorage(Bundle bundle) {
        bundle.files().forEach((name, content) -> {
            files.put(ROOT.resolve(name), content);
            for (Path path = ROOT.resolve(name); !path.equals(ROOT); path = path.getParent()) {
                directories
                        .computeIfAbsent(path.getParent(), directory -> new TreeSet<>())
                        .add(path.getFileName().toString());
            }
        });
    }

    int openFiles() {
        return openFiles;
    }

    @Override
    public FileStatus status(Path path) {
        Path plain = inside(path);
        return new FileStatus(
                files.containsKey(plain) ? Kind.FILE : directories.containsKey(plain) ? Kind.DIRECTORY : Kind.ABSENT,
                0,
                0,
                0);
    }

    @Override
    public List<String> list(Path directory) {
        if (kind(directory) != Kind.DIRECTORY) {
            throw new StorageException("cannot list " + directory + ": not a directory");
        }
        return new ArrayList<>(directories.get(inside(directory)));
    }

    @Override
    public ReadableFile openToRead(Path file) {
        if (kind(file) != Kind.FILE) {
            throw new StorageException("cannot open " + file + ": no such file");
        }
        openFiles++;
        return new OpenFile(file, files.get(inside(file)));
    }

    @Override
    public WritableStorage writable() {
        throw new AssertionError("a reader asks to write");
    }

    private Path inside(Path path) {
        Path plain = path.normalize();
        if (!plain.startsWith(ROOT)) {
            throw new AssertionError("a reader looks outside the series, at " + path);
        }
        return plain;
    }

    private final class OpenFile implements ReadableFile {
        private final Path path;
        private final byte[] content;
        private boolean closed;

        OpenFile(Path path, byte[] content) {
            this.path = path;
            this.content = content;
        }

        @Override
        public Path path() {
            return path;
        }

        @Override
        public long size() {
            return content.length;
        }

        @Override
        public int readSome(ByteBuffer into, long position) {
            if (position < 0) {
                throw new AssertionError("a read at byte " + position + " of " + path);
            }
            int from = (int) Math.min(position, content.length);
            int count = Math.min(into.remaining(), content.length - from);
            into.put(content, from, count);
            return count;
        }

        @Override
        public void close() {
            openFiles -= closed ? 0 : 1;
            closed = true;
        }
    }
}
