package io.openpmd4j.internal.archive;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.storage.ByteRange;
import io.openpmd4j.internal.storage.ReadableFile;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An open entry.
 *
 * @param archive null if the bytes have been unpacked, so that nothing need be fetched
 * @param start where the entry starts in {@code bytes}
 */
record EntryFile(
        Path path, long size, Bytes bytes, @Nullable ReadableFile archive, long start) implements ReadableFile {
    /** As {@link ReadableFile#readSome}. */
    interface Bytes {
        int readSome(ByteBuffer into, long position);
    }

    static EntryFile inPlace(Path path, ReadableFile archive, long start, long size) {
        return new EntryFile(path, size, archive::readSome, archive, start);
    }

    @Override
    public int readSome(ByteBuffer into, long position) {
        int count = (int) Math.max(0, Math.min(into.remaining(), size - position));
        if (count > 0 && bytes.readSome(into.slice(into.position(), count), start + position) < count) {
            throw new DamagedDataException("the archive ends inside this entry").at(path.toString());
        }
        into.position(into.position() + count);
        return count;
    }

    @Override
    public int requestCost() {
        return archive != null ? archive.requestCost() : ReadableFile.super.requestCost();
    }

    @Override
    public boolean isRemote() {
        return archive != null && archive.isRemote();
    }

    @Override
    public void prefetch(List<ByteRange> ranges) {
        if (archive != null) {
            Path whole = archive.path();
            archive.prefetch(ranges.stream()
                    .map(range -> new ByteRange(
                            whole, start + range.position(), Math.min(range.length(), size - range.position())))
                    .toList());
        }
    }

    /** Reads it from its start. */
    InputStream stream() {
        return new InputStream() {
            private long position;

            @Override
            public int read(byte[] into, int offset, int length) {
                int count = readSome(ByteBuffer.wrap(into, offset, length), position);
                position += count;
                return count == 0 && length > 0 ? -1 : count;
            }

            @Override
            public int read() {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            // GZIPInputStream looks for a further member only if this is not zero.
            @Override
            public int available() {
                return (int) Math.min(Integer.MAX_VALUE, size - position);
            }
        };
    }

    @Override
    public void close() {}
}
