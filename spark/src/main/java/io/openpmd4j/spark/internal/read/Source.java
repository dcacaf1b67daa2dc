package io.openpmd4j.spark.internal.read;

import com.google.common.collect.Lists;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.Timeline;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.options.Options;
import io.openpmd4j.spark.internal.Settings;
import java.io.Serializable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.logging.Logger;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * What a DataFrame shows: one species or mesh through all iterations of some series.
 *
 * @param named whether the rows have a column that names their series
 * @param name of the species or the mesh, or of one component such as {@code E/x}
 * @param trusting whether to skip by bounds that are not certain
 * @param direction that of a beam; empty to find it
 * @param partitions 0 to choose by size
 */
public record Source(
        List<String> paths,
        boolean named,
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

    public static Source of(CaseInsensitiveStringMap options) {
        SeriesList series = SeriesList.of(options);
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
            throw new MisuseException("give either the option species or the option mesh");
        }
        return new Source(
                series.paths(),
                series.named(),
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

    /** Returns what a column was read from, if it says so. */
    public static Optional<Source> of(Metadata column) {
        if (!column.contains(ColumnMetadata.ORIGIN)) {
            return Optional.empty();
        }
        String[] origin = column.getStringArray(ColumnMetadata.ORIGIN);
        boolean isMesh = column.contains(ColumnMetadata.OF_MESH);
        boolean si = !ColumnMetadata.isRaw(column);
        return Optional.of(new Source(
                List.of(origin[0]), false, origin[1], isMesh, origin[2], si, true, false, Unsigned.BITS, "", 0));
    }

    /** Returns whether a column was read from this mesh or species, in these units. */
    public boolean gave(Metadata column) {
        return of(column)
                .filter(other -> other.path().equals(label()) && other.name.equals(name))
                .filter(other -> other.isMesh == isMesh && other.si == si)
                .isPresent();
    }

    /** Returns this source for one of its series. What follows is for such a source. */
    Source only(String path) {
        return new Source(
                List.of(path), named, config, isMesh, name, si, skipping, trusting, unsigned, direction, partitions);
    }

    /** Returns this source with the URL and the options of a query's own, if that reads the same series. */
    public Source withAccessOf(List<Source> live) {
        return live.stream()
                .filter(other -> other.label().equals(path()))
                .findFirst()
                .map(other -> new Source(
                        List.of(other.path()),
                        named,
                        other.config,
                        isMesh,
                        name,
                        si,
                        skipping,
                        trusting,
                        unsigned,
                        direction,
                        partitions))
                .orElse(this);
    }

    public String path() {
        return paths.get(0);
    }

    /** Returns the series' name, without what a URL has of secrets. */
    public String label() {
        return Series.pathOf(path()).toString();
    }

    public Series open() {
        return Series.open(path(), Options.parse(config));
    }

    public double timeOf(Iteration iteration) {
        return si ? Timeline.seconds(iteration) : iteration.time();
    }

    /** Returns an iteration's rows; nothing if it lacks the species or mesh. */
    public Optional<Rows> rows(Iteration iteration) {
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

    /** Returns the columns of all series together. One that lacks the species or mesh has no rows. */
    public StructType schema() {
        Map<String, StructField> all = new LinkedHashMap<>();
        Set<String> present = new TreeSet<>();
        for (String path : paths) {
            for (StructField field : only(path).columns(present).fields()) {
                all.merge(
                        field.name(), field, (first, later) -> later.dataType().equals(Unsigned.TYPE) ? later : first);
            }
        }
        if (all.isEmpty()) {
            MisuseException none = new MisuseException("no iteration has the " + this + "; there are: " + present);
            throw paths.size() == 1 ? none.at(label()) : none;
        }
        return new StructType(all.values().toArray(StructField[]::new));
    }

    /** Returns the columns of the newest iteration with rows. Damaged ones are passed over here, and fail when read. */
    private StructType columns(Set<String> otherNames) {
        try (Series series = open()) {
            StructType ofEmpty = new StructType();
            OpenPmdException damage = null;
            for (Iteration iteration : Lists.reverse(series.iterations())) {
                try {
                    Rows rows = rows(iteration).orElse(null);
                    if (rows == null) {
                        otherNames.addAll(names(iteration));
                    } else if (rows.shape().count() > 0) {
                        rows.assumptions().forEach(text -> LOG.warning(this + ": " + text));
                        return rows.schema();
                    } else if (ofEmpty.isEmpty()) {
                        ofEmpty = rows.schema();
                    }
                } catch (DamagedDataException e) {
                    damage = e;
                }
            }
            if (ofEmpty.isEmpty() && damage != null) {
                throw damage;
            }
            return ofEmpty;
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
