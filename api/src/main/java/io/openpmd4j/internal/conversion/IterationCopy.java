package io.openpmd4j.internal.conversion;

import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.data.Block;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.StorageException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.change.ChangeSet;
import io.openpmd4j.internal.copy.ConversionReport;
import io.openpmd4j.internal.copy.MutableTree;
import io.openpmd4j.internal.copy.Narrowing;
import io.openpmd4j.internal.copy.Packing;
import io.openpmd4j.internal.copy.Selection;
import io.openpmd4j.internal.copy.TreeCopy;
import io.openpmd4j.internal.extract.Extract;
import io.openpmd4j.internal.extract.IterationTree;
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
    private final Iteration iteration;

    private final @Nullable IterationTree rearranged;

    /**
     * Reads the wanted metadata, which also shows the selection which of its patterns match.
     *
     * @param newRoot if the meshes and species are to move to the groups that it names
     */
    IterationCopy(
            Iteration iteration,
            JobSettings settings,
            Selection selection,
            @Nullable Standardizer standardizer,
            @Nullable Group newRoot,
            ConversionReport report) {
        this.report = report;
        this.iteration = iteration;
        Predicate<String> wanted = TreeCopy.read(() -> selection.within(iteration));
        rearranged = newRoot == null ? null : rearrange(iteration, settings, wanted, newRoot, report);
        tree = rearranged != null ? rearranged.top : MutableTree.read(iteration.group(), wanted, report);
        if (settings.float32) {
            TreeCopy.read(() -> Narrowing.mark(iteration, tree));
        }
        if (standardizer != null) {
            standardizer.iteration(iteration, tree);
        }
        tree.attributes.keySet().removeAll(PlainTrees.encodingAttributes(iteration));
    }

    private static IterationTree rearrange(
            Iteration iteration,
            JobSettings settings,
            Predicate<String> wanted,
            Group newRoot,
            ConversionReport report) {
        try {
            List<Extract> extracts = settings.selection != null
                    ? settings.selection.apply(iteration)
                    : List.of(new Extract(iteration, iteration));
            return IterationTree.of(iteration, extracts, wanted, newRoot, report);
        } catch (DamagedDataException | UnsupportedFeatureException | StorageException e) {
            throw TreeCopy.unreadable(e);
        }
    }

    IterationCopy changedBy(@Nullable ChangeSet changes) {
        if (changes != null) {
            changes.apply(iteration, tree);
        }
        return this;
    }

    /** See {@link TreeCopy#write}. */
    void copyAll(Iteration copy, Packing packing, boolean careful) {
        if (rearranged != null) {
            rearranged.declareFolders();
        }
        copier(copy, packing, null).write(tree, copy.group(), careful);
    }

    /** Takes account of the arrays, which tasks copy. */
    void measure(Packing packing, long index) {
        packing.measure(tree, index, "");
    }

    private TreeCopy copier(Iteration copy, Packing packing, @Nullable Map<String, List<Block>> share) {
        return new TreeCopy(report, share, packing.forIteration(iteration, copy.index()));
    }

    /** Throws if the writer of a stream was lost while the iteration was copied, so that the copy is not whole. */
    void requireSource() {
        TreeCopy.read(tree.origin::attributes);
    }

    /** Copies the whole tree but only one share of the blocks, and commits that. */
    void commitShare(Iteration copy, Packing packing, int number, int count) {
        List<Dataset> datasets =
                tree.datasets().filter(IterationCopy::hasBlocks).toList();
        Map<String, List<Block>> share = new HashMap<>();
        datasets.forEach(dataset -> share.put(dataset.path(), new ArrayList<>()));
        for (Balancer.Piece piece : Balancer.BY_BYTES.divide(datasets, count).get(number)) {
            share.computeIfAbsent(piece.node().path(), path -> new ArrayList<>())
                    .add(new Block(piece.box()));
        }
        try {
            copier(copy, packing, share).write(tree, copy.group(), false);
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
