package io.openpmd4j.hdf5.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;
import io.openpmd4j.internal.bulk.ChunkCache;
import io.openpmd4j.internal.format.Limits;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.options.Compression;
import java.util.Arrays;
import java.util.List;

/** What an HDF5 file cannot hold. */
public final class Hdf5Limits implements Limits {
    public static final Limits INSTANCE = new Hdf5Limits();

    /** A name shares a header message of 64 KiB with a few other fields. */
    private static final int MAX_NAME_BYTES = 65_000;

    private static final long MAX_BLOCK_BYTES = 1 << 30;

    private Hdf5Limits() {}

    @Override
    public void checkGroup(boolean inIteration, String path) {
        if (path.indexOf('\0') >= 0 || path.length() > MAX_NAME_BYTES / 3) {
            for (String name : path.split("/", -1)) {
                checkName(name);
            }
        }
    }

    @Override
    public void checkDataset(boolean inIteration, String path, DatasetSpec spec) {
        checkGroup(inIteration, path);
        checkRank(spec.shape().rank());
        if (!Hdf5File.holdsExtent(spec.shape().extent())) {
            throw new UnsupportedFeatureException(
                    "a dataset in HDF5 has under 2^57 elements, so not " + spec.shape() + "; use BP or Zarr");
        }
        if (spec.holdsStrings()) {
            if (spec.strings() != null && spec.strings().latest().hasNul()) {
                throw new UnsupportedFeatureException(
                        "a string has a NUL, where HDF5 ends it; store its bytes as uint8");
            }
            return;
        }
        if (spec.compression().algorithm() == Compression.Algorithm.BZIP2) {
            throw new UnsupportedFeatureException("HDF5 files are not written with bzip2; use deflate, zstd or lz4");
        }
        if (spec.chunks().length > 0) {
            double bytes = spec.type().size();
            for (long extent : Datasets.requestedChunk(spec)) {
                bytes *= (double) extent;
            }
            if (bytes > (double) MAX_BLOCK_BYTES) {
                throw new UnsupportedFeatureException("an HDF5 chunk of " + Arrays.toString(spec.chunks()) + " "
                        + spec.type() + " elements is over the limit of 1 GiB; choose smaller chunks");
            }
            if (spec.encoded()) {
                // Refuses a chunk that the heap could not hold while it is compressed.
                ChunkCache.bytesOf(Box.whole(Datasets.requestedChunk(spec)), spec.type());
            }
        }
    }

    @Override
    public void checkAttribute(boolean inIteration, String path, String name, Attribute value) {
        checkName(name);
        checkRank(value.rank());
        long elementBytes = value.type().size();
        if (value.type() == DataType.STRING) {
            List<byte[]> texts = value.textBytes();
            elementBytes = Attributes.fieldSize(texts);
            for (byte[] text : texts) {
                checkText(name, text);
            }
        }
        if (elementBytes * value.count() > MAX_BLOCK_BYTES) {
            throw new UnsupportedFeatureException("the attribute '" + name + "' would take "
                    + elementBytes * value.count() + " bytes in HDF5, and the limit is 1 GiB; store it as a dataset");
        }
    }

    private static void checkText(String name, byte[] text) {
        for (byte letter : text) {
            if (letter == 0) {
                throw new UnsupportedFeatureException("the text of the attribute '" + name
                        + "' has a NUL, where HDF5 ends a string; store its bytes as uint8");
            }
        }
    }

    private static void checkName(String name) {
        if (name.isEmpty() || name.indexOf('\0') >= 0) {
            throw new UnsupportedFeatureException("an HDF5 name cannot be empty or have a NUL, as '"
                    + name.replace("\0", "\\0") + "' does; choose another name");
        }
        if (name.length() > MAX_NAME_BYTES / 3 && name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            throw new UnsupportedFeatureException("an HDF5 name can have " + MAX_NAME_BYTES + " bytes, not "
                    + name.getBytes(UTF_8).length + "; choose a shorter one");
        }
    }

    private static void checkRank(int rank) {
        if (rank > Dataspaces.MAX_RANK) {
            throw new UnsupportedFeatureException(
                    "HDF5 arrays can have " + Dataspaces.MAX_RANK + " axes, not " + rank + "; join some of them");
        }
    }
}
