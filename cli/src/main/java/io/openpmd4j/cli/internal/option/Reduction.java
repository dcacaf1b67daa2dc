package io.openpmd4j.cli.internal.option;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.History;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.analysis.Timeline;
import io.openpmd4j.cli.internal.output.HumanFormat;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.Problem;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of {@code export} and {@code plot} that turn values into a histogram, slices, tracks or a history. */
public final class Reduction {
    /** Tracks are held in memory. This bounds the particles times the iterations. */
    private static final long MAX_TRACK_POINTS = 2_000_000;

    @Mixin
    public final BinOptions bins = new BinOptions();

    @Mixin
    public final HistoryOptions history = new HistoryOptions();

    @Option(names = "--track", description = "Follow the selected particles through the iterations, by their ids.")
    private boolean track;

    @Mixin
    public final Frames frames = new Frames();

    public boolean isTracks() {
        return track;
    }

    /** Refuses options that contradict each other or the path. */
    public void check(DataSelection selection) {
        if (Stream.of(bins.isHistogram(), bins.isSlices(), !history.figures.isEmpty(), !history.point.isEmpty(), track)
                        .filter(given -> given)
                        .count()
                > 1) {
            throw new MisuseException(
                    "give only one of --history, --probe, --track, --slices and a histogram's --bins or --current");
        }
        if (history.against().isPresent() && !history.isGiven()) {
            throw new MisuseException("--against goes with --history or --probe");
        }
        if (!history.isOfAllFields(selection)
                && selection.isAboutField()
                && (bins.isHistogram() || bins.isSlices() || track)) {
            throw new MisuseException(
                    selection.path() + " is a field; --bins, --current, --slices and --track are for particles");
        }
    }

    public History historyOf(Series series, DataSelection selection) {
        return history.history(series, selection, frames);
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
}
