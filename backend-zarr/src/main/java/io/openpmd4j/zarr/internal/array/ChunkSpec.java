package io.openpmd4j.zarr.internal.array;

import io.openpmd4j.data.DataType;

/**
 * The chunks that a list of codecs encodes.
 *
 * @param outerShape the shape of what is cut into these chunks: the array, or a shard
 * @param shape the shape of one chunk, with the axes in the order of {@code outerShape}
 * @param axes the order in which the transpositions so far have left those axes
 * @param fill the fill value, little-endian
 */
record ChunkSpec(long[] outerShape, long[] shape, AxisOrder axes, DataType type, byte[] fill) {
    ChunkSpec withAxes(AxisOrder transposed) {
        return new ChunkSpec(outerShape, shape, transposed, type, fill);
    }

    /** Returns the chunks inside one of these, which is a shard. */
    ChunkSpec cutInto(long[] innerShape) {
        return new ChunkSpec(shape, innerShape, axes, type, fill);
    }
}
