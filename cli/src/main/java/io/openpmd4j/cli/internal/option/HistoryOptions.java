package io.openpmd4j.cli.internal.option;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.BeamStatistics;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.Figure;
import io.openpmd4j.analysis.History;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.analysis.Timeline;
import io.openpmd4j.analysis.Units;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.Problem;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that take figures, or the value at a point, through the iterations. */
public final class HistoryOptions {
    private static final String LASER_FIGURE = "a0|amplitude|wavelength|omega|(duration|centre|waist).*";

    @Option(
            names = "--history",
            paramLabel = "FIGURE",
            split = ",",
            description = "Figures of stats against time, such as rms, energy, a0, x.mean or emittance.x.")
    List<String> figures = new ArrayList<>();

    @Option(names = "--against", paramLabel = "FIGURE", description = "A figure such as z.mean in place of the time.")
    private @Nullable String against;

    @Option(names = "--probe", paramLabel = "AXIS=X", split = ",", description = "A field at a point, against time.")
    public Map<String, String> point = new LinkedHashMap<>();

    public boolean isGiven() {
        return !figures.isEmpty() || !point.isEmpty();
    }

    public Optional<String> against() {
        return Optional.ofNullable(against);
    }

    /** Returns the figures of a history that are asked for, without the one that they are drawn against. */
    public List<String> namesIn(History history) {
        return figures.isEmpty()
                ? history.names().subList(0, 1)
                : figures.stream().distinct().toList();
    }

    /** Returns the figures of {@code stats} through the iterations; with a point, the field there. */
    History history(Series series, DataSelection selection, Frames frames) {
        if (selection.choosesIteration()) {
            throw new MisuseException("--history and --probe run through all iterations; drop --iteration and --time");
        }
        Timeline timeline = frames.timeline(series).inParallel();
        if (isOfAllFields(selection)) {
            History history = timeline.ofIterations(each -> Figures.ofFieldEnergy(each, selection.caveats));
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
        return ofSpecies(series, timeline, selection);
    }

    /** Returns the figures of {@code stats} through time, with those of any other quantity that a wanted one names. */
    private History ofSpecies(Series series, Timeline timeline, DataSelection selection) {
        History history = timeline.ofSpecies(selection.speciesName(series), all -> {
            Particles particles = selection.particleOptions.applyTo(all, selection.ranges());
            List<String> summed = new ArrayList<>(selection.particleOptions.quantities);
            List<Figure> figures = new ArrayList<>();
            if (summed.isEmpty()) {
                BeamStatistics beam = particles.statistics();
                figures.addAll(beam.figures());
                wantedFigures().stream()
                        .map(name -> name.replaceFirst("\\.(mean|spread|min|max)$|^[^.]*$", ""))
                        .filter(name -> !beam.quantities().contains(name)
                                && all.quantities().contains(name))
                        .forEach(summed::add);
            }
            // The count of the beam leaves out what is not finite, and takes the place of the other.
            figures.addAll(0, summed.isEmpty() ? List.of() : Figures.ofQuantities(particles, summed));
            return figures;
        });
        double[] counts = history.values("count");
        int last = counts.length - 1;
        while (Double.isNaN(counts[last])) {
            last--;
        }
        if (Arrays.stream(counts).noneMatch(count -> count > 0)) {
            selection.explainIfEmpty(series.iteration(history.iterations()[last]), 0);
        }
        return selection.caveats.watch(history);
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

    boolean isOfAllFields(DataSelection selection) {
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
            measured.addAll(Figures.ofLaser(field, selection, true));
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
}
