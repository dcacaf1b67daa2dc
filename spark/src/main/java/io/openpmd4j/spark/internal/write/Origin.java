package io.openpmd4j.spark.internal.write;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.openpmd4j.Iteration;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.Timeline;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.spark.internal.read.Rows;
import io.openpmd4j.spark.internal.read.Source;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The mesh or species that rows were read from. Its units, grid and attributes give their numbers a meaning, and may differ
 * from iteration to iteration, so a column's metadata has only those of the newest.
 */
final class Origin implements AutoCloseable {
    /** The rows' values rest on these, so they cannot be left out when the iterations disagree. */
    private static final Set<String> VITAL = Set.of(
            "speciesType", "chargeUnitSI", "mass", "charge", "mass_ref", "charge_ref", "gamma_ref", "beta_gamma_ref");

    /** The attributes of a mesh that follow from the columns. */
    private static final String OF_COLUMNS =
            "geometry.*|grid.*|axisLabels|dataOrder|unitDimension|unitSI|timeOffset|position|value|shape";

    private static final String COUNT = "numParticles";
    private static final String TOTAL_CHARGE = "totalCharge";
    private static final String ADVICE = "; keep the column iteration or iteration_time";

    private final Source source;
    private final Series series;

    /** Whether the columns iteration and iteration_time are as they were read. */
    private final boolean byIndex;

    private final boolean byTime;

    private Origin(Source source, Series series, StructType schema, Layout layout) {
        this.source = source;
        this.series = series;
        byIndex = layout.iteration() >= 0
                && sourceOf(schema.apply(layout.iteration())).isPresent();
        byTime = layout.time() >= 0 && sourceOf(schema.apply(layout.time())).isPresent();
    }

    /** Returns nothing unless all columns that say where they are from name the same mesh or species of one series. */
    static Optional<Source> sourceOf(StructType schema) {
        List<Source> all = Stream.of(schema.fields())
                .flatMap(field -> sourceOf(field).stream())
                .distinct()
                .toList();
        return all.size() == 1 ? Optional.of(all.get(0)) : Optional.empty();
    }

    private static Optional<Source> sourceOf(StructField field) {
        return Source.of(field.metadata()).filter(source -> !source.path().isEmpty());
    }

    /** Values in SI units can do without their series, since their coordinates give the grid. */
    static @Nullable Origin open(Source source, StructType schema, Layout layout) {
        try {
            return new Origin(source, source.open(), schema, layout);
        } catch (OpenPmdException e) {
            if (source.si()) {
                return null;
            }
            throw new MisuseException(
                    "raw rows take their attributes from " + source.label()
                            + ", which cannot be opened; set the option attributes to drop to do without",
                    e);
        }
    }

    /** Returns the columns as they are in an iteration. */
    Layout layoutIn(long index, Layout layout) {
        return byIndex && series.hasIteration(index)
                ? source.rows(series.iteration(index)).map(layout::in).orElse(layout)
                : layout;
    }

    /** The attributes for an iteration that was written, and for its meshes or species by their names. */
    record Attributes(Map<String, Attribute> ofIteration, Function<String, Map<String, Attribute>> ofRecord) {
        static final Attributes NONE = new Attributes(Map.of(), name -> Map.of());
    }

    /** Returns what the iterations that some rows may be from agree on, fitted to the number of rows. */
    Attributes attributesOf(long index, Layout layout, Tally tally) {
        if (source.si() && layout.axes().stream().allMatch(axis -> axis.coordinate() >= 0 || axis.isOfModes())) {
            return Attributes.NONE;
        }
        List<Rows> candidates = candidates(index, tally);
        for (Rows rows : candidates) {
            if (!layout.fields().stream().allMatch(field -> field.meansTheSameAs(field.in(rows)))
                    || !layout.axes().stream().allMatch(axis -> axis.meansTheSameAs(axis.in(rows)))) {
                throw new MisuseException("its units, weighting or grid are not those of the newest iteration; keep"
                                + " the column iteration, or read in SI units and keep any coordinates")
                        .at(rows.node().toString());
            }
        }
        if (source.si()) {
            return Attributes.NONE;
        }
        Map<String, Map<String, Attribute>> ofSpecies = new HashMap<>();
        if (!source.isMesh() && !layout.isOfCells()) {
            ofSpecies.put(layout.onlySpecies(), ofSpecies(candidates, layout, tally.rows));
            tally.groups.forEach((name, group) -> ofSpecies.put(name, ofSpecies(candidates, layout, group.rows)));
        }
        Map<String, Attribute> ofMesh = source.isMesh() && layout.isOfCells()
                ? agreed(
                        candidates,
                        rows -> Maps.filterKeys(rows.node().attributes(), name -> !name.matches(OF_COLUMNS)))
                : Map.of();
        return new Attributes(
                agreed(candidates, rows -> ofIteration(rows.iteration())),
                name -> ofSpecies.getOrDefault(name, ofMesh));
    }

    @Override
    public void close() {
        series.close();
    }

    private List<Rows> candidates(long index, Tally tally) {
        if (byIndex) {
            return series.hasIteration(index)
                    ? rowsIn(series.iteration(index), Set.of()).stream().toList()
                    : List.of();
        }
        Set<Double> times = byTime && tally.times.size() < Tally.MAX_TIMES ? tally.times : Set.of();
        return tally.rows == 0
                ? List.of()
                : series.iterations().stream()
                        .flatMap(iteration -> rowsIn(iteration, times).stream())
                        .toList();
    }

    /** No row is from an iteration that is broken, or that has none of some times. */
    private Optional<Rows> rowsIn(Iteration iteration, Set<Double> times) {
        try {
            return times.isEmpty() || times.contains(source.timeOf(iteration))
                    ? source.rows(iteration).filter(rows -> rows.shape().count() > 0)
                    : Optional.empty();
        } catch (DamagedDataException e) {
            return Optional.empty();
        }
    }

    /** The copy must state a time, so it gets the one that the particles give where the source states none. */
    private static Map<String, Attribute> ofIteration(Iteration iteration) {
        Map<String, Attribute> attributes = new LinkedHashMap<>(iteration.attributes());
        attributes.remove("snapshot");
        attributes.computeIfAbsent("time", name -> Attribute.of(Timeline.seconds(iteration) / iteration.timeUnitSI()));
        return attributes;
    }

    private Map<String, Attribute> ofSpecies(List<Rows> candidates, Layout layout, long count) {
        Function<Rows, Map<String, Attribute>> fitted = rows -> fitted((ParticleSpecies) rows.node(), count);
        Map<String, Attribute> agreed = agreed(candidates, fitted);
        boolean weighted =
                layout.fields().stream().anyMatch(field -> field.recordName().matches("weight(ing)?"));
        for (Rows each : candidates) {
            for (String name : Sets.difference(fitted.apply(each).keySet(), agreed.keySet())) {
                if (VITAL.contains(name) || (name.equals(TOTAL_CHARGE) && !weighted)) {
                    throw new MisuseException("the " + source + " has another " + name + " in each iteration" + ADVICE)
                            .at(source.label());
                }
            }
        }
        return agreed;
    }

    /** Totals are those of all particles. Only one that stands in for the weights can be scaled to a selection. */
    private static Map<String, Attribute> fitted(ParticleSpecies species, long rows) {
        Map<String, Attribute> attributes = new LinkedHashMap<>(species.attributes());
        if (rows != species.count()) {
            boolean weighted = species.findRecord("weight")
                    .or(() -> species.findRecord("weighting"))
                    .isPresent();
            attributes.remove("chargeLive");
            attributes.computeIfPresent(COUNT, (name, value) -> Attribute.of(rows));
            attributes.computeIfPresent(
                    TOTAL_CHARGE,
                    (name, value) -> weighted
                            ? null
                            : Attribute.of(value.asDouble() / (double) species.count() * (double) rows));
        }
        return attributes;
    }

    private static Map<String, Attribute> agreed(List<Rows> all, Function<Rows, Map<String, Attribute>> attributes) {
        Map<String, Attribute> agreed = new LinkedHashMap<>(all.isEmpty() ? Map.of() : attributes.apply(all.get(0)));
        all.forEach(each -> agreed.entrySet().retainAll(attributes.apply(each).entrySet()));
        return agreed;
    }
}
