package io.openpmd4j.spark.internal;

import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.options.Options;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.logging.Logger;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * What a DataFrame shows: one species or mesh through all iterations of a series.
 *
 * @param name of the species or the mesh, or of one component such as {@code E/x}
 * @param trusting whether to skip by bounds that are not certain
 * @param direction that of a beam; empty to find it
 * @param partitions 0 to choose by size
 */
record Source(
        String path,
        String config,
        boolean isMesh,
        String name,
        boolean si,
        boolean skipping,
        boolean trusting,
        Unsigned unsigned,
        String direction,
        int partitions)
        implements Serializable {
    static final int MAX_PARTITIONS = 1 << 24;
    private static final Logger LOG = Logger.getLogger(Source.class.getName());

    static Source of(CaseInsensitiveStringMap options) {
        String path = Settings.path(options);
        Settings.requireKnown(
                options,
                List.of(
                        "species",
                        "mesh",
                        "units",
                        "partitions",
                        "skipping",
                        "trustBounds",
                        "uint64",
                        "direction",
                        "config"));
        boolean isMesh = options.containsKey("mesh");
        if (isMesh == options.containsKey("species")) {
            throw new MisuseException("give either the option species or the option mesh").at(path.toString());
        }
        return new Source(
                path,
                options.getOrDefault("config", ""),
                isMesh,
                options.getOrDefault(isMesh ? "mesh" : "species", ""),
                Settings.isFirst(options, "units", "si", "raw"),
                Settings.isFirst(options, "skipping", "true", "false"),
                !Settings.isFirst(options, "trustBounds", "false", "true"),
                Unsigned.named(options.getOrDefault("uint64", "auto")),
                options.getOrDefault("direction", ""),
                (int) Settings.number(options, "partitions", 0, MAX_PARTITIONS));
    }

    Series open() {
        return Series.open(Path.of(path), Options.parse(config));
    }

    /** Returns an iteration's rows; nothing if it lacks the species or mesh. */
    Optional<Rows> rows(Iteration iteration) {
        if (!isMesh) {
            return iteration.species().stream()
                    .filter(species -> species.name().equals(name))
                    .findFirst()
                    .map(species -> new ParticleRows(iteration, species, this));
        }
        String[] parts = name.split("/", 2);
        return iteration.meshes().stream()
                .filter(mesh -> mesh.name().equals(parts[0]))
                .findFirst()
                .map(mesh -> parts.length == 1
                        ? new MeshRows(iteration, mesh, mesh.components(), this)
                        : new MeshRows(iteration, mesh, List.of(mesh.component(parts[1])), this));
    }

    /** Returns the columns of the newest iteration with rows. Damaged ones are passed over here, and fail when read. */
    StructType schema() {
        try (Series series = open()) {
            List<Iteration> iterations = series.iterations();
            StructType ofEmpty = null;
            OpenPmdException damage = null;
            Set<String> present = new TreeSet<>();
            for (int i = iterations.size() - 1; i >= 0; i--) {
                Iteration iteration = iterations.get(i);
                try {
                    Rows rows = rows(iteration).orElse(null);
                    if (rows == null) {
                        present.addAll(names(iteration));
                    } else if (rows.shape().count() > 0) {
                        rows.assumptions().forEach(text -> LOG.warning(this + ": " + text));
                        return rows.schema();
                    } else if (ofEmpty == null) {
                        ofEmpty = rows.schema();
                    }
                } catch (DamagedDataException e) {
                    damage = e;
                }
            }
            if (ofEmpty != null) {
                return ofEmpty;
            }
            throw damage != null
                    ? damage
                    : new MisuseException("no iteration has the " + this + "; there are: " + present)
                            .at(path.toString());
        }
    }

    private List<String> names(Iteration iteration) {
        return isMesh
                ? iteration.meshes().stream().map(Mesh::name).toList()
                : iteration.species().stream().map(ParticleSpecies::name).toList();
    }

    @Override
    public String toString() {
        return (isMesh ? "mesh " : "species ") + name;
    }
}
