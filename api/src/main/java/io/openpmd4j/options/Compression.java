package io.openpmd4j.options;

import io.openpmd4j.error.MisuseException;
import java.io.Serializable;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Lossless compression, named the same way for all backends; each stores it in the form that its other readers know.
 *
 * @param algorithm the compressor
 * @param level higher is smaller and slower: 1 to 22 for zstd, 1 to 9 for the others, 0 for none
 * @param shuffle whether the bytes of the elements are regrouped first, which helps with floating-point data
 */
public record Compression(Algorithm algorithm, int level, boolean shuffle) implements Serializable {
    /** No compression. */
    public static final Compression NONE = new Compression(Algorithm.NONE, 0, false);

    /** The compressors. */
    public enum Algorithm {
        /** Bytes are stored as they are. */
        NONE,
        /** The algorithm of zlib and gzip, which every HDF5 reader has. */
        DEFLATE,
        /** Zstandard: smaller and faster than deflate. */
        ZSTD,
        /** LZ4: the fastest. */
        LZ4,
        /** bzip2: slow, but in nearly every ADIOS2 build. */
        BZIP2;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Checks that the algorithm has this level. */
    public Compression {
        int highest = algorithm == Algorithm.ZSTD ? 22 : 9;
        if (algorithm == Algorithm.NONE && (level != 0 || shuffle)) {
            throw new MisuseException("without compression there is no level and no shuffle");
        }
        if (algorithm != Algorithm.NONE && (level < 1 || level > highest)) {
            throw new MisuseException(algorithm + " has the levels 1 to " + highest + ", not " + level);
        }
    }

    /** Returns deflate with shuffle. */
    public static Compression deflate(int level) {
        return new Compression(Algorithm.DEFLATE, level, true);
    }

    /** Returns zstd with shuffle. */
    public static Compression zstd(int level) {
        return new Compression(Algorithm.ZSTD, level, true);
    }

    /** Parses {@code ALGORITHM[:LEVEL][:noshuffle]}, such as {@code zstd:3}. The default level is 1. */
    public static Compression parse(String text) {
        Matcher parts = Pattern.compile("(none)|(deflate|zstd|lz4|bzip2)(?::(\\d{1,3}))?(:noshuffle)?")
                .matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!parts.matches()) {
            throw new MisuseException("unknown compression '" + text
                    + "'; expected none, deflate, zstd, lz4 or bzip2, then optionally :LEVEL and :noshuffle");
        }
        if (parts.group(1) != null) {
            return NONE;
        }
        Algorithm algorithm = Algorithm.valueOf(parts.group(2).toUpperCase(Locale.ROOT));
        int level = parts.group(3) == null ? 1 : Integer.parseInt(parts.group(3));
        return new Compression(algorithm, level, parts.group(4) == null);
    }

    /** Returns the form that {@link #parse} reads. */
    @Override
    public String toString() {
        return algorithm == Algorithm.NONE ? "none" : algorithm + ":" + level + (shuffle ? "" : ":noshuffle");
    }
}
