package io.openpmd4j.convert;

import io.openpmd4j.error.Problem;
import io.openpmd4j.internal.change.ChangeRule;
import io.openpmd4j.internal.change.EditJob;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/**
 * Makes the same changes to many iterations of a stored series, in place, as {@code openpmd edit} does.
 *
 * <pre>{@code
 * SeriesEdit.of(Path.of("sim_%T.h5")).withSet("meshes/E/x@unitSI=1e9", "/@author=The laser group").run();
 * }</pre>
 *
 * <p>A path lies in each iteration, or in the root if it starts with {@code /}. In it, {@code *} stands for any characters of
 * a name. A pattern that matches nothing, a value that does not fit, and what the format cannot do are refused before anything
 * changes. Each iteration is then {@linkplain io.openpmd4j.Series#editIteration replaced} whole or not at all.
 *
 * <p>Each {@code with} method returns a changed copy.
 */
public final class SeriesEdit {
    private final EditJob job;

    /**
     * What an edit did, or in a dry run would do.
     *
     * @param changes the number of attributes that were set or removed, and of nodes that were removed
     * @param edited the number of iterations with such a change
     * @param removed the number of iterations that were removed
     * @param problems among them an error for each way in which the changes break the standard
     */
    public record Result(long changes, long edited, long removed, List<Problem> problems) {}

    private SeriesEdit(EditJob job) {
        this.job = job;
    }

    /** Prepares an edit of the series at any path that {@link io.openpmd4j.Series#edit(Path)} takes. */
    public static SeriesEdit of(Path series) {
        return new SeriesEdit(new EditJob(series));
    }

    /** Returns this edit with options for the series. */
    public SeriesEdit withOptions(Options options) {
        return new SeriesEdit(job.with(copy -> copy.options = options));
    }

    /**
     * Returns this edit, also setting attributes. Each is given as {@code PATH@NAME=VALUE}, with a list in brackets. The value
     * keeps the type that the attribute has, or that the standard gives it; {@code PATH@NAME:float32=VALUE} names another.
     */
    public SeriesEdit withSet(String... assignments) {
        return with(Stream.of(assignments).map(ChangeRule::set));
    }

    /** Returns this edit, also removing attributes. Each is given as {@code PATH@NAME}, and the name takes {@code *} too. */
    public SeriesEdit withUnset(String... attributes) {
        return with(Stream.of(attributes).map(ChangeRule::unset));
    }

    /** Returns this edit, also removing the groups and datasets at these paths. */
    public SeriesEdit withRemove(String... paths) {
        return with(Stream.of(paths).map(ChangeRule::remove));
    }

    /** Returns this edit, changing only the iterations whose index passes the test. */
    public SeriesEdit withIterations(LongPredicate wanted) {
        return new SeriesEdit(job.with(copy -> copy.iterations = wanted));
    }

    /** Returns this edit, removing the iterations whose index passes the test. */
    public SeriesEdit withRemoveIterations(LongPredicate unwanted) {
        return new SeriesEdit(job.with(copy -> copy.drop = unwanted));
    }

    /** Returns this edit as one that changes nothing. It is refused wherever the real one would be. */
    public SeriesEdit withDryRun(boolean value) {
        return new SeriesEdit(job.with(copy -> copy.dryRun = value));
    }

    /** Returns this edit, calling a listener with a line for each change. */
    public SeriesEdit withListener(Consumer<String> listener) {
        return new SeriesEdit(job.with(copy -> copy.listener = listener));
    }

    /** Runs the edit. */
    public Result run() {
        EditJob.Outcome outcome = job.run();
        return new Result(
                outcome.changes, outcome.edited.size(), outcome.dropped.size(), List.copyOf(outcome.problems));
    }

    /** Returns the series and the changes. */
    @Override
    public String toString() {
        return "edit of " + job.path + ": " + job.rules + (job.drop == null ? "" : ", dropping iterations");
    }

    private SeriesEdit with(Stream<ChangeRule> more) {
        List<ChangeRule> rules = Stream.concat(job.rules.stream(), more).toList();
        return new SeriesEdit(job.with(copy -> copy.rules = rules));
    }
}
