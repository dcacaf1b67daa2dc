package io.openpmd4j.internal.diff;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.error.StorageException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Rows of one length, sorted into buckets. With several buckets, full pages wait in a temporary file. */
final class RowBuckets implements AutoCloseable {
    private final int rowBytes;
    private final int pageBytes;
    private final @Nullable ByteBuffer[] open;
    private final List<List<Long>> spilled = new ArrayList<>();
    private @Nullable FileChannel file;
    private long fileBytes;

    /** @param pageRows the rows that each bucket keeps in memory */
    RowBuckets(int buckets, int rowBytes, int pageRows) {
        this.rowBytes = rowBytes;
        pageBytes = Math.multiplyExact(pageRows, rowBytes);
        open = new ByteBuffer[buckets];
        for (int i = 0; i < buckets; i++) {
            spilled.add(new ArrayList<>());
        }
    }

    /** Returns the little-endian buffer to which the next row of a bucket is to be put. */
    ByteBuffer next(int bucket) {
        ByteBuffer page = open[bucket];
        if (page == null) {
            page = ByteBuffer.allocate(pageBytes).order(ByteOrder.LITTLE_ENDIAN);
            open[bucket] = page;
        } else if (!page.hasRemaining()) {
            spilled.get(bucket).add(fileBytes);
            spill(page.flip());
            page.clear();
        }
        return page;
    }

    long rows(int bucket) {
        ByteBuffer page = open[bucket];
        return ((long) spilled.get(bucket).size() * pageBytes + (page == null ? 0 : page.position())) / rowBytes;
    }

    /** Hands on the rows of a bucket, a page at a time and in the order in which they came. */
    void forEachPage(int bucket, Consumer<ByteBuffer> action) {
        List<Long> positions = spilled.get(bucket);
        ByteBuffer loaded =
                ByteBuffer.allocate(positions.isEmpty() ? 0 : pageBytes).order(ByteOrder.LITTLE_ENDIAN);
        try {
            for (long position : positions) {
                loaded.clear();
                while (loaded.hasRemaining()) {
                    if (requireNonNull(file).read(loaded, position + loaded.position()) < 0) {
                        throw new java.io.EOFException("the file has shrunk");
                    }
                }
                action.accept(loaded.flip());
            }
        } catch (IOException e) {
            throw failed(e);
        }
        ByteBuffer page = open[bucket];
        if (page != null) {
            action.accept(page.slice(0, page.position()).order(ByteOrder.LITTLE_ENDIAN));
        }
    }

    private void spill(ByteBuffer page) {
        try {
            if (file == null) {
                // On Unix this unlinks the file at once, so a kill leaves nothing.
                file = FileChannel.open(
                        Files.createTempFile("openpmd-diff", null),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
            }
            while (page.hasRemaining()) {
                fileBytes += file.write(page, fileBytes);
            }
        } catch (IOException e) {
            throw failed(e);
        }
    }

    private static StorageException failed(IOException cause) {
        return new StorageException(
                "matching so many particles takes a file in " + System.getProperty("java.io.tmpdir")
                        + ", which failed; the property java.io.tmpdir chooses another place: " + cause,
                cause);
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw failed(e);
        }
    }
}
