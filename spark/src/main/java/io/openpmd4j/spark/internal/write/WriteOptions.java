package io.openpmd4j.spark.internal.write;

import io.openpmd4j.error.MisuseException;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Options;
import io.openpmd4j.spark.internal.Settings;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * The options of a write, checked.
 *
 * @param species empty unless the option is given, as is {@code mesh}
 * @param dynamic whether the mode overwrite replaces only the meshes and species that it writes
 */
record WriteOptions(
        String path,
        Options config,
        String species,
        String mesh,
        OptionalLong iteration,
        OptionalDouble seconds,
        boolean keepsAttributes,
        boolean allowsGaps,
        boolean dynamic) {
    private static final String OVERWRITE_MODE = "partitionOverwriteMode";

    /** How {@code partitionBy} arrives. */
    private static final String PARTITION_COLUMNS = "__partition_columns";

    static WriteOptions of(Map<String, String> given, SparkSession spark) {
        Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        all.put(OVERWRITE_MODE, spark.conf().get("spark.sql.sources." + OVERWRITE_MODE));
        all.putAll(given);
        String partitions = all.remove(PARTITION_COLUMNS);
        if (partitions != null && !partitions.matches("\\[(\"(iteration|species)\",?)*]")) {
            throw new MisuseException("a series is partitioned by iteration and species alone, not by " + partitions);
        }
        CaseInsensitiveStringMap options = new CaseInsensitiveStringMap(all);
        String path = Settings.path(options);
        Settings.requireKnown(
                options,
                List.of(
                        "species",
                        "mesh",
                        "iteration",
                        "time",
                        "attributes",
                        "gaps",
                        "compression",
                        OVERWRITE_MODE,
                        "config"));
        if (options.containsKey("species") && options.containsKey("mesh")) {
            throw new MisuseException("give the option species or the option mesh, not both");
        }
        return new WriteOptions(
                path,
                configIn(options),
                nameIn(options, "species"),
                nameIn(options, "mesh"),
                options.containsKey("iteration")
                        ? OptionalLong.of(Settings.number(options, "iteration", 0, -1))
                        : OptionalLong.empty(),
                options.containsKey("time")
                        ? OptionalDouble.of(Settings.real(options, "time", 0))
                        : OptionalDouble.empty(),
                Settings.isFirst(options, "attributes", "keep", "drop"),
                !Settings.isFirst(options, "gaps", "refuse", "allow"),
                !Settings.isFirst(options, OVERWRITE_MODE, "static", "dynamic"));
    }

    static String requireValidName(String what, String name) {
        if (!name.matches("\\w+")) {
            throw new MisuseException(what + " '" + name + "' needs a name of A-Z, a-z, 0-9 and _");
        }
        return name;
    }

    private static Options configIn(CaseInsensitiveStringMap options) {
        Options config = Options.parse(options.getOrDefault("config", ""));
        String compression = options.get("compression");
        return compression == null
                ? config
                : config.withDatasets(DatasetOptions.defaults().withCompression(Compression.parse(compression)));
    }

    private static String nameIn(CaseInsensitiveStringMap options, String key) {
        return options.containsKey(key) ? requireValidName("the " + key, options.get(key)) : "";
    }
}
