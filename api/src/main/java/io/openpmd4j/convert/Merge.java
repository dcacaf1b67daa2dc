package io.openpmd4j.convert;

import io.openpmd4j.Series;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.conversion.JobSettings;
import io.openpmd4j.internal.merge.SeriesMerge;
import io.openpmd4j.options.ErrorBound;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;

/**
 * Joins series that the ranks of one run wrote separately, on any backends, in bounded memory.
 *
 * <pre>{@code
 * Merge.of(List.of(Path.of("rank0.h5"), Path.of("rank1.h5")), Path.of("run.h5")).run();
 * }</pre>
 *
 * <p>Meshes are placed by their {@code gridGlobalOffset}, so a rank may store a local array or a box of the global one.
 * Particles and their patches are concatenated in the order of the inputs. Whatever the inputs disagree on is a
 * {@link MisuseException}. The output is built beside its place and swapped in on success, so a failure harms nothing.
 *
 * <p>Each {@code with} method returns a changed copy. Only the deprecated setters change a merge.
 */
public final class Merge {
    private final JobSettings settings;

    private Merge(JobSettings settings) {
        this.settings = settings;
    }

    /** Prepares the merge of {@code inputs}, each of which is any path that {@link Series#open} takes. */
    public static Merge of(List<Path> inputs, Path output) {
        if (inputs.isEmpty()) {
            throw new MisuseException("a merge needs at least one input").at(output.toString());
        }
        return new Merge(new JobSettings(inputs, output));
    }

    /** Returns this merge with options for reading. */
    public Merge withInputOptions(Options options) {
        return new Merge(settings.with(copy -> copy.inputOptions = options));
    }

    /** Returns this merge with options for writing: encoding, compression, chunks, and whether to overwrite. */
    public Merge withOutputOptions(Options options) {
        return new Merge(settings.with(copy -> copy.outputOptions = options));
    }

    /** Returns this merge, of only the iterations whose index passes the test. Every input must have each of them. */
    public Merge withIterations(LongPredicate wanted) {
        return new Merge(settings.with(copy -> copy.iterations = wanted));
    }

    /** Returns this merge, calling a listener with the index of each iteration that has been merged. */
    public Merge withProgress(LongConsumer listener) {
        return new Merge(settings.with(copy -> copy.progress = listener));
    }

    /** Returns this merge, rounding the merged arrays that a pattern matches, as {@link Conversion#withMaxError} does. */
    public Merge withMaxError(String pattern, ErrorBound bound) {
        return new Merge(settings.withMaxError(pattern, bound));
    }

    /** Runs the merge. */
    public Conversion.Result run() {
        return Conversion.Result.of(SeriesMerge.run(settings));
    }

    /** Returns the inputs and the output. */
    @Override
    public String toString() {
        return "merge of " + settings;
    }

    /** @deprecated changes this object; use {@link #withInputOptions}, which returns a changed copy */
    @Deprecated
    public Merge inputOptions(Options options) {
        settings.inputOptions = options;
        return this;
    }

    /** @deprecated changes this object; use {@link #withOutputOptions}, which returns a changed copy */
    @Deprecated
    public Merge outputOptions(Options options) {
        settings.outputOptions = options;
        return this;
    }

    /** @deprecated changes this object; use {@link #withIterations}, which returns a changed copy */
    @Deprecated
    public Merge iterations(LongPredicate wanted) {
        settings.iterations = wanted;
        return this;
    }

    /** @deprecated changes this object; use {@link #withProgress}, which returns a changed copy */
    @Deprecated
    public Merge progress(LongConsumer listener) {
        settings.progress = listener;
        return this;
    }
}
