package io.openpmd4j.internal.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.openpmd4j.error.UnsupportedFeatureException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Which artifact has which backend, so that a missing one can be named and its options passed over. */
public final class Artifacts {
    private static final List<List<String>> ROWS = load();

    private Artifacts() {}

    public static List<String> backends() {
        return ROWS.stream().map(row -> row.get(0)).toList();
    }

    /** Throws an error that names the artifact to add, if this is the name or an extension of a known backend. */
    public static void refuseIfKnown(String key) {
        for (List<String> row : ROWS) {
            if (row.contains(key)) {
                throw new UnsupportedFeatureException("the backend for '" + key
                        + "' is not on the class path; add the dependency io.openpmd4j:" + row.get(1));
            }
        }
    }

    private static List<List<String>> load() {
        try (var table = Artifacts.class.getResourceAsStream("artifacts.txt")) {
            return new String(requireNonNull(table).readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(line -> List.of(line.split(" ")))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
