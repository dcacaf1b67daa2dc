package io.openpmd4j.analysis;

import io.openpmd4j.analysis.internal.Column;
import io.openpmd4j.analysis.internal.Lacking;
import io.openpmd4j.analysis.internal.Operation;
import io.openpmd4j.error.MisuseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The weighted moments of a selection of particles, and the beam parameters that follow from them.
 *
 * <p>A particle whose position, time, momentum or weight is not finite is left out of everything, and counted. With no
 * particles, sums are 0 and all else is NaN. Asking for what the species lacks the records for is an error that says why.
 */
public final class BeamStatistics {

    private static final List<String> SUMMARISED =
            List.of("x", "y", "z", "t", "px", "py", "pz", "ux", "uy", "uz", "gamma", "kineticEnergy");

    private final Quantities quantities;
    private final Direction direction;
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

    /** Most beams go along z, so that is tried first, and its moments show whether it holds. */
    static BeamStatistics of(Quantities quantities, Particles particles) {
        Optional<Direction> known = quantities.frame().known();
        BeamStatistics first = new BeamStatistics(quantities, known.orElse(Direction.Z)).measure(particles);
        Map<String, Summary> headings = new LinkedHashMap<>();
        for (String axis : Direction.AXES) {
            Pair pair = first.summaries.get(quantities.frame().heading() + axis);
            if (pair != null) {
                headings.put(axis, pair.moments().summary());
            }
        }
        Optional<Direction> found = known.or(() -> Direction.find(headings));
        if (found.isEmpty() && first.count > 0 && !first.traceSpaces.isEmpty()) {
            quantities.assume("no direction of propagation stands out; z is assumed");
        }
        if (found.isEmpty() || found.get().equals(first.direction)) {
            return first;
        }
        quantities.assume(
                "the particles go along " + found.get() + "; emittances and Twiss parameters are taken across that");
        return new BeamStatistics(quantities, found.get()).measure(particles);
    }

    /** Returns the statistics of each bin, in one pass. */
    static List<BeamStatistics> inBins(Quantities quantities, Particles particles, Direction direction, Bins bins) {
        // The slices share their columns, so that a batch computes each once.
        BeamStatistics model = new BeamStatistics(quantities, direction);
        List<BeamStatistics> slices = Stream.generate(() -> new BeamStatistics(model))
                .limit(bins.count())
                .toList();
        List<Pair> pairs = model.pairs();
        List<Column> required = model.required();
        Column charge = quantities.has("charge") ? quantities.get("charge") : null;
        particles.reduce(
                () -> new HashMap<Integer, Sums>(),
                (parts, batch) -> BinnedBatch.forEachBin(batch, bins, required, (bin, rows) -> {
                    Sums sums = parts.computeIfAbsent(bin, unused -> new Sums(pairs.size()));
                    Weights weights = Weights.of(rows.values(required.get(0)), rows.size());
                    sums.count += rows.size();
                    sums.notFinite += rows.notFinite();
                    sums.weight += weights.total();
                    sums.charge += charge == null ? 0 : weights.sumOf(rows.values(charge));
                    for (int i = 0; i < pairs.size(); i++) {
                        Column second = pairs.get(i).b();
                        sums.moments[i].merge(Moments.of(
                                rows.values(pairs.get(i).a()), second == null ? null : rows.values(second), weights));
                    }
                }),
                parts -> parts.forEach((bin, sums) ->
                        slices.get(bin).merge(sums, slices.get(bin).pairs())));
        return slices;
    }

    /** Makes empty statistics of the same quantities as others. */
    private BeamStatistics(BeamStatistics model) {
        quantities = model.quantities;
        direction = model.direction;
        IdentityHashMap<Pair, Pair> copies = new IdentityHashMap<>();
        UnaryOperator<Pair> copy = pair -> copies.computeIfAbsent(pair, old -> new Pair(old.a(), old.b()));
        model.summaries.forEach((name, pair) -> summaries.put(name, copy.apply(pair)));
        model.phaseSpaces.forEach((name, pair) -> phaseSpaces.put(name, copy.apply(pair)));
        model.traceSpaces.forEach((name, pair) -> traceSpaces.put(name, copy.apply(pair)));
        model.angles.forEach((name, pair) -> angles.put(name, copy.apply(pair)));
    }

    private BeamStatistics(Quantities quantities, Direction direction) {
        this.quantities = quantities;
        this.direction = direction;
        BeamFrame frame = quantities.frame();
        List<String> coordinates = quantities.coordinates();
        List<String> headings =
                Direction.AXES.stream().map(axis -> frame.heading() + axis).toList();
        Stream.of(SUMMARISED, headings, coordinates)
                .flatMap(List::stream)
                .filter(name -> !name.startsWith("velocity/") && quantities.has(name))
                .forEach(name -> summaries.putIfAbsent(name, new Pair(quantities.get(name), null)));
        Column forward = frame.find(frame.heading(), direction.vector()).orElse(null);
        for (String plane : Direction.AXES) {
            boolean across = direction.planes().contains(plane);
            double[] axis = direction.turned(plane);
            Column position = frame.find("", axis).orElse(null);
            Column normalised =
                    quantities.isMassless() ? null : frame.find("u", axis).orElse(null);
            if (position != null && normalised != null && (across || !plane.equals("z"))) {
                Pair phaseSpace = new Pair(position, normalised);
                phaseSpaces.put(plane, phaseSpace);
                if (!direction.isOblique()) {
                    summaries.put(plane, phaseSpace);
                }
            }
            Column sideways = frame.find(frame.heading(), axis).orElse(null);
            if (across && position != null && sideways != null && forward != null) {
                traceSpaces.put(plane, new Pair(position, sideways.over(forward, "")));
                angles.put(plane, new Pair(sideways.with(forward, "rad", Operation.ANGLE), null));
            }
        }
    }

    private List<Pair> pairs() {
        return Stream.of(summaries, phaseSpaces, traceSpaces, angles)
                .flatMap(group -> group.values().stream())
                .distinct()
                .toList();
    }

    /** Returns the weight, and all else that must be finite for a particle to count. */
    private List<Column> required() {
        return Stream.concat(Stream.of("w"), quantities.coordinates().stream())
                .map(quantities::get)
                .toList();
    }

    private BeamStatistics measure(Particles particles) {
        List<Pair> pairs = pairs();
        List<Column> required = required();
        Column ofOne = quantities.has("charge") ? quantities.get("charge") : null;
        particles.reduce(
                () -> new Sums(pairs.size()),
                (sums, batch) -> add(sums, batch, pairs, required, ofOne),
                sums -> merge(sums, pairs));
        return this;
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

    /** Returns the direction of propagation: the one that was named, else the one that stands out, else z. */
    public Direction direction() {
        return direction;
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

    /** Returns the normalised rms emittance in one of the direction's planes, in metres. */
    public double normalizedEmittance(String plane) {
        return inPlane(phaseSpaces, plane, "u").emittance();
    }

    /** Returns the Twiss parameters in one of the direction's planes, of the particles with a finite slope. */
    public Twiss twiss(String plane) {
        Moments moments = inPlane(traceSpaces, plane, quantities.frame().heading());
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
        return inPlane(angles, plane, quantities.frame().heading()).summary().spread();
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
        for (String plane : direction.planes()) {
            if (phaseSpaces.containsKey(plane)) {
                figures.add(new Figure(
                        "emittance." + plane,
                        normalizedEmittance(plane),
                        quantities.get(plane).unit()));
            }
        }
        for (String plane : traceSpaces.keySet()) {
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

    private Moments inPlane(Map<String, Pair> pairs, String plane, String partner) {
        Pair pair = pairs.get(plane);
        if (pair != null) {
            return pair.moments();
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
