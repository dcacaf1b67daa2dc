package io.openpmd4j.hdf5.internal.read;

import com.google.common.primitives.Ints;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DatasetLayout;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.bulk.RawArray;
import io.openpmd4j.internal.codec.Codec;
import io.openpmd4j.internal.concurrent.Workers;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.storage.ByteRange;
import io.openpmd4j.internal.storage.ReadableFile;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.options.Compression;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Reads a box chunk by chunk, in parallel. Of an unfiltered chunk only the wanted bytes are read. */
final class ChunkedLayout implements Layout {
    /** A filter may enlarge a chunk beyond what its codec states: bitshuffle with its smallest blocks nearly triples it. */
    private static final int MAX_GROWTH = 3;

    private static final int FILTER_OVERHEAD = 64 << 10;

    private static final int BLOCK_MEMORY = 128;
    private static final int CHUNKS_AT_ONCE = 8192;

    private final DatasetInfo contents;
    private final ChunkGeometry geometry;
    private final ChunkGrid grid;
    private final ChunkIndex index;
    private final FilterChain pipeline;
    private final boolean edgesUnfiltered;

    ChunkedLayout(
            DatasetInfo contents,
            ChunkGeometry geometry,
            ChunkIndex index,
            FilterChain pipeline,
            boolean edgesUnfiltered) {
        this.contents = contents;
        this.geometry = geometry;
        this.index = index;
        this.pipeline = pipeline;
        this.edgesUnfiltered = edgesUnfiltered;
        grid = geometry.grid();
    }

    /** Lists the stored chunks, or the whole shape if the others do not read as zero or the list would be too large. */
    @Override
    public List<Block> blocks() {
        List<Block> blocks = new ArrayList<>();
        long limit = Hdf5File.MAX_STRUCTURE_BYTES / (BLOCK_MEMORY + 16L * geometry.rank());
        index.forEachCell(cell -> {
            if (geometry.contains(cell) && blocks.size() < limit) {
                blocks.add(new Block(grid.chunkAt(cell).intersection(contents.shape())));
            }
        });
        boolean describesAll =
                blocks.size() == geometry.cells().count() || (contents.fill().isZero() && blocks.size() < limit);
        return describesAll ? blocks : List.of(new Block(contents.shape()));
    }

    @Override
    public DatasetLayout describe() {
        return pipeline.layoutOf(grid);
    }

    @Override
    public Compression compression() {
        return pipeline.compression();
    }

    /** Returns a stored chunk if it is also a valid chunk of a dataset that this library writes with a declaration. */
    @Nullable
    Chunk findAsWritten(Box box, DatasetSpec declared) {
        boolean alike = Overwriting.isAsWritten(contents)
                && pipeline.isAsWritten(declared)
                && declared.shape().contains(Box.whole(declared.chunks()))
                && !edgesUnfiltered;
        Chunk chunk = alike ? index.find(grid.cellOf(box)) : null;
        return chunk != null && chunk.skippedFilters() == 0 && chunk.size() <= Integer.MAX_VALUE ? chunk : null;
    }

    @Override
    public OptionalLong storedBytes() {
        long[] bytes = {0};
        index.forEachCell(cell -> {
            Chunk chunk = geometry.contains(cell) ? index.find(cell) : null;
            bytes[0] += chunk == null ? 0 : chunk.size();
        });
        return OptionalLong.of(bytes[0]);
    }

    @Override
    public boolean hasChecksums(Box region) {
        if (!pipeline.hasChecksum(0)) {
            return false;
        }
        for (Box box : grid.chunksOf(region)) {
            Chunk chunk = index.find(grid.cellOf(box));
            boolean unfiltered = edgesUnfiltered && !contents.shape().contains(box);
            if (chunk != null && (unfiltered || !pipeline.hasChecksum(chunk.skippedFilters()))) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void read(Slab target) {
        List<Box> boxes = grid.chunksOf(target.box());
        Workers workers = contents.location().context().workers();
        if (!pipeline.isEmpty()) {
            // A filtered chunk is decoded whole, however little of it is wanted.
            long work = boxes.size() * Math.min(geometry.chunkBytes(), Integer.MAX_VALUE);
            ReadableFile file = contents.file().storage();
            if (file.isRemote()) {
                ByteRange.inWindows(
                        boxes,
                        this::rangeOf,
                        file::prefetch,
                        some -> workers.forEach(some, work, box -> read(List.of(box), target)));
            } else {
                workers.forEach(boxes, work, box -> read(List.of(box), target));
            }
            return;
        }
        for (int from = 0; from < boxes.size(); from += CHUNKS_AT_ONCE) {
            read(boxes.subList(from, Math.min(boxes.size(), from + CHUNKS_AT_ONCE)), target);
        }
    }

    private @Nullable ByteRange rangeOf(Box box) {
        Chunk chunk = index.find(grid.cellOf(box));
        return chunk == null
                ? null
                : new ByteRange(
                        contents.file().storage().path(),
                        contents.file().positionOf(chunk.address(), chunk.size(), "chunk"),
                        chunk.size());
    }

    private void read(List<Box> boxes, Slab target) {
        List<RawArray> unfiltered = new ArrayList<>();
        for (Box box : boxes) {
            read(box, target, unfiltered);
        }
        if (!unfiltered.isEmpty()) {
            contents.read(unfiltered, target);
        }
    }

    /** An unfiltered chunk is only added to the list, to be read together with its neighbours. */
    private void read(Box box, Slab target, List<RawArray> unfiltered) {
        FormatContext context = contents.location().context();
        Chunk chunk = index.find(grid.cellOf(box));
        if (chunk == null) {
            contents.fill().fill(box.intersection(target.box()), target);
        } else if (pipeline.appliesTo(chunk)
                && (!edgesUnfiltered || contents.shape().contains(box))) {
            Codec codec = pipeline.codecOf(chunk);
            requirePlausibleSize(chunk, box, codec);
            Object key = List.of(contents.location().view(), contents.header().address(), chunk.address());
            context.chunkCache()
                    .read(key, box, contents.shape(), target, elements -> decode(chunk, box, codec, elements));
        } else if (chunk.size() == geometry.chunkBytes()) {
            unfiltered.add(contents.rawArray(chunk.address(), box));
        } else {
            throw wrongSize(box, "has", chunk.size());
        }
    }

    /** Keeps a damaged size or extent from claiming memory. */
    private void requirePlausibleSize(Chunk chunk, Box box, Codec codec) {
        long bytes = geometry.chunkBytes();
        boolean tooLarge = chunk.size() > MAX_GROWTH * bytes + FILTER_OVERHEAD
                && chunk.size() > codec.maxEncodedSize(Ints.saturatedCast(bytes));
        if (tooLarge || pipeline.maxDecodedSize(chunk) < (double) bytes) {
            throw wrongSize(box, "is compressed to", chunk.size());
        }
        if (chunk.size() > Integer.MAX_VALUE - 8) {
            throw new UnsupportedFeatureException("the compressed chunk " + box + " is over the limit of 2 GiB");
        }
    }

    private void decode(Chunk chunk, Box box, Codec codec, ByteBuffer elements) {
        long position = contents.file().positionOf(chunk.address(), chunk.size(), "chunk");
        try (PooledBuffer stored = PooledBuffer.heap((int) chunk.size())) {
            contents.file().storage().read(stored.buffer(), position);
            codec.decode(stored.buffer().flip(), elements);
        } catch (DamagedDataException e) {
            throw e.at("chunk " + box);
        }
        if (elements.hasRemaining()) {
            throw wrongSize(box, "decodes to", elements.position());
        }
        contents.element().toLittleEndian(elements.flip());
    }

    private DamagedDataException wrongSize(Box box, String verb, long size) {
        return new DamagedDataException("the chunk " + box + " " + verb + " " + size + " bytes, but its elements have "
                + geometry.chunkBytes());
    }
}
