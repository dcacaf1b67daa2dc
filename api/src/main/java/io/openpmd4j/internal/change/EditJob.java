package io.openpmd4j.internal.change;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.internal.format.Omissions;
import io.openpmd4j.internal.memory.MemoryBudget;
import io.openpmd4j.internal.text.Messages;
import io.openpmd4j.internal.tree.IndexSet;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One edit of a whole series. A dry run comes first, so that whatever is refused stops it before anything changes. */
public final class EditJob implements Cloneable {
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
            throw misuse("there is nothing to do; set, unset or remove something");
        }
        if (iterations != null && rules.stream().allMatch(ChangeRule::isOfRoot)) {
            throw misuse("a choice of iterations limits only the changes inside them, and there are none;"
                    + " it limits neither those of the root nor which iterations are removed");
        }
        Series tried = Series.editDryRun(path, options.withBatch(1));
        Outcome planned = run(tried, null, dryRun ? listener : change -> {});
        if (dryRun) {
            return planned;
        }
        return run(Series.edit(path, tried.encoding() == Encoding.FILE ? options : batched()), planned, listener);
    }

    /** BP and JSON rewrite their metadata for each batch of edits, so only the write buffer bounds one. */
    private Options batched() {
        long usual = Options.defaults().bufferBytes();
        long buffer = options.bufferBytes() != usual
                ? options.bufferBytes()
                : Math.max(usual, Math.min(MemoryBudget.heapShare(8), 256 << 20));
        return options.withBatch(Integer.MAX_VALUE).withBufferBytes(buffer).withFlushOnExit(false);
    }

    /**
     * Makes the changes and closes the series. The root comes last: it says how iterations are read, and a dry run cannot change that.
     *
     * @param planned null in the dry run
     */
    private Outcome run(Series series, @Nullable Outcome planned, Consumer<String> lines) {
        Outcome outcome = new Outcome();
        ChangeSet changes = new ChangeSet(rules);
        try (series) {
            requireSelected(series);
            if (drop != null) {
                indicesOf(series).filter(drop).forEach(outcome.dropped::add);
                series.removeIterations(outcome.dropped.toArray());
                outcome.dropped
                        .toList()
                        .forEach(index -> lines.accept("remove iteration " + Long.toUnsignedString(index)));
            }
            for (long index : indicesOf(series).filter(this::isChosen).toArray()) {
                // Reading an iteration would flush the batch, so the real run goes by the plan.
                if (planned != null
                        ? planned.edited.contains(index)
                        : !due(series.iteration(index), changes).isEmpty()) {
                    outcome.edited.add(index);
                    for (Change change : edit(series, index, changes)) {
                        outcome.changes++;
                        lines.accept("iteration " + Long.toUnsignedString(index) + ": " + change.describe(""));
                    }
                }
            }
            if (changes.concernsRoot()) {
                // A set is made even if it seems to change nothing, since earlier files may have another value.
                series.editRoot(root -> changes.planRoot(series, Nodes.of(root)).forEach(change -> {
                    change.applyTo(root);
                    outcome.changes++;
                    lines.accept(change.describe("/"));
                }));
            }
            if (planned == null) {
                changes.requireAllMatched(series, true);
            }
        }
        series.problems().stream().filter(problem -> !Omissions.isOne(problem)).forEach(outcome.problems::add);
        return outcome;
    }

    private void requireSelected(Series series) {
        boolean noneToDrop = drop != null && indicesOf(series).noneMatch(drop);
        if (noneToDrop || (iterations != null && indicesOf(series).noneMatch(this::isChosen))) {
            throw misuse("no iteration is selected" + (noneToDrop ? " to remove" : "") + "; there are: "
                    + Messages.indices(indicesOf(series).boxed().toList()));
        }
    }

    private boolean isChosen(long index) {
        return (iterations == null || iterations.test(index)) && (drop == null || !drop.test(index));
    }

    private static LongStream indicesOf(Series series) {
        return series.iterations().stream().mapToLong(Iteration::index);
    }

    private static List<Change> edit(Series series, long index, ChangeSet changes) {
        try (Iteration iteration = series.editIteration(index)) {
            List<Change> due = due(iteration, changes);
            due.forEach(change -> change.applyTo(iteration.group()));
            iteration.commit();
            return due;
        }
    }

    private static List<Change> due(Iteration iteration, ChangeSet changes) {
        return !changes.concerns(iteration.index())
                ? List.of()
                : changes.plan(iteration, Nodes.of(iteration.group())).stream()
                        .filter(change -> !change.changesNothing())
                        .toList();
    }

    private MisuseException misuse(String message) {
        return new MisuseException(message).at(path.toString());
    }
}
