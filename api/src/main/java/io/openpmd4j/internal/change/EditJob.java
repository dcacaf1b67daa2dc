package io.openpmd4j.internal.change;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.inspect.PlainTrees;
import io.openpmd4j.internal.text.Messages;
import io.openpmd4j.internal.tree.IndexSet;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * One edit of a whole series. It first works out all changes by reading alone, and then tries them in edits that it discards,
 * so that a wrong pattern, a wrong value or a limit of the format stops it before anything changes.
 */
public final class EditJob implements Cloneable {
    /** One file is rewritten once for a batch of edits. The write buffer bounds their memory. */
    private static final int BATCH = 1 << 20;

    public final Path path;
    public Options options = Options.defaults();
    public List<ChangeRule> rules = List.of();
    public @Nullable LongPredicate iterations;
    public @Nullable LongPredicate drop;
    public boolean dryRun;
    public Consumer<String> listener = change -> {};

    /** What a job has done, or would do. */
    public static final class Outcome {
        public final IndexSet edited = new IndexSet();
        public final IndexSet dropped = new IndexSet();
        public final List<Problem> problems = new ArrayList<>();
        public long changes;
    }

    public EditJob(Path path) {
        this.path = path;
    }

    /** Returns a changed copy. */
    public EditJob with(Consumer<EditJob> change) {
        try {
            EditJob copy = (EditJob) clone();
            change.accept(copy);
            return copy;
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }

    public Outcome run() {
        if (rules.isEmpty() && drop == null) {
            throw new MisuseException("there is nothing to do; set, unset, remove or drop something")
                    .at(path.toString());
        }
        Outcome outcome = new Outcome();
        ChangeSet changes = new ChangeSet(rules);
        boolean filePerIteration;
        try (Series series = Series.open(path, options)) {
            filePerIteration = series.encoding() == Encoding.FILE;
            survey(series, changes, outcome, change -> {});
            // Only now, so that nothing is listed of an edit that is refused.
            if (dryRun) {
                survey(series, changes, new Outcome(), listener);
                return outcome;
            }
        }
        Series series = Series.edit(
                path, options.withBatch(filePerIteration ? 1 : BATCH).withFlushOnExit(false));
        try (series) {
            for (Iteration iteration : series.iterations()) {
                if (outcome.edited.contains(iteration.index())) {
                    edit(series, iteration.index(), changes, false);
                } else if (outcome.dropped.contains(iteration.index()) && series.encoding() == Encoding.VARIABLE) {
                    tryDropped(series, iteration.index(), changes);
                }
            }
            if (changes.concernsRoot()) {
                series.editRoot(root -> changes.planRoot(series, Nodes.of(root)).forEach(change -> {
                    change.applyTo(root);
                    listener.accept(change.describe("/"));
                }));
            }
            series.removeIterations(outcome.dropped.toArray());
            outcome.dropped.toList().forEach(index -> listener.accept(dropping(index)));
            for (long index : outcome.edited.toArray()) {
                edit(series, index, changes, true);
            }
        }
        outcome.problems.addAll(series.problems());
        return outcome;
    }

    private void survey(Series series, ChangeSet changes, Outcome outcome, Consumer<String> lines) {
        for (Change change : changes.planRoot(series, Nodes.of(series.root()))) {
            // Earlier files may have another value than the one that is shown.
            outcome.changes++;
            lines.accept(change.describe("/"));
        }
        boolean selected = false;
        for (Iteration iteration : series.iterations()) {
            long index = iteration.index();
            if (drop != null && drop.test(index)) {
                outcome.dropped.add(index);
                lines.accept(dropping(index));
            } else if (iterations == null || iterations.test(index)) {
                selected = true;
                for (Change change : due(iteration, changes)) {
                    outcome.edited.add(index);
                    outcome.changes++;
                    lines.accept(describe(index, change));
                }
            }
        }
        if ((iterations != null && !selected) || (drop != null && outcome.dropped.size() == 0)) {
            throw new MisuseException("no iteration is selected"
                            + (drop != null && outcome.dropped.size() == 0 ? " to drop" : "") + "; there are: "
                            + Messages.indices(series.iterations().stream()
                                    .map(Iteration::index)
                                    .toList()))
                    .at(series.toString());
        }
        if (drop != null && series.encoding() == Encoding.FILE && !PlainTrees.hasFilePerIteration(series)) {
            throw new MisuseException("it is one file of a file-based series; delete it, or name the pattern with %T")
                    .at(series.toString());
        }
        changes.requireAllMatched(series, true);
    }

    private void edit(Series series, long index, ChangeSet changes, boolean commit) {
        try (Iteration iteration = series.editIteration(index)) {
            List<Change> due = due(iteration, changes);
            due.forEach(change -> change.applyTo(iteration.group()));
            if (commit) {
                iteration.commit();
                due.forEach(change -> listener.accept(describe(index, change)));
            } else {
                iteration.discard();
            }
        }
    }

    /** Later iterations may lose an attribute only once this one has, whether by an edit or by being dropped. */
    private static void tryDropped(Series series, long index, ChangeSet changes) {
        if (!changes.concerns(index)) {
            return;
        }
        try (Iteration iteration = series.editIteration(index)) {
            due(iteration, changes).stream()
                    .filter(change -> change.after() == null)
                    .forEach(change -> change.applyTo(iteration.group()));
            iteration.discard();
        } catch (MisuseException | UnsupportedFeatureException | DamagedDataException refusedLaterIfItMatters) {
            // It goes anyway.
        }
    }

    private static List<Change> due(Iteration iteration, ChangeSet changes) {
        return !changes.concerns(iteration.index())
                ? List.of()
                : changes.plan(iteration, Nodes.of(iteration.group())).stream()
                        .filter(change -> !change.changesNothing())
                        .toList();
    }

    private static String describe(long index, Change change) {
        return "iteration " + Long.toUnsignedString(index) + ": " + change.describe("");
    }

    private static String dropping(long index) {
        return "drop iteration " + Long.toUnsignedString(index);
    }
}
