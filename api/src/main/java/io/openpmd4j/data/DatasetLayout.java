package io.openpmd4j.data;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How the elements of a dataset lie in its file. */
public final class DatasetLayout {
    private final Kind kind;
    private final long[] chunkShape;
    private final long[] shardShape;
    private final List<String> codecs;

    /** The ways to store elements. */
    public enum Kind {
        /** One value stands for all elements. */
        CONSTANT,
        /** One run of bytes, in row-major order. */
        CONTIGUOUS,
        /** A regular grid of chunks. */
        CHUNKED,
        /** Boxes of any shape, which {@code Dataset.blocks} lists. */
        BLOCKS,
        /** Values in a text file, or strings among a file's metadata. */
        TEXT
    }

    /** Makes a layout. A shape is empty where there are no chunks, or no shards. */
    public DatasetLayout(Kind kind, long[] chunkShape, long[] shardShape, List<String> codecs) {
        this.kind = kind;
        this.chunkShape = chunkShape.clone();
        this.shardShape = shardShape.clone();
        this.codecs = List.copyOf(codecs);
    }

    /** Returns a layout without chunks. */
    public static DatasetLayout of(Kind kind, String... codecs) {
        return new DatasetLayout(kind, new long[0], new long[0], List.of(codecs));
    }

    /** Returns the way in which the elements are stored. */
    public Kind kind() {
        return kind;
    }

    /** Returns the shape of a chunk, which is the least that a load must decode; empty if there are no chunks. */
    public long[] chunkShape() {
        return chunkShape.clone();
    }

    /** Returns the shape of a shard, which is a file of several chunks; empty if there are no shards. */
    public long[] shardShape() {
        return shardShape.clone();
    }

    /** Returns the filters, compressors and checksums by the format's names for them, in the order of writing. */
    public List<String> codecs() {
        return codecs;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DatasetLayout that
                && kind == that.kind
                && Arrays.equals(chunkShape, that.chunkShape)
                && Arrays.equals(shardShape, that.shardShape)
                && codecs.equals(that.codecs);
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind.name(), Arrays.hashCode(chunkShape), Arrays.hashCode(shardShape), codecs);
    }

    @Override
    public String toString() {
        return (chunkShape.length == 0
                        ? kind.name().toLowerCase(Locale.ROOT)
                        : "chunks of " + Arrays.toString(chunkShape))
                + (shardShape.length == 0 ? "" : " in shards of " + Arrays.toString(shardShape))
                + (codecs.isEmpty() ? "" : ", " + String.join(" + ", codecs));
    }
}
