package io.openpmd4j.zarr.internal.array;

import dev.zarr.zarrjava.ZarrException;
import dev.zarr.zarrjava.core.chunkkeyencoding.Separator;
import dev.zarr.zarrjava.v3.ArrayMetadata;
import dev.zarr.zarrjava.v3.DataType;
import dev.zarr.zarrjava.v3.chunkgrid.RegularChunkGrid;
import dev.zarr.zarrjava.v3.chunkkeyencoding.ChunkKeyEncoding;
import dev.zarr.zarrjava.v3.chunkkeyencoding.DefaultChunkKeyEncoding;
import dev.zarr.zarrjava.v3.chunkkeyencoding.V2ChunkKeyEncoding;
import dev.zarr.zarrjava.v3.codec.Codec;
import dev.zarr.zarrjava.v3.codec.core.BytesCodec;
import dev.zarr.zarrjava.v3.codec.core.ShardingIndexedCodec;
import io.openpmd4j.error.DamagedDataException;
import java.util.List;

/**
 * The geometry of an array in Zarr-Java's metadata model, which checks that the array, its chunks and its shards fit
 * each other, and names the chunks. A Zarr 2 array is modelled as the Zarr 3 array with the same keys.
 *
 * <p>The model is built with its constructors. Its JSON binding starts slowly, needs a native library for Blosc, and
 * refuses valid documents: those of tensorstore, float16, complex types and infinite fill values. Its {@code Store} can
 * neither write part of a value nor read into a given buffer, and {@code Array.read} and
 * {@code Array.write} corrupt unaligned regions; none of them is used.
 */
final class ArrayModel {
    private final ArrayMetadata metadata;

    /**
     * @param innerShapes the shape of the chunks inside a shard, for each level of sharding, the outermost first
     * @param v2Keys whether keys lack the prefix {@code c}
     */
    ArrayModel(long[] shape, long[] chunkShape, List<long[]> innerShapes, boolean v2Keys, boolean slashes) {
        Separator separator = slashes ? Separator.SLASH : Separator.DOT;
        ChunkKeyEncoding keys = v2Keys
                ? new V2ChunkKeyEncoding(new V2ChunkKeyEncoding.Configuration(separator))
                : new DefaultChunkKeyEncoding(new DefaultChunkKeyEncoding.Configuration(separator));
        RegularChunkGrid grid = new RegularChunkGrid(new RegularChunkGrid.Configuration(toInts(chunkShape)));
        try {
            Codec[] bytes = {new BytesCodec()};
            Codec[] codecs = bytes;
            for (int level = innerShapes.size() - 1; level >= 0; level--) {
                int[] inner = toInts(innerShapes.get(level));
                codecs = new Codec[] {
                    new ShardingIndexedCodec(new ShardingIndexedCodec.Configuration(inner, codecs, bytes, "end"))
                };
            }
            // The element type has no bearing on the geometry, and the model lacks three of ours.
            metadata = new ArrayMetadata(shape, DataType.INT8, grid, keys, 0, codecs, null, null, null);
        } catch (ZarrException e) {
            throw new DamagedDataException("invalid array metadata: " + e.getMessage(), e);
        }
    }

    /** Returns the path of a chunk below the array's directory, name by name. */
    String[] key(long[] cell) {
        // Zarr-Java gives no name to the only chunk of a Zarr 2 scalar.
        boolean unnamed = cell.length == 0 && metadata.chunkKeyEncoding instanceof V2ChunkKeyEncoding;
        return unnamed ? new String[] {"0"} : metadata.chunkKeyEncoding.encodeChunkKey(cell);
    }

    private static int[] toInts(long[] chunkShape) {
        int[] extents = new int[chunkShape.length];
        for (int axis = 0; axis < extents.length; axis++) {
            extents[axis] = Math.toIntExact(chunkShape[axis]);
        }
        return extents;
    }
}
