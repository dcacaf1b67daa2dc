package io.openpmd4j.options;

import static java.util.Map.entry;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.text.Spelling;
import java.util.List;
import java.util.Map;

/** The options that only one backend has. A line here makes a key known to {@code withSetting} and to {@code parse}. */
final class Settings {
    private static final List<String> SWITCH = List.of("true", "false");
    private static final List<String> DATASET_MODES = List.of("dataset", "template");
    private static final List<String> ATTRIBUTE_MODES = List.of("long", "short");

    static final Map<String, List<String>> VALUES = Map.ofEntries(
            entry("adios2.live_readers", SWITCH),
            entry("json.attribute.mode", ATTRIBUTE_MODES),
            entry("json.dataset.mode", DATASET_MODES),
            entry("toml.attribute.mode", ATTRIBUTE_MODES),
            entry("toml.dataset.mode", DATASET_MODES),
            entry("zarr.consolidate", SWITCH));

    private Settings() {}

    static List<String> valuesOf(String key) {
        List<String> values = VALUES.get(key);
        if (values == null) {
            throw new MisuseException(
                    "unknown setting '" + key + "'; the nearest is '" + Spelling.nearest(key, VALUES.keySet()) + "'");
        }
        return values;
    }

    static void check(String key, String value) {
        List<String> values = valuesOf(key);
        if (!values.contains(value)) {
            throw new MisuseException("'" + key + "' must be " + Spelling.either(values) + ", not '" + value + "'");
        }
    }
}
