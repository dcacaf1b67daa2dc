package io.openpmd4j.internal.conversion;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.SharedIteration;
import io.openpmd4j.convert.Conversion;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.copy.ConversionReport;
import io.openpmd4j.internal.copy.Selection;
import io.openpmd4j.internal.copy.TreeCopy;
import io.openpmd4j.internal.locate.FilePattern;
import io.openpmd4j.internal.standardize.Standardizer;
import io.openpmd4j.internal.tree.IndexSet;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Rank;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Copies the root and the iterations of one open series into another. */
public final class SeriesCopy {
    private final Series source;
    private final Series target;
    private final Selection selection;
    private final ConversionReport findings;
    private final LongConsumer progress;
    private final TreeCopy trees;
    private final @Nullable Standardizer standardizer;
    private Rank rank = Rank.of(0, 1);
    private @Nullable Function<SharedIteration, List<Conversion.Result>> scheduler;
    private long iterations;
    private long sharedBytes;

    public SeriesCopy(
            Series source,
            Series target,
            Selection selection,
            ConversionReport findings,
            LongConsumer progress,
            boolean standardize) {
        standardizer = standardize ? new Standardizer(source, findings) : null;
        this.source = source;
        this.target = target;
        this.selection = selection;
        this.findings = findings;
        this.progress = progress;
        trees = new TreeCopy(findings);
    }

    /** Has the other ranks, or else a scheduler's tasks, take shares of each iteration. */
    public void shareWith(Rank own, @Nullable Function<SharedIteration, List<Conversion.Result>> tasks) {
        rank = own;
        scheduler = tasks;
    }

    public long iterations() {
        return iterations;
    }

    public long bytes() {
        return trees.bytes() + sharedBytes;
    }

    /** With {@code fresh}, the target is new and the source does not change. */
    public void run(Iterable<Iteration> available, boolean fresh) {
        boolean oneContainer = FilePattern.parse(source.path()) == null;
        boolean bare = fresh && source.lastIteration().isEmpty();
        if (bare && target.encoding() == Encoding.FILE) {
            throw new UnsupportedFeatureException(
                    source + " has no iteration, so it gives no file; convert it to a name without %T");
        }
        boolean mayStay = fresh && oneContainer && target.encoding() == Encoding.GROUP && standardizer == null;
        if (bare || (mayStay && isAlone() && !hasStandardLayout())) {
            copyInPlace();
            return;
        }
        RootCopy root = new RootCopy(source, target, trees, findings, standardizer);
        OpenPmdException firstFailure = null;
        boolean anyWanted = false;
        for (Iteration iteration : available) {
            if (!selection.wants(iteration)) {
                continue;
            }
            anyWanted = true;
            try {
                copy(iteration, root, !oneContainer || iterations == 0);
            } catch (TreeCopy.Unreadable e) {
                findings.leftOut(iteration, "", e.reason());
                firstFailure = firstFailure == null ? e.reason() : firstFailure;
            }
        }
        if (iterations == 0 && firstFailure != null) {
            throw firstFailure;
        }
        if (!anyWanted && source.lastIteration().isPresent()) {
            throw noneSelected(source);
        }
        if (!fresh && oneContainer && iterations > 0 && isAlone()) {
            // A followed writer may have changed its root since.
            try {
                root.copy(source.lastIteration().orElseThrow());
            } catch (TreeCopy.Unreadable e) {
                findings.leftOut(source.root(), "the last changes to the root", e.reason());
            }
        }
        selection.requireAllMatched(source, findings);
    }

    private void copy(Iteration iteration, RootCopy root, boolean withRoot) {
        if (target.hasIteration(iteration.index())) {
            findings.leftOut(iteration.toString(), "the output has this iteration already");
            return;
        }
        IterationCopy contents = new IterationCopy(iteration, selection, standardizer, findings);
        root.updateExtensions();
        if (isAlone()) {
            copyAlone(iteration, contents, withRoot ? root : null);
        } else {
            if (withRoot && rank.number() == 0) {
                root.copy(iteration);
            }
            copyWithOthers(iteration.index(), contents);
        }
        if (!isStandard(iteration)) {
            findings.changed(
                    iteration.toString(),
                    "moved from /" + iteration.pathInFile() + " to /data/" + Long.toUnsignedString(iteration.index()));
        }
        iterations++;
        progress.accept(iteration.index());
    }

    private void copyAlone(Iteration iteration, IterationCopy contents, @Nullable RootCopy root) {
        // A dataset that fails half-way cannot be taken back, so the second attempt first reads each through.
        for (boolean careful : new boolean[] {false, true}) {
            long bytesBefore = trees.bytes();
            try (Iteration copy = target.createIteration(iteration.index())) {
                try {
                    if (root != null) {
                        root.copy(iteration);
                    }
                    contents.copyAll(copy, trees, careful);
                } catch (TreeCopy.Unreadable e) {
                    copy.discard();
                    trees.resetBytes(bytesBefore);
                    if (careful) {
                        throw e;
                    }
                    continue;
                }
                copy.commit();
                return;
            }
        }
    }

    private void copyWithOthers(long index, IterationCopy contents) {
        if (scheduler == null) {
            try (Iteration copy = target.createIteration(index)) {
                sharedBytes += contents.commitShare(copy, rank.number(), rank.count());
            }
            return;
        }
        // The driver copies nothing, but it is the one to refuse a pattern without a match.
        contents.outline();
        try (SharedIteration shared = target.shareIteration(index)) {
            for (Conversion.Result part : scheduler.apply(shared)) {
                sharedBytes += part.bytes();
                findings.addAll(part.problems());
            }
        }
    }

    private boolean isAlone() {
        return scheduler == null && rank.count() == 1;
    }

    /** Copies a file with a layout of its own as one plain tree, so that its own tools still find everything. */
    private void copyInPlace() {
        Map<String, Predicate<String>> wantedByIteration = new HashMap<>();
        for (Iteration iteration : source.iterations()) {
            iterations += selection.wants(iteration) ? 1 : 0;
            wantedByIteration.put(
                    iteration.pathInFile(), selection.wants(iteration) ? selection.within(iteration) : path -> false);
        }
        if (iterations == 0 && !wantedByIteration.isEmpty()) {
            throw noneSelected(source);
        }
        Predicate<String> wanted = path -> {
            for (String above = path; ; above = NodePaths.parent(above)) {
                Predicate<String> inIteration = wantedByIteration.get(above);
                if (inIteration != null) {
                    return inIteration.test(NodePaths.normalize(path.substring(above.length())));
                } else if (above.isEmpty()) {
                    return true;
                }
            }
        };
        try {
            trees.copyAttributes(source.root(), target.root(), name -> true);
            trees.copyChildren(source.root(), target.root(), wanted, true);
        } catch (TreeCopy.Unreadable e) {
            throw e.reason();
        }
        selection.requireAllMatched(source, findings);
    }

    private boolean hasStandardLayout() {
        Iteration first = source.iterations().get(0);
        return source.group().path().isEmpty()
                && (isStandard(first) || first.pathInFile().equals(NodePaths.DATA));
    }

    private static boolean isStandard(Iteration iteration) {
        String path = iteration.pathInFile();
        return NodePaths.parent(path).equals(NodePaths.DATA)
                && NodePaths.parseIndex(NodePaths.name(path)).equals(OptionalLong.of(iteration.index()));
    }

    public static MisuseException noneSelected(Series source) {
        IndexSet present = new IndexSet(
                source.iterations().stream().mapToLong(Iteration::index).toArray());
        return new MisuseException("no iteration is selected; there are: " + present).at(source.toString());
    }
}
