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
import io.openpmd4j.internal.change.ChangeSet;
import io.openpmd4j.internal.copy.ConversionReport;
import io.openpmd4j.internal.copy.Meter;
import io.openpmd4j.internal.copy.Packing;
import io.openpmd4j.internal.copy.Selection;
import io.openpmd4j.internal.copy.TreeCopy;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.locate.Locator;
import io.openpmd4j.internal.locate.StagedOutput;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.standardize.Standardizer;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import io.openpmd4j.validate.Check;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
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
    private final @Nullable ChangeSet changes;

    /** @param scheduler has tasks write an iteration, and adds their results to the report; null if there are no tasks */
    public ConversionJob(JobSettings settings, @Nullable BiConsumer<SharedIteration, ConversionReport> scheduler) {
        this.settings = settings;
        this.scheduler = scheduler;
        input = settings.inputs.get(0);
        changes = settings.newChanges();
        options = settings.outputOptions;
        ranks = options.rank().count() > 1;
        report = new ConversionReport(scheduler != null || ranks);
        report.remote = settings.readsUrl();
        report.meter = settings.monitor == null ? null : new Meter(settings.monitor);
    }

    /** Copies one task's share of an iteration. */
    public static ConversionReport runPart(JobSettings settings, PartToken token, int number, int count) {
        ConversionReport report = new ConversionReport(true);
        try (Series source = Series.open(settings.inputs.get(0), settings.inputOptions);
                Part part = token.createPart(number, settings.outputOptions)) {
            Standardizer standardizer = settings.standardize ? new Standardizer(source, report) : null;
            Packing packing = settings.newPacking(part.iteration().series(), false, report);
            new IterationCopy(
                            source.iteration(token.index()),
                            settings,
                            settings.newSelection(),
                            standardizer,
                            null,
                            report)
                    .changedBy(settings.newChanges())
                    .commitShare(part.iteration(), packing, number, count);
            packing.noteNeeds(settings.output, report);
            report.addFrom(source);
            return report;
        } catch (TreeCopy.Unreadable e) {
            throw e.reason();
        }
    }

    /** Builds a job's output beside the target, and swaps it in. */
    public static void stage(Location target, JobSettings settings, ConversionReport report, Consumer<Path> writer) {
        report.showPlaces(place -> StagedOutput.placeInOutput(target, settings.output, place));
        try {
            StagedOutput.build(target, settings.output, settings.outputOptions, writer);
        } catch (TreeCopy.Unreadable e) {
            throw e.reason();
        }
    }

    public ConversionReport run() {
        Duration timeout = settings.followTimeout;
        boolean receives = settings.openInput == null && Follower.isStream(input, settings.inputOptions);
        if (ranks && (timeout != null || receives)) {
            throw new MisuseException("ranks cannot follow a writer, since each would time out by itself")
                    .at(settings.output.toString());
        }
        requireCompatibleSettings(receives);
        Location stream = Locator.toStream(settings.output, options);
        Location target = stream != null ? stream : Locator.toWrite(settings.output, options);
        if (receives && stream == null && !settings.append) {
            // Before joining, since the writer starts to send then and nothing comes twice.
            target.containersToReplace(options.overwrite());
        }
        requireCompression(target, Locator.encodingOf(target, options));
        Series open = settings.openInput;
        if (open != null) {
            report.explained(open.problems());
            PathOverlap.requireApart(settings, target);
            if (stream != null || settings.append) {
                copy(open, open.iterations(), target.path(), false);
            } else {
                stage(target, settings, report, path -> copy(open, open.iterations(), path, true));
            }
            return report;
        } else if (settings.inputs.size() > 1) {
            joinRuns(target, settings.append || stream != null);
            return report;
        }
        try (Follower follower = timeout != null
                        ? Follower.open(input, settings.inputOptions, timeout)
                        : receives ? Follower.open(input, settings.inputOptions) : null;
                Series source = follower == null ? Series.open(input, settings.inputOptions) : follower.series()) {
            PathOverlap.requireApart(settings, target);
            if (ranks && !settings.append) {
                // The old output goes at the start, so it must be known by then that there is something to copy.
                settings.newSelection().requireAnyIteration(source);
            }
            if (follower != null || settings.append || ranks || stream != null) {
                copy(source, follower != null ? follower : source.iterations(), target.path(), false);
            } else {
                stage(target, settings, report, path -> copy(source, source.iterations(), path, true));
            }
            return report;
        }
    }

    private void requireCompatibleSettings(boolean receives) {
        String conflict = null;
        if (settings.rearranges() && (ranks || scheduler != null)) {
            conflict = "joining runs, renumbering and selections take one process";
        } else if (receives && scheduler != null) {
            conflict = "tasks cannot share the reading of a stream";
        } else if ((receives || settings.followTimeout != null)
                && (settings.inputs.size() > 1 || settings.renumbering != null)) {
            conflict = "a writer cannot be followed while joining runs or renumbering";
        } else if (settings.openInput != null && (settings.followTimeout != null || ranks)) {
            conflict = "following and ranks take the input's path, not a series that is open";
        } else if (settings.selection != null && settings.standardize) {
            conflict = "a selection cannot be standardized on the way; standardize the result";
        } else if (settings.overlap != JobSettings.Overlap.INDEX && settings.renumbering == null) {
            conflict = "runs that are not joined by their indices must be renumbered";
        }
        if (conflict != null) {
            throw new MisuseException(conflict).at(settings.output.toString());
        }
    }

    private void joinRuns(Location target, boolean inPlace) {
        List<Series> runs = new ArrayList<>();
        Cleanup cleanup = new Cleanup();
        cleanup.run(() -> {
            settings.inputs.forEach(run -> runs.add(Series.open(run, settings.inputOptions)));
            PathOverlap.requireApart(settings, target);
            if (inPlace) {
                copyRuns(runs, target.path(), false);
            } else {
                stage(target, settings, report, path -> copyRuns(runs, path, true));
            }
        });
        runs.forEach(run -> cleanup.run(run::close));
        cleanup.finish();
    }

    private void copyRuns(List<Series> runs, Path path, boolean staged) {
        List<Predicate<Iteration>> remaining = RunSequence.remaining(runs, settings, report);
        Selection selection = settings.newSelection();
        write(runs, path, staged, (target, packing) -> {
            RootCopy root = null;
            for (int number = 0; number < runs.size(); number++) {
                root = new SeriesCopy(runs.get(number), target, settings, selection, packing, changes, report, null)
                        .addRun(remaining.get(number), root);
            }
            if (report.iterations > 0) {
                selection.requireAllMatched(runs.get(0), report);
                packing.bounds.requireAllMatched(runs.get(0));
            } else if (staged) {
                report.requireComplete();
                throw new MisuseException("no iteration of the runs is selected").at(path.toString());
            }
        });
    }

    private void copy(Series source, Iterable<Iteration> available, Path path, boolean staged) {
        write(List.of(source), path, staged, (target, packing) -> {
            new SeriesCopy(source, target, settings, settings.newSelection(), packing, changes, report, scheduler)
                    .run(available, staged);
            if (available instanceof Follower follower && follower.timedOut()) {
                report.leftOut(
                        input, "later iterations, since none came within the timeout and the writer seems alive");
            }
        });
    }

    private void write(List<Series> sources, Path path, boolean staged, BiConsumer<Series, Packing> copying) {
        // In the background, so that reading the next block overlaps writing the last.
        Options writing = options.withPlainTree(true).withBackground(options.threads() > 1);
        if (staged) {
            // A file takes the root as it is at the end of its batch, and each input file has a root of its own.
            boolean manyRoots = sources.stream().anyMatch(source -> source.encoding() == Encoding.FILE);
            writing = writing.withFlushOnExit(false).withBatch(manyRoots ? 1 : STAGED_BATCH);
        }
        Series target = settings.append ? Series.append(path, writing) : Series.create(path, writing);
        Packing packing;
        try (target) {
            packing = settings.newPacking(target, options.rank().number() == 0, report);
            if (!ranks && scheduler == null) {
                target.lastIteration().ifPresent(packing::remember);
            }
            if (changes != null
                    && changes.concernsRoot()
                    && !target.root().attributes().isEmpty()) {
                throw new MisuseException("appending leaves the root as it is; edit the output to change that")
                        .at(path.toString());
            }
            copying.accept(target, packing);
            if (changes != null && report.iterations > 0) {
                changes.requireAllMatched(sources.get(0), options.rank().number() == 0);
            }
        }
        sources.forEach(report::addFrom);
        report.addFrom(target);
        if (settings.allOrNothing) {
            report.requireComplete();
        }
        packing.noteNeeds(path, report);
        if (target.isStream()) {
            // Nothing of it is left to look at.
            return;
        }
        packing.noteGrowth(input, path, report);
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
