package io.openpmd4j.zarr.internal.array;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.memory.MemoryBudget;
import io.openpmd4j.zarr.internal.document.Json;
import io.openpmd4j.zarr.internal.document.Members;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Zarr 3's {@code sharding_indexed}: the encoded inner chunks in any order, with an index before or after them.
 *
 * <pre>index:  (offset:u64 length:u64)[inner chunks, in the order of the stored axes]  crc32c:u32 if configured</pre>
 *
 * An entry with all bits set stands for a chunk that is not stored.
 *
 * @param grid the inner chunks, by the array's axes; shards are aligned with it
 * @param axes the order of the axes after the transpositions that come before this codec
 */
record Sharding(
        ChunkGrid grid,
        AxisOrder axes,
        CodecPipeline inner,
        ByteOrder indexOrder,
        boolean checksum,
        boolean indexAtStart) {
    private static final int ENTRY_BYTES = 2 * Long.BYTES;
    private static final long MAX_ENTRIES = Math.min(1 << 26, MemoryBudget.heapShare(16) / ENTRY_BYTES);

    static Sharding of(Members configuration, ChunkSpec shards) {
        AxisOrder axes = shards.axes();
        long[] shape = configuration.extents("chunk_shape");
        if (shape.length != axes.rank()) {
            throw Members.wrong("the chunk_shape in a shard", Arrays.toString(shape), "of " + axes.rank() + " axes");
        }
        ArrayLayout.checkChunkShape(shape);
        long[] innerShape = axes.toArrayAxes(shape);
        long[] shardShape = axes.toStoredAxes(shards.shape());
        long[] indexShape = new long[shape.length + 1];
        indexShape[shape.length] = 2;
        for (int axis = 0; axis < shape.length; axis++) {
            if (shardShape[axis] % shape[axis] != 0) {
                throw Members.wrong(
                        "the chunk_shape in a shard",
                        Arrays.toString(shape),
                        "a divisor of the shard's shape " + Arrays.toString(shardShape));
            }
            indexShape[axis] = shardShape[axis] / shape[axis];
        }
        List<?> indexCodecs = configuration.list("index_codecs");
        AxisOrder indexAxes = AxisOrder.of(indexShape.length, false);
        CodecPipeline index = CodecPipeline.ofV3(
                indexCodecs, new ChunkSpec(indexShape, indexShape, indexAxes, DataType.UINT64, new byte[Long.BYTES]));
        List<String> names = new ArrayList<>();
        for (Object codec : indexCodecs) {
            names.add(Members.ofExtension(codec, "a codec").text("name"));
        }
        if (!names.equals(List.of("bytes")) && !names.equals(List.of("bytes", "crc32c"))) {
            throw new UnsupportedFeatureException("a shard index with the codecs " + Json.quote(names)
                    + " is not supported; expected bytes, and perhaps crc32c");
        }
        return new Sharding(
                new ChunkGrid(innerShape),
                axes,
                CodecPipeline.ofV3(configuration.list("codecs"), shards.cutInto(innerShape)),
                index.byteOrder(),
                names.size() == 2,
                configuration.choice("index_location", "end", "start"));
    }

    /** Returns the number of inner chunks in a shard. */
    int chunkCount(Box shard) {
        long count = Box.whole(cells(shard)).count();
        if (count > MAX_ENTRIES) {
            throw new UnsupportedFeatureException("a shard has " + count + " chunks; this heap allows " + MAX_ENTRIES);
        }
        return (int) count;
    }

    int indexBytes(Box shard) {
        return chunkCount(shard) * ENTRY_BYTES + (checksum ? Integer.BYTES : 0);
    }

    Index readIndex(FileRange range, Box shard) {
        int size = indexBytes(shard);
        if (size > range.length()) {
            throw new DamagedDataException(
                    "the shard has " + range.length() + " bytes, but its index alone takes " + size);
        }
        ByteBuffer entries = range.file().read(range.position() + (indexAtStart ? 0 : range.length() - size), size);
        if (checksum) {
            ByteBuffer checked = ByteBuffer.allocate(size - Integer.BYTES);
            try {
                new Crc32cCodec().decode(entries, checked);
            } catch (DamagedDataException e) {
                throw e.at("shard index");
            }
            entries = checked;
        }
        long start = indexAtStart ? size : 0;
        return new Index(
                entries.order(indexOrder),
                range,
                start,
                start + range.length() - size,
                grid,
                grid.cellOf(shard),
                axes.strides(cells(shard)));
    }

    private long[] cells(Box shard) {
        long[] cells = grid.chunkShape();
        for (int axis = 0; axis < cells.length; axis++) {
            cells[axis] = shard.extent(axis) / cells[axis];
        }
        return cells;
    }

    /** The index of one shard, whose chunks lie from {@code start} to {@code end}. */
    record Index(
            ByteBuffer entries,
            FileRange shard,
            long start,
            long end,
            ChunkGrid grid,
            long[] firstCell,
            long[] strides) {
        /** Returns where an inner chunk is; null if it is not stored. */
        @Nullable
        FileRange find(Box chunk) {
            long[] cell = grid.cellOf(chunk);
            long entry = 0;
            for (int axis = 0; axis < cell.length; axis++) {
                entry += (cell[axis] - firstCell[axis]) * strides[axis];
            }
            long offset = entries.getLong((int) entry * ENTRY_BYTES);
            long length = entries.getLong((int) entry * ENTRY_BYTES + Long.BYTES);
            if (offset == -1 && length == -1) {
                return null;
            }
            if (offset < start || length < 0 || length > end - offset) {
                throw new DamagedDataException(
                        "the shard index gives " + Long.toUnsignedString(length) + " bytes at byte "
                                + Long.toUnsignedString(offset) + ", but chunks lie from byte " + start + " to " + end);
            }
            return new FileRange(shard.file(), shard.position() + offset, length);
        }
    }
}
