package io.openpmd4j.internal.extract;

import io.openpmd4j.Component;
import io.openpmd4j.ParticleRecord;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.internal.copy.MutableTree;
import io.openpmd4j.internal.schema.AttributeForm;
import io.openpmd4j.internal.schema.ConstantLayout;
import java.util.Arrays;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The weights of a species, and what follows from them: the totals that it states, and the values of whole macroparticles. */
final class SpeciesWeights {
    /** Where a macro-weighted record states no power, these grow with the weight. */
    private static final Set<String> EXTENSIVE =
            Set.of("momentum", "totalMomentum", "totalEnergy", "energy", "mass", "charge");

    private final ParticleSpecies species;

    /** The record {@code weighting} or, in BeamPhysics, {@code weight}; null if there is neither. */
    private final @Nullable Component weight;

    private final @Nullable Component status;

    /** The weight of some particles, and of those among them that are alive. */
    static final class Sum {
        double all;
        double alive;
    }

    SpeciesWeights(ParticleSpecies species) {
        this.species = species;
        Component weighting = scalar("weighting");
        weight = weighting != null ? weighting : scalar("weight");
        status = species.findAttribute("chargeLive").isPresent() ? scalar("particleStatus") : null;
    }

    boolean statesTotals() {
        return species.findAttribute("totalCharge")
                .or(() -> species.findAttribute("chargeLive"))
                .isPresent();
    }

    /** Adds a batch to {@code selected}, and those of its particles that pass a test to {@code kept} too. */
    void add(RowBatch batch, LongPredicate isKept, Sum selected, Sum kept) {
        double[] weights = weight == null ? null : batch.numbers(weight);
        double[] states = status == null ? null : batch.numbers(status);
        for (int i = 0; i < batch.size(); i++) {
            double size = weights == null ? 1 : Double.isFinite(weights[i]) ? Math.abs(weights[i]) : 0;
            double alive = states == null || states[i] == 1 ? size : 0;
            selected.all += size;
            selected.alive += alive;
            if (isKept.test(batch.index(i))) {
                kept.all += size;
                kept.alive += alive;
            }
        }
    }

    /** Scales the stated totals to the particles that are kept, whose weights grow by a factor. */
    void adjustTotals(MutableTree tree, Sum kept, double factor) {
        Sum whole = new Sum();
        RowBatch.forEach(species, null, index -> true, batch -> add(batch, index -> false, whole, whole));
        scale(tree, "totalCharge", whole.all > 0 ? factor * kept.all / whole.all : 0);
        scale(tree, "chargeLive", whole.alive > 0 ? factor * kept.alive / whole.alive : 0);
    }

    /** Returns the power of the weight with which a component's stored values grow. */
    double powerOf(String recordName, MutableTree record, MutableTree component) {
        if (weight != null && weight.path().equals(component.origin.path())) {
            return 1;
        } else if (number("macroWeighted", record, component).orElse(0) == 0) {
            return 0;
        }
        return number("weightingPower", record, component).orElse(EXTENSIVE.contains(recordName) ? 1 : 0);
    }

    /** Gives a species without weights a constant one. A bunch that shares its total charge evenly needs none. */
    void supply(MutableTree tree, double value, long count) {
        if (weight == null && !statesTotals() && !tree.children.containsKey("weighting")) {
            Map<String, Attribute> attributes = tree.group("weighting").attributes;
            attributes.put(ConstantLayout.VALUE, Attribute.of(value));
            attributes.put(ConstantLayout.SHAPE, ConstantLayout.shape(count));
            attributes.put("unitSI", Attribute.of(1.0));
            attributes.put("unitDimension", Attribute.of(UnitDimension.NONE.powers()));
            attributes.put("timeOffset", Attribute.of(0.0));
            attributes.put("macroWeighted", Attribute.of(DataType.UINT32, 1));
            attributes.put("weightingPower", Attribute.of(1.0));
        }
    }

    /** Multiplies a real attribute, which keeps its shape, and its type if that is a float. */
    static void scale(MutableTree node, String name, double factor) {
        node.attributes.computeIfPresent(name, (same, value) -> {
            if (!AttributeForm.REALS.fitsByValue(value)) {
                return value;
            }
            double[] scaled = Arrays.stream(value.asDoubles())
                    .map(number -> number * factor)
                    .toArray();
            return Attribute.of(value.type().isFloat() ? value.type() : DataType.FLOAT64, scaled)
                    .withShape(value.shape());
        });
    }

    private static OptionalDouble number(String name, MutableTree record, MutableTree component) {
        return Stream.of(record, component)
                .map(node -> node.attributes.get(name))
                .filter(value -> value != null && value.count() == 1 && value.type() != DataType.STRING)
                .mapToDouble(Attribute::asDouble)
                .findFirst();
    }

    private @Nullable Component scalar(String name) {
        return species.findRecord(name)
                .filter(ParticleRecord::isScalar)
                .map(ParticleRecord::scalar)
                .filter(component -> component.box().equals(Box.whole(species.count()))
                        && !component.type().isComplex())
                .orElse(null);
    }
}
