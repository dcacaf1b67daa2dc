package io.openpmd4j.bp.internal;

import io.openpmd4j.bp.internal.sst.SstSettings;
import io.openpmd4j.internal.format.NearestCompression;
import io.openpmd4j.internal.settings.BackendSettings;
import io.openpmd4j.internal.settings.OptionValue;
import io.openpmd4j.options.Compression.Algorithm;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The section {@code adios2} of the options. */
public final class BpSettings implements BackendSettings {
    @Override
    public String backend() {
        return "adios2";
    }

    @Override
    public Map<String, List<String>> settings() {
        Map<String, List<String>> settings = new HashMap<>(SstSettings.CHOICES);
        settings.put("live_readers", SWITCH);
        return settings;
    }

    @Override
    public Set<String> openSettings() {
        return SstSettings.OPEN;
    }

    @Override
    public void check(String key, String value) {
        SstSettings.check(key, value);
    }

    @Override
    public Set<String> referenceKeys() {
        return Set.of(
                "engine.type",
                "engine.parameters",
                "attribute_writing_ranks",
                "engine.access_mode",
                "engine.preferred_flush_target",
                "engine.pretend_engine",
                "engine.treat_unsupported_engine_like",
                "engine.usesteps",
                "modifiable_attributes",
                "schema",
                "use_group_table",
                "use_span_based_put");
    }

    @Override
    public void readReferenceKey(OptionValue value, List<String> ignored, BiConsumer<String, String> set) {
        if (value.key().equals("adios2.engine.parameters")) {
            value.members().forEach((name, parameter) -> SstSettings.readParameter(name, parameter, ignored, set));
        } else if (!value.key().equals("adios2.engine.type")) {
            ignored.add(value.key());
        } else if (value.word().equals("sst")) {
            set.accept(SstSettings.REQUIRED, "true");
        } else if (List.of("bp3", "bp4").contains(value.word())) {
            ignored.add(value.key() + " (bp5 is written instead of " + value.word() + ")");
        } else if (!List.of("bp5", "file", "bpfile", "filestream").contains(value.word())) {
            throw value.unsupported("asks for the engine " + value + "; only bp5, file and sst are here");
        }
    }

    @Override
    public List<String> datasetKeys() {
        return List.of("operators", "shape");
    }

    @Override
    public @Nullable String compressionOf(String key, OptionValue operators, List<String> ignored) {
        if (!key.equals("operators")) {
            return null;
        }
        NearestCompression nearest = new NearestCompression(ignored);
        for (OptionValue operator : operators.items()) {
            OptionValue given = operator.members("type", "parameters").get("parameters");
            Map<String, OptionValue> parameters = given == null ? new HashMap<>() : given.members();
            OptionValue type = operator.required("type");
            switch (type.word()) {
                case "blosc", "blosc2" -> addBlosc(operator, parameters, nearest, ignored);
                case "bzip2" -> {
                    OptionValue blockSize = parameters.remove("blocksize100k");
                    nearest.choose(operator, Algorithm.BZIP2, blockSize == null ? 1 : blockSize.number(1, 9));
                }
                case "png" -> nearest.substitute(operator, "png", Algorithm.DEFLATE, 1);
                case "null", "none" -> {}
                case "zfp", "sz", "sz3", "mgard", "mgardplus", "libpressio", "sirius" ->
                    throw NearestCompression.lossy(operator, type.word());
                default -> throw type.wrong("blosc or bzip2");
            }
            parameters.values().forEach(rest -> ignored.add(rest.key()));
        }
        return nearest.result().toString();
    }

    /** Takes the parameters that it understands out of the map. The defaults are those of ADIOS2. */
    private static void addBlosc(
            OptionValue operator,
            Map<String, OptionValue> parameters,
            NearestCompression nearest,
            List<String> ignored) {
        OptionValue compressor = parameters.remove("compressor");
        OptionValue clevel = parameters.remove("clevel");
        OptionValue doShuffle = parameters.remove("doshuffle");
        String name = compressor == null
                ? "blosclz"
                : compressor.oneOf(NearestCompression.BLOSC_COMPRESSORS.toArray(String[]::new));
        long asked = clevel == null ? 1 : clevel.number(0, 9);
        if (List.of("lz4", "zlib", "zstd").contains(name)) {
            nearest.choose(operator, NearestCompression.forBlosc(name), asked);
        } else {
            nearest.substitute(operator, name, NearestCompression.forBlosc(name), asked);
        }
        String shuffle = doShuffle == null
                ? "blosc_shuffle"
                : doShuffle.oneOf("blosc_shuffle", "blosc_bitshuffle", "blosc_noshuffle");
        nearest.shuffleIf(!shuffle.equals("blosc_noshuffle"));
        if (doShuffle != null && shuffle.equals("blosc_bitshuffle")) {
            ignored.add(doShuffle.key() + " (byte shuffle is used instead of bit shuffle)");
        }
    }
}
