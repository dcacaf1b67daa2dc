package io.openpmd4j.internal.merge;

import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Node;
import io.openpmd4j.Series;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.conversion.RootCopy;
import io.openpmd4j.internal.copy.ConversionReport;
import io.openpmd4j.internal.copy.TreeCopy;
import io.openpmd4j.internal.locate.FilePattern;
import io.openpmd4j.internal.resource.Cleanup;
import io.openpmd4j.internal.tree.IndexSet;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;

/** Merges the roots and the iterations of several open series into another. */
public final class SeriesMerge {
    /** The target has its own layout, and takes the first input's word for when and where the run was. */
    private static final Set<String> PER_RANK =
            Set.of("basePath", "iterationEncoding", "iterationFormat", "date", "machine");

    private final List<Series> sources;
    private final Series target;
    private final TreeCopy trees;
    private final RootCopy root;
    private final TreeMerge merge;

    public SeriesMerge(List<Series> sources, Series target, ConversionReport findings) {
        this.sources = sources;
        this.target = target;
        trees = new TreeCopy(findings);
        root = new RootCopy(sources.get(0), target, trees, findings, null);
        merge = new TreeMerge(trees);
    }

    public long bytes() {
        return merge.bytes();
    }

    /** Returns the number of iterations. */
    public long run(LongPredicate wanted, LongConsumer progress) {
        long[] indices = commonIndices(wanted);
        boolean manyRoots = sources.stream().anyMatch(source -> FilePattern.parse(source.path()) != null);
        for (long index : indices) {
            List<Iteration> parts =
                    sources.stream().map(source -> source.iteration(index)).toList();
            Iteration merged = target.createIteration(index);
            try {
                if (manyRoots || index == indices[0]) {
                    mergeRoots(parts);
                }
                merge.run(parts, merged);
            } catch (RuntimeException e) {
                throw Cleanup.after(e, merged::discard);
            }
            merged.commit();
            progress.accept(index);
        }
        return indices.length;
    }

    /** An iteration that one rank lacks would look whole in the output, with a part of its particles missing. */
    private long[] commonIndices(LongPredicate wanted) {
        for (Series source : sources) {
            requireIn(source, sources.get(0), wanted);
            requireIn(sources.get(0), source, wanted);
        }
        long[] all =
                sources.get(0).iterations().stream().mapToLong(Iteration::index).toArray();
        long[] indices = Arrays.stream(all).filter(wanted).toArray();
        if (indices.length == 0) {
            throw new MisuseException("no iteration is selected; there are: " + new IndexSet(all))
                    .at(sources.get(0).toString());
        }
        return indices;
    }

    private static void requireIn(Series series, Series model, LongPredicate wanted) {
        for (Iteration iteration : model.iterations()) {
            if (wanted.test(iteration.index()) && !series.hasIteration(iteration.index())) {
                throw new MisuseException("it lacks iteration " + Long.toUnsignedString(iteration.index()) + ", which "
                                + model + " has; select the iterations that all inputs have")
                        .at(series.toString());
            }
        }
    }

    private void mergeRoots(List<Iteration> parts) {
        Iteration first = parts.get(0);
        root.copy(first);
        // A rank without particles may have no particlesPath.
        List<Group> roots = parts.stream().map(Iteration::root).toList();
        TreeMerge.agreedAttributes(roots, PER_RANK).forEach((name, value) -> {
            if (roots.get(0).findAttribute(name).isEmpty()) {
                trees.setAttribute(roots.get(0), target.root(), name, value);
            }
        });
        for (Iteration part : parts.subList(1, parts.size())) {
            for (String name : part.root().childNames()) {
                if (!part.pathInFile().isEmpty() && !holds(name, part.pathInFile())) {
                    requireRepeated(part.root().child(name), roots.get(0));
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
        boolean same = model != null
                && model.getClass() == node.getClass()
                && model.attributes().entrySet().containsAll(node.attributes().entrySet());
        if (same && node instanceof Dataset dataset && model instanceof Dataset other) {
            same = dataset.type() == other.type() && dataset.box().equals(other.box());
            for (Box piece : dataset.box().split(1 << 16)) {
                same = same
                        && dataset.load(piece).buffer().equals(other.load(piece).buffer());
            }
        }
        if (!same) {
            throw new MisuseException("it lies outside the iterations, and is absent or different in the first input")
                    .at(node.toString());
        }
        if (node instanceof Group group) {
            group.childNames().forEach(name -> requireRepeated(group.child(name), firstRoot));
        }
    }
}
