package io.openpmd4j.options;

import static java.util.Map.entry;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;

/** Makes options of a parsed tree. The keys of single backends are in {@link Settings}. */
final class OptionKeys {
    private static final List<String> BACKENDS = List.of("hdf5", "adios2", "zarr", "json", "toml");

    /** The keys that stand for one {@code with} method each. */
    private static final Map<String, BiFunction<Options, OptionValue, Options>> PLAIN = Map.ofEntries(
            entry("backend", (options, value) -> options.withBackend(value.oneOf(BACKENDS.toArray(String[]::new)))),
            entry("background", (options, value) -> options.withBackground(value.flag())),
            entry("batch", (options, value) -> options.withBatch(value.intNumber())),
            entry("buffer_bytes", (options, value) -> options.withBufferBytes(value.number())),
            entry("durability", (options, value) -> options.withDurability(constant(Durability.class, value))),
            entry("encoding", (options, value) -> options.withEncoding(constant(Encoding.class, value))),
            entry("flush_on_exit", (options, value) -> options.withFlushOnExit(value.flag())),
            entry("iteration_encoding", (options, value) -> options.withEncoding(iterationEncoding(value))),
            entry("overwrite", (options, value) -> options.withOverwrite(value.flag())),
            entry("plain_tree", (options, value) -> options.withPlainTree(value.flag())),
            entry("statistics_directory", (options, value) -> options.withStatisticsDirectory(Path.of(value.text()))),
            entry("rank", (options, value) -> options.withRank(Rank.parse(value.word()))),
            entry("rank_timeout", (options, value) -> options.withRankTimeout(Duration.ofSeconds(value.number()))),
            entry("threads", (options, value) -> options.withThreads(value.intNumber())));

    /** openPMD-api's keys for what has no counterpart here. */
    private static final Set<String> IGNORED = Set.of(
            "adios2.attribute_writing_ranks",
            "adios2.engine.access_mode",
            "adios2.engine.preferred_flush_target",
            "adios2.engine.pretend_engine",
            "adios2.engine.treat_unsupported_engine_like",
            "adios2.engine.usesteps",
            "adios2.modifiable_attributes",
            "adios2.schema",
            "adios2.use_group_table",
            "adios2.use_span_based_put",
            "defer_iteration_parsing",
            "dont_warn_unused_keys",
            "hdf5.independent_stores",
            "hdf5.vfd.ioc_selection",
            "hdf5.vfd.stripe_count",
            "hdf5.vfd.stripe_size",
            "hdf5.vfd.type",
            "hint_lazy_parsing_timeout",
            "rank_table",
            "verify_homogeneous_extents");

    private static final String RESIZABLE = "resizable";
    private static final String DATASET = "dataset";
    private static final String ENGINE_TYPE = "adios2.engine.type";
    private static final String ENGINE_PARAMETERS = "adios2.engine.parameters";

    private final List<String> ignored = new ArrayList<>();
    private final List<DatasetRule> rules = new ArrayList<>();
    private final Set<String> known = new TreeSet<>(List.of(RESIZABLE, DATASET, ENGINE_TYPE, ENGINE_PARAMETERS));
    private Options options = Options.defaults();

    private OptionKeys() {
        known.addAll(PLAIN.keySet());
        known.addAll(IGNORED);
        known.addAll(Settings.VALUES.keySet());
        BACKENDS.forEach(backend -> known.add(backend + "." + DATASET));
    }

    static Options read(OptionValue tree) {
        OptionKeys keys = new OptionKeys();
        tree.members().values().forEach(keys::visit);
        Options options = keys.options.withIgnoredKeys(keys.ignored);
        for (DatasetRule rule : keys.rules) {
            options = options.withRule(rule);
        }
        return options;
    }

    private void visit(OptionValue value) {
        String key = value.key();
        BiFunction<Options, OptionValue, Options> plain = PLAIN.get(key);
        if (plain != null) {
            options = value.as(given -> plain.apply(options, given));
        } else if (Settings.VALUES.containsKey(key)) {
            set(key, value);
        } else if (IGNORED.contains(key)) {
            ignored.add(key);
        } else if (known.contains(key)) {
            visitSpecial(key, value);
        } else if (known.stream().anyMatch(longer -> longer.startsWith(key + "."))) {
            value.members().values().forEach(this::visit);
        } else {
            Set<String> candidates = new TreeSet<>(known);
            known.forEach(longer -> candidates.addAll(sectionsOf(longer)));
            DatasetKeys.COMMON.forEach(name -> candidates.add(DATASET + "." + name));
            throw value.unknown(key, candidates);
        }
    }

    private void visitSpecial(String key, OptionValue value) {
        switch (key) {
            // What is said of all datasets or all backends yields to what is said of some, whatever the order.
            case RESIZABLE ->
                options = options.withDatasets(DatasetOptions.defaults().withResizable(value.flag()));
            case DATASET -> rules.add(0, new DatasetKeys(null, ignored, this::set).read(value));
            case ENGINE_PARAMETERS -> value.members().values().forEach(parameter -> ignored.add(parameter.key()));
            case ENGINE_TYPE -> checkEngine(value);
            default -> rules.add(new DatasetKeys(key.substring(0, key.indexOf('.')), ignored, this::set).read(value));
        }
    }

    private void set(String setting, OptionValue value) {
        options = options.withSetting(
                setting, value.oneOf(Settings.valuesOf(setting).toArray(String[]::new)));
    }

    private void checkEngine(OptionValue value) {
        switch (value.word()) {
            case "bp5", "file", "bpfile", "filestream" -> {}
            case "bp3", "bp4" -> ignored.add(value.key() + " (bp5 is written instead of " + value.word() + ")");
            default -> throw value.unsupported("asks for the engine " + value.node() + "; only bp5 and file are here");
        }
    }

    private static List<String> sectionsOf(String key) {
        List<String> sections = new ArrayList<>();
        for (int dot = key.indexOf('.'); dot >= 0; dot = key.indexOf('.', dot + 1)) {
            sections.add(key.substring(0, dot));
        }
        return sections;
    }

    private static Encoding iterationEncoding(OptionValue value) {
        String word = value.oneOf("file_based", "group_based", "variable_based");
        return Encoding.valueOf(word.substring(0, word.indexOf('_')).toUpperCase(Locale.ROOT));
    }

    private static <E extends Enum<E>> E constant(Class<E> type, OptionValue value) {
        String[] words = Arrays.stream(type.getEnumConstants())
                .map(constant -> constant.name().toLowerCase(Locale.ROOT))
                .toArray(String[]::new);
        return Enum.valueOf(type, value.oneOf(words).toUpperCase(Locale.ROOT));
    }
}
