package io.openpmd4j.options;

import com.google.common.primitives.Ints;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.options.Compression.Algorithm;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the compression that is nearest to one list of HDF5 filters or ADIOS2 operators, and reports what differs. */
final class CompressionKeys {
    private static final int DEFLATE = 1;
    private static final int SHUFFLE = 2;
    private static final int FLETCHER32 = 3;
    private static final int SZIP = 4;
    private static final int BZIP2 = 307;
    private static final int LZF = 32000;
    private static final int BLOSC = 32001;
    private static final int LZ4 = 32004;
    private static final int BITSHUFFLE = 32008;
    private static final int ZSTD = 32015;
    private static final int BLOSC2 = 32026;
    private static final Map<Integer, String> LOSSY_FILTERS =
            Map.of(5, "n-bit", 6, "scale-offset", 32013, "zfp", 32017, "sz", 32024, "sz3", 32028, "sperr");

    /** In the order of their numbers in the parameters of the HDF5 filter. */
    private static final List<String> BLOSC_COMPRESSORS = List.of("blosclz", "lz4", "lz4hc", "snappy", "zlib", "zstd");

    private final List<String> ignored;
    private Algorithm algorithm = Algorithm.NONE;
    private int level;
    private boolean shuffle;

    CompressionKeys(List<String> ignored) {
        this.ignored = ignored;
    }

    Compression ofFilters(OptionValue filters) {
        for (OptionValue filter : filters.items()) {
            OptionValue type = filter.members().get("type");
            if (type != null && type.oneOf("zlib", "by_id").equals("zlib")) {
                OptionValue aggression = filter.members("type", "aggression").get("aggression");
                choose(filter, Algorithm.DEFLATE, aggression == null ? 1 : aggression.number(0, 9));
            } else {
                addFilterById(filter);
            }
        }
        return result();
    }

    private void addFilterById(OptionValue filter) {
        Map<String, OptionValue> members = filter.members("type", "id", "flags", "cd_values");
        OptionValue flags = members.get("flags");
        if (flags != null) {
            flags.oneOf("mandatory", "optional");
        }
        OptionValue given = members.get("cd_values");
        long[] values = given == null ? new long[0] : given.numbers();
        int id = filter.required("id").intNumber();
        switch (id) {
            case DEFLATE -> choose(filter, Algorithm.DEFLATE, at(values, 0, 1));
            case SHUFFLE -> shuffle = true;
            case FLETCHER32 -> ignored.add(filter.key() + " (no checksum is written)");
            case BZIP2 -> choose(filter, Algorithm.BZIP2, at(values, 0, 9));
            case LZ4 -> choose(filter, Algorithm.LZ4, 1);
            case ZSTD -> choose(filter, Algorithm.ZSTD, at(values, 0, 0) == 0 ? 3 : Math.max(1, (int) values[0]));
            case SZIP -> substitute(filter, "szip", Algorithm.DEFLATE, 1);
            case LZF -> substitute(filter, "lzf", Algorithm.LZ4, 1);
            case BITSHUFFLE -> {
                shuffle = true;
                substitute(filter, "bitshuffle", at(values, 1, 2) == 3 ? Algorithm.ZSTD : Algorithm.LZ4, 1);
            }
            case BLOSC, BLOSC2 -> {
                long compressor = at(values, 6, 0);
                if (compressor < 0 || compressor >= BLOSC_COMPRESSORS.size()) {
                    throw filter.unsupported("asks for the Blosc compressor " + compressor + "; known are 0 to 5");
                }
                shuffle |= at(values, 5, 1) != 0;
                substitute(filter, "Blosc", nearest(BLOSC_COMPRESSORS.get((int) compressor)), at(values, 4, 5));
            }
            default ->
                throw LOSSY_FILTERS.containsKey(id)
                        ? lossy(filter, LOSSY_FILTERS.get(id))
                        : filter.unsupported("asks for the unknown filter " + id + "; use deflate, zstd, lz4 or bzip2");
        }
    }

    Compression ofOperators(OptionValue operators) {
        for (OptionValue operator : operators.items()) {
            OptionValue given = operator.members("type", "parameters").get("parameters");
            Map<String, OptionValue> parameters = given == null ? new HashMap<>() : given.members();
            OptionValue type = operator.required("type");
            switch (type.word()) {
                case "blosc", "blosc2" -> addBlosc(operator, parameters);
                case "bzip2" -> {
                    OptionValue blockSize = parameters.remove("blocksize100k");
                    choose(operator, Algorithm.BZIP2, blockSize == null ? 1 : blockSize.number(1, 9));
                }
                case "png" -> substitute(operator, "png", Algorithm.DEFLATE, 1);
                case "null", "none" -> {}
                case "zfp", "sz", "sz3", "mgard", "mgardplus", "libpressio", "sirius" ->
                    throw lossy(operator, type.word());
                default -> throw type.wrong("blosc or bzip2");
            }
            parameters.values().forEach(rest -> ignored.add(rest.key()));
        }
        return result();
    }

    /** Takes the parameters that it understands out of the map. The defaults are those of ADIOS2. */
    private void addBlosc(OptionValue operator, Map<String, OptionValue> parameters) {
        OptionValue compressor = parameters.remove("compressor");
        OptionValue clevel = parameters.remove("clevel");
        OptionValue doShuffle = parameters.remove("doshuffle");
        String name = compressor == null ? "blosclz" : compressor.oneOf(BLOSC_COMPRESSORS.toArray(String[]::new));
        long asked = clevel == null ? 1 : clevel.number(0, 9);
        if (List.of("lz4", "zlib", "zstd").contains(name)) {
            choose(operator, nearest(name), asked);
        } else {
            substitute(operator, name, nearest(name), asked);
        }
        shuffle = true;
        if (doShuffle != null) {
            shuffle = !doShuffle
                    .oneOf("blosc_shuffle", "blosc_bitshuffle", "blosc_noshuffle")
                    .equals("blosc_noshuffle");
            if (doShuffle.word().equals("blosc_bitshuffle")) {
                ignored.add(doShuffle.key() + " (byte shuffle is used instead of bit shuffle)");
            }
        }
    }

    private static Algorithm nearest(String bloscCompressor) {
        return switch (bloscCompressor) {
            case "zlib" -> Algorithm.DEFLATE;
            case "zstd" -> Algorithm.ZSTD;
            default -> Algorithm.LZ4;
        };
    }

    private void substitute(OptionValue entry, String asked, Algorithm nearest, long askedLevel) {
        if (choose(entry, nearest, askedLevel)) {
            ignored.add(entry.key() + " (" + nearest + " is used instead of " + asked + ")");
        }
    }

    /** Level 0 stands for no compression. */
    private boolean choose(OptionValue entry, Algorithm chosen, long askedLevel) {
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

    private Compression result() {
        return algorithm == Algorithm.NONE ? Compression.NONE : new Compression(algorithm, level, shuffle);
    }

    private static long at(long[] values, int index, long otherwise) {
        return index < values.length ? values[index] : otherwise;
    }

    private static UnsupportedFeatureException lossy(OptionValue entry, String name) {
        return entry.unsupported("asks for the lossy " + name + "; only lossless compression is here, such as zstd");
    }
}
