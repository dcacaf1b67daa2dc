package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.DatasetLayout;
import io.openpmd4j.hdf5.internal.filter.Filters;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.KeptPart;
import io.openpmd4j.options.Compression;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * How an edit writes a dataset again. Stored bytes are never changed, so the new dataset has an index of its own, which also
 * points to the stored chunks that stay. A large contiguous dataset of which little changes is cut into such chunks where it lies.
 */
final class Overwriting {
    /** A smaller dataset is copied, and so stays contiguous. */
    private static final long MIN_CUT_BYTES = 16 << 20;

    private static final int CHUNK_BYTES = 1 << 20;
    private static final int MAX_CHUNK_BYTES = 32 << 20;

    private Overwriting() {}

    static DatasetSpec declaration(DataType type, Box shape, Layout stored, Box first) {
        DatasetLayout layout = stored.describe();
        Compression compression = stored.compression();
        if (compression.algorithm() == Compression.Algorithm.BZIP2) {
            compression = new Compression(Compression.Algorithm.DEFLATE, compression.level(), compression.shuffle());
        }
        boolean cut = stored instanceof Layout.Contiguous whole
                && isAsWritten(whole.contents())
                && shape.count() >= MIN_CUT_BYTES / type.size()
                && first.count() < shape.count() / 2;
        return new DatasetSpec(
                type,
                shape,
                false,
                cut ? runOf(shape, type) : layout.chunkShape(),
                new long[0],
                compression,
                stored instanceof VirtualLayout
                        ? stored.hasChecksums(shape)
                        : layout.codecs().contains(Filters.nameOf(Filters.FLETCHER32)));
    }

    static List<KeptPart> reusable(DatasetSpec declared, Layout stored, List<Box> parts) {
        if (declared.chunks().length == 0) {
            return List.of();
        }
        ChunkGrid grid = new ChunkGrid(declared.chunks());
        List<KeptPart> kept = new ArrayList<>();
        for (Box part : parts) {
            for (Box chunk : grid.chunksOf(part)) {
                if (stored instanceof Layout.Contiguous whole && part.contains(chunk)) {
                    kept.add(new KeptPart(
                            chunk,
                            whole.array().positionOf(chunk, declared.type()),
                            (int) chunk.count() * declared.type().size()));
                } else if (stored instanceof ChunkedLayout chunked
                        && part.contains(chunk.intersection(declared.shape()))) {
                    Chunk found = chunked.findAsWritten(chunk, declared);
                    if (found != null) {
                        kept.add(new KeptPart(
                                chunk.intersection(declared.shape()), found.address(), (int) found.size()));
                    }
                }
            }
        }
        return kept;
    }

    /** Whether the elements have the bytes that this library would write. */
    static boolean isAsWritten(DatasetInfo contents) {
        return contents.element().order() == ByteOrder.LITTLE_ENDIAN
                && contents.element().narrow() == null;
    }

    /** A chunk that ends beyond the dataset must be copied, so an inner axis is cut only if it has many chunks. */
    private static long[] runOf(Box shape, DataType type) {
        long[] chunk = ChunkGrid.chooseRun(shape.extent(), type.size(), CHUNK_BYTES);
        for (int axis = chunk.length - 1; axis > 0; axis--) {
            if (chunk[axis] < shape.extent(axis)) {
                boolean few = shape.extent(axis) / chunk[axis] < MAX_CHUNK_BYTES / CHUNK_BYTES;
                chunk[axis] = few ? shape.extent(axis) : chunk[axis];
                break;
            }
        }
        return chunk;
    }
}
