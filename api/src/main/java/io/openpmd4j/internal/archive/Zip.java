package io.openpmd4j.internal.archive;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.memory.LruCache;
import io.openpmd4j.internal.memory.MemoryBudget;
import io.openpmd4j.internal.spool.Spool;
import io.openpmd4j.internal.spool.Spools;
import io.openpmd4j.internal.storage.ByteRange;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.options.StorageOptions;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.deflate64.Deflate64CompressorInputStream;

/**
 * A ZIP file. Commons Compress reads its directory. The entries are read here, by position, since its streams share one
 * channel and verify no checksum.
 *
 * <pre>local header: "PK\3\4"  22 bytes  nameLength:u16  extraLength:u16  name  extra  data</pre>
 */
final class Zip implements Archive {
    private static final int STORED = 0;
    private static final int DEFLATE = 8;
    private static final int DEFLATE64 = 9;
    private static final int BZIP2 = 12;
    private static final int HEADER_BYTES = 30;
    private static final int HEADER_SIGNATURE = 0x04034b50;

    /** Covers the name and the extra fields of nearly any local header. */
    private static final int USUAL_HEADER_BYTES = 1024;

    private static final Charset DOS = Charset.forName("IBM437");
    private static final int BUFFER_BYTES = 64 << 10;
    private static final long MAX_IN_MEMORY = Math.min(4 << 20, MemoryBudget.heapShare(64));

    private final ReadableFile file;
    private final StorageOptions options;
    private final Contents contents = new Contents();
    private final LruCache<Member, byte[]> small = new LruCache<>(32 << 20);
    private final Spools large;

    Zip(ReadableFile file, StorageOptions options) throws IOException {
        this.file = file;
        this.options = options;
        large = new Spools(options);
        // An entry takes the library about six times the bytes that it has in the directory.
        try (ZipFile zip = ZipFile.builder()
                .setSeekableByteChannel(new FileChannelView(file, MemoryBudget.heapShare(20)))
                .setIgnoreLocalFileHeader(true)
                .get()) {
            List<ZipArchiveEntry> entries = Collections.list(zip.getEntries());
            requireApart(entries);
            entries.forEach(this::add);
        }
    }

    private void add(ZipArchiveEntry entry) {
        String name = Contents.decode(entry.getRawName(), DOS).replace('\\', '/');
        if (name.endsWith("/")) {
            contents.addDirectory(name);
        } else if (entry.isUnixSymlink()) {
            contents.addSymbolicLink(name);
        } else if (entry.getGeneralPurposeBit().usesEncryption()) {
            contents.addUnreadable(name, "it is encrypted; unpack the archive");
        } else if (!List.of(STORED, DEFLATE, DEFLATE64, BZIP2).contains(entry.getMethod())) {
            contents.addUnreadable(name, "ZIP method " + entry.getMethod() + " is not supported; unpack the archive");
        } else {
            contents.addFile(name, new Member(entry));
        }
    }

    /** Entries that share their bytes are how a small file unpacks to terabytes. */
    private void requireApart(List<ZipArchiveEntry> entries) throws IOException {
        List<ZipArchiveEntry> inOrder = new ArrayList<>(entries);
        inOrder.sort(Comparator.comparingLong(ZipArchiveEntry::getLocalHeaderOffset));
        long end = 0;
        for (ZipArchiveEntry entry : inOrder) {
            long start = entry.getLocalHeaderOffset();
            if (start < end || entry.getCompressedSize() > file.size() - start) {
                throw new IOException("its entries overlap, or lie beyond its end");
            }
            end = start + HEADER_BYTES + entry.getCompressedSize();
        }
    }

    @Override
    public Contents contents() {
        return contents;
    }

    @Override
    public void close() {
        small.clear();
        large.close();
    }

    private final class Member implements Entry {
        private final long header;
        private final long storedBytes;
        private final long size;
        private final long checksum;
        private final int method;

        Member(ZipArchiveEntry entry) {
            header = entry.getLocalHeaderOffset();
            storedBytes = entry.getCompressedSize();
            size = entry.getSize();
            checksum = entry.getCrc();
            method = entry.getMethod();
        }

        @Override
        public long size() {
            return size;
        }

        @Override
        public ByteRange locate(long position, long length) {
            return method == STORED && position > ByteRange.HEAD_BYTES
                    ? new ByteRange(file.path(), header + position, Math.min(length, size) + USUAL_HEADER_BYTES)
                    : new ByteRange(
                            file.path(),
                            header,
                            (method == STORED ? Math.min(position + length, size) : storedBytes) + USUAL_HEADER_BYTES);
        }

        @Override
        public ReadableFile open(Path path) {
            if (method == STORED) {
                EntryFile stored = stored(path);
                return new EntryFile(
                        path, size, (into, position) -> readStored(stored, into, position), file, stored.start());
            }
            try {
                Spool.requireRoom(size, options);
            } catch (UnsupportedFeatureException e) {
                throw e.at(path.toString());
            }
            if (size > MAX_IN_MEMORY) {
                return new EntryFile(
                        path, size, (into, at) -> large.read(this, size, () -> spool(path), into, at), null, 0);
            }
            return new EntryFile(path, size, (into, position) -> readSmall(path, into, (int) position), null, 0);
        }

        /** The checksum is of the whole entry, so it can be verified only when all of it is read at once. */
        private int readStored(EntryFile stored, ByteBuffer into, long position) {
            ByteBuffer all = into.duplicate();
            int count = stored.readSome(into, position - stored.start());
            if (count == size) {
                CRC32 found = new CRC32();
                found.update(all);
                verify(stored.path(), size, found);
            }
            return count;
        }

        private int readSmall(Path path, ByteBuffer into, int position) {
            byte[] bytes = small.get(this);
            if (bytes == null) {
                byte[] whole = new byte[(int) size];
                unpack(path, in -> in.readNBytes(whole, 0, whole.length));
                small.put(this, whole, MemoryBudget.footprint(size));
                bytes = whole;
            }
            int count = into.remaining();
            into.put(bytes, position, count);
            return count;
        }

        private Spool spool(Path path) {
            Spool spool = new Spool(options);
            try {
                unpack(path, in -> spool.append(in, size));
                return spool;
            } catch (RuntimeException e) {
                spool.close();
                throw e;
            }
        }

        /** Unpacks no more than the directory says, and then looks whether there is more. */
        private void unpack(Path path, Sink sink) {
            InputStream packed = new BufferedInputStream(stored(path).stream(), BUFFER_BYTES);
            Inflater inflater = new Inflater(true);
            CRC32 found = new CRC32();
            try (InputStream in = new CheckedInputStream(
                    switch (method) {
                        case DEFLATE64 -> new Deflate64CompressorInputStream(packed);
                        case BZIP2 -> new BZip2CompressorInputStream(packed);
                        default -> new InflaterInputStream(packed, inflater, BUFFER_BYTES);
                    },
                    found)) {
                long count = sink.take(in);
                verify(path, in.read() < 0 ? count : count + 1, found);
            } catch (IOException | IllegalStateException | IllegalArgumentException | IndexOutOfBoundsException e) {
                throw new DamagedDataException("the ZIP entry cannot be unpacked: " + e.getMessage(), e)
                        .at(path.toString());
            } finally {
                inflater.end();
            }
        }

        private void verify(Path path, long count, CRC32 found) {
            if (count != size || found.getValue() != checksum) {
                throw new DamagedDataException(
                                count != size
                                        ? "the ZIP entry does not unpack to the " + size + " bytes that it declares"
                                        : "the ZIP entry does not match its checksum")
                        .at(path.toString());
            }
        }

        private EntryFile stored(Path path) {
            ByteBuffer local = file.read(header, HEADER_BYTES);
            if (local.getInt(0) != HEADER_SIGNATURE || (method == STORED && storedBytes != size)) {
                throw new DamagedDataException("the ZIP entry has no valid header").at(path.toString());
            }
            return EntryFile.inPlace(
                    path, file, header + HEADER_BYTES + local.getChar(26) + local.getChar(28), storedBytes);
        }
    }

    /** Takes the bytes of an entry, and returns their number. */
    private interface Sink {
        long take(InputStream from) throws IOException;
    }
}
