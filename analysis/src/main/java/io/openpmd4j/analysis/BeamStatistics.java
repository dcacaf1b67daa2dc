package io.openpmd4j.analysis;

import io.openpmd4j.error.MisuseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The weighted moments of a selection of particles, and the beam parameters that follow from them.
 *
 * <p>A particle whose position, time, momentum or weight is not finite is left out of everything, and counted. With no
 * particles, sums are 0 and all else is NaN. Asking for what the species lacks the records for is an error that says why.
 */
public final class BeamStatistics {
    private static final List<String> COORDINATES = List.of("x", "y", "z", "t", "px", "py", "pz");
    private static final List<String> SUMMARISED =
            List.of("x", "y", "z", "t", "px", "py", "pz", "ux", "uy", "uz", "gamma", "kineticEnergy");
    private static final List<String> PLANES = List.of("x", "y");

    private final Quantities quantities;
    private final Map<String, Pair> summaries = new LinkedHashMap<>();
    private final Map<String, Pair> phaseSpaces = new LinkedHashMap<>();
    private final Map<String, Pair> traceSpaces = new LinkedHashMap<>();
    private final Map<String, Pair> angles = new LinkedHashMap<>();
    private long count;
    private long notFinite;
    private double weight;
    private double charge;

    /** A quantity, or two, and their moments over all particles. */
    private record Pair(Column a, @Nullable Column b, Moments moments) {
        Pair(Column a, @Nullable Column b) {
            this(a, b, new Moments());
        }

        Moments momentsOf(Batch batch, Weights weights) {
            return Moments.of(batch.values(a), b == null ? null : batch.values(b), weights);
        }
    }

    /** The sums of one task. */
    private static final class Sums {
        final Moments[] moments;
        long count;
        long notFinite;
        double weight;
        double charge;

        Sums(int pairs) {
            moments = new Moments[pairs];
            Arrays.setAll(moments, pair -> new Moments());
        }
    }

    BeamStatistics(Quantities quantities, Particles particles) {
        this.quantities = quantities;
        for (String name : SUMMARISED) {
            if (quantities.has(name)) {
                summaries.put(name, new Pair(quantities.get(name), null));
            }
        }
        for (String plane : PLANES) {
            if (quantities.has(plane) && quantities.has("u" + plane) && !quantities.isMassless()) {
                Pair phaseSpace = new Pair(quantities.get(plane), quantities.get("u" + plane));
                phaseSpaces.put(plane, phaseSpace);
                summaries.put(plane, phaseSpace);
            }
            if (quantities.has(plane)
                    && quantities.has(plane + "p")
                    && quantities.has("p" + plane)
                    && quantities.has("pz")) {
                traceSpaces.put(plane, new Pair(quantities.get(plane), quantities.get(plane + "p")));
                Column angle = quantities.get("p" + plane).with(quantities.get("pz"), "rad", Operation.ANGLE);
                angles.put(plane, new Pair(angle, null));
            }
        }
        List<Pair> pairs = Stream.of(summaries, phaseSpaces, traceSpaces, angles)
                .flatMap(group -> group.values().stream())
                .distinct()
                .toList();
        List<Column> required = Stream.concat(
                        Stream.of("w"), COORDINATES.stream().filter(quantities::has))
                .map(quantities::get)
                .toList();
        Column ofOne = quantities.has("charge") ? quantities.get("charge") : null;
        particles.reduce(
                () -> new Sums(pairs.size()),
                (sums, batch) -> add(sums, batch, pairs, required, ofOne),
                sums -> merge(sums, pairs));
    }

    /** The first of the required columns is the weight. */
    private static void add(Sums sums, Batch batch, List<Pair> pairs, List<Column> required, @Nullable Column charge) {
        Weights weights = Weights.of(batch.values(required.get(0)), batch.size());
        Moments[] moments = new Moments[pairs.size()];
        // The moments show any value that is not finite, which saves testing each in the usual block.
        boolean finite = Double.isFinite(weights.absolute());
        for (int i = 0; finite && i < moments.length; i++) {
            moments[i] = pairs.get(i).momentsOf(batch, weights);
            finite = moments[i].areAllFinite();
        }
        if (!finite) {
            sums.notFinite += batch.size();
            required.forEach(column -> batch.retain(column, -Double.MAX_VALUE, Double.MAX_VALUE));
            sums.notFinite -= batch.size();
            weights = Weights.of(batch.values(required.get(0)), batch.size());
            for (int i = 0; i < moments.length; i++) {
                moments[i] = pairs.get(i).momentsOf(batch, weights);
            }
        }
        sums.count += batch.size();
        sums.weight += weights.total();
        sums.charge += charge == null ? 0 : weights.sumOf(batch.values(charge));
        for (int i = 0; i < moments.length; i++) {
            sums.moments[i].merge(moments[i]);
        }
    }

    private void merge(Sums sums, List<Pair> pairs) {
        count += sums.count;
        notFinite += sums.notFinite;
        weight += sums.weight;
        charge += sums.charge;
        for (int i = 0; i < pairs.size(); i++) {
            pairs.get(i).moments().merge(sums.moments[i]);
        }
    }

    /** Returns the number of macroparticles that count. */
    public long count() {
        return count;
    }

    /** Returns the number of macroparticles that were left out. */
    public long notFinite() {
        return notFinite;
    }

    /** Returns the sum of the weights: the number of real particles. */
    public double weight() {
        return weight;
    }

    /** Returns the total charge in coulombs, with its sign. */
    public double charge() {
        quantities.get("charge");
        return charge;
    }

    /** Returns the quantities that have a {@link #summary}: those of position, time, momentum and energy. */
    public List<String> quantities() {
        return List.copyOf(summaries.keySet());
    }

    /** Returns extremes, mean and spread of one of {@link #quantities}. */
    public Summary summary(String quantity) {
        quantities.get(quantity);
        Pair pair = summaries.get(quantity);
        if (pair == null) {
            throw new MisuseException(
                            quantity + " is not among " + quantities() + "; ask the particles for statistics(quantity)")
                    .at(quantities.species.toString());
        }
        return pair.moments().summary();
    }

    /** Returns the normalised rms emittance in the plane {@code x} or {@code y}, in metres. */
    public double normalizedEmittance(String plane) {
        return inPlane(phaseSpaces, plane, "u" + plane).emittance();
    }

    /** Returns the Twiss parameters in the plane {@code x} or {@code y}, of the particles with a finite slope. */
    public Twiss twiss(String plane) {
        Moments moments = inPlane(traceSpaces, plane, plane + "p");
        double emittance = moments.emittance();
        double divisor = emittance > 0 ? emittance : Double.NaN;
        return new Twiss(
                emittance,
                -moments.covariance() / divisor,
                moments.varianceA() / divisor,
                moments.varianceB() / divisor);
    }

    /** Returns the spread of the angle to the z axis in the plane {@code x} or {@code y}, in radians. */
    public double divergence(String plane) {
        return inPlane(angles, plane, plane + "p").summary().spread();
    }

    /** Returns all that is available, under names such as {@code charge}, {@code uz.mean} and {@code emittance.x}. */
    public List<Figure> figures() {
        List<Figure> figures = new ArrayList<>();
        figures.add(new Figure("count", (double) count, ""));
        figures.add(new Figure("notFinite", (double) notFinite, ""));
        figures.add(new Figure("weight", weight, quantities.get("w").unit()));
        if (quantities.has("charge")) {
            figures.add(new Figure("charge", charge, "C"));
        }
        for (String name : summaries.keySet()) {
            Summary summary = summary(name);
            String unit = quantities.get(name).unit();
            figures.add(new Figure(name + ".mean", summary.mean(), unit));
            figures.add(new Figure(name + ".spread", summary.spread(), unit));
            figures.add(new Figure(name + ".min", summary.minimum(), unit));
            figures.add(new Figure(name + ".max", summary.maximum(), unit));
        }
        for (String plane : phaseSpaces.keySet()) {
            figures.add(new Figure("emittance." + plane, normalizedEmittance(plane), "m"));
        }
        for (String plane : traceSpaces.keySet()) {
            Twiss twiss = twiss(plane);
            figures.add(new Figure("divergence." + plane, divergence(plane), "rad"));
            figures.add(new Figure("twissEmittance." + plane, twiss.emittance(), "m"));
            figures.add(new Figure("twissAlpha." + plane, twiss.alpha(), ""));
            figures.add(new Figure("twissBeta." + plane, twiss.beta(), "m"));
            figures.add(new Figure("twissGamma." + plane, twiss.gamma(), "1/m"));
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

    private Moments inPlane(Map<String, Pair> pairs, String plane, String partner) {
        Pair pair = pairs.get(plane);
        if (pair != null) {
            return pair.moments();
        }
        if (!PLANES.contains(plane)) {
            throw new MisuseException("the planes are x and y, not '" + plane + "'").at(quantities.species.toString());
        }
        List.of(plane, partner, "p" + plane).forEach(quantities::get);
        throw new MisuseException("a massless species has no normalised emittance").at(quantities.species.toString());
    }

    /** Returns whether other statistics have the same figures and summaries, whatever their source. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof BeamStatistics that
                && figures().equals(that.figures())
                && summaries.keySet().stream().allMatch(name -> summary(name).equals(that.summary(name)));
    }

    @Override
    public int hashCode() {
        return Objects.hash(count, notFinite, weight, charge);
    }

    /** Returns the species, the counts and the quantities that have a summary. */
    @Override
    public String toString() {
        return quantities.species + ": " + count + " macroparticles of weight " + weight + ", " + notFinite
                + " not finite, with " + quantities();
    }
}
