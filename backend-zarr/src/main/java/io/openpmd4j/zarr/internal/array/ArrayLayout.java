package io.openpmd4j.zarr.internal.array;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.DatasetLayout;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.zarr.internal.document.Json;
import io.openpmd4j.zarr.internal.document.Members;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where an array's chunks are and how they are encoded: its validated metadata, without attributes and names. */
public final class ArrayLayout {
    public static final int MAX_RANK = 32;

    /** With these limits, an offset plus the extent of a chunk fits a long, and so does the size of a chunk in bytes. */
    private static final long MAX_EXTENT = 1L << 62;

    private static final long MAX_CHUNK_ELEMENTS = 1L << 56;

    private final ChunkGrid grid;
    private final ChunkKeys keys;
    private final CodecPipeline pipeline;
    private final byte[] fill;
    private final @Nullable StringEncoding strings;

    /** Validates the document of an array of this version of Zarr. */
    ArrayLayout(int zarrFormat, Members metadata) {
        long[] shape = shapeOf(metadata).extent();
        DataType type = zarrFormat == 3 ? ElementTypes.ofV3(metadata) : ElementTypes.ofV2(metadata);
        long[] chunkShape = zarrFormat == 3 ? regularChunkShape(metadata) : metadata.extents("chunks");
        if (chunkShape.length != shape.length) {
            throw new DamagedDataException("the shape " + Arrays.toString(shape) + " and the chunk shape "
                    + Json.quote(Arrays.toString(chunkShape)) + " must have the same number of dimensions");
        }
        for (int axis = 0; axis < shape.length; axis++) {
            // On an axis of extent 0, zarr-python may give the chunks the extent 0 too.
            chunkShape[axis] = Math.max(chunkShape[axis], shape[axis] == 0 ? 1 : 0);
        }
        checkChunkShape(chunkShape);
        Object fillValue = zarrFormat == 3 ? metadata.get("fill_value") : metadata.find("fill_value");
        strings = type == DataType.STRING ? StringEncoding.of(zarrFormat, metadata) : null;
        fill = strings != null ? strings.fillOf(fillValue) : ElementTypes.fillBytes(type, fillValue);
        ChunkSpec chunks = new ChunkSpec(shape, chunkShape, AxisOrder.of(shape.length, false), type, fill);
        if (zarrFormat == 3) {
            keys = ChunkKeys.ofV3(metadata);
            if (!metadata.list("storage_transformers").isEmpty()) {
                Object first = metadata.list("storage_transformers").get(0);
                throw unsupported(
                        "storage transformer",
                        Members.ofExtension(first, "a transformer").text("name"));
            }
            pipeline = CodecPipeline.ofV3(metadata.list("codecs"), chunks);
        } else {
            keys = ChunkKeys.ofV2(metadata);
            pipeline = CodecPipeline.ofV2(metadata, chunks);
        }
        grid = new ChunkGrid(chunkShape);
    }

    /**
     * Returns the Zarr 3 document of a new array, without attributes and names. Its keys have dots, which spares a
     * directory for every row of chunks.
     */
    public static Map<String, Object> describe(DatasetSpec spec, Tiling tiling) {
        DataType type = spec.type();
        DataType stored = type == DataType.CHAR ? DataType.INT8 : type;
        List<Object> codecs = new ArrayList<>(2);
        codecs.add(
                spec.holdsStrings()
                        ? ByteCodecs.entry("vlen-utf8", Map.of())
                        : ByteCodecs.entry("bytes", Map.of("endian", "little")));
        codecs.addAll(ByteCodecs.describe(spec));
        if (tiling.isSharded()) {
            List<Object> indexCodecs = List.of(codecs.get(0), Json.object("name", "crc32c"));
            codecs = List.of(ByteCodecs.entry(
                    "sharding_indexed",
                    Json.object(
                            "chunk_shape",
                            listOf(tiling.chunk()),
                            "codecs",
                            codecs,
                            "index_codecs",
                            indexCodecs,
                            "index_location",
                            "end")));
        }
        return Json.object(
                "zarr_format",
                3L,
                "node_type",
                "array",
                "shape",
                listOf(spec.shape().extent()),
                "data_type",
                stored.toString(),
                "chunk_grid",
                ByteCodecs.entry("regular", Map.of("chunk_shape", listOf(tiling.file()))),
                "chunk_key_encoding",
                ByteCodecs.entry("default", Map.of("separator", ".")),
                "fill_value",
                ElementTypes.zero(stored),
                "codecs",
                codecs);
    }

    /** Returns the box of the whole array. It reads the shape alone, so it works even if the codecs are unsupported. */
    public static Box shapeOf(Members metadata) {
        long[] shape = metadata.extents("shape");
        if (shape.length > MAX_RANK) {
            throw new UnsupportedFeatureException("the array has " + shape.length + " axes; the limit is " + MAX_RANK);
        }
        if (elements(shape) > MAX_EXTENT) {
            throw new UnsupportedFeatureException("the shape " + Arrays.toString(shape) + " has over 2^62 elements");
        }
        return Box.whole(shape);
    }

    /** Refuses a chunk shape that is invalid or beyond our limits. */
    public static void checkChunkShape(long[] chunkShape) {
        for (long extent : chunkShape) {
            if (extent == 0) {
                throw Members.wrong("the chunk shape", Arrays.toString(chunkShape), "positive on every axis");
            }
            if (extent > Integer.MAX_VALUE || elements(chunkShape) > MAX_CHUNK_ELEMENTS) {
                throw new UnsupportedFeatureException("the chunk shape " + Json.quote(Arrays.toString(chunkShape))
                        + " is over the limit of 2^31 on an axis, or of 2^56 elements");
            }
        }
    }

    public ChunkGrid grid() {
        return grid;
    }

    public DatasetLayout summary() {
        CodecPipeline level = pipeline;
        long[] chunkShape = grid.chunkShape();
        List<String> names = new ArrayList<>(level.names());
        for (Sharding sharding = level.sharding(); sharding != null; sharding = level.sharding()) {
            chunkShape = sharding.grid().chunkShape();
            level = sharding.inner();
            names.addAll(0, level.names());
        }
        return new DatasetLayout(
                DatasetLayout.Kind.CHUNKED,
                chunkShape,
                pipeline.sharding() == null ? new long[0] : grid.chunkShape(),
                names);
    }

    public boolean hasChecksums() {
        return pipeline.hasChecksums();
    }

    /** Whether the files are named as {@link #newKey} names them. */
    boolean hasNewKeys() {
        return keys.prefixed() && !keys.slashes();
    }

    /** Returns the name of a file of an array that {@link #describe} has described. */
    public static String newKey(long[] cell) {
        return new ChunkKeys(true, false).of(cell)[0];
    }

    /** Returns the path of a chunk below the array's directory, name by name. */
    public String[] key(Box chunk) {
        return keys.of(grid.cellOf(chunk));
    }

    String[] keyAt(long[] cell) {
        return keys.of(cell);
    }

    /** Returns how strings are encoded; null for numbers. */
    @Nullable
    StringEncoding strings() {
        return strings;
    }

    CodecPipeline pipeline() {
        return pipeline;
    }

    /** Returns the little-endian element that stands wherever no chunk is stored. */
    ByteBuffer fill() {
        return ByteBuffer.wrap(fill);
    }

    boolean fillsWithZero() {
        return strings != null ? fill.length == 0 : Arrays.equals(fill, new byte[fill.length]);
    }

    /** Returns the product of the extents, with 1 for an empty axis; the largest long if the product overflows. */
    private static long elements(long[] shape) {
        long count = 1;
        for (long extent : shape) {
            count = extent > Long.MAX_VALUE / count ? Long.MAX_VALUE : count * Math.max(1, extent);
        }
        return count;
    }

    private static long[] regularChunkShape(Members metadata) {
        Members grid = Members.ofExtension(metadata.get("chunk_grid"), "chunk_grid");
        if (!grid.text("name").equals("regular")) {
            throw unsupported("chunk grid", grid.text("name"));
        }
        return grid.object("configuration").extents("chunk_shape");
    }

    static List<Long> listOf(long[] extents) {
        List<Long> items = new ArrayList<>(extents.length);
        for (long extent : extents) {
            items.add(extent);
        }
        return items;
    }

    private static UnsupportedFeatureException unsupported(String what, String name) {
        return new UnsupportedFeatureException("the Zarr " + what + " " + Json.quote(name) + " is not supported");
    }
}
