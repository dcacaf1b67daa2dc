package io.openpmd4j.hdf5.internal;

import io.openpmd4j.hdf5.internal.filter.Filters;
import io.openpmd4j.hdf5.internal.link.LinkedPaths;
import io.openpmd4j.internal.format.NearestCompression;
import io.openpmd4j.internal.settings.BackendSettings;
import io.openpmd4j.internal.settings.OptionValue;
import io.openpmd4j.options.Compression.Algorithm;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The section {@code hdf5} of openPMD-api's options. */
public final class Hdf5Settings implements BackendSettings {
    private static final Map<Integer, String> LOSSY_FILTERS =
            Map.of(5, "n-bit", 6, "scale-offset", 32013, "zfp", 32017, "sz", 32024, "sz3", 32028, "sperr");

    @Override
    public String backend() {
        return "hdf5";
    }

    @Override
    public Map<String, List<String>> settings() {
        return Map.of(LinkedPaths.SETTING, List.of(LinkedPaths.BELOW, LinkedPaths.ANYWHERE, LinkedPaths.NEVER));
    }

    @Override
    public Set<String> referenceKeys() {
        return Set.of("independent_stores", "vfd.ioc_selection", "vfd.stripe_count", "vfd.stripe_size", "vfd.type");
    }

    @Override
    public List<String> datasetKeys() {
        return List.of("permanent_filters");
    }

    @Override
    public String compressionOf(String key, OptionValue filters, List<String> ignored) {
        NearestCompression nearest = new NearestCompression(ignored);
        for (OptionValue filter : filters.items()) {
            OptionValue type = filter.members().get("type");
            if (type != null && type.oneOf("zlib", "by_id").equals("zlib")) {
                OptionValue aggression = filter.members("type", "aggression").get("aggression");
                nearest.choose(filter, Algorithm.DEFLATE, aggression == null ? 1 : aggression.number(0, 9));
            } else {
                addFilterById(filter, nearest);
            }
        }
        return nearest.result().toString();
    }

    @Override
    public boolean asksForChecksums(String key, OptionValue filters) {
        return filters.items().stream()
                .map(filter -> filter.members().get("id"))
                .anyMatch(id -> id != null && id.number() == Filters.FLETCHER32);
    }

    private static void addFilterById(OptionValue filter, NearestCompression nearest) {
        Map<String, OptionValue> members = filter.members("type", "id", "flags", "cd_values");
        OptionValue flags = members.get("flags");
        if (flags != null) {
            flags.oneOf("mandatory", "optional");
        }
        OptionValue given = members.get("cd_values");
        long[] values = given == null ? new long[0] : given.numbers();
        int id = filter.required("id").intNumber();
        switch (id) {
            case Filters.DEFLATE -> nearest.choose(filter, Algorithm.DEFLATE, at(values, 0, 1));
            case Filters.SHUFFLE -> nearest.shuffleIf(true);
            case Filters.FLETCHER32 -> {}
            case Filters.BZIP2 -> nearest.substitute(filter, "bzip2", Algorithm.DEFLATE, at(values, 0, 9));
            case Filters.LZ4 -> nearest.choose(filter, Algorithm.LZ4, 1);
            case Filters.ZSTD ->
                nearest.choose(filter, Algorithm.ZSTD, at(values, 0, 0) == 0 ? 3 : Math.max(1, (int) values[0]));
            case Filters.SZIP -> nearest.substitute(filter, "szip", Algorithm.DEFLATE, 1);
            case Filters.LZF -> nearest.substitute(filter, "lzf", Algorithm.LZ4, 1);
            case Filters.BITSHUFFLE -> {
                nearest.shuffleIf(true);
                nearest.substitute(filter, "bitshuffle", at(values, 1, 2) == 3 ? Algorithm.ZSTD : Algorithm.LZ4, 1);
            }
            case Filters.BLOSC, Filters.BLOSC2 -> {
                long compressor = at(values, 6, 0);
                if (compressor < 0 || compressor >= NearestCompression.BLOSC_COMPRESSORS.size()) {
                    throw filter.unsupported("asks for the Blosc compressor " + compressor + "; known are 0 to 5");
                }
                nearest.shuffleIf(at(values, 5, 1) != 0);
                nearest.substitute(
                        filter,
                        "Blosc",
                        NearestCompression.forBlosc(NearestCompression.BLOSC_COMPRESSORS.get((int) compressor)),
                        at(values, 4, 5));
            }
            default ->
                throw LOSSY_FILTERS.containsKey(id)
                        ? NearestCompression.lossy(filter, LOSSY_FILTERS.get(id))
                        : filter.unsupported("asks for the unknown filter " + id + "; use deflate, zstd or lz4");
        }
    }

    private static long at(long[] values, int index, long otherwise) {
        return index < values.length ? values[index] : otherwise;
    }
}
