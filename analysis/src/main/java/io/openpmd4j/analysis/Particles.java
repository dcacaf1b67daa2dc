package io.openpmd4j.analysis;

import com.google.common.base.Suppliers;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.analysis.internal.Column;
import io.openpmd4j.analysis.internal.RangeFilter;
import io.openpmd4j.analysis.internal.Weights;
import io.openpmd4j.analysis.internal.stream.ResultArrays;
import io.openpmd4j.convert.Copy;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/**
 * A selection of the particles of one species, and their physical quantities in SI units.
 *
 * <pre>{@code
 * Particles beam = Particles.of(iteration.species("electrons")).above("uz", 100);
 * double emittance = beam.statistics().normalizedEmittance("x");
 * Histogram phaseSpace = beam.histogram(Bins.of("z", 200), Bins.of("uz", 200));
 * }</pre>
 *
 * <p>Every quantity is that of one real particle:
 *
 * <ul>
 *   <li>{@code x y z r}, the absolute position, and {@code t}, the time of a BeamPhysics particle;
 *   <li>{@code px py pz p}, the momentum, and {@code ux uy uz}, the same over mc unless the species is massless;
 *   <li>{@code vx vy vz}, the velocity, and {@code xp yp}, the slopes against the species' direction: px/pz and py/pz
 *       for a beam along z, while others have {@code zp};
 *   <li>{@code gamma}, {@code energy}, {@code kineticEnergy}, {@code mass} and {@code charge};
 *   <li>{@code w}, the number of real particles in a macroparticle;
 *   <li>any stored component, such as {@code spin/x}, with its offset record added. It hides a name from above.
 * </ul>
 *
 * <p>A selection is an immutable view. All but {@link #load} and {@link #ids} work in a fixed amount of memory.
 * Counts, statistics and histograms use the series' threads, and give the same bits for any number of them.
 */
public final class Particles {
    private static final int MAX_SLICES = 10_000;

    private final Selection selection;
    private final Quantities quantities;

    /** Slices need these too, for their direction. */
    private final Supplier<BeamStatistics> statistics;

    private Particles(Selection selection) {
        this.selection = selection;
        quantities = selection.quantities();
        statistics = Suppliers.memoize(() -> BeamStatistics.of(selection));
    }

    /** Returns all particles of a species. */
    public static Particles of(ParticleSpecies species) {
        return new Particles(Selection.all(new Quantities(species)));
    }

    /** Returns the same particles with the mass of one real particle, in kilograms, in place of what the file says. */
    public Particles withMass(double kilograms) {
        require(
                kilograms >= 0 && Double.isFinite(kilograms),
                "a mass must be finite and not negative, not " + kilograms);
        Quantities changed = quantities.with(new Quantities.Given(
                OptionalDouble.of(kilograms), quantities.given.charge(), quantities.given.direction()));
        return new Particles(selection.of(changed));
    }

    /** Returns the same particles with the charge of one real particle, in coulombs, in place of what the file says. */
    public Particles withCharge(double coulombs) {
        require(Double.isFinite(coulombs), "a charge must be finite, not " + coulombs);
        Quantities changed = quantities.with(new Quantities.Given(
                quantities.given.mass(), OptionalDouble.of(coulombs), quantities.given.direction()));
        return new Particles(selection.of(changed));
    }

    /** Returns those particles that are stored in a box of the species, such as {@code Box.of(first, count)}. */
    public Particles within(Box box) {
        long count = quantities.species.count();
        require(
                box.rank() == 1 && Box.whole(count).contains(box),
                "the box " + box + " does not lie within the " + count + " particles");
        return new Particles(selection.within(box));
    }

    /**
     * Returns those particles whose quantity lies between two values, both included. Stored blocks that are certain not to
     * match are not read.
     */
    public Particles between(String quantity, double minimum, double maximum) {
        require(minimum <= maximum, "the range of " + quantity + " from " + minimum + " to " + maximum + " is empty");
        quantities.get(quantity);
        return new Particles(selection.and(new RangeFilter(quantity, minimum, maximum)));
    }

    /** Returns those particles whose quantity is at least {@code minimum}. */
    public Particles above(String quantity, double minimum) {
        return between(quantity, minimum, Double.POSITIVE_INFINITY);
    }

    /** Returns those particles whose quantity is at most {@code maximum}. */
    public Particles below(String quantity, double maximum) {
        return between(quantity, Double.NEGATIVE_INFINITY, maximum);
    }

    /** Returns those particles that have one of these ids. They stay in their stored order. */
    public Particles withIds(long... ids) {
        quantities.ids();
        return new Particles(selection.withIds(ids));
    }

    /** Returns the same selection, found by testing every particle. */
    public Particles withoutSkipping() {
        return new Particles(selection.trusting(Skipping.Trust.NONE));
    }

    /**
     * Returns a selection that also skips by patches, and by the extremes that other programs give their blocks. It reads
     * less, and loses particles if those are wrong.
     */
    public Particles trustingBounds() {
        return new Particles(selection.trusting(Skipping.Trust.STATED));
    }

    /** Returns the same particles with the direction across which slopes, emittances and Twiss parameters are taken. */
    public Particles along(Direction direction) {
        Quantities changed = quantities.with(
                new Quantities.Given(quantities.given.mass(), quantities.given.charge(), Optional.of(direction)));
        return new Particles(selection.of(changed));
    }

    /** Returns the species that the particles are selected from. */
    public ParticleSpecies species() {
        return quantities.species;
    }

    /** Returns the quantities of position, time and momentum, with every stored component of these. */
    public List<String> coordinates() {
        return quantities.coordinates();
    }

    /**
     * Returns what the answers so far rest on that the file does not say, such as a missing {@code unitSI}. It covers all
     * selections that stem from one call of {@link #of}.
     */
    public List<String> assumptions() {
        return quantities.assumptions();
    }

    /** Returns the names of the quantities that this species has or that can be computed for it. */
    public List<String> quantities() {
        return List.copyOf(quantities.names());
    }

    /** Returns the SI unit of a quantity, such as {@code kg m/s}; empty for a pure number. */
    public String unit(String quantity) {
        return quantities.get(quantity).unit();
    }

    /** Returns the number of selected macroparticles. */
    public long count() {
        return selection.count();
    }

    /** Loads a quantity for all selected particles. */
    public double[] load(String quantity) {
        Column column = quantities.get(quantity);
        return gather(
                count -> ResultArrays.doubles(count, place(), "select fewer or use forEachBatch"),
                batch -> batch.values(column));
    }

    /** Loads the ids of all selected particles, exactly; an unsigned one comes as its bits. */
    public long[] ids() {
        quantities.ids();
        return gather(count -> ResultArrays.longs(count, place(), "select fewer or use forEachBatch"), Batch::ids);
    }

    /**
     * Returns the boxes that may hold selected particles, in their stored order: all but the patches and blocks that
     * cannot match. With {@link #within}, they divide the work among threads or machines.
     */
    public List<Box> candidates() {
        return selection.candidates();
    }

    /** Streams the selected particles in their stored order. No batch is empty. */
    public void forEachBatch(Consumer<Batch> action) {
        selection.forEachBatch(action);
    }

    /** Returns the weighted statistics of one quantity, in one pass. */
    public Summary statistics(String quantity) {
        Column column = quantities.get(quantity);
        Moments moments = new Moments();
        Column weight = quantities.get("w");
        selection.reduce(
                Moments::new,
                (part, batch) -> part.merge(
                        Moments.of(batch.values(column), null, Weights.of(batch.values(weight), batch.size()))),
                moments::merge);
        return moments.summary();
    }

    /**
     * Returns charge, means, spreads, emittances and Twiss parameters. It takes one pass, and a second if the beam turns out
     * not to go along z.
     */
    public BeamStatistics statistics() {
        return statistics.get();
    }

    /** Returns the {@link #statistics()} of each bin of a quantity, of which there may be 10,000. */
    public Slices slices(Bins bins) {
        require(bins.count() <= MAX_SLICES, "there can be " + MAX_SLICES + " slices, not " + bins.count());
        Bins fixed = bins.fittedTo(this);
        Direction direction =
                quantities.frame().known().orElseGet(() -> statistics().direction());
        return BeamStatistics.inBins(selection, direction, fixed);
    }

    /** Returns the number of real particles in each bin of one quantity. */
    public Histogram histogram(Bins bins) {
        return histogram("particles", quantities.get("w"), List.of(bins));
    }

    /** Returns the number of real particles in each bin of two quantities, such as a phase space. */
    public Histogram histogram(Bins first, Bins second) {
        require(
                !first.quantity().equals(second.quantity()),
                "a histogram needs two different quantities, not " + first.quantity() + " twice");
        return histogram("particles", quantities.get("w"), List.of(first, second));
    }

    /**
     * Returns the current profile, in amperes and with the sign of the charge. Along {@code z}, or {@code x} or {@code y},
     * it is the sum of w q v over the bin's length. Along {@code t} it is the sum of w q over the bin's duration.
     */
    public Histogram current(Bins bins) {
        String along = bins.quantity();
        require(Set.of("x", "y", "z", "t").contains(along), "a current runs along x, y, z or t, not " + along);
        Column charge = quantities.get("w").times(quantities.get("charge"), "C");
        Column flow = along.equals("t") ? charge : charge.times(quantities.get("v" + along), "A m");
        String per = unit(along);
        String unit =
                per.equals(along.equals("t") ? "s" : "m") ? "A" : flow.unit() + (per.isEmpty() ? "" : "/(" + per + ")");
        Bins fixed = bins.fittedTo(this);
        return histogram("current", flow.over(new Column.Constant(fixed.width(), ""), unit), List.of(fixed));
    }

    /**
     * Returns the copy that saves the selected particles with all their stored records. It can also thin them.
     */
    public Copy toCopy() {
        return Copy.of(quantities.species)
                .withParticles(each -> forEachBatch(batch -> {
                    for (int i = 0; i < batch.size(); i++) {
                        each.accept(batch.index(i));
                    }
                }));
    }

    /** Saves the selected particles as a new series, on the backend that the name gives, and returns warnings. {@link #toCopy} offers more. */
    public List<Problem> writeTo(Path output) {
        return toCopy().writeTo(output);
    }

    /** Saves the selected particles as a new series, with options such as a compression. */
    public List<Problem> writeTo(Path output, Options options) {
        return toCopy().writeTo(output, options);
    }

    /** Returns the species' place in its series. */
    @Override
    public String toString() {
        return place();
    }

    private Histogram histogram(String name, Column weights, List<Bins> bins) {
        return new Histogram(
                name,
                selection,
                weights,
                bins.stream().map(each -> each.fittedTo(this)).toList());
    }

    private <T> T gather(LongFunction<T> allocate, Function<Batch, T> values) {
        T all = allocate.apply(count());
        int[] filled = {0};
        forEachBatch(batch -> {
            System.arraycopy(values.apply(batch), 0, all, filled[0], batch.size());
            filled[0] += batch.size();
        });
        return all;
    }

    private String place() {
        return quantities.species.toString();
    }

    private void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new MisuseException(otherwise).at(place());
        }
    }
}
