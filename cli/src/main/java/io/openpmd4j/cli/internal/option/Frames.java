package io.openpmd4j.cli.internal.option;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.Timeline;
import io.openpmd4j.cli.internal.output.Console;
import io.openpmd4j.cli.internal.output.HumanFormat;
import io.openpmd4j.cli.internal.output.OutputFile;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.Problem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The iterations that get a file each, or that a history runs through. */
public final class Frames {
    @Option(
            names = "--iterations",
            paramLabel = "LIST",
            description = "Such as 0: or 0,100:500:50. Each gets a file if FILE has %%T; a history runs through them.")
    private @Nullable String wanted;

    Timeline timeline(Series series) {
        Timeline timeline =
                wanted == null ? Timeline.of(series) : Timeline.of(series).only(IndexRanges.parse(wanted));
        if (wanted != null && timeline.iterations().isEmpty()) {
            throw new MisuseException("no iteration is among " + wanted + "; openpmd ls lists them")
                    .at(series.toString());
        }
        return timeline;
    }

    /** Returns the iterations for a series, which holds several also without {@code %T} in its name. */
    List<Iteration> inSeries(Series series, DataSelection selection, Path name) {
        List<Iteration> chosen = in(series, selection, wanted != null || OutputFile.isPattern(name));
        return chosen.isEmpty() ? List.of(selection.iterationIn(series)) : chosen;
    }

    /** Returns whether an option or the output's name says which iterations a series gets. */
    boolean areChosen(DataSelection selection, Path name) {
        return wanted != null || selection.choosesIteration() || OutputFile.isPattern(name);
    }

    /** Returns the iterations to write: one, or for a name with {@code %T} all unless an option chooses. */
    public List<Iteration> in(Series series, DataSelection selection, boolean pattern) {
        if (wanted != null && selection.choosesIteration()) {
            throw new MisuseException("give only one of --iterations, --iteration and --time");
        }
        if (wanted != null && !pattern) {
            throw new MisuseException("--iterations needs %T in the name of the output, as in -o frame_%06T.png");
        }
        return pattern && !selection.choosesIteration()
                ? timeline(series).iterations()
                : List.of(selection.iterationIn(series));
    }

    /**
     * Runs an action on each iteration, and returns those for which it succeeded. One that fails or lacks the data is noted
     * and stops no other, but it is an error if all do.
     */
    public static List<Iteration> forEach(
            List<Iteration> iterations, DataSelection selection, Console console, Consumer<Iteration> action) {
        if (iterations.size() == 1) {
            action.accept(iterations.get(0));
            return iterations;
        }
        List<Iteration> done = new ArrayList<>();
        OpenPmdException firstFailure = null;
        int lacking = 0;
        for (Iteration iteration : iterations) {
            console.progress("iteration " + iteration.name());
            try {
                if (selection.isIn(iteration)) {
                    action.accept(iteration);
                    done.add(iteration);
                } else {
                    lacking++;
                }
            } catch (OpenPmdException e) {
                firstFailure = firstFailure == null ? e : firstFailure;
                selection.caveats.add(
                        Problem.error(e.place().isEmpty() ? iteration.toString() : e.place(), e.reason()));
            }
        }
        if (done.isEmpty()) {
            throw firstFailure != null ? firstFailure : new MisuseException("no iteration has " + selection.path());
        }
        if (lacking > 0) {
            selection.caveats.add(Problem.warning(
                    selection.path(),
                    "it is missing in " + HumanFormat.count(lacking, "iteration") + ", for which no file is written"));
        }
        return done;
    }
}
