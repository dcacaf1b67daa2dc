package io.openpmd4j.cli.internal.option;

import io.openpmd4j.Iteration;
import io.openpmd4j.analysis.BeamStatistics;
import io.openpmd4j.analysis.Bins;
import io.openpmd4j.analysis.Histogram;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.analysis.Slices;
import io.openpmd4j.cli.internal.output.HumanFormat;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** The options that sort particles into bins: a histogram, a current profile or slices. */
public final class BinOptions {
    private static final int DEFAULT_BINS = 100;
    private static final int DEFAULT_SLICES = 40;

    @Option(
            names = "--bins",
            paramLabel = "N",
            split = ",",
            description = "The bins of a histogram, for each of one or two quantities; or the number of slices.")
    private List<Integer> bins = new ArrayList<>();

    @Option(names = "--current", description = "The current profile along the one quantity: x, y, z or t.")
    private boolean current;

    @Option(
            names = "--slices",
            paramLabel = "FIGURE",
            split = ",",
            description = "Figures of stats for each slice of the beam, such as emittance.x or kineticEnergy.spread.")
    private List<String> sliced = new ArrayList<>();

    public boolean isHistogram() {
        return current || (!bins.isEmpty() && !isSlices());
    }

    public boolean isSlices() {
        return !sliced.isEmpty();
    }

    public List<String> slicedNames() {
        return sliced.stream().distinct().toList();
    }

    /** Returns the slices along the one quantity; without it along the beam, the time if that has no length, or the only axis. */
    public Slices slices(DataSelection selection, Iteration iteration) {
        Particles particles = selection.particles(iteration);
        List<String> quantities = selection.particleOptions.quantities;
        if (quantities.size() > 1 || bins.size() > 1) {
            throw new MisuseException("--slices takes one quantity and one count of bins, as in -q z --bins 50");
        }
        String along = quantities.isEmpty() ? lengthwise(particles.statistics()) : quantities.get(0);
        Slices slices =
                particles.slices(bins(selection, particles, along, bins.isEmpty() ? DEFAULT_SLICES : bins.get(0)));
        warnOfMissed(selection, particles, slices.missed());
        selection.explainIfEmpty(iteration, slices.binned() + slices.missed());
        return slices;
    }

    private static String lengthwise(BeamStatistics beam) {
        String axis = Stream.of("x", "y", "z")
                .filter(name -> !beam.direction().planes().contains(name))
                .findFirst()
                .orElseThrow();
        List<String> known = beam.quantities();
        List<String> positions =
                Stream.of("x", "y", "z").filter(known::contains).toList();
        boolean hasLength = known.contains(axis)
                && beam.summary(axis).minimum() < beam.summary(axis).maximum();
        if (!hasLength && known.contains("t")) {
            return "t";
        }
        return positions.size() == 1 ? positions.get(0) : axis;
    }

    /** Returns the histogram of the selected quantities. */
    public Histogram histogram(DataSelection selection, Iteration iteration) {
        Particles particles = selection.particles(iteration);
        List<String> quantities = selection.particleOptions.quantities;
        if (quantities.isEmpty() || quantities.size() > (current ? 1 : 2) || bins.size() > quantities.size()) {
            throw new MisuseException(
                    current
                            ? "--current needs one quantity and at most one count of bins, as in -q z"
                            : "a histogram needs one or two quantities, as in -q z,uz, and no more counts of bins;"
                                    + " there are: " + String.join(", ", particles.quantities()));
        }
        List<Bins> axes = new ArrayList<>();
        for (String quantity : quantities) {
            int count = bins.isEmpty() ? DEFAULT_BINS : bins.get(Math.min(axes.size(), bins.size() - 1));
            axes.add(bins(selection, particles, quantity, count));
        }
        Histogram histogram = current
                ? particles.current(axes.get(0))
                : axes.size() == 1 ? particles.histogram(axes.get(0)) : particles.histogram(axes.get(0), axes.get(1));
        warnOfMissed(selection, particles, histogram.missed());
        selection.explainIfEmpty(iteration, histogram.binned() + histogram.missed());
        return histogram;
    }

    private static void warnOfMissed(DataSelection selection, Particles particles, long missed) {
        if (missed > 0) {
            selection.caveats.add(Problem.warning(
                    particles.toString(),
                    "left out " + HumanFormat.count(missed, "particle") + " with NaN or infinity"));
        }
    }

    /** A range with both ends is also that of the bins. */
    private static Bins bins(DataSelection selection, Particles particles, String quantity, int count) {
        Bins axis = Bins.of(quantity, count);
        for (Range range : selection.ranges()) {
            if (range.name().equals(quantity)) {
                double minimum = range.minimum(particles.unit(quantity));
                double maximum = range.maximum(particles.unit(quantity));
                axis = maximum > minimum && Double.isFinite(maximum - minimum) ? axis.between(minimum, maximum) : axis;
            }
        }
        return axis;
    }
}
