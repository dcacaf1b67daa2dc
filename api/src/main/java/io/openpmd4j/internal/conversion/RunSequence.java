package io.openpmd4j.internal.conversion;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.copy.ConversionReport;
import io.openpmd4j.internal.text.Messages;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides which iterations each of the runs of a simulation gives to their concatenation. */
final class RunSequence {
    /** Two times closer than this share of the larger are the same, since a checkpoint may hold its time rounded. */
    private static final double SAME_TIME = 1e-12;

    private RunSequence() {}

    /** Returns for each run the test of its iterations that no later run replaces, and notes the others. */
    static List<Predicate<Iteration>> remaining(List<Series> runs, JobSettings settings, ConversionReport report) {
        List<Predicate<Iteration>> remaining = new ArrayList<>();
        List<@Nullable Iteration> restarts = restartsOf(runs, settings.overlap);
        for (int number = 0; number < runs.size(); number++) {
            Series run = runs.get(number);
            if (run.lastIteration().isEmpty()) {
                report.changed(run, "it has no iteration, and adds nothing");
            }
            Iteration restart = restarts.get(number);
            Predicate<Iteration> stays = restart == null ? iteration -> true : before(run, restart, settings.overlap);
            List<Long> dropped = run.iterations().stream()
                    .filter(stays.negate())
                    .map(Iteration::index)
                    .toList();
            if (restart != null && !dropped.isEmpty()) {
                // The root is that of the newest readable file, and the damage of dropped files is no loss.
                run.group().attributes();
                report.explained(run.problems());
                boolean all = dropped.size() == run.iterations().size();
                report.changed(
                        run,
                        "dropped " + (dropped.size() == 1 ? "iteration " : "the iterations ")
                                + Messages.indices(dropped)
                                + ", since " + restart.series() + " starts at iteration "
                                + Long.toUnsignedString(restart.index())
                                + (all
                                        ? "; nothing is left of this run, so check the runs' order, and whether each counts from 0"
                                        : ""));
            }
            remaining.add(stays);
        }
        return remaining;
    }

    /** Returns for each run the earliest start of a later one, or null. A shell's wildcard may give thousands of runs. */
    private static List<@Nullable Iteration> restartsOf(List<Series> runs, JobSettings.Overlap overlap) {
        Comparator<Iteration> order = overlap == JobSettings.Overlap.TIME
                ? Comparator.comparingDouble(RunSequence::seconds)
                : Comparator.comparing(Iteration::index, Long::compareUnsigned);
        List<@Nullable Iteration> restarts = new ArrayList<>();
        Iteration earliest = null;
        for (int number = runs.size() - 1; number >= 0; number--) {
            restarts.add(earliest);
            List<Iteration> own = runs.get(number).iterations();
            if (number > 0
                    && overlap != JobSettings.Overlap.NONE
                    && !own.isEmpty()
                    && (earliest == null || order.compare(own.get(0), earliest) <= 0)) {
                earliest = own.get(0);
            }
        }
        Collections.reverse(restarts);
        return restarts;
    }

    private static Predicate<Iteration> before(Series run, Iteration restart, JobSettings.Overlap overlap) {
        if (overlap == JobSettings.Overlap.INDEX) {
            return iteration -> Long.compareUnsigned(iteration.index(), restart.index()) < 0;
        }
        double start = seconds(restart);
        // What follows the first replaced iteration is not read: a killed run often ends in a broken one.
        return run.iterations().stream()
                .filter(iteration -> !isEarlier(iteration, start, toleranceOf(restart)))
                .findFirst()
                .map(first -> before(run, first, JobSettings.Overlap.INDEX))
                .orElse(iteration -> true);
    }

    /** A broken iteration counts as earlier, so that its copy reports the damage. */
    private static boolean isEarlier(Iteration iteration, double start, double tolerance) {
        try {
            return seconds(iteration) < start - Math.max(tolerance, toleranceOf(iteration)) * Math.abs(start);
        } catch (DamagedDataException e) {
            return true;
        }
    }

    private static double toleranceOf(Iteration iteration) {
        return iteration.attribute("time").type() == DataType.FLOAT32 ? Math.ulp(1f) : SAME_TIME;
    }

    private static double seconds(Iteration iteration) {
        if (iteration.findAttribute("time").isEmpty() || !Double.isFinite(iteration.time())) {
            throw new MisuseException("it states no time, so the runs cannot be joined by time")
                    .at(iteration.toString());
        }
        return iteration.time() * iteration.timeUnitSI();
    }
}
