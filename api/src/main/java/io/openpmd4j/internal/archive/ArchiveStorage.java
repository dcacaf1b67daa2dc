package io.openpmd4j.internal.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.storage.ByteRange;
import io.openpmd4j.internal.storage.FileStatus;
import io.openpmd4j.internal.storage.FileStatus.Kind;
import io.openpmd4j.internal.storage.ForwardingFile;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.internal.storage.WritableStorage;
import io.openpmd4j.options.StorageOptions;
import java.io.IOException;
import java.lang.ref.Cleaner;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Shows an archive as a directory at the archive's own path. Nothing outside it exists here. */
public final class ArchiveStorage implements ReadableStorage {
    /** For a storage that was only used to look at a series, and that nobody releases. */
    private static final Cleaner CLEANER = Cleaner.create();

    /** How other kinds of archives start. */
    private static final Map<String, String> NOT_READ = Map.of(
            "\3757zXZ", "with xz",
            "(\265/\375", "with zstd",
            "BZh", "with bzip2",
            "7z\274\257", "with 7-Zip",
            "Rar!", "with RAR",
            "PK\7\10", "as a split ZIP");

    private final ReadableFile file;
    private final Path root;
    private final Contents contents;
    private final long fingerprint;
    private final boolean remote;
    private final Cleaner.Cleanable release;

    private ArchiveStorage(ReadableStorage outer, ReadableFile file, long fingerprint, Archive archive) {
        this.file = file;
        this.fingerprint = fingerprint;
        root = file.path().toAbsolutePath().normalize();
        contents = archive.contents();
        remote = file.isRemote() && !(archive instanceof CompressedTar);
        release = CLEANER.register(
                this,
                () -> new Cleanup()
                        .run(archive::close)
                        .run(file::close)
                        .run(outer::release)
                        .finish());
    }

    /** Opens a file of another storage, which it then owns. Returns null if the file does not start like an archive. */
    public static @Nullable ArchiveStorage open(ReadableStorage outer, Path path, StorageOptions options) {
        FileStatus status = outer.fileStatus(path);
        if (status.kind() != Kind.FILE) {
            return null;
        }
        ReadableFile opened = outer.openToRead(path);
        ReadableFile file = outer.changesInPlace() ? new Watched(opened, outer, status) : opened;
        try {
            Archive archive = read(file, status.fingerprint(), options);
            if (archive == null) {
                file.close();
                return null;
            }
            return new ArchiveStorage(outer, file, status.fingerprint(), archive);
        } catch (OpenPmdException e) {
            throw Cleanup.after(e.at(path.toString()), file::close);
        } catch (IOException | RuntimeException e) {
            // The library wraps its reason, and meets some damage with unchecked exceptions.
            Throwable reason = e.getCause() != null ? e.getCause() : e;
            String why = reason.getMessage() != null ? reason.getMessage() : "it is truncated";
            throw Cleanup.after(
                    new DamagedDataException("the archive is damaged or incomplete: " + why, e).at(path.toString()),
                    file::close);
        }
    }

    private static @Nullable Archive read(ReadableFile file, long fingerprint, StorageOptions options)
            throws IOException {
        byte[] head = new byte[Tar.RECORD_BYTES];
        file.readSome(ByteBuffer.wrap(head), 0);
        String start = new String(head, ISO_8859_1);
        if (start.startsWith("PK\3\4") || start.startsWith("PK\5\6")) {
            return new Zip(file, options);
        } else if (Tar.isHeader(head)) {
            return new Tar(file, options);
        }
        for (Map.Entry<String, String> other : NOT_READ.entrySet()) {
            if (start.startsWith(other.getKey())) {
                throw new UnsupportedFeatureException("it is packed " + other.getValue()
                        + "; unpack it, since only ZIP, tar and tar.gz are read as they are");
            }
        }
        return head[0] == 0x1f && head[1] == (byte) 0x8b ? CompressedTar.open(file, fingerprint, options) : null;
    }

    @Override
    public FileStatus status(Path path) {
        Contents.Node node = readable(path);
        if (node == null) {
            return FileStatus.ABSENT;
        }
        return node.entry == null
                ? new FileStatus(Kind.DIRECTORY, 0, 0, fingerprint)
                : new FileStatus(
                        Kind.FILE, path.toAbsolutePath().normalize().hashCode(), node.entry.size(), fingerprint);
    }

    @Override
    public ReadableFile openToRead(Path path) {
        Contents.Node node = readable(path);
        if (node == null || node.entry == null) {
            throw new StorageException("cannot open: the archive has no such file").at(path.toString());
        }
        return node.entry.open(path);
    }

    @Override
    public List<String> list(Path directory) {
        Contents.Node node = readable(directory);
        if (node == null || node.entry != null) {
            throw new StorageException("cannot list: the archive has no such directory").at(directory.toString());
        }
        return node.names();
    }

    /** The path of the archive itself. */
    public Path root() {
        return root;
    }

    /** Returns whether a path is a directory. Unlike {@link #kind} it passes over what cannot be read. */
    public boolean isDirectory(Path path) {
        Contents.Node node = find(path);
        return node != null && node.entry == null && node.fault == null;
    }

    @Override
    public boolean isRemote() {
        return remote;
    }

    @Override
    public void prefetch(List<ByteRange> ranges) {
        List<ByteRange> inArchive = new ArrayList<>();
        for (ByteRange range : ranges) {
            Contents.Node node = find(range.file());
            ByteRange located =
                    node == null || node.entry == null ? null : node.entry.locate(range.position(), range.length());
            if (located != null) {
                inArchive.add(located);
            }
        }
        file.prefetch(inArchive);
    }

    @Override
    public WritableStorage writable() {
        throw onlyRead();
    }

    public static UnsupportedFeatureException onlyRead() {
        return new UnsupportedFeatureException("an archive is only read; write to a directory, and pack that");
    }

    @Override
    public void release() {
        release.clean();
    }

    private Contents.@Nullable Node readable(Path path) {
        Contents.Node node = find(path);
        if (node != null && node.fault != null) {
            throw new UnsupportedFeatureException(node.fault).at(path.toString());
        }
        return node;
    }

    private Contents.@Nullable Node find(Path path) {
        Path whole = path.toAbsolutePath().normalize();
        if (!whole.startsWith(root)) {
            return null;
        }
        List<String> names = new ArrayList<>();
        for (int i = root.getNameCount(); i < whole.getNameCount(); i++) {
            names.add(whole.getName(i).toString());
        }
        return contents.find(names);
    }

    /** Notices that a program has written over a local archive. One that was replaced stays as it was under the handle. */
    private static final class Watched extends ForwardingFile {
        private final ReadableStorage storage;
        private final FileStatus opened;

        Watched(ReadableFile file, ReadableStorage storage, FileStatus opened) {
            super(file);
            this.storage = storage;
            this.opened = opened;
        }

        @Override
        public int readSome(ByteBuffer into, long position) {
            int count = super.readSome(into, position);
            FileStatus now = storage.status(path());
            if (now.key() == opened.key() && now.fingerprint() != opened.fingerprint()) {
                throw new StorageException("the archive was changed while it was being read; open the series again")
                        .at(path().toString());
            }
            return count;
        }
    }
}
