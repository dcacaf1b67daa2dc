package io.openpmd4j.internal.merge;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Node;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.conversion.ConversionJob;
import io.openpmd4j.internal.conversion.JobSettings;
import io.openpmd4j.internal.conversion.PathOverlap;
import io.openpmd4j.internal.conversion.RootCopy;
import io.openpmd4j.internal.copy.ConversionReport;
import io.openpmd4j.internal.copy.ErrorBounds;
import io.openpmd4j.internal.copy.Selection;
import io.openpmd4j.internal.copy.TreeCopy;
import io.openpmd4j.internal.diff.ArrayDiff;
import io.openpmd4j.internal.inspect.PlainTrees;
import io.openpmd4j.internal.locate.Location;
import io.openpmd4j.internal.locate.Locator;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.schema.Rules;
import io.openpmd4j.internal.tree.NodePaths;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** One run of a merge: opens the inputs, and merges their roots and their iterations into a staged output. */
public final class SeriesMerge implements AutoCloseable {
    /** The inputs may differ in these. The target has its own layout, and the first input's date and machine. */
    private static final Set<String> PER_RANK = Sets.union(Rules.LAYOUT, Set.of("date", "machine"));

    private final JobSettings settings;
    private final List<Series> sources = new ArrayList<>();
    private final ConversionReport report = new ConversionReport(false);

    private SeriesMerge(JobSettings settings) {
        this.settings = settings;
        report.remote = settings.readsUrl();
    }

    public static ConversionReport run(JobSettings settings) {
        Location target = Locator.toWrite(settings.output, settings.outputOptions);
        try (SeriesMerge merge = new SeriesMerge(settings)) {
            settings.inputs.forEach(input -> merge.sources.add(Series.open(input, settings.inputOptions)));
            PathOverlap.requireApart(settings, target);
            ConversionJob.stage(target, settings, merge.report, merge::write);
            return merge.report;
        }
    }

    private void write(Path path) {
        Series first = sources.get(0);
        Selection selection = settings.newSelection();
        for (Series source : sources) {
            requireIn(source, first, selection);
            requireIn(first, source, selection);
        }
        selection.requireAnyIteration(first);
        boolean manyRoots = sources.stream().anyMatch(PlainTrees::hasFilePerIteration);
        Series target =
                Series.create(path, settings.outputOptions.withPlainTree(true).withFlushOnExit(false));
        try (target) {
            RootCopy root = new RootCopy(first, target, report, null);
            ErrorBounds bounds = settings.newErrorBounds(target.backend(), report);
            for (Iteration iteration : Iterables.filter(first.iterations(), selection::wants)) {
                long index = iteration.index();
                List<Iteration> inputs =
                        sources.stream().map(source -> source.iteration(index)).toList();
                try (Iteration merged = target.createIteration(index)) {
                    if (manyRoots || report.iterations == 0) {
                        root.copy(iteration);
                        mergeOtherRoots(inputs, target.root());
                    }
                    new TreeMerge(inputs, bounds.within(inputs), report).writeTo(merged);
                    merged.commit();
                }
                report.iterations++;
                settings.progress.accept(index);
            }
            bounds.requireAllMatched(first);
        }
        sources.forEach(report::addFrom);
        report.addFrom(target);
    }

    /** An iteration that one rank lacks would look whole in the output, with some of its particles missing. */
    private static void requireIn(Series series, Series model, Selection selection) {
        for (Iteration iteration : model.iterations()) {
            if (selection.wants(iteration) && !series.hasIteration(iteration.index())) {
                throw new MisuseException("it lacks iteration " + Long.toUnsignedString(iteration.index()) + ", which "
                                + model + " has; select the iterations that all inputs have")
                        .at(series.toString());
            }
        }
    }

    /** Adds the attributes that the first input's root lacks: a rank without particles may have no particlesPath. */
    private void mergeOtherRoots(List<Iteration> inputs, Group target) {
        Group first = inputs.get(0).root();
        Map<String, Attribute> added =
                TreeMerge.agreedAttributes(inputs.stream().map(Iteration::root).toList(), PER_RANK);
        added.keySet().removeAll(first.attributes().keySet());
        new TreeCopy(report, null).setAttributes(first, added, target);
        for (Iteration input : inputs.subList(1, inputs.size())) {
            for (String name : input.root().childNames()) {
                if (!input.pathInFile().isEmpty() && !holds(name, input.pathInFile())) {
                    Node child = input.root().child(name);
                    (child instanceof Group group ? group.walk() : Stream.of(child))
                            .forEach(node -> requireRepeated(node, first));
                }
            }
        }
    }

    /** Returns whether a child of the root is an iteration, or a group on the way to them. */
    private static boolean holds(String name, String iterationPath) {
        return (iterationPath + "/").startsWith(name + "/")
                || (NodePaths.parent(iterationPath).isEmpty()
                        && NodePaths.parseIndex(name).isPresent());
    }

    /** What lies outside the iterations is copied from the first input, so the others may only repeat it. */
    private static void requireRepeated(Node node, Group firstRoot) {
        Node model = firstRoot.find(node.path()).orElse(null);
        if (model == null
                || model.getClass() != node.getClass()
                || !model.attributes().entrySet().containsAll(node.attributes().entrySet())
                || (node instanceof Dataset dataset && !ArrayDiff.areEqual(dataset, (Dataset) model))) {
            throw new MisuseException("it lies outside the iterations, and is absent or different in the first input")
                    .at(node.toString());
        }
    }

    @Override
    public void close() {
        Cleanup cleanup = new Cleanup();
        sources.forEach(series -> cleanup.run(series::close));
        cleanup.finish();
    }
}
