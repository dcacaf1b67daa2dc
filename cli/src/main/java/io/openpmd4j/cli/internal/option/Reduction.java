package io.openpmd4j.cli.internal.option;

import io.openpmd4j.Iteration;
import io.openpmd4j.analysis.Bins;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.Histogram;
import io.openpmd4j.analysis.History;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.cli.internal.output.HumanFormat;
import io.openpmd4j.error.MisuseException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** The options of {@code export} and {@code plot} that turn values into a histogram or into figures against time. */
public final class Reduction {
    private static final int DEFAULT_BINS = 100;

    @Option(
            names = "--bins",
            paramLabel = "N",
            split = ",",
            description = "The bins of a histogram, for each of one or two quantities.")
    private List<Integer> bins = new ArrayList<>();

    @Option(names = "--current", description = "The current profile along the one quantity: x, y, z or t.")
    private boolean current;

    @Option(
            names = "--history",
            paramLabel = "FIGURE",
            split = ",",
            description = "Figures of stats against time, such as rms, x.mean or emittance.x.")
    private List<String> figures = new ArrayList<>();

    @Option(names = "--probe", paramLabel = "AXIS=X", split = ",", description = "A field at a point, against time.")
    public Map<String, Double> point = new LinkedHashMap<>();

    public boolean isHistogram() {
        return current || !bins.isEmpty();
    }

    public boolean isHistory() {
        return !figures.isEmpty() || !point.isEmpty();
    }

    /** Refuses options that contradict each other or the path. */
    public void check(DataSelection selection) {
        if ((isHistogram() && isHistory()) || (!figures.isEmpty() && !point.isEmpty())) {
            throw new MisuseException("give only one of --history, --probe and a histogram's --bins or --current");
        }
        if (selection.isAboutField() && isHistogram()) {
            throw new MisuseException(selection.path() + " is a field; --bins and --current are for particles");
        }
    }

    public List<String> namesIn(History history) {
        return figures.isEmpty() ? history.names() : figures.stream().distinct().toList();
    }

    /** Returns the histogram of the selected quantities. A range with both ends is also that of the bins. */
    public Field histogram(DataSelection selection, Iteration iteration, Console console) {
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
            Bins axis =
                    Bins.of(quantity, bins.isEmpty() ? DEFAULT_BINS : bins.get(Math.min(axes.size(), bins.size() - 1)));
            for (DataSelection.Range range : selection.ranges()) {
                double width = range.maximum() - range.minimum();
                if (range.name().equals(quantity) && width > 0 && Double.isFinite(width)) {
                    axis = axis.between(range.minimum(), range.maximum());
                }
            }
            axes.add(axis);
        }
        Histogram histogram = current
                ? particles.current(axes.get(0))
                : axes.size() == 1 ? particles.histogram(axes.get(0)) : particles.histogram(axes.get(0), axes.get(1));
        if (histogram.missed() > 0) {
            console.note(
                    "warning: left out " + HumanFormat.count(histogram.missed(), "particle") + " with NaN or infinity");
        } else if (histogram.binned() == 0) {
            console.note("warning: " + particles + ": no particle is selected");
        }
        return histogram.asField();
    }
}
