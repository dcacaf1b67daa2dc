package io.openpmd4j.options;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.internal.settings.BackendSettings;
import io.openpmd4j.internal.settings.OptionValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Reads a {@code dataset} section: one object, or a list of {@code {select, cfg}}. */
final class DatasetKeys {
    static final List<String> COMMON =
            List.of("checksums", "chunks", "compression", "max_error", "resizable", "shards");

    private final @Nullable BackendSettings backend;
    private final List<String> ignored;
    private final BiConsumer<String, OptionValue> settings;

    /** Reads the section of a backend, or with null the one for all. */
    DatasetKeys(@Nullable BackendSettings backend, List<String> ignored, BiConsumer<String, OptionValue> settings) {
        this.backend = backend;
        this.ignored = ignored;
        this.settings = settings;
    }

    DatasetRule read(OptionValue section) {
        String name = backend == null ? null : backend.backend();
        if (!section.isList()) {
            return new DatasetRule(name, List.of(), options(section, true));
        }
        List<DatasetRule.Choice> choices = new ArrayList<>();
        DatasetOptions otherwise = null;
        for (OptionValue entry : section.items()) {
            OptionValue select = entry.members("select", "cfg").get("select");
            DatasetOptions options = options(entry.required("cfg"), select == null);
            if (select != null) {
                for (OptionValue pattern : select.items()) {
                    choices.add(new DatasetRule.Choice(pattern.as(text -> DatasetRule.compile(text.text())), options));
                }
            } else if (otherwise == null) {
                otherwise = options;
            } else {
                throw entry.error("is a second entry without 'select'; only one can be the default");
            }
        }
        return new DatasetRule(name, List.copyOf(choices), otherwise != null ? otherwise : DatasetOptions.defaults());
    }

    private DatasetOptions options(OptionValue config, boolean isDefault) {
        List<String> known = new ArrayList<>(COMMON);
        if (backend != null) {
            known.addAll(backend.datasetKeys());
        }
        DatasetOptions options = DatasetOptions.defaults();
        for (Map.Entry<String, OptionValue> member :
                config.members(known.toArray(String[]::new)).entrySet()) {
            DatasetOptions before = options;
            options = member.getValue().as(value -> with(before, member.getKey(), value, isDefault));
        }
        return options;
    }

    private DatasetOptions with(DatasetOptions options, String name, OptionValue value, boolean isDefault) {
        return switch (name) {
            case "chunks" -> options.withChunks(chunks(value));
            case "shards" -> options.withShards(chunks(value));
            case "compression" -> options.withCompression(Compression.parse(value.text()));
            case "max_error" -> options.withMaxError(ErrorBound.parse(value.text()));
            case "checksums" -> options.withChecksums(value.flag());
            case "resizable" -> options.withResizable(value.flag());
            default -> {
                String compression = requireNonNull(backend).compressionOf(name, value, ignored);
                String setting = backend.backend() + ".dataset." + name;
                if (compression != null) {
                    DatasetOptions compressed = options.withCompression(Compression.parse(compression));
                    yield backend.asksForChecksums(name, value) ? compressed.withChecksums(true) : compressed;
                } else if (isDefault && Settings.VALUES.containsKey(setting)) {
                    settings.accept(setting, value);
                } else {
                    ignored.add(value.key());
                }
                yield options;
            }
        };
    }

    private static long[] chunks(OptionValue value) {
        if (value.isList()) {
            return value.numbers();
        }
        if (!value.word().equals("auto") && !value.word().equals("none")) {
            throw value.wrong("auto, none or a list of sizes");
        }
        return new long[0];
    }
}
