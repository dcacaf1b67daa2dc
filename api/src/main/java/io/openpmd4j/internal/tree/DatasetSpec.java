package io.openpmd4j.internal.tree;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.array.StringBox;
import io.openpmd4j.options.Compression;
import org.jspecify.annotations.Nullable;

/**
 * How a dataset is to be stored. Only its strings change after it is declared, and its shape if it is growable.
 *
 * @param shape the whole dataset, at offset 0; rank 0 is a single value, and an extent may be 0
 * @param growable whether any axis may still grow
 * @param chunks the chunk shape that the user asked for, of the dataset's rank; empty to let the format choose
 * @param shards likewise the shape of a file of chunks, for a format that has such files
 * @param checksums whether each chunk or block gets a checksum
 * @param strings the values of a dataset of strings, for which a format gets no pieces; null for numbers
 */
public record DatasetSpec(
        DataType type,
        Box shape,
        boolean growable,
        long[] chunks,
        long[] shards,
        Compression compression,
        boolean checksums,
        @Nullable StoredStrings strings) {
    public DatasetSpec(
            DataType type,
            Box shape,
            boolean growable,
            long[] chunks,
            long[] shards,
            Compression compression,
            boolean checksums) {
        this(type, shape, growable, chunks, shards, compression, checksums, null);
    }

    /** Has checksums if it is compressed. */
    public DatasetSpec(DataType type, Box shape, boolean growable, long[] chunks, Compression compression) {
        this(
                type,
                shape,
                growable,
                chunks,
                new long[0],
                compression,
                compression.algorithm() != Compression.Algorithm.NONE);
    }

    /** Declares a dataset of empty strings. Those are never compressed, a format chooses their chunks, and only Zarr has checksums for them. */
    public static DatasetSpec ofStrings(Box shape, boolean growable, boolean checksums) {
        return new DatasetSpec(
                DataType.STRING,
                shape,
                growable,
                new long[0],
                new long[0],
                Compression.NONE,
                checksums,
                StoredStrings.NONE);
    }

    public DatasetSpec withShape(Box newShape) {
        return new DatasetSpec(type, newShape, growable, chunks, shards, compression, checksums, strings);
    }

    /** Returns the declaration after a store, whose box is inside the shape. */
    public DatasetSpec withStrings(StringBox stored) {
        return new DatasetSpec(
                type,
                shape,
                growable,
                chunks,
                shards,
                compression,
                checksums,
                requireNonNull(strings).with(stored, shape));
    }

    public boolean holdsStrings() {
        return type == DataType.STRING;
    }

    /** Returns every element of a dataset of strings. */
    public StringBox allStrings() {
        return requireNonNull(strings).all(shape);
    }

    public long byteCount() {
        return strings != null ? strings.byteCount() : shape.count() * type.size();
    }

    public boolean compressed() {
        return compression.algorithm() != Compression.Algorithm.NONE;
    }

    /** Whether a chunk is written and read only as a whole, because it is compressed or has a checksum. */
    public boolean encoded() {
        return checksums || compressed();
    }
}
