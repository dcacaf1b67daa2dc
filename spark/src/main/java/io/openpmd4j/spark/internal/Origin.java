package io.openpmd4j.spark.internal;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.openpmd4j.Iteration;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The species that raw rows were read from. Its attributes give their numbers a meaning, and may differ from iteration to
 * iteration, so a column's metadata only says where to find them.
 */
record Origin(Source source) {
    private static final String KEY = "openpmdOrigin";

    /** The rows' values rest on these, so they cannot be left out when the iterations disagree. */
    private static final Set<String> VITAL = Set.of(
            "speciesType", "chargeUnitSI", "mass", "charge", "mass_ref", "charge_ref", "gamma_ref", "beta_gamma_ref");

    private static final String COUNT = "numParticles";
    private static final String TOTAL_CHARGE = "totalCharge";
    private static final String ADVICE =
            "; keep the column iteration or iteration_time, and write one iteration at a time";

    /** Adds to the metadata of a raw column where it is from. */
    static Metadata mark(Source source, String column, Metadata metadata) {
        return source.si() || source.isMesh()
                ? metadata
                : new MetadataBuilder()
                        .withMetadata(metadata)
                        .putStringArray(KEY, new String[] {source.path(), source.config(), source.name(), column})
                        .build();
    }

    static boolean isMarked(Metadata metadata) {
        return metadata.contains(KEY);
    }

    /** Returns nothing unless some columns are raw, and all those are of one species. */
    static Optional<Origin> of(StructType schema) {
        List<List<String>> all = Arrays.stream(schema.fields())
                .map(StructField::metadata)
                .filter(Origin::isMarked)
                .map(metadata -> List.of(metadata.getStringArray(KEY)).subList(0, 3))
                .distinct()
                .toList();
        return all.size() != 1
                ? Optional.empty()
                : Optional.of(new Origin(new Source(
                        all.get(0).get(0),
                        all.get(0).get(1),
                        false,
                        all.get(0).get(2),
                        false,
                        true,
                        false,
                        Unsigned.BITS,
                        "",
                        0)));
    }

    /** Returns the metadata that a raw column has in one iteration. */
    static Metadata metadataIn(Rows rows, Metadata metadata) {
        if (!isMarked(metadata)) {
            return metadata;
        }
        return rows.metadataOf(metadata.getStringArray(KEY)[3])
                .map(found -> new MetadataBuilder()
                        .withMetadata(found)
                        .putStringArray(KEY, metadata.getStringArray(KEY))
                        .build())
                .orElse(metadata);
    }

    /** Returns the columns as they are in the iteration that all rows are from. */
    List<ComponentField> fieldsIn(long index, List<ComponentField> fields) {
        try (Series series = open()) {
            Rows rows = series.hasIteration(index)
                    ? source.rows(series.iteration(index)).orElse(null)
                    : null;
            return rows == null
                    ? fields
                    : fields.stream().map(field -> field.in(rows)).toList();
        }
    }

    /** The attributes for the iteration and the species that were written. */
    record Attributes(Map<String, Attribute> ofIteration, Map<String, Attribute> ofSpecies) {}

    /** Returns what the iterations that the rows may be from agree on, fitted to the number of rows. */
    Attributes attributes(Predicate<Iteration> mayBeFrom, List<ComponentField> fields, long rows) {
        List<Map<String, Attribute>> ofIterations = new ArrayList<>();
        List<Map<String, Attribute>> ofSpecies = new ArrayList<>();
        try (Series series = open()) {
            for (Iteration iteration : series.iterations()) {
                ParticleSpecies species = speciesIn(iteration, mayBeFrom).orElse(null);
                if (species != null) {
                    Rows there = new ParticleRows(iteration, species, source);
                    if (!fields.stream().allMatch(field -> field.meansTheSameAs(field.in(there)))) {
                        throw new MisuseException(
                                        "its units or its weighting are not those of the newest iteration; keep the column iteration, or read in SI units")
                                .at(species.toString());
                    }
                    ofIterations.add(Maps.filterKeys(iteration.attributes(), name -> !name.equals("snapshot")));
                    ofSpecies.add(fitted(species, rows));
                }
            }
        }
        Map<String, Attribute> agreed = agreed(ofSpecies);
        boolean weighted = fields.stream().anyMatch(field -> field.recordName().matches("weight(ing)?"));
        for (Map<String, Attribute> each : ofSpecies) {
            for (String name : Sets.difference(each.keySet(), agreed.keySet())) {
                if (VITAL.contains(name) || (name.equals(TOTAL_CHARGE) && !weighted)) {
                    throw new MisuseException("the " + source + " has another " + name + " in each iteration" + ADVICE)
                            .at(source.path());
                }
            }
        }
        return new Attributes(agreed(ofIterations), agreed);
    }

    private Series open() {
        try {
            return source.open();
        } catch (OpenPmdException e) {
            throw new MisuseException(
                    "raw rows take their attributes from " + source.path()
                            + ", which cannot be opened; set the option attributes to drop to do without",
                    e);
        }
    }

    /** No row is from an iteration that is broken. */
    private Optional<ParticleSpecies> speciesIn(Iteration iteration, Predicate<Iteration> mayBeFrom) {
        try {
            return mayBeFrom.test(iteration)
                    ? iteration.findSpecies(source.name()).filter(species -> species.count() > 0)
                    : Optional.empty();
        } catch (DamagedDataException e) {
            return Optional.empty();
        }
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

    private static Map<String, Attribute> agreed(List<Map<String, Attribute>> all) {
        Map<String, Attribute> agreed = new LinkedHashMap<>(all.isEmpty() ? Map.of() : all.get(0));
        all.forEach(each -> agreed.entrySet().retainAll(each.entrySet()));
        return agreed;
    }
}
