package io.openpmd4j.internal.conversion;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.openpmd4j.Follower;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.SharedIteration;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.OpenPmdException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.change.ChangeSet;
import io.openpmd4j.internal.copy.ConversionReport;
import io.openpmd4j.internal.copy.MutableTree;
import io.openpmd4j.internal.copy.Narrowing;
import io.openpmd4j.internal.copy.Packing;
import io.openpmd4j.internal.copy.Selection;
import io.openpmd4j.internal.copy.TreeCopy;
import io.openpmd4j.internal.inspect.PlainTrees;
import io.openpmd4j.internal.standardize.Standardizer;
import io.openpmd4j.internal.tree.IndexSet;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Rank;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Copies the root and the iterations of one open series into another. */
final class SeriesCopy {
    private final Series source;
    private final Series target;
    private final JobSettings settings;
    private final ConversionReport report;
    private final @Nullable BiConsumer<SharedIteration, ConversionReport> scheduler;
    private final Selection selection;
    private final Packing packing;
    private final @Nullable ChangeSet changes;
    private final @Nullable Standardizer standardizer;
    private final Rank rank;
    private final boolean alone;
    private final boolean oneContainer;

    /** For each iteration that a follower has given, what takes it out of the report. */
    private final NavigableMap<Long, Runnable> followed = new TreeMap<>(Long::compareUnsigned);

    private final IndexSet copied = new IndexSet();
    private @Nullable OpenPmdException firstFailure;

    SeriesCopy(
            Series source,
            Series target,
            JobSettings settings,
            Selection selection,
            Packing packing,
            @Nullable ChangeSet changes,
            ConversionReport report,
            @Nullable BiConsumer<SharedIteration, ConversionReport> scheduler) {
        this.source = source;
        this.target = target;
        this.settings = settings;
        this.report = report;
        this.scheduler = scheduler;
        this.selection = selection;
        this.packing = packing;
        this.changes = changes;
        standardizer = settings.standardize ? new Standardizer(source, report) : null;
        rank = settings.outputOptions.rank();
        alone = scheduler == null && rank.count() == 1;
        oneContainer = !PlainTrees.hasFilePerIteration(source);
    }

    /** With {@code fresh}, the target is new and the source does not change. */
    void run(Iterable<Iteration> available, boolean fresh) {
        boolean bare = source.lastIteration().isEmpty();
        if (bare && settings.rearranges()) {
            throw new MisuseException("it has no iteration").at(source.toString());
        }
        if (fresh && bare && target.encoding() == Encoding.FILE) {
            throw new UnsupportedFeatureException(
                            "it has no iteration, so it gives no file; convert it to a name without %T")
                    .at(source.toString());
        }
        boolean mayStay = oneContainer
                && alone
                && target.encoding() == Encoding.GROUP
                && standardizer == null
                && !settings.rearranges();
        if (fresh && (bare || (mayStay && !hasStandardLayout()))) {
            copyInPlace();
        } else {
            copyIterations(available, fresh);
        }
        if (source.isStream() && source.lastIteration().isEmpty()) {
            report.leftOut(source, "all of it, since no iteration came");
        } else if (!fresh && source.lastIteration().isEmpty()) {
            copyBare();
        }
        if (bare) {
            target.flush();
        }
        if (report.iterations == 0 && source.lastIteration().isPresent()) {
            selection.requireAnyIteration(source);
        }
        selection.requireAllMatched(source, report);
        if (scheduler == null && (report.iterations > 0 || (fresh && bare))) {
            packing.bounds.requireAllMatched(source);
        }
    }

    /** Adds some iterations of one run to those of the runs before it, and returns what has copied its root. */
    RootCopy addRun(Predicate<Iteration> remaining, @Nullable RootCopy earlier) {
        RootCopy root = newRootCopy();
        if (earlier != null) {
            root.follow(earlier);
        }
        for (Iteration iteration : source.iterations()) {
            if (selection.wants(iteration) && remaining.test(iteration)) {
                copyOrNote(iteration, root);
            }
        }
        return root;
    }

    private RootCopy newRootCopy() {
        RootCopy root = new RootCopy(source, target, report, standardizer);
        if (settings.selection != null) {
            root.forSelection();
        }
        root.changeBy(changes);
        return root;
    }

    private void copyIterations(Iterable<Iteration> available, boolean fresh) {
        RootCopy root = newRootCopy();
        if (available instanceof Follower follower) {
            follower.onRollback(this::rollBack);
        }
        Iterable<Iteration> wanted = Iterables.filter(available, selection::wants);
        if (report.meter != null && !(available instanceof Follower)) {
            wanted = Lists.newArrayList(wanted);
            report.meter.expect(Iterables.size(wanted));
        }
        for (Iteration iteration : wanted) {
            if (available instanceof Follower && !source.isStream()) {
                followed.put(iteration.index(), report.revocably(() -> copyOrNote(iteration, root)));
            } else {
                copyOrNote(iteration, root);
            }
        }
        if (report.iterations == 0 && firstFailure != null) {
            throw firstFailure;
        }
        if (!fresh && oneContainer && report.iterations > 0 && alone && !source.isStream()) {
            // A followed writer may have changed its root since.
            try {
                root.copy(source.lastIteration().orElseThrow());
            } catch (TreeCopy.Unreadable e) {
                report.leftOut(source.root(), "the last changes to the root", e.reason());
            }
        }
    }

    private void copyOrNote(Iteration iteration, RootCopy root) {
        try {
            copy(iteration, root);
        } catch (TreeCopy.Unreadable e) {
            report.leftOut(iteration, "", e.reason());
            firstFailure = firstFailure == null ? e.reason() : firstFailure;
        }
        if (report.meter != null) {
            report.meter.addIteration();
        }
    }

    /** Drops the copies of what a restart of the followed writer has dropped. */
    private void rollBack(long first) {
        Map<Long, Runnable> dropped = followed.tailMap(first, true);
        dropped.values().forEach(Runnable::run);
        dropped.clear();
        long[] copies = copied.between(first, -1);
        copied.remove(first, -1);
        long above = target.iterations().stream()
                .filter(held -> Long.compareUnsigned(held.index(), first) >= 0)
                .count();
        if (copies.length > 1 && above == copies.length) {
            target.truncateAfter(copies[copies.length - 1]);
        }
        Arrays.stream(copies).filter(target::hasIteration).forEach(target::removeIteration);
        report.changed(
                source,
                "its writer went back, and dropped the iterations from " + Long.toUnsignedString(first) + " on");
    }

    /** Deals with an input that has no iteration, for an output that may exist. */
    private void copyBare() {
        if (target.root().attributes().isEmpty() && target.encoding() != Encoding.FILE && alone && !target.isStream()) {
            copyInPlace();
        } else {
            report.leftOut(source, "all of it, since it has no iteration");
        }
    }

    private void copy(Iteration iteration, RootCopy root) {
        long index =
                settings.renumbering == null ? iteration.index() : settings.renumbering.applyAsLong(report.iterations);
        boolean present = target.hasIteration(index);
        if (present && (target.iteration(index).isWhole() || !iteration.isWhole())) {
            if (settings.renumbering != null) {
                throw new MisuseException("it has iteration " + Long.toUnsignedString(index)
                                + " already; renumber from a later index")
                        .at(target.toString());
            }
            report.leftOut(iteration, "the output has this iteration already");
            return;
        }
        IterationCopy contents = new IterationCopy(
                        iteration, settings, selection, standardizer, root.relocation(), report)
                .changedBy(changes);
        if (present) {
            report.explained(target.problems());
            report.changed(iteration, "it replaces the damaged one in the output");
            target.removeIteration(index);
        }
        root.updateExtensions();
        boolean withRoot = rank.number() == 0 && (!oneContainer || copied.size() == 0 || source.isStream());
        Runnable copyRoot = withRoot ? () -> root.copy(iteration) : () -> {};
        if (alone) {
            copyAlone(index, copyRoot, contents, false);
        } else if (scheduler == null) {
            copyRoot.run();
            try (Iteration copy = target.createIteration(index)) {
                contents.commitShare(copy, packing, rank.number(), rank.count());
            }
        } else {
            copyRoot.run();
            contents.measure(packing, index);
            try (SharedIteration shared = target.shareIteration(index)) {
                scheduler.accept(shared, report);
            }
        }
        if (!isStandard(iteration) && settings.selection == null) {
            report.changed(
                    iteration, "moved from /" + iteration.pathInFile() + " to /data/" + Long.toUnsignedString(index));
        }
        report.iterations++;
        copied.add(index);
        settings.progress.accept(index);
    }

    /** A dataset that fails half-way cannot be taken back, so a second, careful attempt first reads each through. */
    private void copyAlone(long index, Runnable copyRoot, IterationCopy contents, boolean careful) {
        long bytesBefore = report.bytes;
        try (Iteration copy = target.createIteration(index)) {
            try {
                copyRoot.run();
                contents.copyAll(copy, packing, careful);
                if (source.isStream()) {
                    contents.requireSource();
                }
                copy.commit();
            } catch (TreeCopy.Unreadable e) {
                copy.discard();
                report.bytes = bytesBefore;
                if (careful) {
                    throw e;
                }
                copyAlone(index, copyRoot, contents, true);
            }
        }
    }

    /**
     * Copies a file with a layout of its own as one plain tree, so that its own tools still find everything. It reads
     * what lies around the iterations first, and then one iteration at a time.
     */
    private void copyInPlace() {
        TreeCopy trees = new TreeCopy(report, null, packing.forRoot(null));
        Predicate<String> isIteration = PlainTrees.iterationPaths(source);
        Predicate<String> around = isIteration.test("") ? path -> false : isIteration.negate();
        MutableTree root = MutableTree.read(source.root(), around, report);
        if (changes != null) {
            changes.applyToRoot(source, root);
        }
        trees.write(root, target.root(), true);
        for (Iteration iteration : Iterables.filter(source.iterations(), selection::wants)) {
            report.iterations++;
            String path = iteration.pathInFile();
            trees.attempt(source.root(), path, () -> {
                MutableTree tree =
                        MutableTree.read(iteration.group(), TreeCopy.read(() -> selection.within(iteration)), report);
                if (settings.float32) {
                    TreeCopy.read(() -> Narrowing.mark(iteration, tree));
                }
                if (changes != null) {
                    changes.apply(iteration, tree);
                }
                new TreeCopy(report, null, packing.forRoot(iteration))
                        .write(tree, TreeCopy.obtainGroup(target.root(), path), true);
            });
        }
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
}
