package io.openpmd4j.spark.internal;

import io.openpmd4j.Follower;
import io.openpmd4j.Series;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.options.Options;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Checks the options that Spark hands over. */
public final class Settings {
    private Settings() {}

    public static String path(CaseInsensitiveStringMap options) {
        String path = options.get("path");
        if (path == null) {
            throw new MisuseException("openpmd needs a path: a series, or a pattern with %T");
        }
        return resolve(path);
    }

    public static boolean isLocal(String path) {
        return Series.pathOf(path).getFileSystem().equals(FileSystems.getDefault());
    }

    /**
     * Returns a series' URL, or its path made absolute, since executors have working directories of their own. A URL may hold a
     * password, so messages show {@code Series.pathOf} of it.
     */
    public static String resolve(String path) {
        if (path.matches("(?i)(https?|s3)://.*")) {
            return path;
        }
        // Not parsed as a URI, in which %T would be an invalid escape.
        String local = path.replaceFirst("^file:(//(?=/))?", "");
        if (local.matches("([A-Za-z][A-Za-z0-9+.-]+:|/)/.*") && !path.startsWith("/")) {
            throw new MisuseException("a series must lie on a file system that all executors have mounted,"
                            + " on a web server, or in S3")
                    .at(path.substring(0, path.indexOf('/') + 1) + "/...");
        }
        Path absolute = Path.of(local).toAbsolutePath();
        if (Follower.isStream(absolute, Options.defaults())) {
            throw new MisuseException("Spark takes files, and this is the name of a stream").at(absolute.toString());
        }
        return absolute.toString();
    }

    public static void requireKnown(CaseInsensitiveStringMap options, List<String> known) {
        for (String key : options.keySet()) {
            if (known.stream().noneMatch(key::equalsIgnoreCase) && !key.matches("paths?")) {
                throw new MisuseException("openpmd has no option " + key + " here; it has " + known);
            }
        }
    }

    /** Returns whether an option with two values has the first, which is its default. */
    public static boolean isFirst(CaseInsensitiveStringMap options, String key, String first, String second) {
        String value = options.getOrDefault(key, first).toLowerCase(Locale.ROOT);
        if (!value.equals(first) && !value.equals(second)) {
            throw new MisuseException("the option " + key + " is " + first + " or " + second + ", not " + value);
        }
        return value.equals(first);
    }

    public static long number(CaseInsensitiveStringMap options, String key, long fallback, long maximum) {
        String text = options.get(key);
        try {
            long value = text == null ? fallback : Long.parseUnsignedLong(text);
            if (Long.compareUnsigned(value, maximum) <= 0) {
                return value;
            }
        } catch (NumberFormatException e) {
            throw new MisuseException("the option " + key + " is a whole number from 0 up, not " + text, e);
        }
        throw new MisuseException("the option " + key + " is at most " + maximum + ", not " + text);
    }

    public static double real(CaseInsensitiveStringMap options, String key, double fallback) {
        try {
            return options.getDouble(key, fallback);
        } catch (NumberFormatException e) {
            throw new MisuseException("the option " + key + " is a number, not " + options.get(key), e);
        }
    }
}
