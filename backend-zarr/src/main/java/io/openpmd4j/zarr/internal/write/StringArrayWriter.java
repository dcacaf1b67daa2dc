package io.openpmd4j.zarr.internal.write;

import io.openpmd4j.data.Box;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.array.StringBox;
import io.openpmd4j.internal.codec.Codec;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.zarr.internal.array.ArrayLayout;
import io.openpmd4j.zarr.internal.array.ByteCodecs;
import io.openpmd4j.zarr.internal.array.StoredFiles;
import io.openpmd4j.zarr.internal.array.StringEncoding;
import io.openpmd4j.zarr.internal.array.Tiling;
import io.openpmd4j.zarr.internal.document.TypeTable;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Writes the chunks of an array of strings from its draft, each time that is published. */
final class StringArrayWriter {
    private static final int CHUNK_STRINGS = 1 << 14;

    /** A change to an array that may still grow writes its last chunk again, so that is kept small. */
    private static final int GROWING_ROWS = 64;

    private final DraftNode node;
    private final ChunkGrid grid;
    private @Nullable DatasetSpec written;

    /** @param last whether the array cannot change after its first publication */
    StringArrayWriter(DraftNode node, boolean last) {
        this.node = node;
        long[] shape = node.spec().shape().extent();
        if (node.spec().growable() && !last && shape.length > 0) {
            shape[0] = Math.max(shape[0], GROWING_ROWS);
        }
        grid = new ChunkGrid(ChunkGrid.chooseRun(shape, 1, CHUNK_STRINGS));
    }

    /** Returns the array's document as it is now, without attributes and names. */
    Map<String, Object> describe() {
        return ArrayLayout.describe(node.spec(), new Tiling(grid.chunkShape(), grid.chunkShape()));
    }

    /** Returns the array's plain attributes, with the list of its files if it has checksums. Every chunk has a file. */
    Map<String, Object> withFileList(Map<String, Object> attributes) {
        Box shape = node.spec().shape();
        if (!node.spec().checksums() || shape.count() == 0) {
            return attributes;
        }
        List<long[]> cells = grid.chunksOf(shape).stream().map(grid::cellOf).toList();
        return TypeTable.with(attributes, StoredFiles.MEMBER, StoredFiles.describe(shape, grid.chunkShape(), cells));
    }

    /** Gives the name and the content of each chunk that is new or has changed. */
    void writeChanges(BiConsumer<String, ByteBuffer> file) {
        DatasetSpec spec = node.spec();
        DatasetSpec before = written;
        written = spec;
        if (spec.equals(before) || spec.shape().count() == 0) {
            return;
        }
        StringBox now = spec.allStrings();
        StringBox earlier = before == null ? null : before.allStrings();
        for (Box chunk : grid.chunksOf(spec.shape())) {
            List<byte[]> strings = now.in(chunk).strings();
            // What no store has touched since is the very same array.
            if (earlier == null
                    || earlier.box().intersection(chunk).count() == 0
                    || !strings.equals(earlier.in(chunk).strings())) {
                file.accept(ArrayLayout.newKey(grid.cellOf(chunk)), encode(strings));
            }
        }
    }

    private ByteBuffer encode(List<byte[]> strings) {
        ByteBuffer plain = StringEncoding.encode(strings);
        if (!node.spec().checksums()) {
            return plain;
        }
        Codec codec = ByteCodecs.encoder(node.spec());
        ByteBuffer checked = ByteBuffer.allocate(codec.maxEncodedSize(plain.remaining()));
        codec.encode(plain, checked);
        return checked.flip();
    }
}
