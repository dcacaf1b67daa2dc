package io.openpmd4j.zarr.internal.array;

import io.openpmd4j.internal.storage.ReadableFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** A shard that was compressed as a whole, decoded into memory and read like any other. */
record DecodedFile(Path path, ByteBuffer content) implements ReadableFile {
    @Override
    public long size() {
        return content.limit();
    }

    @Override
    public int readSome(ByteBuffer into, long position) {
        int count = (int) Math.max(0, Math.min(into.remaining(), size() - position));
        if (count > 0) {
            into.put(content.slice((int) position, count));
        }
        return count;
    }

    @Override
    public void close() {}
}
