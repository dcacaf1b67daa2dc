package io.openpmd4j.analysis;

import io.openpmd4j.analysis.internal.mesh.Coordinates;
import io.openpmd4j.analysis.internal.mesh.Held;
import io.openpmd4j.error.MisuseException;
import java.util.List;

/**
 * The beam statistics of each bin of one quantity, such as slice emittances and slice energy spreads.
 *
 * <pre>{@code
 * Slices slices = beam.slices(Bins.of("z", 50));
 * double[] emittances = slices.asField("emittance.x").load();
 * double typical = slices.average("kineticEnergy.spread");
 * }</pre>
 */
public final class Slices {
    private final String place;
    private final Coordinates centres;
    private final List<BeamStatistics> statistics;
    private final long outside;
    private final List<String> names;
    private final List<String> units;

    /** By figure, and then by bin. */
    private final double[][] values;

    Slices(String place, Coordinates centres, List<BeamStatistics> statistics, long outside) {
        this.outside = outside;
        this.place = place;
        this.centres = centres;
        this.statistics = statistics;
        List<Figure> first = statistics.get(0).figures();
        names = first.stream().map(Figure::name).toList();
        units = first.stream().map(Figure::unit).toList();
        values = new double[first.size()][statistics.size()];
        for (int bin = 0; bin < statistics.size(); bin++) {
            List<Figure> figures = statistics.get(bin).figures();
            for (int figure = 0; figure < values.length; figure++) {
                values[figure][bin] = figures.get(figure).value();
            }
        }
    }

    /** Returns the centres of the bins. */
    public Axis axis() {
        return new Axis(centres);
    }

    /** Returns the statistics of each bin. All have the direction of the whole selection. */
    public List<BeamStatistics> statistics() {
        return statistics;
    }

    /** Returns the number of macroparticles that count in a slice. */
    public long binned() {
        return statistics.stream().mapToLong(BeamStatistics::count).sum();
    }

    /** Returns the number of macroparticles that count in none: outside the range, or with NaN or infinity. */
    public long missed() {
        return outside
                + statistics.stream().mapToLong(BeamStatistics::notFinite).sum();
    }

    /** Returns the names of the figures, which are those of {@link BeamStatistics#figures}. */
    public List<String> names() {
        return names;
    }

    /** Returns one figure over the centres of the bins. In an empty bin, sums are 0 and all else is NaN. */
    public Field asField(String figure) {
        int index = names.indexOf(figure);
        if (index < 0) {
            throw new MisuseException("there is no figure '" + figure + "'; there are: " + String.join(", ", names));
        }
        return new Field(new Held(figure, units.get(index), place, List.of(centres), values[index]));
    }

    /** Returns the mean of a figure over the bins that have it, weighted by their real particles. */
    public double average(String figure) {
        double[] inBins = asField(figure).load();
        double sum = 0;
        double weight = 0;
        for (int i = 0; i < inBins.length; i++) {
            if (!Double.isNaN(inBins[i])) {
                sum += inBins[i] * statistics.get(i).weight();
                weight += statistics.get(i).weight();
            }
        }
        return sum / weight;
    }

    /** Returns the species and the bins. */
    @Override
    public String toString() {
        return place + " in " + statistics.size() + " slices of " + axis();
    }
}
