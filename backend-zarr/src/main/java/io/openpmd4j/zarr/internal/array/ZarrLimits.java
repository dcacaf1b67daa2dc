package io.openpmd4j.zarr.internal.array;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.array.ChunkGrid;
import io.openpmd4j.internal.bulk.ChunkCache;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.options.Compression;
import io.openpmd4j.zarr.internal.document.Json;
import io.openpmd4j.zarr.internal.document.NodeDocument;
import io.openpmd4j.zarr.internal.document.TypeTable;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What a Zarr store cannot hold, or its other readers cannot open. */
public final class ZarrLimits implements Limits {
    /** Levels below the root of a store; an iteration is at level 2. */
    public static final int MAX_DEPTH = 128;

    private static final int MAX_NAME_BYTES = 255;
    private static final int MAX_CHUNKS_IN_SHARD = 1 << 16;

    @Override
    public void checkGroup(boolean inIteration, String path) {
        if (path.isEmpty()) {
            return;
        }
        for (String name : path.split("/", -1)) {
            String fault = faultOf(name);
            if (fault != null) {
                throw new UnsupportedFeatureException("Zarr cannot hold the name " + Json.quote(name) + ": " + fault
                        + "; choose another name, or another backend");
            }
        }
    }

    @Override
    public void checkDataset(boolean inIteration, String path, DatasetSpec spec) {
        checkGroup(inIteration, path);
        if (spec.type().partType() == DataType.LONG_DOUBLE) {
            throw new UnsupportedFeatureException("Zarr has no arrays of " + spec.type() + "; store "
                    + (spec.type().isComplex() ? DataType.COMPLEX128 : DataType.FLOAT64) + ", or use HDF5");
        }
        if (spec.compression().algorithm() == Compression.Algorithm.BZIP2) {
            throw new UnsupportedFeatureException("Zarr 3 has no bzip2 codec; use zstd, deflate or lz4");
        }
        if (spec.strings() != null && !spec.strings().latest().isUtf8()) {
            throw new UnsupportedFeatureException("strings in Zarr are UTF-8, and one is not; recode it, or use HDF5");
        }
        checkRank(spec.shape().rank());
        if (spec.shape().count() > 1L << 62) {
            throw new UnsupportedFeatureException("a Zarr array has at most 2^62 elements, not "
                    + spec.shape().count());
        }
        if (spec.chunks().length > 0 || spec.shards().length > 0) {
            Tiling tiling = Tiling.of(spec);
            long[] chunkShape = tiling.chunk();
            ArrayLayout.checkChunkShape(chunkShape);
            ArrayLayout.checkChunkShape(tiling.file());
            if (ChunkGrid.countOver(tiling.file(), chunkShape) > MAX_CHUNKS_IN_SHARD) {
                throw new UnsupportedFeatureException("a shard of " + Arrays.toString(tiling.file()) + " has over "
                        + MAX_CHUNKS_IN_SHARD + " chunks of " + Arrays.toString(chunkShape)
                        + "; choose smaller shards or larger chunks");
            }
            if (spec.encoded()) {
                ChunkCache.bytesOf(Box.whole(chunkShape), spec.type());
            }
        }
    }

    @Override
    public void checkAttribute(boolean inIteration, String path, String name, Attribute value) {
        if (name.equals(TypeTable.NAME)) {
            throw new UnsupportedFeatureException("in Zarr the attribute " + TypeTable.NAME
                    + " holds the types of the others; choose another name, or another backend");
        }
        checkRank(value.rank());
    }

    /** Returns whether a name can be the name of a child's directory, and of nothing else. */
    public static boolean staysInside(String name) {
        if (name.isEmpty() || name.equals(".") || name.equals("..") || name.indexOf('/') >= 0) {
            return false;
        }
        try {
            Path path = Path.of(name);
            return path.getNameCount() == 1 && path.getRoot() == null;
        } catch (InvalidPathException e) {
            return false;
        }
    }

    private static @Nullable String faultOf(String name) {
        if (NodeDocument.FILE_NAMES.contains(name)
                || name.startsWith("__")
                || name.replace(".", "").isEmpty()) {
            return "it reserves the names of its own files, names that start with __ and names of dots alone";
        } else if (name.indexOf('\\') >= 0) {
            return "zarr-python takes a backslash for a separator";
        } else if (name.getBytes(StandardCharsets.UTF_8).length > MAX_NAME_BYTES) {
            return "the name of a directory has at most " + MAX_NAME_BYTES + " bytes";
        }
        return staysInside(name) ? null : "no directory can be called so on this system and in this locale";
    }

    private static void checkRank(int rank) {
        if (rank > ArrayLayout.MAX_RANK) {
            throw new UnsupportedFeatureException(
                    "Zarr's readers take at most " + ArrayLayout.MAX_RANK + " axes, not " + rank + "; merge some");
        }
    }
}
