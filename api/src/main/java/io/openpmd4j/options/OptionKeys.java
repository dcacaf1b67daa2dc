package io.openpmd4j.options;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;

import io.openpmd4j.internal.settings.Artifacts;
import io.openpmd4j.internal.settings.BackendSettings;
import io.openpmd4j.internal.settings.OptionValue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;

/** Makes options of a parsed tree. The keys of single backends come from {@link Settings}. */
final class OptionKeys {

    /** The keys that stand for one {@code with} method each. */
    private static final Map<String, BiFunction<Options, OptionValue, Options>> PLAIN = Map.ofEntries(
            entry(
                    "backend",
                    (options, value) ->
                            options.withBackend(value.oneOf(Artifacts.backends().toArray(String[]::new)))),
            entry("background", (options, value) -> options.withBackground(value.flag())),
            entry("batch", (options, value) -> options.withBatch(value.intNumber())),
            entry("buffer_bytes", (options, value) -> options.withBufferBytes(value.number())),
            entry("durability", (options, value) -> options.withDurability(constant(Durability.class, value))),
            entry("encoding", (options, value) -> options.withEncoding(constant(Encoding.class, value))),
            entry("flush_on_exit", (options, value) -> options.withFlushOnExit(value.flag())),
            entry("iteration_encoding", (options, value) -> options.withEncoding(iterationEncoding(value))),
            entry("mapping", (options, value) -> options.withMapping(value.flag())),
            entry("overwrite", (options, value) -> options.withOverwrite(value.flag())),
            entry("plain_tree", (options, value) -> options.withPlainTree(value.flag())),
            entry("statistics_directory", (options, value) -> options.withStatisticsDirectory(value.path())),
            entry("rank", (options, value) -> options.withRank(Rank.parse(value.word()))),
            entry("rank_table", (options, value) -> {
                // openPMD-api's three ways to ask, which give the same name on the usual systems.
                value.oneOf("hostname", "posix_hostname", "mpi_processor_name");
                return options.withRankTable(Rank.hostName());
            }),
            entry("rank_timeout", (options, value) -> options.withRankTimeout(Duration.ofSeconds(value.number()))),
            storage("retries", (storage, value) -> storage.withRetries(value.intNumber())),
            storage("s3_anonymous", (storage, value) -> storage.withS3Anonymous(value.flag())),
            storage("s3_endpoint", (storage, value) -> storage.withS3Endpoint(value.text())),
            storage("s3_region", (storage, value) -> storage.withS3Region(value.text())),
            storage("spool_bytes", (storage, value) -> storage.withSpoolBytes(value.number())),
            storage("spool_directory", (storage, value) -> storage.withSpoolDirectory(value.path())),
            storage("timeout", (storage, value) -> storage.withTimeout(Duration.ofSeconds(value.number()))),
            entry("strict", (options, value) -> options.withStrict(value.flag())),
            entry("threads", (options, value) -> options.withThreads(value.intNumber())));

    /** openPMD-api's keys for what has no counterpart here. */
    private static final Set<String> IGNORED =
            Set.of("defer_iteration_parsing", "hint_lazy_parsing_timeout", "verify_homogeneous_extents");

    private static final String RESIZABLE = "resizable";
    private static final String DATASET = "dataset";

    private final List<String> ignored = new ArrayList<>();
    private final List<DatasetRule> rules = new ArrayList<>();
    private final Set<String> known = new TreeSet<>(List.of(RESIZABLE, DATASET));
    private Options options = Options.defaults();

    private OptionKeys() {
        known.addAll(PLAIN.keySet());
        known.addAll(IGNORED);
        known.addAll(Settings.VALUES.keySet());
        Settings.PRESENT.forEach((name, backend) -> {
            known.add(name + "." + DATASET);
            backend.referenceKeys().forEach(key -> known.add(name + "." + key));
        });
    }

    static Options read(OptionValue tree) {
        OptionKeys keys = new OptionKeys();
        keys.visitAll(tree);
        Options options = keys.options.withIgnoredKeys(keys.ignored);
        for (DatasetRule rule : keys.rules) {
            options = options.withRule(rule);
        }
        return options;
    }

    private void visitAll(OptionValue section) {
        section.members().forEach((name, value) -> visit(value, section.excuses(name)));
    }

    private void visit(OptionValue value, boolean excused) {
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
            visitAll(value);
        } else if (!excused && !Settings.isOfAbsentBackend(key)) {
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
            default -> {
                BackendSettings backend = requireNonNull(Settings.PRESENT.get(Settings.sectionOf(key)));
                if (key.equals(backend.backend() + "." + DATASET)) {
                    rules.add(new DatasetKeys(backend, ignored, this::set).read(value));
                } else {
                    backend.readReferenceKey(
                            value, ignored, (setting, text) -> options = options.withSetting(setting, text));
                }
            }
        }
    }

    private void set(String setting, OptionValue value) {
        List<String> choices = requireNonNull(Settings.VALUES.get(setting));
        String text = choices.isEmpty() ? value.text() : value.oneOf(choices.toArray(String[]::new));
        options = value.as(given -> options.withSetting(setting, text));
    }

    private static Map.Entry<String, BiFunction<Options, OptionValue, Options>> storage(
            String key, BiFunction<StorageOptions, OptionValue, StorageOptions> set) {
        return entry("storage." + key, (options, value) -> options.withStorage(set.apply(options.storage(), value)));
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
