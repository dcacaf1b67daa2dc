package io.openpmd4j.zarr.internal.array;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.internal.array.Boxes;
import io.openpmd4j.internal.array.ByteSwap;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.bulk.ChunkCache;
import io.openpmd4j.internal.bulk.RawArray;
import io.openpmd4j.internal.codec.Codec;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.storage.ByteRange;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.storage.ReadableStorage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads one box of an array, from the chunks that it touches and on all threads. Of an uncompressed chunk it takes the
 * bytes that it needs, and of a shard the index and the inner chunks that it needs. Each thread has one file open.
 */
public final class BoxReader {
    private static final int FIRST_REQUEST_BYTES = 3 << 20;

    private final FormatContext context;
    private final ArrayLayout layout;
    private final Box shape;
    private final Object identity;
    private final Slab target;

    /** @param identity tells this array, as it is now, from all others in the cache of chunks */
    public BoxReader(FormatContext context, ArrayLayout layout, Box shape, Object identity, Slab target) {
        this.context = context;
        this.layout = layout;
        this.shape = shape;
        this.identity = identity;
        this.target = target;
    }

    public void read(ChunkFiles files) {
        List<Box> chunks = layout.grid().chunksOf(target.box());
        ReadableStorage storage = context.storage();
        if (storage.isRemote()) {
            ByteRange.inWindows(chunks, chunk -> needOf(files, chunk), storage::prefetch, some -> read(files, some));
        } else {
            read(files, chunks);
        }
    }

    /** Guesses what is needed of a chunk's file, before its size is known. */
    private ByteRange needOf(ChunkFiles files, Box chunk) {
        Path file = files.pathOf(layout.key(chunk));
        Box region = chunk.intersection(target.box());
        long size = target.type().size();
        if (isRaw(layout.pipeline())) {
            long start = new RawArray(0, chunk).positionOf(region, target.type());
            return new ByteRange(file, start, Boxes.span(region, chunk) * size);
        }
        boolean inPart = layout.pipeline().sharding() != null && region.count() < chunk.count() / 2;
        // A longer file takes several requests, which can be planned once its size is known.
        return inPart
                ? ByteRange.headOf(file)
                : new ByteRange(file, 0, Math.min(chunk.count(), FIRST_REQUEST_BYTES / size) * size + 1024);
    }

    private void read(ChunkFiles files, List<Box> chunks) {
        forEach(chunks, chunk -> {
            String[] key = layout.key(chunk);
            try (ReadableFile file = files.open(key)) {
                if (file == null) {
                    files.requireUnwritten(chunk);
                }
                read(file == null ? null : FileRange.whole(file), layout.pipeline(), chunk);
            } catch (OpenPmdException e) {
                throw e.at("chunk " + String.join("/", key));
            }
        });
    }

    /** Decodes a chunk whose codecs give exactly the room of {@code elements}. */
    public static void decodeWhole(ReadableFile file, Codec codec, ByteBuffer elements) {
        decodeExactly(FileRange.whole(file), codec, elements);
    }

    private void forEach(List<Box> chunks, Consumer<Box> action) {
        // A thin slice is little to copy, but the work follows the size of its chunks.
        double bytes = (double) chunks.size()
                * (double) chunks.get(0).count()
                * target.type().size();
        context.workers().forEach(chunks, (long) bytes, action);
    }

    private void read(@Nullable FileRange stored, CodecPipeline pipeline, Box chunk) {
        Sharding sharding = pipeline.sharding();
        if (stored == null) {
            target.fill(chunk.intersection(target.box()), layout.fill());
        } else if (sharding != null && pipeline.codecs().isEmpty()) {
            readShard(stored, sharding, chunk);
        } else if (sharding != null) {
            try (PooledBuffer decoded =
                    PooledBuffer.heap(ChunkCache.bytesOf(Box.whole(roomFor(sharding, chunk)), DataType.UINT8))) {
                stored.decode(pipeline.codecs(), decoded.buffer());
                readShard(
                        FileRange.whole(new DecodedFile(
                                stored.file().path(), decoded.buffer().flip())),
                        sharding,
                        chunk);
            }
        } else if (isRaw(pipeline)) {
            context.rawReader().read(stored.file(), List.of(rawArray(stored, pipeline, chunk)), target);
        } else {
            context.chunkCache()
                    .read(
                            List.of(identity, chunk),
                            chunk,
                            shape,
                            target,
                            elements -> decode(stored, pipeline, chunk, elements));
        }
    }

    private void readShard(FileRange stored, Sharding sharding, Box shard) {
        Sharding.Index index = sharding.readIndex(stored, shard);
        List<Box> chunks = sharding.grid().chunksOf(shard.intersection(target.box()));
        if (!isRaw(sharding.inner()) && stored.file().isRemote()) {
            ByteRange.inWindows(
                    chunks,
                    chunk -> index.find(chunk) == null
                            ? null
                            : requireNonNull(index.find(chunk)).toByteRange(),
                    stored.file()::prefetch,
                    some -> forEach(some, chunk -> read(index.find(chunk), sharding.inner(), chunk)));
            return;
        }
        if (!isRaw(sharding.inner())) {
            forEach(chunks, chunk -> read(index.find(chunk), sharding.inner(), chunk));
            return;
        }
        List<RawArray> arrays = new ArrayList<>();
        for (Box chunk : chunks) {
            FileRange range = index.find(chunk);
            if (range == null) {
                read(null, sharding.inner(), chunk);
            } else {
                arrays.add(rawArray(range, sharding.inner(), chunk));
            }
        }
        context.rawReader().read(stored.file(), arrays, target);
    }

    private static boolean isRaw(CodecPipeline pipeline) {
        return pipeline.sharding() == null
                && pipeline.codecs().isEmpty()
                && pipeline.axes().isRowMajor();
    }

    private RawArray rawArray(FileRange stored, CodecPipeline pipeline, Box chunk) {
        checkLength(stored.length(), chunk.count() * target.type().size());
        return new RawArray(stored.position(), chunk, pipeline.byteOrder());
    }

    /** Bounds the size of a shard whose chunks did not compress, each with the headers of its codecs. */
    private long roomFor(Sharding sharding, Box shard) {
        long elementBytes = shard.count() * target.type().size();
        long room = elementBytes + elementBytes / 8 + sharding.indexBytes(shard);
        for (Sharding level = sharding; level != null; level = level.inner().sharding()) {
            room += 128L * level.chunkCount(shard);
        }
        return room;
    }

    private void decode(FileRange stored, CodecPipeline pipeline, Box chunk, ByteBuffer elements) {
        if (pipeline.axes().isRowMajor()) {
            decodeExactly(stored, pipeline.codecs(), elements);
        } else {
            try (PooledBuffer transposed = PooledBuffer.heap(elements.limit())) {
                decodeExactly(stored, pipeline.codecs(), transposed.buffer());
                pipeline.axes().toRowMajor(chunk.extent(), target.type().size(), transposed.buffer(), elements);
            }
        }
        if (pipeline.byteOrder() == ByteOrder.BIG_ENDIAN) {
            ByteSwap.inPlace(elements.position(0), target.type());
        }
    }

    private static void decodeExactly(FileRange stored, Codec codec, ByteBuffer elements) {
        int expected = elements.remaining();
        stored.decode(codec, elements);
        checkLength(expected - elements.remaining(), expected);
    }

    private static void checkLength(long found, long expected) {
        if (found != expected) {
            throw new DamagedDataException("it holds " + found + " bytes of elements, but its shape needs " + expected);
        }
    }
}
