package io.openpmd4j.analysis;

import io.openpmd4j.Iteration;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.analysis.internal.SpeciesRecords;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Supplier;

/**
 * When an iteration is, and what that rests on.
 *
 * @param unitSI the seconds in one unit of the iteration's own times
 * @param assumption empty if the iteration states its time and unit
 */
record IterationTime(double seconds, double unitSI, String assumption) {
    static IterationTime of(Iteration iteration) {
        boolean hasUnit = iteration.findAttribute("timeUnitSI").isPresent();
        OptionalDouble nearby = hasUnit
                ? OptionalDouble.of(iteration.timeUnitSI())
                : SpeciesRecords.number("timeUnitSI", iteration.root());
        double unit = nearby.orElse(1);
        double time = iteration.time();
        // A standardized copy gives a named iteration the time 0.
        boolean timed = iteration.findAttribute("time").isPresent()
                && (time != 0 || iteration.findAttribute("nameOriginal").isEmpty());
        if (timed) {
            return unlessBroken(() -> ofReferenceParticle(iteration, time))
                    .orElse(new IterationTime(
                            time * unit,
                            unit,
                            nearby.isPresent() || time == 0 ? "" : "there is no timeUnitSI; 1 is assumed"));
        }
        Optional<Double> mean = unlessBroken(() -> iteration.species().stream()
                .map(IterationTime::meanTime)
                .filter(Double::isFinite)
                .findFirst());
        if (mean.isPresent()) {
            return new IterationTime(mean.get(), unit, "there is no time; the mean time of the particles is taken");
        }
        return new IterationTime(
                0, unit, iteration.findAttribute("time").isPresent() ? "" : "there is no time; 0 is assumed");
    }

    /** Returns the name of an iteration that is more than a number, also in a standardized copy. */
    static Optional<String> nameOf(Iteration iteration) {
        String name = iteration
                .findAttribute("nameOriginal")
                .filter(value -> value.type() == DataType.STRING && value.count() == 1)
                .map(Attribute::asString)
                .orElseGet(iteration::name);
        // Without an iteration level, the group is the base path's.
        return name.matches("[0-9]*|data") ? Optional.empty() : Optional.of(name);
    }

    /** Broken particles are no reason to refuse the meshes beside them. */
    private static <T> Optional<T> unlessBroken(Supplier<Optional<T>> ofParticles) {
        try {
            return ofParticles.get();
        } catch (DamagedDataException | UnsupportedFeatureException e) {
            return Optional.empty();
        }
    }

    /** Lost particles keep the time of their loss, so live ones count if there are any. */
    private static double meanTime(ParticleSpecies species) {
        Quantities quantities = new Quantities(species);
        if (!quantities.has("t") || !quantities.get("t").unit().equals("s")) {
            return Double.NaN;
        }
        Particles all = Particles.of(species);
        double ofLive = quantities.has("particleStatus")
                ? all.between("particleStatus", 1, 1).statistics("t").mean()
                : Double.NaN;
        return Double.isNaN(ofLive) ? all.statistics("t").mean() : ofLive;
    }

    /** ImpactX stores the length of the path as the time, and ct among the attributes of its beam. */
    private static Optional<IterationTime> ofReferenceParticle(Iteration iteration, double time) {
        return iteration
                .findSpecies("beam")
                .filter(beam -> SpeciesRecords.number("s_ref", beam).equals(OptionalDouble.of(time))
                        && beam.findAttribute("t_ref").isPresent())
                .map(beam -> new IterationTime(
                        SpeciesRecords.number("t_ref", beam).orElseThrow() / Constants.SPEED_OF_LIGHT,
                        1,
                        "the stated time is a length; that of the reference particle is taken"));
    }
}
