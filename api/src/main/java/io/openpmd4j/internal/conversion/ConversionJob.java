package io.openpmd4j.internal.conversion;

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
import io.openpmd4j.internal.copy.ConversionReport;
import io.openpmd4j.internal.copy.ErrorBounds;
import io.openpmd4j.internal.copy.TreeCopy;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.locate.Locator;
import io.openpmd4j.internal.standardize.Standardizer;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import io.openpmd4j.validate.Check;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One run of a conversion: opens the input and the output, and decides whether that is staged or written in place. */
public final class ConversionJob {
    /** Small iterations are committed in batches, since nobody reads a staged output. */
    private static final int STAGED_BATCH = 256;

    private final JobSettings settings;
    private final Path input;
    private final Options options;
    private final boolean ranks;
    private final @Nullable BiConsumer<SharedIteration, ConversionReport> scheduler;
    private final ConversionReport report;

    /** @param scheduler has tasks write an iteration, and adds their results to the report; null if there are no tasks */
    public ConversionJob(JobSettings settings, @Nullable BiConsumer<SharedIteration, ConversionReport> scheduler) {
        this.settings = settings;
        this.scheduler = scheduler;
        input = settings.inputs.get(0);
        options = settings.outputOptions;
        ranks = options.rank().count() > 1;
        report = new ConversionReport(scheduler != null || ranks);
    }

    /** Copies one task's share of an iteration. */
    public static ConversionReport runPart(JobSettings settings, PartToken token, int number, int count) {
        ConversionReport report = new ConversionReport(true);
        try (Series source = Series.open(settings.inputs.get(0), settings.inputOptions);
                Part part = token.createPart(number, settings.outputOptions)) {
            Standardizer standardizer = settings.standardize ? new Standardizer(source, report) : null;
            String backend = Locator.toWrite(settings.output, settings.outputOptions)
                    .format()
                    .name();
            ErrorBounds bounds = settings.newErrorBounds(backend, report);
            new IterationCopy(source.iteration(token.index()), settings.newSelection(), bounds, standardizer, report)
                    .commitShare(part.iteration(), number, count);
            report.addFrom(source);
            return report;
        } catch (TreeCopy.Unreadable e) {
            throw e.reason();
        }
    }

    public ConversionReport run() {
        Duration timeout = settings.followTimeout;
        if (ranks && timeout != null) {
            throw new MisuseException("ranks cannot follow a writer, since each would time out by itself")
                    .at(settings.output.toString());
        }
        Location target = Locator.toWrite(settings.output, options);
        requireCompression(target, Locator.encodingOf(target, options));
        try (Follower follower = timeout == null ? null : Follower.open(input, settings.inputOptions, timeout);
                Series source = follower == null ? Series.open(input, settings.inputOptions) : follower.series()) {
            PathOverlap.requireApart(settings, target);
            if (ranks && !settings.append) {
                // Ranks remove an old output when they start, so they must know by then that they have something to
                // copy.
                settings.newSelection().requireAnyIteration(source);
            }
            if (follower != null || settings.append || ranks) {
                copy(source, follower != null ? follower : source.iterations(), target.path(), false);
            } else {
                StagedOutput.build(target, settings, report, path -> copy(source, source.iterations(), path, true));
            }
            return report;
        }
    }

    private void copy(Series source, Iterable<Iteration> available, Path path, boolean staged) {
        // In the background, so that reading the next block overlaps writing the last.
        Options writing = options.withPlainTree(true).withBackground(options.threads() > 1);
        if (staged) {
            // A file takes the root as it is at the end of its batch, and each input file has a root of its own.
            writing = writing.withFlushOnExit(false).withBatch(source.encoding() == Encoding.FILE ? 1 : STAGED_BATCH);
        }
        Series target = settings.append ? Series.append(path, writing) : Series.create(path, writing);
        try (target) {
            new SeriesCopy(source, target, settings, report, scheduler).run(available, staged);
        }
        if (available instanceof Follower follower && follower.timedOut()) {
            report.leftOut(input, "later iterations, since none came within the timeout and the writer seems alive");
        }
        report.addFrom(source);
        report.addFrom(target);
        if (settings.standardize && options.rank().number() == 0) {
            noteWhatIsNotStandard(path);
        }
    }

    private void noteWhatIsNotStandard(Path written) {
        try (Series result = Series.open(written, options)) {
            boolean bare = result.lastIteration().isEmpty();
            Check.of(result).run(problem -> {
                if (problem.severity() == Problem.Severity.ERROR) {
                    report.notStandard(
                            bare ? input : problem.path(),
                            bare ? "it has no openPMD iteration, and is copied as it is" : problem.message());
                }
            });
        }
    }

    /** A compression that the backend lacks would otherwise leave out every dataset, one by one. */
    private void requireCompression(Location target, Encoding encoding) {
        Compression compression =
                options.datasetOptions(target.format().name(), 0, "").compression();
        DatasetSpec sample = new DatasetSpec(DataType.FLOAT64, Box.whole(1), false, new long[0], compression);
        try {
            target.format().limits(encoding).checkDataset(true, "any", sample);
        } catch (OpenPmdException e) {
            throw e.at(settings.output.toString());
        }
    }
}
