package io.openpmd4j.hdf5.internal.filter;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.codec.Codec;
import io.openpmd4j.internal.codec.Codecs;
import io.openpmd4j.internal.codec.Decoder;
import io.openpmd4j.internal.codec.Zfp;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Finds filters by their HDF5 ids. "Client values" are the parameters that a file stores with a filter. */
public final class Filters {
    /** Client values: the level. */
    public static final int DEFLATE = 1;

    /** Client values: the bytes in an element. */
    public static final int SHUFFLE = 2;

    public static final int FLETCHER32 = 3;
    public static final int SZIP = 4;
    public static final int N_BIT = 5;
    public static final int SCALE_OFFSET = 6;

    /** Client values: the level. */
    public static final int BZIP2 = 307;

    public static final int LZF = 32000;
    public static final int BLOSC = 32001;

    /** Client values: the bytes in a block; none or 0 for the whole chunk. */
    public static final int LZ4 = 32004;

    public static final int BITSHUFFLE = 32008;

    /** Client values: versions, and then a zfp header. */
    public static final int ZFP = 32013;

    /** Client values: the level. */
    public static final int ZSTD = 32015;

    public static final int BLOSC2 = 32026;

    private Filters() {}

    /**
     * Returns the codec of a built-in filter, or else of one that the user has registered with jhdf. All decode; those
     * that are no {@link Decoder} also encode.
     *
     * @throws UnsupportedFeatureException if the filter is neither built in nor registered
     */
    public static Codec codec(int id, int... clientValues) {
        int first = clientValues.length > 0 ? clientValues[0] : 0;
        return switch (id) {
            case DEFLATE -> Codecs.zlib(Math.max(0, Math.min(9, first)));
            case SHUFFLE -> Codecs.shuffle(elementBytes(first, "shuffle"));
            case FLETCHER32 -> new Fletcher32();
            case BZIP2 -> Codecs.bzip2(first >= 1 && first <= 9 ? first : 9);
            case LZF -> new Lzf();
            case BLOSC -> Codecs.blosc();
            case LZ4 -> new Lz4Blocks(first);
            case BITSHUFFLE -> new BitShuffleBlocks(clientValues);
            case ZSTD -> Codecs.zstd(first);
            case SZIP -> new Szip(clientValues);
            case N_BIT -> new NBit(clientValues);
            case SCALE_OFFSET -> new ScaleOffset(clientValues);
            case ZFP -> zfp(clientValues);
            case BLOSC2 -> new Blosc2Frame();
            default -> RegisteredFilter.find(id, nameOf(id), clientValues);
        };
    }

    /** Returns a bound on the bytes that one encoded byte can decode to. */
    public static int maxExpansion(int id) {
        return switch (id) {
            case SHUFFLE, FLETCHER32 -> 1;
            case LZF -> 88;
            case LZ4 -> 255;
            case DEFLATE -> 1032;
            case BZIP2 -> 1 << 22;
            // A zstd block of 4 bytes can repeat one byte 2^17 times, and Blosc and bitshuffle may use zstd.
            case ZSTD, BLOSC, BITSHUFFLE -> 1 << 15;
            case N_BIT -> Long.SIZE;
            // One bit stands for 256 doubles that are zero, and 11 bits for 64 blocks of szip.
            case ZFP, SZIP -> 1 << 14;
            // The others may store a whole chunk of equal values in a few bytes.
            default -> Integer.MAX_VALUE;
        };
    }

    private static Codec zfp(int[] clientValues) {
        requireValues(clientValues, 4, "zfp");
        ByteBuffer values =
                ByteBuffer.allocate(Integer.BYTES * clientValues.length).order(ByteOrder.LITTLE_ENDIAN);
        values.asIntBuffer().put(clientValues);
        return Zfp.ofHeader(values.position(Integer.BYTES));
    }

    static void requireValues(int[] clientValues, int count, String filter) {
        if (clientValues.length < count) {
            throw invalidValues(clientValues, filter);
        }
    }

    static DamagedDataException invalidValues(int[] clientValues, String filter) {
        int[] first = Arrays.copyOf(clientValues, Math.min(clientValues.length, 20));
        return new DamagedDataException("the " + filter + " filter has the parameters " + Arrays.toString(first));
    }

    static int elementBytes(int clientValue, String filter) {
        if (clientValue < 1) {
            throw new DamagedDataException("the " + filter + " filter has elements of " + clientValue + " bytes");
        }
        return clientValue;
    }

    public static String nameOf(int id) {
        return switch (id) {
            case DEFLATE -> "deflate";
            case SHUFFLE -> "shuffle";
            case FLETCHER32 -> "fletcher32";
            case BZIP2 -> "bzip2";
            case LZF -> "lzf";
            case BLOSC -> "blosc";
            case LZ4 -> "lz4";
            case BITSHUFFLE -> "bitshuffle";
            case ZSTD -> "zstd";
            case SZIP -> "szip";
            case N_BIT -> "n-bit";
            case SCALE_OFFSET -> "scale-offset";
            case ZFP -> "zfp";
            case BLOSC2 -> "blosc2";
            case 305 -> "LZO (305)";
            case 32017 -> "SZ (32017)";
            case 32024 -> "SZ3 (32024)";
            case 32028 -> "SPERR (32028)";
            default -> Integer.toString(id);
        };
    }
}
