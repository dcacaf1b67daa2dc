package io.openpmd4j.cli.internal.option;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.BeamStatistics;
import io.openpmd4j.analysis.Bins;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.Figure;
import io.openpmd4j.analysis.Histogram;
import io.openpmd4j.analysis.History;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.analysis.Slices;
import io.openpmd4j.analysis.Timeline;
import io.openpmd4j.analysis.Units;
import io.openpmd4j.cli.internal.output.HumanFormat;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.Problem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code export} and {@code plot} that turn values into a histogram, slices, tracks or a history. */
public final class Reduction {
    private static final int DEFAULT_BINS = 100;
    private static final int DEFAULT_SLICES = 40;

    /** Tracks are held in memory. This bounds the particles times the iterations. */
    private static final long MAX_TRACK_POINTS = 2_000_000;

    private static final String LASER_FIGURE = "a0|amplitude|wavelength|omega|(duration|centre|waist).*";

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

    @Option(
            names = "--history",
            paramLabel = "FIGURE",
            split = ",",
            description = "Figures of stats against time, such as rms, energy, a0, x.mean or emittance.x.")
    private List<String> figures = new ArrayList<>();

    @Option(names = "--against", paramLabel = "FIGURE", description = "A figure such as z.mean in place of the time.")
    private @Nullable String against;

    @Option(names = "--probe", paramLabel = "AXIS=X", split = ",", description = "A field at a point, against time.")
    public Map<String, String> point = new LinkedHashMap<>();

    @Option(names = "--track", description = "Follow the selected particles through the iterations, by their ids.")
    private boolean track;

    @Mixin
    public final Frames frames = new Frames();

    public boolean isHistogram() {
        return current || (!bins.isEmpty() && !isSlices());
    }

    public boolean isSlices() {
        return !sliced.isEmpty();
    }

    public boolean isHistory() {
        return !figures.isEmpty() || !point.isEmpty();
    }

    public boolean isTracks() {
        return track;
    }

    public Optional<String> against() {
        return Optional.ofNullable(against);
    }

    /** Refuses options that contradict each other or the path. */
    public void check(DataSelection selection) {
        if (Stream.of(isHistogram(), isSlices(), !figures.isEmpty(), !point.isEmpty(), track)
                        .filter(given -> given)
                        .count()
                > 1) {
            throw new MisuseException(
                    "give only one of --history, --probe, --track, --slices and a histogram's --bins or --current");
        }
        if (against != null && !isHistory()) {
            throw new MisuseException("--against goes with --history or --probe");
        }
        if (!isOfAllFields(selection) && selection.isAboutField() && (isHistogram() || isSlices() || track)) {
            throw new MisuseException(
                    selection.path() + " is a field; --bins, --current, --slices and --track are for particles");
        }
    }

    /** Returns the figures of a history that are asked for, without the one that they are drawn against. */
    public List<String> namesIn(History history) {
        return figures.isEmpty()
                ? history.names().subList(0, 1)
                : figures.stream().distinct().toList();
    }

    public List<String> slicedNames() {
        return sliced.stream().distinct().toList();
    }

    /** Returns the figures of {@code stats} through the iterations; with a point, the field there. */
    public History history(Series series, DataSelection selection) {
        if (selection.choosesIteration()) {
            throw new MisuseException("--history and --probe run through all iterations; drop --iteration and --time");
        }
        Timeline timeline = frames.timeline(series).inParallel();
        if (isOfAllFields(selection)) {
            History history = timeline.ofIterations(selection::fieldEnergy);
            if (history.names().isEmpty()) {
                throw new MisuseException("no iteration has a mesh E or B; name the field whose energy is wanted")
                        .at(series.toString());
            }
            return selection.caveats.watch(history);
        }
        if (selection.isAboutField()) {
            History history = selection.ofField(timeline, field -> measure(field, selection));
            if (!point.isEmpty()) {
                explainIfNowhere(history, series, selection);
            }
            return history;
        }
        if (!point.isEmpty()) {
            throw new MisuseException(selection.path() + " is a species; --probe is for fields");
        }
        return selection.ofSpecies(series, timeline, wantedFigures());
    }

    /** Says where the grid is, if a probe has no value in any iteration. */
    private static void explainIfNowhere(History probe, Series series, DataSelection selection) {
        if (probe.problems().stream().noneMatch(problem -> problem.severity() == Problem.Severity.ERROR)
                && Arrays.stream(probe.values(probe.names().get(0))).allMatch(Double::isNaN)) {
            Iteration some = selection.firstWithData(series);
            String grid = selection.field(some).axes().stream()
                    .filter(axis -> axis.length() > 0)
                    .map(axis -> "; " + axis.label() + " runs from "
                            + Units.format(axis.coordinate(0), axis.coordinate(axis.length() - 1), axis.unit()))
                    .collect(Collectors.joining());
            selection.caveats.add(Problem.warning(some.toString(), "no iteration has a value at the point" + grid));
        }
    }

    private boolean isOfAllFields(DataSelection selection) {
        return selection.isAboutEverything() && figures.stream().anyMatch(name -> name.startsWith("energy"));
    }

    /** Each group of figures takes a pass of its own, so only those that are named are measured. */
    private List<Figure> measure(Field field, DataSelection selection) {
        List<Figure> measured = new ArrayList<>();
        if (!point.isEmpty()) {
            Map<String, Double> place = new LinkedHashMap<>();
            point.forEach((label, text) -> {
                boolean inSpace =
                        field.axes().stream().noneMatch(axis -> axis.label().equals(label));
                place.put(
                        label,
                        Range.valueOf(
                                label, text, inSpace ? "m" : field.axis(label).unit()));
            });
            measured.add(new Figure(field.name(), field.valueAt(place), field.unit()));
        }
        List<String> names = wantedFigures();
        if (names.removeIf("energy"::equals)) {
            measured.add(field.energy());
        }
        if (names.removeIf("integral"::equals)) {
            measured.add(field.integral());
        }
        if (names.removeIf(name -> name.matches(LASER_FIGURE))) {
            measured.addAll(selection.laserFigures(field, true));
        }
        if (!names.isEmpty()) {
            measured.addAll(field.figures());
        }
        List<String> known = measured.stream().map(Figure::name).toList();
        for (String name : wantedFigures()) {
            if (!known.contains(name)) {
                throw new MisuseException("there is no figure '" + name + "'; there are: " + String.join(", ", known)
                        + ", and those that stats prints with --energy, --integral or --laser");
            }
        }
        return measured;
    }

    private List<String> wantedFigures() {
        List<String> names = new ArrayList<>(figures);
        against().filter(name -> !name.matches("time|iteration")).ifPresent(names::add);
        return names;
    }

    /** Returns the histories of the particles that the ids name, or that are selected in the chosen iteration. */
    public Map<Long, History> tracks(Series series, DataSelection selection, List<String> quantities) {
        Timeline timeline = frames.timeline(series);
        long most = MAX_TRACK_POINTS / Math.max(1, timeline.iterations().size());
        long[] ids = selection.particleOptions.ids();
        long count = ids.length;
        if (count == 0 || !selection.ranges().isEmpty()) {
            Iteration iteration = selection.iterationIn(series);
            Particles selected = selection.particles(iteration);
            count = selected.count();
            if (count == 0) {
                throw new MisuseException(selection.whyEmpty(iteration)).at(selected.toString());
            }
            ids = count <= most ? selected.ids() : ids;
        }
        if (count > most) {
            throw new MisuseException("at most " + most + " particles can be tracked through "
                    + HumanFormat.count(timeline.iterations().size(), "iteration") + ", not " + count
                    + "; select fewer with --where or --ids");
        }
        Map<Long, History> tracks = timeline.track(
                selection.speciesName(series),
                selection.particleOptions::prepare,
                ids,
                quantities.toArray(String[]::new));
        selection.caveats.watch(tracks.values().iterator().next());
        List<Long> absent = tracks.entrySet().stream()
                .filter(track -> quantities.stream()
                        .flatMapToDouble(name -> Arrays.stream(track.getValue().values(name)))
                        .allMatch(Double::isNaN))
                .map(Map.Entry::getKey)
                .toList();
        if (!absent.isEmpty()) {
            selection.caveats.add(Problem.warning(
                    selection.path(),
                    "no iteration has the id " + Long.toUnsignedString(absent.get(0))
                            + (absent.size() > 1 ? ", nor " + (absent.size() - 1) + " more of those wanted" : "")));
        }
        return tracks;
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
        long selected = particles.count();
        warnOfMissed(
                selection,
                particles,
                selected
                        - slices.statistics().stream()
                                .mapToLong(BeamStatistics::count)
                                .sum());
        selection.explainIfEmpty(iteration, selected);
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
