package io.openpmd4j.internal.locate;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.format.ContainerReader;
import io.openpmd4j.internal.format.Format;
import io.openpmd4j.internal.format.FormatContext;
import io.openpmd4j.internal.storage.ReadableStorage;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sorts the files of a directory into series. */
final class FolderScan {
    private static final Pattern DIGITS = Pattern.compile("[0-9]+");

    private FolderScan() {}

    /** Returns a name or a pattern for each series in a directory. Hidden files and unknown extensions do not count. */
    static List<String> seriesIn(ReadableStorage storage, Path directory) {
        Map<String, List<String>> byShape = new TreeMap<>();
        List<String> entries = storage.list(directory);
        for (String name : entries) {
            if (!name.startsWith(".") && Formats.byExtension(name) != null) {
                int dot = name.lastIndexOf('.');
                String shape = DIGITS.matcher(name.substring(0, dot)).replaceAll("0") + name.substring(dot);
                byShape.computeIfAbsent(shape, key -> new ArrayList<>()).add(name);
            }
        }
        Set<String> series = new TreeSet<>();
        for (List<String> names : byShape.values()) {
            Collections.sort(names);
            int[] run = varyingRun(names);
            boolean fileBased = run.length > 0 && !isWholeSeries(storage, directory.resolve(names.get(0)));
            for (String name : names) {
                series.add(fileBased ? withMark(name, run[0]) : asItsWriterCallsIt(name, entries));
            }
        }
        if (series.size() > 1) {
            // Input decks and settings in the same syntax often lie beside the output.
            List<String> real = series.stream()
                    .filter(name -> name.contains("%T") || !isForeign(storage, directory.resolve(name)))
                    .toList();
            return real.isEmpty() ? List.copyOf(series) : real;
        }
        return List.copyOf(series);
    }

    /** Returns which run of digits takes the most values among names of one outline; nothing for a single name. */
    private static int[] varyingRun(List<String> names) {
        List<Set<String>> values = new ArrayList<>();
        for (String name : names) {
            Matcher digits = DIGITS.matcher(name.substring(0, name.lastIndexOf('.')));
            for (int run = 0; digits.find(); run++) {
                if (run == values.size()) {
                    values.add(new HashSet<>());
                }
                values.get(run).add(digits.group());
            }
        }
        int best = 0;
        for (int run = 1; run < values.size(); run++) {
            best = values.get(run).size() >= values.get(best).size() ? run : best;
        }
        return names.size() > 1 ? new int[] {best} : new int[0];
    }

    /** The first file of a running simulation has no sibling to show the pattern, but the writer's lock file does. */
    private static String asItsWriterCallsIt(String name, List<String> entries) {
        long runs = DIGITS.matcher(name).results().count();
        for (int run = 0; run < runs; run++) {
            String pattern = withMark(name, run);
            if (entries.contains(Location.lockName(pattern))) {
                return pattern;
            }
        }
        return name;
    }

    private static String withMark(String name, int run) {
        var digits = DIGITS.matcher(name).results().skip(run).findFirst().orElseThrow();
        return name.substring(0, digits.start()) + "%T" + name.substring(digits.end());
    }

    /** Numbered files may be the separate series of several diagnostics; their own attribute tells. */
    private static boolean isWholeSeries(ReadableStorage storage, Path container) {
        Map<String, Attribute> root = rootAttributes(storage, container);
        Attribute encoding = root == null ? null : root.get("iterationEncoding");
        return encoding != null && !encoding.toString().contains(Encoding.FILE.standardName());
    }

    static boolean isForeign(ReadableStorage storage, Path container) {
        Map<String, Attribute> root = rootAttributes(storage, container);
        return root != null ? !root.containsKey("openPMD") : Formats.byContent(storage, container) == null;
    }

    /** Returns false for a file that is not even of the format that its name gives. */
    static boolean mayBeSeries(ReadableStorage storage, Path container) {
        return Formats.byContent(storage, container) != null || !isForeign(storage, container);
    }

    private static @Nullable Map<String, Attribute> rootAttributes(ReadableStorage storage, Path container) {
        Format format = requireNonNull(Formats.byExtension(String.valueOf(container.getFileName())));
        try (ContainerReader reader =
                format.open(new FormatContext(storage, Options.defaults(), problem -> {}), container)) {
            return reader.root().attributes();
        } catch (DamagedDataException | UnsupportedFeatureException unreadable) {
            // It stays a candidate; opening it reports the cause.
            return null;
        }
    }
}
