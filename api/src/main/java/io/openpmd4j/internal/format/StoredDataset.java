package io.openpmd4j.internal.format;

import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.DatasetLayout;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.array.StringBox;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.KeptPart;
import io.openpmd4j.options.Compression;
import java.util.List;

/** A dataset in a container. */
public non-sealed interface StoredDataset extends StoredNode {
    DataType type();

    /** The whole dataset, at offset 0. */
    Box shape();

    /**
     * Returns the regions that are stored, clipped to the shape. Everything outside them reads as zero, so with another
     * fill value they cover the whole shape. Where two overlap, the later one holds.
     */
    List<Block> blocks();

    /** Returns whether the extremes of all blocks were taken by this library, which passes over NaN. */
    default boolean hasCertainExtremes() {
        return false;
    }

    DatasetLayout layout();

    /** Returns the compression that is nearest to the stored one. The dataset is not empty. */
    default Compression compression() {
        return Compression.NONE;
    }

    /** Returns the bytes that the elements take in storage. The dataset is not empty. */
    default long storedBytes() {
        long bytes = 0;
        for (Block block : blocks()) {
            bytes += block.box().count() * type().size();
        }
        return bytes;
    }

    /** Returns whether reading a region, which is inside the dataset and not empty, verifies all that is stored of it. */
    default boolean hasChecksums(Box region) {
        return false;
    }

    /** Sets every element of the slab, whose type is this dataset's and whose box is inside it and not empty. */
    void read(Slab target);

    /** Stands in for {@link #read} if the type is string. */
    default StringBox readStrings(Box box) {
        throw new IllegalArgumentException("a dataset of " + type() + " has no strings");
    }

    /** Returns the declaration with which an edit writes the dataset again, as nearly as it is stored, given the first box that it overwrites. */
    default DatasetSpec declaration(Box first) {
        DatasetLayout layout = layout();
        return new DatasetSpec(
                type(), shape(), false, layout.chunkShape(), layout.shardShape(), compression(), hasChecksums(shape()));
    }

    /** Returns what a dataset of such a {@link #declaration} can take over of some parts of the {@link #blocks}. */
    default List<KeptPart> reusable(DatasetSpec declared, List<Box> parts) {
        return List.of();
    }
}
