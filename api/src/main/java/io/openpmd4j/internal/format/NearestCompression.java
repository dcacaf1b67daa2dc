package io.openpmd4j.internal.format;

import com.google.common.primitives.Ints;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.settings.OptionValue;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.Compression.Algorithm;
import java.util.List;

/** Finds the compression that is nearest to what an option file of openPMD-api asks for, and notes what differs. */
public final class NearestCompression {
    /** In the order of Blosc's own numbers. */
    public static final List<String> BLOSC_COMPRESSORS = List.of("blosclz", "lz4", "lz4hc", "snappy", "zlib", "zstd");

    private final List<String> ignored;
    private Algorithm algorithm = Algorithm.NONE;
    private int level;
    private boolean shuffle;

    public NearestCompression(List<String> ignored) {
        this.ignored = ignored;
    }

    public void shuffleIf(boolean asked) {
        shuffle |= asked;
    }

    public static Algorithm forBlosc(String bloscCompressor) {
        return switch (bloscCompressor) {
            case "zlib" -> Algorithm.DEFLATE;
            case "zstd" -> Algorithm.ZSTD;
            default -> Algorithm.LZ4;
        };
    }

    /** Returns what stands in for a stored compressor, by any format's name for it. A level that it lacks becomes the nearest. */
    public static Compression ofStored(String compressor, long level, boolean shuffle) {
        Algorithm algorithm = switch (compressor) {
            case "zstd" -> Algorithm.ZSTD;
            case "lz4", "lz4hc", "blosclz", "snappy" -> Algorithm.LZ4;
            case "bzip2", "bz2" -> Algorithm.BZIP2;
            default -> Algorithm.DEFLATE;
        };
        return new Compression(
                algorithm, (int) Math.max(1, Math.min(algorithm == Algorithm.ZSTD ? 22 : 9, level)), shuffle);
    }

    public void substitute(OptionValue entry, String asked, Algorithm nearest, long askedLevel) {
        if (choose(entry, nearest, askedLevel)) {
            ignored.add(entry.key() + " (" + nearest + " is used instead of " + asked + ")");
        }
    }

    /** Level 0 stands for no compression. */
    public boolean choose(OptionValue entry, Algorithm chosen, long askedLevel) {
        if (askedLevel == 0) {
            return false;
        }
        if (algorithm != Algorithm.NONE) {
            ignored.add(entry.key() + " (only the first compressor is used)");
            return false;
        }
        algorithm = chosen;
        level = Ints.saturatedCast(askedLevel);
        return true;
    }

    public Compression result() {
        return algorithm == Algorithm.NONE ? Compression.NONE : new Compression(algorithm, level, shuffle);
    }

    public static UnsupportedFeatureException lossy(OptionValue entry, String name) {
        return entry.unsupported(
                "asks for the lossy " + name + ", which is not written; use max_error with a compression such as zstd");
    }
}
