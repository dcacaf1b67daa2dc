package io.openpmd4j.convert;

import io.openpmd4j.Follower;
import io.openpmd4j.Iteration;
import io.openpmd4j.Part;
import io.openpmd4j.PartToken;
import io.openpmd4j.Series;
import io.openpmd4j.SharedIteration;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.internal.conversion.IterationCopy;
import io.openpmd4j.internal.conversion.SeriesCopy;
import io.openpmd4j.internal.conversion.StagedOutput;
import io.openpmd4j.internal.copy.ConversionReport;
import io.openpmd4j.internal.copy.Selection;
import io.openpmd4j.internal.copy.TreeCopy;
import io.openpmd4j.internal.locate.FilePattern;
import io.openpmd4j.internal.locate.IterationFiles;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.locate.Locator;
import io.openpmd4j.internal.standardize.Standardizer;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import io.openpmd4j.options.Rank;
import io.openpmd4j.validate.Check;
import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Copies a series, block by block in bounded memory, keeping every attribute with its type and shape, constants as
 * constants, and custom groups. The output's name and options choose its backend and encoding.
 *
 * <pre>{@code
 * Conversion.Result result = Conversion.of(Path.of("sim_%T.h5"), Path.of("sim.zarr")).run();
 * }</pre>
 *
 * <p>The output is built beside its place and swapped in on success, so a failure harms nothing. Appending and following
 * write in place instead, one whole iteration at a time. Whatever cannot be read, or cannot be held by the output, is
 * left out and named in the result.
 *
 * <p>If the output's options have a {@linkplain Options#withRank rank}, all ranks run the conversion, and each copies an
 * even share of every iteration. They write in place, and damaged input stops them all.
 */
public final class Conversion {
    /** Small iterations are committed in batches, since nobody reads a staged output. */
    private static final int STAGED_BATCH = 256;

    private final Path input;
    private final Path output;
    private Options inputOptions = Options.defaults();
    private Options outputOptions = Options.defaults();
    private LongPredicate iterations = index -> true;
    private final List<String> includes = new ArrayList<>();
    private final List<String> excludes = new ArrayList<>();
    private boolean append;
    private boolean standardize;
    private @Nullable Duration followTimeout;
    private LongConsumer progress = index -> {};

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
    }

    private Conversion(Path input, Path output) {
        this.input = input;
        this.output = output;
    }

    /** Prepares the conversion of all of {@code input}, which is any path that {@link Series#open} takes. */
    public static Conversion of(Path input, Path output) {
        return new Conversion(input, output);
    }

    /** Sets the options for reading. */
    public Conversion inputOptions(Options options) {
        inputOptions = options;
        return this;
    }

    /** Sets the options for writing: encoding, compression, chunks, and whether to overwrite. */
    public Conversion outputOptions(Options options) {
        outputOptions = options;
        return this;
    }

    /** Copies only the iterations whose index passes the test. */
    public Conversion iterations(LongPredicate wanted) {
        iterations = wanted;
        return this;
    }

    /**
     * Copies, of each iteration, only what this and other included patterns match. A pattern is a path such as
     * {@code meshes/E} or {@code particles/electrons/position}; {@code *} stands for any part of a name.
     */
    public Conversion include(String pattern) {
        includes.add(pattern);
        return this;
    }

    /** Leaves out what a pattern matches, even if it is included. */
    public Conversion exclude(String pattern) {
        excludes.add(pattern);
        return this;
    }

    /**
     * Rewrites the series as valid openPMD 1.1.0 that openPMD-api can open: records move to their standard places, and
     * attributes get their standard types and the values that reading assumes. A value that must give way is kept as
     * {@code <name>Original}. What would take invented data, such as a species with no position, is copied as it is and
     * is an error in the result.
     */
    public Conversion standardize(boolean value) {
        standardize = value;
        return this;
    }

    /** Adds the iterations to the output, if it exists, and leaves its root as it is. */
    public Conversion append(boolean value) {
        append = value;
        return this;
    }

    /** Goes on copying iterations as a running writer commits them, as a {@link Follower} with this timeout gives them. */
    public Conversion follow(Duration timeout) {
        followTimeout = timeout;
        return this;
    }

    /** Sets what is called with the index of each iteration that has been copied. */
    public Conversion progress(LongConsumer listener) {
        progress = listener;
        return this;
    }

    /** Runs the conversion. */
    public Result run() {
        return run(null);
    }

    /**
     * Runs the conversion to BP or Zarr as the driver of a scheduler's tasks. Damaged input stops it.
     *
     * @param scheduler called for each iteration. It has tasks call {@link #runPart} with the iteration's token, commits
     *     the iteration, and returns the tasks' results
     */
    public Result runInParts(Function<SharedIteration, List<Result>> scheduler) {
        if (!input.isAbsolute()) {
            throw new MisuseException("tasks run in other directories, so the input needs an absolute path")
                    .at(input.toString());
        }
        return run(scheduler);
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
            throw new MisuseException("there is no part " + number + " among " + count + "; parts count from 0");
        }
        ConversionReport findings = new ConversionReport(true);
        try (Series source = Series.open(input, inputOptions);
                Part part = token.createPart(number, outputOptions)) {
            IterationCopy contents = new IterationCopy(
                    source.iteration(token.index()),
                    new Selection(iterations, includes, excludes),
                    standardize ? new Standardizer(source, findings) : null,
                    findings);
            long bytes = contents.commitShare(part.iteration(), number, count);
            findings.addFrom(source);
            return new Result(0, bytes, findings.list(output, output));
        } catch (TreeCopy.Unreadable e) {
            throw e.reason();
        }
    }

    private Result run(@Nullable Function<SharedIteration, List<Result>> scheduler) {
        boolean ranks = outputOptions.rank().count() > 1;
        if (ranks && followTimeout != null) {
            throw new MisuseException("ranks cannot follow a writer, since each would time out by itself")
                    .at(output.toString());
        }
        Location target = Locator.toWrite(output, outputOptions);
        Encoding encoding = Locator.encodingOf(target, outputOptions);
        requireCompression(target, encoding);
        if (followTimeout != null) {
            try (Follower follower = Follower.open(input, inputOptions, followTimeout)) {
                requireApart(target);
                return copy(follower.series(), follower, target.path(), false, scheduler);
            }
        }
        try (Series source = Series.open(input, inputOptions)) {
            requireApart(target);
            if (ranks && !append) {
                requireIterations(source);
            }
            if (append || ranks) {
                return copy(source, source.iterations(), target.path(), false, scheduler);
            }
            try (StagedOutput staged = new StagedOutput(target, outputOptions)) {
                Result result = copy(source, source.iterations(), staged.path(), true, scheduler);
                staged.swapIn();
                return result;
            }
        }
    }

    private Result copy(
            Series source,
            Iterable<Iteration> available,
            Path path,
            boolean staged,
            @Nullable Function<SharedIteration, List<Result>> scheduler) {
        Rank rank = outputOptions.rank();
        // In the background, so that reading the next block overlaps writing the last.
        Options options = outputOptions.withPlainTree(true).withBackground(outputOptions.threads() > 1);
        if (staged) {
            // A file takes the root as it is at the end of its batch, and each input file has a root of its own.
            options = options.withFlushOnExit(false).withBatch(source.encoding() == Encoding.FILE ? 1 : STAGED_BATCH);
        }
        ConversionReport findings = new ConversionReport(scheduler != null || rank.count() > 1);
        Series target = append ? Series.append(path, options) : Series.create(path, options);
        SeriesCopy copy;
        try (target) {
            copy = new SeriesCopy(
                    source, target, new Selection(iterations, includes, excludes), findings, progress, standardize);
            copy.shareWith(rank, scheduler);
            copy.run(available, staged);
        } catch (OpenPmdException e) {
            throw staged ? StagedOutput.unstaged(e, path, output) : e;
        }
        if (available instanceof Follower follower && follower.timedOut()) {
            findings.leftOut(
                    input.toString(),
                    "later iterations, since none came within the timeout and the writer seems alive");
        }
        findings.addFrom(source);
        findings.addFrom(target);
        if (standardize && rank.number() == 0) {
            noteWhatIsNotStandard(path, findings);
        }
        return new Result(copy.iterations(), copy.bytes(), findings.list(path, output));
    }

    /** Ranks remove an old output when they start, so they must know by then that they have something to copy. */
    private void requireIterations(Series source) {
        if (source.iterations().stream().mapToLong(Iteration::index).noneMatch(iterations)) {
            throw SeriesCopy.noneSelected(source);
        }
    }

    private void noteWhatIsNotStandard(Path written, ConversionReport findings) {
        try (Series result = Series.open(written, outputOptions)) {
            boolean bare = result.lastIteration().isEmpty();
            Check.of(result).run(problem -> {
                if (problem.severity() == Problem.Severity.ERROR) {
                    findings.notStandard(
                            bare ? input.toString() : problem.path(),
                            bare ? "it has no openPMD iteration, and is copied as it is" : problem.message());
                }
            });
        }
    }

    /** A compression that the backend lacks would otherwise leave out every dataset, one by one. */
    private void requireCompression(Location target, Encoding encoding) {
        Compression compression =
                outputOptions.datasetOptions(target.format().name(), 0, "").compression();
        try {
            target.format()
                    .limits(encoding)
                    .checkDataset(
                            true,
                            "any",
                            new DatasetSpec(DataType.FLOAT64, Box.whole(1), false, new long[0], compression));
        } catch (OpenPmdException e) {
            throw e.at(output.toString());
        }
    }

    void requireApart(Location target) {
        Location source = Locator.toRead(input, inputOptions);
        if (joins(target, source) || overlaps(target, source)) {
            throw new MisuseException("the output overlaps the input " + input + "; give it another name")
                    .at(output.toString());
        }
    }

    /** Returns whether the input's pattern would take the output's files for its own. */
    private static boolean joins(Location target, Location source) {
        FilePattern reading = source.pattern();
        if (reading == null || !realPath(source.directory()).equals(realPath(target.directory()))) {
            return false;
        }
        FilePattern writing = target.pattern();
        for (long index :
                IterationFiles.scan(source.storage(), reading).indices().toArray()) {
            Path written = writing == null ? target.path() : writing.fileOf(index);
            if (reading.indexOf(String.valueOf(written.getFileName())).isPresent()) {
                return true;
            }
        }
        return false;
    }

    /** Returns whether the output lies in a container of the input, or would replace a directory around one. */
    private static boolean overlaps(Location target, Location source) {
        Set<Path> inputs = realPaths(source.containers());
        Set<Path> outputs = realPaths(target.containers());
        return liesIn(realPath(target.directory()), inputs)
                || outputs.stream().anyMatch(path -> liesIn(path, inputs))
                || inputs.stream().anyMatch(path -> liesIn(path, outputs));
    }

    private static boolean liesIn(Path path, Set<Path> places) {
        for (Path above = path; above != null; above = above.getParent()) {
            if (places.contains(above)) {
                return true;
            }
        }
        return false;
    }

    private static Set<Path> realPaths(List<Path> paths) {
        Set<Path> real = new HashSet<>();
        paths.forEach(path -> real.add(realPath(path)));
        return real;
    }

    static Path realPath(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException notThereYet) {
            return path.toAbsolutePath().normalize();
        }
    }
}
