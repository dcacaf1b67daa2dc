package io.openpmd4j.internal.archive;

import com.google.common.io.ByteStreams;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.spool.Spool;
import io.openpmd4j.internal.storage.ByteRange;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.options.StorageOptions;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.jspecify.annotations.Nullable;

/** A tar.gz, which can only be read from its start. It is unpacked into one spool, once for all series that have it open. */
final class CompressedTar implements Archive {
    private static final int BUFFER_BYTES = 64 << 10;

    private static final Map<Object, CompressedTar> OPEN = new HashMap<>();

    private final Object key;
    private Contents contents = new Contents();
    private @Nullable Spool spool;
    private int users;

    private record Unpacked(Spool spool, long start, long size) implements Entry {
        @Override
        public ReadableFile open(Path path) {
            return new EntryFile(path, size, spool::readSome, null, start);
        }

        @Override
        public @Nullable ByteRange locate(long position, long length) {
            return null;
        }
    }

    private CompressedTar(Object key) {
        this.key = key;
    }

    /** @param fingerprint that of the file's status */
    static CompressedTar open(ReadableFile file, long fingerprint, StorageOptions options) throws IOException {
        CompressedTar shared;
        synchronized (OPEN) {
            shared = OPEN.computeIfAbsent(List.of(file.path(), fingerprint, options), CompressedTar::new);
            shared.users++;
        }
        try {
            shared.unpackOnce(file, options);
            return shared;
        } catch (IOException | RuntimeException e) {
            shared.close();
            throw e;
        }
    }

    private synchronized void unpackOnce(ReadableFile file, StorageOptions options) throws IOException {
        if (spool != null) {
            return;
        }
        Spool fresh = new Spool(options);
        contents = new Contents();
        InputStream packed = EntryFile.inPlace(file.path(), file, 0, file.size()).stream();
        try (Metered plain = new Metered(new BufferedInputStream(new GZIPInputStream(packed, BUFFER_BYTES)), options)) {
            plain.mark(Tar.RECORD_BYTES);
            if (!Tar.isHeader(plain.readNBytes(Tar.RECORD_BYTES))) {
                throw new UnsupportedFeatureException("this gzip file holds no tar archive; unpack it with gunzip");
            }
            plain.reset();
            TarArchiveInputStream tar = Tar.reader(plain);
            for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
                long size = entry.getRealSize();
                Spool.requireRoom(fresh.size() + size, options);
                plain.allow(size + Tar.MAX_HEADER_BYTES);
                Unpacked content = new Unpacked(fresh, fresh.size(), size);
                if (entry.isDirectory()) {
                    ByteStreams.exhaust(ByteStreams.limit(plain, Tar.listBytes(entry)));
                } else if (fresh.append(tar, size) < size) {
                    throw new IOException("it is truncated");
                }
                Tar.add(contents, entry, () -> content);
                plain.allow(Tar.MAX_HEADER_BYTES);
            }
            // The checksum is at the very end.
            plain.transferTo(OutputStream.nullOutputStream());
            spool = fresh;
        } catch (IOException | RuntimeException e) {
            fresh.close();
            throw e;
        }
    }

    @Override
    public synchronized Contents contents() {
        return contents;
    }

    @Override
    public void close() {
        synchronized (OPEN) {
            if (--users > 0) {
                return;
            }
            OPEN.remove(key);
        }
        synchronized (this) {
            if (spool != null) {
                spool.close();
            }
        }
    }

    /** Stops a stream of headers, or of padding, that never ends. */
    private static final class Metered extends FilterInputStream {
        private final StorageOptions options;
        private long total;
        private long allowed = Tar.MAX_HEADER_BYTES;

        Metered(InputStream in, StorageOptions options) {
            super(in);
            this.options = options;
        }

        void allow(long more) {
            Spool.requireRoom(total, options);
            allowed = total + more;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            int count = super.read(into, offset, length);
            total += Math.max(0, count);
            if (total > allowed) {
                throw new IOException(
                        "it has over " + (Tar.MAX_HEADER_BYTES >> 20) + " MiB of headers or padding in a row");
            }
            return count;
        }
    }
}
