package io.openpmd4j.options;

import io.openpmd4j.error.MisuseException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a dataset is stored. Immutable; whatever is left unset is taken from the options of the series. */
public final class DatasetOptions implements Serializable {
    private static final long serialVersionUID = 1;
    private static final DatasetOptions DEFAULTS = new DatasetOptions(null, null, null, null, null, null);

    /** Null if unset. */
    private final @Nullable Compression compression;
    /** Null if unset. */
    private final long @Nullable [] chunks;

    /** Null if unset. */
    private final long @Nullable [] shards;
    /** Null if unset. */
    private final @Nullable Boolean resizable;
    /** Null if unset. */
    private final @Nullable ErrorBound maxError;
    /** Null if unset. */
    private final @Nullable Boolean checksums;

    private DatasetOptions(
            @Nullable Compression compression,
            long @Nullable [] chunks,
            long @Nullable [] shards,
            @Nullable Boolean resizable,
            @Nullable ErrorBound maxError,
            @Nullable Boolean checksums) {
        this.maxError = maxError;
        this.checksums = checksums;
        this.shards = shards;
        this.compression = compression;
        this.chunks = chunks;
        this.resizable = resizable;
    }

    /** Returns options that set nothing. */
    public static DatasetOptions defaults() {
        return DEFAULTS;
    }

    /** Returns these options with a compression. */
    public DatasetOptions withCompression(Compression value) {
        return new DatasetOptions(value, chunks, shards, resizable, maxError, checksums);
    }

    /**
     * Returns these options with a chunk shape, for the backends that have chunks. It applies to datasets of the same
     * rank. With no argument the backend chooses.
     */
    public DatasetOptions withChunks(long... shape) {
        return new DatasetOptions(compression, positive("chunk", shape), shards, resizable, maxError, checksums);
    }

    /**
     * Returns these options with a shard shape: Zarr then stores the chunks of each such box in one file. It applies to the
     * datasets of iterations that have the same rank, and is rounded up to whole chunks. The chunk shape itself turns shards
     * off. With no argument there are shards wherever small chunks would make many files.
     */
    public DatasetOptions withShards(long... shape) {
        return new DatasetOptions(compression, chunks, positive("shard", shape), resizable, maxError, checksums);
    }

    /** Returns these options with the dataset able to grow. A dataset declared with an extent of 0 always can. */
    public DatasetOptions withResizable(boolean value) {
        return new DatasetOptions(compression, chunks, shards, value, maxError, checksums);
    }

    /**
     * Returns these options with values rounded to within a bound, so that they compress well. The caller's arrays stay as they
     * are. In the options of a series it applies to the datasets of iterations, and to the positions, weights, ids and patches
     * of particles only if the expression that selects them has the record's name.
     */
    public DatasetOptions withMaxError(ErrorBound bound) {
        return new DatasetOptions(compression, chunks, shards, resizable, bound, checksums);
    }

    DatasetOptions withoutMaxError() {
        return new DatasetOptions(compression, chunks, shards, resizable, null, checksums);
    }

    /** Returns these options with or without checksums, which every load verifies. By default compressed data has them. */
    public DatasetOptions withChecksums(boolean value) {
        return new DatasetOptions(compression, chunks, shards, resizable, maxError, value);
    }

    /** Returns these options, with what they leave unset taken from {@code fallback}. */
    public DatasetOptions orElse(DatasetOptions fallback) {
        return new DatasetOptions(
                compression != null ? compression : fallback.compression,
                chunks != null ? chunks : fallback.chunks,
                shards != null ? shards : fallback.shards,
                resizable != null ? resizable : fallback.resizable,
                maxError != null ? maxError : fallback.maxError,
                checksums != null ? checksums : fallback.checksums);
    }

    /** Returns the compression; none by default. */
    public Compression compression() {
        return compression != null ? compression : Compression.NONE;
    }

    /** Returns the chunk shape; empty if the backend chooses. */
    public long[] chunks() {
        return chunks != null ? chunks.clone() : new long[0];
    }

    /** Returns the shard shape; empty if the backend chooses. */
    public long[] shards() {
        return shards != null ? shards.clone() : new long[0];
    }

    /** Returns whether the dataset was asked to be able to grow. */
    public boolean resizable() {
        return resizable != null && resizable;
    }

    /** Returns the bound on the error, if one was given. */
    public Optional<ErrorBound> maxError() {
        return Optional.ofNullable(maxError);
    }

    /** Returns whether checksums are written; by default, whether there is a compression. */
    public boolean checksums() {
        return checksums != null ? checksums : compression().algorithm() != Compression.Algorithm.NONE;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof DatasetOptions that && toString().equals(that.toString());
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    /** Returns what is set, such as {@code {compression=zstd:1, chunks=[64, 64]}}. */
    @Override
    public String toString() {
        Map<String, @Nullable Object> set = new LinkedHashMap<>();
        set.put("compression", compression);
        set.put("chunks", chunks == null ? null : Arrays.toString(chunks));
        set.put("shards", shards == null ? null : Arrays.toString(shards));
        set.put("resizable", resizable);
        set.put("max_error", maxError);
        set.put("checksums", checksums);
        set.values().removeIf(Objects::isNull);
        return set.toString();
    }

    private static long[] positive(String what, long[] shape) {
        if (Arrays.stream(shape).anyMatch(extent -> extent < 1)) {
            throw new MisuseException(what + " extents must be positive, but are " + Arrays.toString(shape));
        }
        return shape.clone();
    }
}
