package io.openpmd4j.internal.spool;

import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.storage.Storages;
import io.openpmd4j.internal.storage.WritableFile;
import io.openpmd4j.options.StorageOptions;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** A temporary file that is filled from streams. It has no name where the system allows that, so a kill leaves nothing. */
public final class Spool implements AutoCloseable {
    private static final int COPY_BYTES = 64 << 10;
    private static final byte[] ZEROS = new byte[COPY_BYTES];

    private final StorageOptions options;
    private final WritableFile file;
    private final byte[] buffer = new byte[COPY_BYTES];
    private long size;

    public Spool(StorageOptions options) {
        this.options = options;
        Path path;
        try {
            path = Files.createTempFile(options.spoolDirectory(), "openpmd4j-", ".spool");
        } catch (IOException e) {
            throw new StorageException("cannot create a temporary file; set the option storage.spool_directory", e)
                    .at(options.spoolDirectory().toString());
        }
        file = Storages.LOCAL.openToWrite(path);
        if (Storages.LOCAL.renamesOpenFiles()) {
            Storages.LOCAL.delete(path);
        }
    }

    /** Refuses a size that is over the limit. */
    public static void requireRoom(long bytes, StorageOptions options) {
        if (bytes < 0 || bytes > options.spoolBytes()) {
            throw new UnsupportedFeatureException("reading it takes a temporary copy of at least "
                    + Long.toUnsignedString(bytes) + " bytes, over the limit of " + options.spoolBytes()
                    + "; raise the option storage.spool_bytes if that size is right");
        }
    }

    public long size() {
        return size;
    }

    /** Adds a stream to the end, and returns its length. It stops after {@code most} bytes. */
    public long append(InputStream from, long most) throws IOException {
        long start = size;
        boolean endsInHole = false;
        for (int count; (count = from.readNBytes(buffer, 0, (int) Math.min(COPY_BYTES, most - (size - start)))) > 0; ) {
            requireRoom(size + count, options);
            // Fields are often zero, and a hole takes no room on the disk.
            endsInHole = Arrays.equals(buffer, 0, count, ZEROS, 0, count);
            if (!endsInHole) {
                file.write(ByteBuffer.wrap(buffer, 0, count), size);
            }
            size += count;
        }
        if (endsInHole) {
            file.setSize(size);
        }
        return size - start;
    }

    public int readSome(ByteBuffer into, long position) {
        return file.readSome(into, position);
    }

    @Override
    public void close() {
        file.close();
        if (!Storages.LOCAL.renamesOpenFiles()) {
            Storages.LOCAL.delete(file.path());
        }
    }
}
