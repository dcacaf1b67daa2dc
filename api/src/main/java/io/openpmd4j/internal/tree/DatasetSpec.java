package io.openpmd4j.internal.tree;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.options.Compression;

/**
 * How a dataset is to be stored. Only the shape changes after it is declared, and only if it is growable.
 *
 * @param shape the whole dataset, at offset 0; rank 0 is a single value, and an extent may be 0
 * @param growable whether any axis may still grow
 * @param chunks the chunk shape that the user asked for, of the dataset's rank; empty to let the format choose
 * @param shards likewise the shape of a file of chunks, for a format that has such files
 */
public record DatasetSpec(
        DataType type, Box shape, boolean growable, long[] chunks, long[] shards, Compression compression) {
    public DatasetSpec(DataType type, Box shape, boolean growable, long[] chunks, Compression compression) {
        this(type, shape, growable, chunks, new long[0], compression);
    }

    public DatasetSpec withShape(Box newShape) {
        return new DatasetSpec(type, newShape, growable, chunks, shards, compression);
    }

    public long byteCount() {
        return shape.count() * type.size();
    }

    public boolean compressed() {
        return compression.algorithm() != Compression.Algorithm.NONE;
    }
}
