package io.openpmd4j.convert;

import io.openpmd4j.Follower;
import io.openpmd4j.Iteration;
import io.openpmd4j.PartToken;
import io.openpmd4j.Series;
import io.openpmd4j.SharedIteration;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.internal.change.ChangeRule;
import io.openpmd4j.internal.conversion.ConversionJob;
import io.openpmd4j.internal.conversion.JobSettings;
import io.openpmd4j.internal.copy.ConversionReport;
import io.openpmd4j.options.ErrorBound;
import io.openpmd4j.options.Options;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/**
 * Copies a series, block by block in bounded memory, keeping every attribute with its type and shape, constants as
 * constants, and custom groups. The output's name and options choose its backend and encoding.
 *
 * <pre>{@code
 * Conversion.Result result = Conversion.of(Path.of("sim_%T.h5"), Path.of("sim.zarr")).run();
 * }</pre>
 *
 * <p>The output is built beside its place and swapped in on success, so a failure harms nothing. Appending, following and
 * writing to S3 work in place instead, one whole iteration at a time. Whatever cannot be read, or cannot be held by the output, is
 * left out and named in the result.
 *
 * <p>If the output's options have a {@linkplain Options#withRank rank}, all ranks run the conversion, and each copies an
 * even share of every iteration. They write in place, and damaged input stops them all.
 *
 * <p>Each {@code with} method returns a changed copy. Only the deprecated setters change a conversion.
 */
public final class Conversion {
    private final JobSettings settings;

    /**
     * What a conversion did.
     *
     * @param iterations the number of iterations in the output that it added
     * @param bytes the size of the arrays that it copied, before compression; on a rank, of its own share
     * @param problems an error for each thing that was left out or could not be standardized, and a warning for each that changed its form
     */
    public record Result(long iterations, long bytes, List<Problem> problems) implements Serializable {
        /** Returns whether there is no error among the problems. */
        public boolean isComplete() {
            return problems.stream().noneMatch(problem -> problem.severity() == Problem.Severity.ERROR);
        }

        /** Returns the counts, such as {@code 3 iterations, 4096 bytes, 1 error, 0 warnings}. */
        @Override
        public String toString() {
            long errors = problems.stream()
                    .filter(problem -> problem.severity() == Problem.Severity.ERROR)
                    .count();
            return String.join(
                    ", ",
                    count(iterations, "iteration"),
                    count(bytes, "byte"),
                    count(errors, "error"),
                    count(problems.size() - errors, "warning"));
        }

        private static String count(long number, String noun) {
            return number + " " + noun + (number == 1 ? "" : "s");
        }

        static Result of(ConversionReport report) {
            return new Result(report.iterations, report.bytes, report.problems());
        }
    }

    /** How to tell which iterations a later run replaces. All but the first need {@link #withRenumbering}. */
    public enum Overlap {
        /** Those from its first index on. This is the default. */
        INDEX,
        /** Those from its first time on, for restarts that count from 0 again. */
        TIME,
        /** None. */
        NONE
    }

    private Conversion(JobSettings settings) {
        this.settings = settings;
    }

    /** Prepares the conversion of all of {@code input}, which is any path that {@link Series#open} takes. */
    public static Conversion of(Path input, Path output) {
        return new Conversion(new JobSettings(List.of(input), output));
    }

    /** Prepares the conversion between two names or URLs; see {@link #of(Path, Path)}. */
    public static Conversion of(String input, String output) {
        return of(Series.pathOf(input), Series.pathOf(output));
    }

    /** Prepares the conversion of a series that is open for reading, and stays so. */
    public static Conversion of(Series input, Path output) {
        return new Conversion(JobSettings.of(input, output));
    }

    /**
     * Prepares the concatenation of a run and its restarts, oldest first and on any backends. A later run replaces all that
     * the earlier ones have from its first iteration on; the result has a warning for what that drops. The root is that of
     * the first run.
     */
    public static Conversion ofRuns(List<Path> runs, Path output) {
        if (runs.isEmpty()) {
            throw new MisuseException("a concatenation needs at least one run").at(output.toString());
        }
        return new Conversion(new JobSettings(runs, output)).withKeepCompression(true);
    }

    /** Returns this conversion with options for reading. */
    public Conversion withInputOptions(Options options) {
        return new Conversion(settings.with(copy -> copy.inputOptions = options));
    }

    /** Returns this conversion with options for writing: encoding, compression, chunks, and whether to overwrite. */
    public Conversion withOutputOptions(Options options) {
        return new Conversion(settings.with(copy -> copy.outputOptions = options));
    }

    /** Returns this conversion, copying only the iterations whose index passes the test. */
    public Conversion withIterations(LongPredicate wanted) {
        return new Conversion(settings.with(copy -> copy.iterations = wanted));
    }

    /** Returns this conversion, calling a listener with the index of each iteration that has been copied. */
    public Conversion withProgress(LongConsumer listener) {
        return new Conversion(settings.with(copy -> copy.progress = listener));
    }

    /** Returns this conversion, telling a listener how far it is after each block of values and each iteration. */
    public Conversion withMonitor(Consumer<Progress> listener) {
        return new Conversion(settings.with(copy -> copy.monitor = (done, total, bytes) ->
                listener.accept(new Progress(done, total < 0 ? OptionalLong.empty() : OptionalLong.of(total), bytes))));
    }

    /**
     * Returns this conversion, copying of each iteration only what these and earlier included patterns match. A pattern
     * is a path such as {@code meshes/E} or {@code particles/electrons/position}; {@code *} stands for any characters of
     * a name.
     */
    public Conversion withInclude(String... patterns) {
        return new Conversion(settings.with(copy -> copy.includes = concat(copy.includes, patterns)));
    }

    /** Returns this conversion, also leaving out what these patterns match, even if it is included. */
    public Conversion withExclude(String... patterns) {
        return new Conversion(settings.with(copy -> copy.excludes = concat(copy.excludes, patterns)));
    }

    /**
     * Returns this conversion, rewriting the series as valid openPMD 1.1.0 that openPMD-api can open: records move to
     * their standard places, and attributes get their standard types and the values that reading assumes. A value that
     * must give way is kept as {@code <name>Original}. What would take invented data, such as a species with no position,
     * is copied as it is and is an error in the result.
     */
    public Conversion withStandardize(boolean value) {
        return new Conversion(settings.with(copy -> copy.standardize = value));
    }

    /** Returns this conversion, adding the iterations to the output if that exists, and leaving its root as it is. */
    public Conversion withAppend(boolean value) {
        return new Conversion(settings.with(copy -> copy.append = value));
    }

    /**
     * Returns this conversion, following a running writer: it copies each iteration once that is committed, and ends when
     * the writer does. If no iteration comes for {@code timeout} while the writer seems alive, it ends with an error in
     * the result. See {@link Follower}.
     */
    public Conversion withFollow(Duration timeout) {
        return new Conversion(settings.with(copy -> copy.followTimeout = timeout));
    }

    /**
     * Returns this conversion, rounding the arrays that a pattern matches, so that they compress well. The pattern is as for
     * {@link #withInclude}. Positions, weights, ids and patches are rounded only if it has the record's name. Later calls take
     * precedence, and all do over the output's options. A share of the range is one of the whole array, which is read twice.
     */
    public Conversion withMaxError(String pattern, ErrorBound bound) {
        return new Conversion(settings.withMaxError(pattern, bound));
    }

    /**
     * Returns this conversion, rounding the float64 and complex128 arrays of meshes and particles to single precision. Ids,
     * patches, constants and custom groups stay exact. So does, with a warning, an array beyond the range of float32.
     */
    public Conversion withFloat32(boolean value) {
        return new Conversion(settings.with(copy -> copy.float32 = value));
    }

    /**
     * Returns this conversion, compressing each array as the input does, or as nearly as the output can. A compression in the
     * output's options comes first. This is the default when appending and when joining runs.
     */
    public Conversion withKeepCompression(boolean value) {
        return new Conversion(settings.with(copy -> copy.keepCompression = value));
    }

    /** Returns this conversion, numbering the output's iterations anew. Their times stay. */
    public Conversion withRenumbering(long first, long step) {
        if (first < 0 || step < 1) {
            throw new MisuseException(
                            "new indices start at 0 or more and rise by 1 or more, not at " + first + " by " + step)
                    .at(settings.output.toString());
        }
        return new Conversion(settings.with(
                copy -> copy.renumbering = before -> Math.addExact(first, Math.multiplyExact(before, step))));
    }

    /** Returns this concatenation with another rule for what a later run replaces. */
    public Conversion withOverlap(Overlap rule) {
        return new Conversion(settings.with(copy -> copy.overlap = JobSettings.Overlap.valueOf(rule.name())));
    }

    /**
     * Returns this conversion, writing of each iteration its attributes and the copies that a function prepares from it. Of
     * the root, only the attributes are copied.
     */
    public Conversion withSelection(Function<? super Iteration, List<Copy>> selection) {
        return new Conversion(settings.with(copy -> copy.selection = iteration ->
                selection.apply(iteration).stream().map(part -> part.extract).toList()));
    }

    /** Returns this conversion, also setting attributes in the output, given as for {@link SeriesEdit#withSet}. */
    public Conversion withSet(String... assignments) {
        return withChanges(Stream.of(assignments).map(ChangeRule::set));
    }

    /** Returns this conversion, also leaving out attributes, given as for {@link SeriesEdit#withUnset}. */
    public Conversion withUnset(String... attributes) {
        return withChanges(Stream.of(attributes).map(ChangeRule::unset));
    }

    private Conversion withChanges(Stream<ChangeRule> more) {
        List<ChangeRule> rules = Stream.concat(settings.changes.stream(), more).toList();
        return new Conversion(settings.with(copy -> copy.changes = rules));
    }

    /** Runs the conversion. */
    public Result run() {
        return Result.of(new ConversionJob(settings, null).run());
    }

    /**
     * Runs the conversion to HDF5, BP or Zarr as the driver of a scheduler's tasks. Damaged input stops it.
     *
     * @param scheduler called for each iteration. It has tasks call {@link #runPart} with the iteration's token, commits
     *     the iteration, and returns the tasks' results
     */
    public Result runInParts(Function<SharedIteration, List<Result>> scheduler) {
        Path input = settings.inputs.get(0);
        if (!input.isAbsolute()) {
            throw new MisuseException("tasks run in other directories, so the input needs an absolute path")
                    .at(input.toString());
        }
        BiConsumer<SharedIteration, ConversionReport> tasks =
                (shared, report) -> scheduler.apply(shared).forEach(part -> report.add(part.bytes(), part.problems()));
        return Result.of(new ConversionJob(settings, tasks).run());
    }

    /**
     * Copies an even share of one iteration, as a task of {@link #runInParts}. This conversion must be prepared as the
     * driver's is. Running a part again is harmless.
     *
     * @param number the part, from 0
     * @param count the number of parts
     */
    public Result runPart(PartToken token, int number, int count) {
        if (number < 0 || number >= count) {
            throw new MisuseException("there is no part " + number + " among " + count + "; parts count from 0")
                    .at(settings.output.toString());
        }
        return Result.of(ConversionJob.runPart(settings, token, number, count));
    }

    /** Returns the input, the output, and what is to be copied. */
    @Override
    public String toString() {
        return "conversion of " + settings;
    }

    /** @deprecated changes this object; use {@link #withInputOptions}, which returns a changed copy */
    @Deprecated
    public Conversion inputOptions(Options options) {
        settings.inputOptions = options;
        return this;
    }

    /** @deprecated changes this object; use {@link #withOutputOptions}, which returns a changed copy */
    @Deprecated
    public Conversion outputOptions(Options options) {
        settings.outputOptions = options;
        return this;
    }

    /** @deprecated changes this object; use {@link #withIterations}, which returns a changed copy */
    @Deprecated
    public Conversion iterations(LongPredicate wanted) {
        settings.iterations = wanted;
        return this;
    }

    /** @deprecated changes this object; use {@link #withProgress}, which returns a changed copy */
    @Deprecated
    public Conversion progress(LongConsumer listener) {
        settings.progress = listener;
        return this;
    }

    /** @deprecated changes this object; use {@link #withInclude}, which returns a changed copy */
    @Deprecated
    public Conversion include(String pattern) {
        settings.includes = concat(settings.includes, pattern);
        return this;
    }

    /** @deprecated changes this object; use {@link #withExclude}, which returns a changed copy */
    @Deprecated
    public Conversion exclude(String pattern) {
        settings.excludes = concat(settings.excludes, pattern);
        return this;
    }

    /** @deprecated changes this object; use {@link #withStandardize}, which returns a changed copy */
    @Deprecated
    public Conversion standardize(boolean value) {
        settings.standardize = value;
        return this;
    }

    /** @deprecated changes this object; use {@link #withAppend}, which returns a changed copy */
    @Deprecated
    public Conversion append(boolean value) {
        settings.append = value;
        return this;
    }

    /** @deprecated changes this object; use {@link #withFollow}, which returns a changed copy */
    @Deprecated
    public Conversion follow(Duration timeout) {
        settings.followTimeout = timeout;
        return this;
    }

    private static List<String> concat(List<String> earlier, String... patterns) {
        return Stream.concat(earlier.stream(), Stream.of(patterns)).toList();
    }
}
