package io.openpmd4j.options;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.settings.Artifacts;
import io.openpmd4j.internal.settings.BackendSettings;
import io.openpmd4j.internal.text.Spelling;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;

/** The keys of the backends on the class path. Those of any other backend pass unchecked, since nothing will read them. */
final class Settings {
    static final Map<String, BackendSettings> PRESENT = new TreeMap<>();

    /** The possible values of each setting, by its full key; none are listed for a number or a free text. */
    static final Map<String, List<String>> VALUES = new TreeMap<>();

    static {
        for (BackendSettings backend :
                ServiceLoader.load(BackendSettings.class, BackendSettings.class.getClassLoader())) {
            PRESENT.put(backend.backend(), backend);
            backend.settings().forEach((key, values) -> VALUES.put(backend.backend() + "." + key, values));
            for (String key : backend.openSettings()) {
                VALUES.put(backend.backend() + "." + key, List.of());
            }
        }
    }

    private Settings() {}

    static String sectionOf(String key) {
        return key.substring(0, (key + ".").indexOf('.'));
    }

    static boolean isOfAbsentBackend(String key) {
        return !PRESENT.containsKey(sectionOf(key)) && Artifacts.backends().contains(sectionOf(key));
    }

    static void check(String key, String value) {
        List<String> values = VALUES.get(key);
        if (values == null && !isOfAbsentBackend(key)) {
            throw new MisuseException("unknown setting '" + key + "'"
                    + (VALUES.isEmpty() ? "" : "; the nearest is '" + Spelling.nearest(key, VALUES.keySet()) + "'"));
        } else if (values != null && values.isEmpty()) {
            requireNonNull(PRESENT.get(sectionOf(key))).check(key, value);
        } else if (values != null && !values.contains(value)) {
            throw new MisuseException("'" + key + "' must be " + Spelling.either(values) + ", not '" + value + "'");
        }
    }
}
