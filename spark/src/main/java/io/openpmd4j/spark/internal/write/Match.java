package io.openpmd4j.spark.internal.write;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.openpmd4j.Iteration;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.analysis.Timeline;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.spark.internal.read.Rows;
import io.openpmd4j.spark.internal.read.Source;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The iterations that some raw rows may have been read from. The rows keep the attributes on which those agree. */
record Match(Source source, List<Rows> candidates) {
    /** The rows' values rest on these, so they cannot be left out when the iterations disagree. */
    private static final Set<String> VITAL = Set.of(
            "speciesType", "chargeUnitSI", "mass", "charge", "mass_ref", "charge_ref", "gamma_ref", "beta_gamma_ref");

    /** The attributes of a mesh that follow from the columns. */
    private static final String OF_COLUMNS =
            "geometry.*|grid.*|axisLabels|dataOrder|unitDimension|unitSI|timeOffset|position|value|shape";

    private static final String COUNT = "numParticles";
    private static final String TOTAL_CHARGE = "totalCharge";
    private static final String ADVICE = "; keep the column iteration or iteration_time";

    Map<String, Attribute> ofIteration() {
        return agreed(rows -> withTime(rows.iteration()));
    }

    Map<String, Attribute> ofMesh() {
        return source.isMesh()
                ? agreed(rows -> Maps.filterKeys(rows.node().attributes(), name -> !name.matches(OF_COLUMNS)))
                : Map.of();
    }

    /** The copy must state a time, so it gets the one that the particles give where the source states none. */
    private static Map<String, Attribute> withTime(Iteration iteration) {
        Map<String, Attribute> attributes = new LinkedHashMap<>(iteration.attributes());
        attributes.remove("snapshot");
        attributes.computeIfAbsent("time", name -> Attribute.of(Timeline.seconds(iteration) / iteration.timeUnitSI()));
        return attributes;
    }

    Map<String, Attribute> ofSpecies(Layout layout, long count) {
        if (source.isMesh()) {
            return Map.of();
        }
        Function<Rows, Map<String, Attribute>> fitted = rows -> fitted((ParticleSpecies) rows.node(), count);
        Map<String, Attribute> agreed = agreed(fitted);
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

    private Map<String, Attribute> agreed(Function<Rows, Map<String, Attribute>> attributes) {
        Map<String, Attribute> agreed =
                new LinkedHashMap<>(candidates.isEmpty() ? Map.of() : attributes.apply(candidates.get(0)));
        candidates.forEach(
                each -> agreed.entrySet().retainAll(attributes.apply(each).entrySet()));
        return agreed;
    }
}
