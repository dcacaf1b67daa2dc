package io.openpmd4j.internal.archive;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.io.CountingInputStream;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.spool.Spool;
import io.openpmd4j.internal.spool.Spools;
import io.openpmd4j.internal.storage.ByteRange;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.options.StorageOptions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveStructSparse;
import org.apache.commons.compress.archivers.tar.TarUtils;
import org.jspecify.annotations.Nullable;

/** A plain tar file. It has no directory, so opening reads every header. Entries are read in place, unless they are sparse. */
final class Tar implements Archive {
    static final int RECORD_BYTES = 512;

    /** The library keeps extended headers in memory, whatever size they claim. */
    static final int MAX_HEADER_BYTES = 4 << 20;

    private final Contents contents = new Contents();
    private final StorageOptions options;
    private final Spools spools;

    private record Plain(ReadableFile archive, long start, long size) implements Entry {
        @Override
        public ReadableFile open(Path path) {
            return EntryFile.inPlace(path, archive, start, size);
        }

        @Override
        public ByteRange locate(long position, long length) {
            return new ByteRange(archive.path(), start + position, Math.min(length, size - position));
        }
    }

    Tar(ReadableFile file, StorageOptions options) throws IOException {
        this.options = options;
        spools = new Spools(options);
        for (long header = 0; header >= 0; ) {
            header = addEntryAt(file, header);
        }
    }

    /**
     * Returns where the next header is, or -1 at the end. The library's stream would read every entry to skip it, and its
     * {@code TarFile} loses its way behind a sparse one.
     */
    private long addEntryAt(ReadableFile file, long header) throws IOException {
        // A file cut between two entries would pass for one without the later ones, and missing chunks for zeros.
        long rest = file.size() - header;
        if (rest < RECORD_BYTES) {
            throw new IOException("it is truncated");
        }
        CountingInputStream in = new CountingInputStream(
                EntryFile.inPlace(file.path(), file, header, Math.min(rest, MAX_HEADER_BYTES)).stream());
        TarArchiveEntry entry = reader(in).getNextEntry();
        if (entry == null) {
            return -1;
        }
        long start = header + in.getCount();
        long stored = entry.isSparse()
                ? entry.getOrderedSparseHeaders().stream()
                        .mapToLong(TarArchiveStructSparse::getNumbytes)
                        .sum()
                : entry.isDirectory() ? listBytes(entry) : entry.isLink() ? 0 : entry.getSize();
        if (stored < 0 || stored > file.size() - start) {
            throw new IOException("it is truncated");
        }
        add(
                contents,
                entry,
                () -> entry.isSparse()
                        ? new Sparse(file, header, entry.getRealSize())
                        : new Plain(file, start, stored));
        return padded(start + stored);
    }

    /** The oldest headers and volume labels have no signature. Their tar would pass for the first HDF5 file in it. */
    static boolean isHeader(byte[] start) {
        try {
            return TarArchiveInputStream.matches(start, start.length)
                    || (start.length == RECORD_BYTES && start[0] != 0 && TarUtils.verifyCheckSum(start));
        } catch (IllegalArgumentException noNumber) {
            return false;
        }
    }

    /** Leaves names as their bytes, for {@link #decode}. */
    static TarArchiveInputStream reader(InputStream from) {
        return new TarArchiveInputStream(from, RECORD_BYTES, ISO_8859_1.name());
    }

    /** A name in a pax header has been decoded already. */
    private static String decode(String name) {
        return ISO_8859_1.newEncoder().canEncode(name) ? Contents.decode(name.getBytes(ISO_8859_1), ISO_8859_1) : name;
    }

    /** Returns the bytes that follow a directory's header: in an incremental backup of GNU tar, a list of its files. */
    static long listBytes(TarArchiveEntry directory) {
        return directory.getLinkFlag() == 'D' ? padded(directory.getSize()) : 0;
    }

    private static long padded(long bytes) {
        return (bytes + RECORD_BYTES - 1) / RECORD_BYTES * RECORD_BYTES;
    }

    /** Adds what a header describes; {@code content} is asked only for a regular file. */
    static void add(Contents contents, TarArchiveEntry entry, Supplier<Entry> content) throws IOException {
        String name = decode(entry.getName());
        if (!entry.isCheckSumOK()) {
            throw new IOException("a header does not match its checksum");
        } else if (entry.isDirectory()) {
            contents.addDirectory(name);
        } else if (entry.isSymbolicLink()) {
            contents.addSymbolicLink(name);
        } else if (entry.isLink()) {
            Contents.Node first = contents.find(Contents.split(decode(entry.getLinkName())));
            if (first != null && first.entry != null) {
                contents.addFile(name, first.entry);
            } else {
                contents.addUnreadable(name, "it is a link to a file that is not in the archive");
            }
        } else if (entry.isFIFO() || entry.isBlockDevice() || entry.isCharacterDevice()) {
            contents.addUnreadable(name, "it is a pipe or a device");
        } else {
            contents.addFile(name, content.get());
        }
    }

    @Override
    public Contents contents() {
        return contents;
    }

    @Override
    public void close() {
        spools.close();
    }

    private final class Sparse implements Entry {
        private final ReadableFile archive;
        private final long header;
        private final long size;

        Sparse(ReadableFile archive, long header, long size) {
            this.archive = archive;
            this.header = header;
            this.size = size;
        }

        @Override
        public long size() {
            return size;
        }

        @Override
        public ReadableFile open(Path path) {
            return new EntryFile(
                    path, size(), (into, at) -> spools.read(this, size(), () -> expand(path), into, at), null, 0);
        }

        @Override
        public @Nullable ByteRange locate(long position, long length) {
            return null;
        }

        private Spool expand(Path path) {
            Spool spool = new Spool(options);
            InputStream rest = EntryFile.inPlace(path, archive, header, archive.size() - header).stream();
            try (TarArchiveInputStream tar = reader(rest)) {
                if (tar.getNextEntry() == null || spool.append(tar, size) < size) {
                    throw new IOException("it is truncated");
                }
                return spool;
            } catch (IOException e) {
                spool.close();
                throw new DamagedDataException("the sparse entry cannot be read: " + e.getMessage(), e)
                        .at(path.toString());
            } catch (RuntimeException e) {
                throw Cleanup.after(e, spool::close);
            }
        }
    }
}
