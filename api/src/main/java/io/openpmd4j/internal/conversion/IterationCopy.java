package io.openpmd4j.internal.conversion;

import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.data.Block;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.copy.ConversionReport;
import io.openpmd4j.internal.copy.ErrorBounds;
import io.openpmd4j.internal.copy.MutableTree;
import io.openpmd4j.internal.copy.Selection;
import io.openpmd4j.internal.copy.TreeCopy;
import io.openpmd4j.internal.inspect.PlainTrees;
import io.openpmd4j.internal.standardize.Standardizer;
import io.openpmd4j.parallel.Balancer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Copies the wanted contents of one iteration: all of them, or one writer's share. */
final class IterationCopy {
    private final ConversionReport report;
    private final MutableTree tree;
    private final ErrorBounds.Choice bounds;

    /** Reads the wanted metadata, which also shows the selection which of its patterns match. */
    IterationCopy(
            Iteration iteration,
            Selection selection,
            ErrorBounds bounds,
            @Nullable Standardizer standardizer,
            ConversionReport report) {
        this.report = report;
        this.bounds = TreeCopy.read(() -> bounds.within(List.of(iteration)));
        Predicate<String> wanted = TreeCopy.read(() -> selection.within(iteration));
        tree = MutableTree.read(iteration.group(), wanted, report);
        if (standardizer != null) {
            standardizer.iteration(iteration, tree);
        }
        tree.attributes.keySet().removeAll(PlainTrees.encodingAttributes(iteration));
    }

    /** See {@link TreeCopy#write}. */
    void copyAll(Group to, boolean careful) {
        new TreeCopy(report, null, bounds).write(tree, to, careful);
    }

    /** Copies the whole tree but only one share of the blocks, and commits that. */
    void commitShare(Iteration copy, int number, int count) {
        List<Dataset> datasets =
                tree.datasets().filter(IterationCopy::hasBlocks).toList();
        Map<String, List<Block>> share = new HashMap<>();
        datasets.forEach(dataset -> share.put(dataset.path(), new ArrayList<>()));
        for (Balancer.Piece piece : Balancer.BY_BYTES.divide(datasets, count).get(number)) {
            share.computeIfAbsent(piece.node().path(), path -> new ArrayList<>())
                    .add(new Block(piece.box()));
        }
        try {
            new TreeCopy(report, share, bounds).write(tree, copy.group(), false);
        } catch (TreeCopy.Unreadable e) {
            throw e.reason();
        }
        copy.commit();
    }

    /** A dataset that fails here fails alike in every writer's copy, and is left out by all. */
    private static boolean hasBlocks(Dataset dataset) {
        try {
            return !dataset.blocks().isEmpty();
        } catch (UnsupportedFeatureException e) {
            return false;
        }
    }
}
