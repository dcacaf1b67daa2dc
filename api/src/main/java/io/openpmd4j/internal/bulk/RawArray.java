package io.openpmd4j.internal.bulk;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.array.Boxes;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.storage.MergingFile;
import io.openpmd4j.internal.storage.WritableFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * An uncompressed row-major array in a file: a contiguous dataset, a chunk or a block.
 *
 * @param position where its first element is
 * @param box the part of the dataset that it holds
 */
public record RawArray(long position, Box box, ByteOrder order) {
    /** What lies under the values that are written to a span. */
    public enum Background {
        /** They cover all of it. */
        NONE,
        ZEROS,
        /** What the file has there. */
        STORED
    }

    public RawArray(long position, Box box) {
        this(position, box, ByteOrder.LITTLE_ENDIAN);
    }

    /**
     * Returns where an array of this size should start in a file that ends at {@code end}. The kernel takes aligned
     * writes a fifth faster, which is worth a hole of a few percent.
     */
    public static long alignedStart(long end, long bytes) {
        long unit = bytes >= 64 * PooledBuffer.PAGE_BYTES
                ? Math.min(PooledBuffer.TRANSFER_BYTES, Long.highestOneBit(bytes) / (bytes >= 8 << 20 ? 16 : 64))
                : 1;
        return (end + unit - 1) & -unit;
    }

    /** Returns where a region's first element is in the file. */
    public long positionOf(Box region, DataType type) {
        return position + Boxes.flatIndex(region, box) * type.size();
    }

    /** Writes a span, which is one run of this array, in little-endian order and on the calling thread. */
    public void write(WritableFile file, Box span, BoxValues values, Background background) {
        DataType type = values.type();
        int bytes = (int) Math.min(Integer.MAX_VALUE, span.count() * type.size());
        if (bytes <= MergingFile.MAX_MERGED_BYTES
                && background != Background.STORED
                && file instanceof MergingFile merging) {
            ByteBuffer ready = background == Background.NONE && values instanceof Slab slab ? slab.bytes(span) : null;
            if (ready != null) {
                merging.write(ready, positionOf(span, type));
                return;
            }
            synchronized (merging) {
                fill(merging.room(positionOf(span, type), bytes), span, values, background);
            }
            return;
        }
        ByteBuffer direct =
                background == Background.NONE && values instanceof Slab slab ? slab.directBytes(span) : null;
        if (direct != null) {
            file.write(direct, positionOf(span, type));
            return;
        }
        try (PooledBuffer scratch = PooledBuffer.direct()) {
            for (Box piece : span.split(PooledBuffer.TRANSFER_BYTES / type.size())) {
                ByteBuffer window = scratch.buffer().clear().limit((int) piece.count() * type.size());
                if (background == Background.STORED) {
                    // What was reserved may still lie beyond the file's end.
                    file.readSome(window, positionOf(piece, type));
                    Slab.zero(window);
                }
                fill(window.position(0), piece, values, background);
                file.write(window, positionOf(piece, type));
            }
        }
    }

    private static void fill(ByteBuffer window, Box piece, BoxValues values, Background background) {
        if (background == Background.ZEROS) {
            Slab.zero(window);
        }
        values.copyTo(Slab.ofBytes(values.type(), piece, window));
    }
}
