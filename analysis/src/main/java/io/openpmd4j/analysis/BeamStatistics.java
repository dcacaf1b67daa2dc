package io.openpmd4j.analysis;

import io.openpmd4j.analysis.internal.Lacking;
import io.openpmd4j.error.MisuseException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The weighted moments of a selection of particles, and the beam parameters that follow from them.
 *
 * <p>A particle whose position, time, momentum or weight is not finite is left out of everything, and counted. With no
 * particles, sums are 0 and all else is NaN. Asking for what the species lacks the records for is an error that says why.
 */
public final class BeamStatistics {
    private final Quantities quantities;
    private final Direction direction;
    private final BeamPass pass;
    private final BeamPass.Sums sums;

    private BeamStatistics(BeamPass pass, BeamPass.Sums sums) {
        this.pass = pass;
        this.sums = sums;
        quantities = pass.quantities;
        direction = pass.direction;
    }

    /** Most beams go along z, so that is tried first, and its moments show whether it holds. */
    static BeamStatistics of(Selection selection) {
        Quantities quantities = selection.quantities();
        Optional<Direction> known = quantities.frame().known();
        BeamStatistics first = across(known.orElse(Direction.Z), selection);
        Map<String, Summary> headings = new LinkedHashMap<>();
        for (String axis : Direction.AXES) {
            Integer pair = first.pass.summaries.get(quantities.frame().heading() + axis);
            if (pair != null) {
                headings.put(axis, first.sums.moments[pair].summary());
            }
        }
        Optional<Direction> found = known.or(() -> Direction.find(headings));
        if (found.isEmpty() && first.count() > 0 && !first.pass.traceSpaces.isEmpty()) {
            quantities.assume("no direction of propagation stands out; z is assumed");
        }
        if (found.isEmpty() || found.get().equals(first.direction)) {
            return first;
        }
        quantities.assume(
                "the particles go along " + found.get() + "; emittances and Twiss parameters are taken across that");
        return across(found.get(), selection);
    }

    /** Returns the statistics of each bin, in one pass. */
    static Slices inBins(Selection selection, Direction direction, Bins bins) {
        Quantities quantities = selection.quantities();
        BeamPass pass = new BeamPass(quantities, direction);
        List<BeamPass.Sums> sums = pass.inBins(selection, bins);
        return new Slices(
                quantities.species.toString(),
                bins.centres(quantities.get(bins.quantity()).unit()),
                sums.subList(0, bins.count()).stream()
                        .map(each -> new BeamStatistics(pass, each))
                        .toList(),
                sums.get(bins.count()).count);
    }

    private static BeamStatistics across(Direction direction, Selection selection) {
        BeamPass pass = new BeamPass(selection.quantities(), direction);
        return new BeamStatistics(pass, pass.over(selection));
    }

    /** Returns the number of macroparticles that count. */
    public long count() {
        return sums.count;
    }

    /** Returns the number of macroparticles that were left out. */
    public long notFinite() {
        return sums.notFinite;
    }

    /** Returns the sum of the weights: the number of real particles. */
    public double weight() {
        return sums.weight;
    }

    /** Returns the total charge in coulombs, with its sign. */
    public double charge() {
        quantities.get("charge");
        return sums.charge;
    }

    /** Returns the direction of propagation: the one that was named, else the one that stands out, else z. */
    public Direction direction() {
        return direction;
    }

    /** Returns the quantities that have a {@link #summary}: those of position, time, momentum and energy. */
    public List<String> quantities() {
        return List.copyOf(pass.summaries.keySet());
    }

    /** Returns extremes, mean and spread of one of {@link #quantities}. */
    public Summary summary(String quantity) {
        quantities.get(quantity);
        Integer pair = pass.summaries.get(quantity);
        if (pair == null) {
            throw new MisuseException(
                            quantity + " is not among " + quantities() + "; ask the particles for statistics(quantity)")
                    .at(quantities.species.toString());
        }
        return sums.moments[pair].summary();
    }

    /** Returns the normalised rms emittance in one of the direction's planes, in metres. */
    public double normalizedEmittance(String plane) {
        return inPlane(pass.phaseSpaces, plane, "u").emittance();
    }

    /** Returns the Twiss parameters in one of the direction's planes, of the particles with a finite slope. */
    public Twiss twiss(String plane) {
        Moments moments = inPlane(pass.traceSpaces, plane, quantities.frame().heading());
        double emittance = moments.emittance();
        double divisor = emittance > 0 ? emittance : Double.NaN;
        return new Twiss(
                emittance,
                -moments.covariance() / divisor,
                moments.varianceA() / divisor,
                moments.varianceB() / divisor);
    }

    /** Returns the spread of the angle to the direction in one of its planes, in radians. */
    public double divergence(String plane) {
        return inPlane(pass.angles, plane, quantities.frame().heading())
                .summary()
                .spread();
    }

    /** Returns all that is available, under names such as {@code charge}, {@code uz.mean} and {@code emittance.x}. */
    public List<Figure> figures() {
        List<Figure> figures = new ArrayList<>();
        figures.add(new Figure("count", (double) sums.count, ""));
        figures.add(new Figure("notFinite", (double) sums.notFinite, ""));
        figures.add(new Figure("weight", sums.weight, quantities.get("w").unit()));
        if (quantities.has("charge")) {
            figures.add(new Figure("charge", sums.charge, "C"));
        }
        for (String name : pass.summaries.keySet()) {
            Summary summary = summary(name);
            String unit = quantities.get(name).unit();
            figures.add(new Figure(name + ".mean", summary.mean(), unit));
            figures.add(new Figure(name + ".spread", summary.spread(), unit));
            figures.add(new Figure(name + ".min", summary.minimum(), unit));
            figures.add(new Figure(name + ".max", summary.maximum(), unit));
        }
        for (String plane : direction.planes()) {
            if (pass.phaseSpaces.containsKey(plane)) {
                figures.add(new Figure(
                        "emittance." + plane,
                        normalizedEmittance(plane),
                        quantities.get(plane).unit()));
            }
        }
        for (String plane : pass.traceSpaces.keySet()) {
            Twiss twiss = twiss(plane);
            String length = quantities.get(plane).unit();
            String inverse = length.isEmpty() ? "" : length.matches("\\w+") ? "1/" + length : "1/(" + length + ")";
            figures.add(new Figure("divergence." + plane, divergence(plane), "rad"));
            figures.add(new Figure("twissEmittance." + plane, twiss.emittance(), length));
            figures.add(new Figure("twissAlpha." + plane, twiss.alpha(), ""));
            figures.add(new Figure("twissBeta." + plane, twiss.beta(), length));
            figures.add(new Figure("twissGamma." + plane, twiss.gamma(), inverse));
        }
        return List.copyOf(figures);
    }

    /** Returns the reasons why charge or energy are not among the figures; none if both are. */
    public List<String> omissions() {
        Set<String> reasons = new LinkedHashSet<>();
        for (String name : List.of("charge", "kineticEnergy")) {
            String reason = quantities.whyNot(name);
            if (reason != null) {
                reasons.add(reason);
            }
        }
        return List.copyOf(reasons);
    }

    private Moments inPlane(Map<String, Integer> pairs, String plane, String partner) {
        Integer pair = pairs.get(plane);
        if (pair != null) {
            return sums.moments[pair];
        }
        String reason = "the planes across " + direction + " are " + String.join(" and ", direction.planes())
                + ", not '" + plane + "'";
        if (direction.planes().contains(plane)) {
            try {
                quantities.frame().component("", direction.turned(plane));
                quantities.frame().component(partner, direction.turned(plane));
                if (!partner.equals("u")) {
                    quantities.frame().component(partner, direction.vector());
                }
                reason = "a massless species has no normalised emittance";
            } catch (Lacking e) {
                reason = "the plane " + plane + " cannot be computed: " + e.what;
            }
        }
        throw new MisuseException(reason).at(quantities.species.toString());
    }

    /** Returns whether other statistics have the same figures and summaries, whatever their source. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BeamStatistics that
                && figures().equals(that.figures())
                && pass.summaries.keySet().stream()
                        .allMatch(name -> summary(name).equals(that.summary(name)));
    }

    @Override
    public int hashCode() {
        return Objects.hash(sums.count, sums.notFinite, sums.weight, sums.charge);
    }

    /** Returns the species, the counts and the quantities that have a summary. */
    @Override
    public String toString() {
        return quantities.species + ": " + count() + " macroparticles of weight " + weight() + ", " + notFinite()
                + " not finite, with " + quantities();
    }
}
