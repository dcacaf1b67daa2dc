package io.openpmd4j.internal.conversion;

import io.openpmd4j.Dataset;
import io.openpmd4j.Iteration;
import io.openpmd4j.data.Block;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.copy.ConversionReport;
import io.openpmd4j.internal.copy.MutableTree;
import io.openpmd4j.internal.copy.Selection;
import io.openpmd4j.internal.copy.TreeCopy;
import io.openpmd4j.internal.standardize.Standardizer;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.parallel.Balancer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Copies the wanted contents of one iteration: all of them, or one writer's share. */
public final class IterationCopy {
    private final Iteration iteration;
    private final ConversionReport findings;
    private final Predicate<String> wanted;
    private final @Nullable MutableTree standard;

    public IterationCopy(
            Iteration iteration, Selection selection, @Nullable Standardizer standardizer, ConversionReport findings) {
        this.iteration = iteration;
        this.findings = findings;
        wanted = TreeCopy.read(() -> {
            iteration.attributes();
            iteration.group().childNames();
            return selection.within(iteration);
        });
        standard = standardizer == null ? null : standardizer.iteration(iteration, wanted);
    }

    void copyAll(Iteration copy, TreeCopy trees, boolean careful) {
        Predicate<String> kept =
                name -> !name.equals("snapshot") || !iteration.pathInFile().equals(NodePaths.DATA);
        if (standard != null) {
            standard.attributes.keySet().removeIf(kept.negate());
            standard.write(copy.group(), trees, findings, careful);
        } else {
            trees.copyAttributes(iteration, copy, kept);
            trees.copyChildren(iteration.group(), copy.group(), wanted, careful);
        }
    }

    /** Copies the whole tree but only one share of the blocks, commits that, and returns its bytes. */
    public long commitShare(Iteration copy, int number, int count) {
        TreeCopy trees;
        try {
            trees = new TreeCopy(findings, share(number, count));
            copyAll(copy, trees, false);
        } catch (TreeCopy.Unreadable e) {
            throw e.reason();
        }
        copy.commit();
        return trees.bytes();
    }

    /** Returns the wanted metadata. Reading it shows the selection which of its patterns match. */
    MutableTree outline() {
        return standard != null ? standard : MutableTree.read(iteration.group(), wanted, findings);
    }

    private Map<String, List<Block>> share(int number, int count) {
        List<Dataset> datasets = new ArrayList<>();
        collect(outline(), datasets);
        Map<String, List<Block>> blocks = new HashMap<>();
        datasets.forEach(dataset -> blocks.put(dataset.path(), new ArrayList<>()));
        for (Balancer.Piece piece : Balancer.BY_BYTES.divide(datasets, count).get(number)) {
            blocks.computeIfAbsent(piece.node().path(), path -> new ArrayList<>())
                    .add(new Block(piece.box()));
        }
        return blocks;
    }

    private static void collect(MutableTree node, List<Dataset> datasets) {
        if (node.type != null && node.origin instanceof Dataset dataset && hasBlocks(dataset)) {
            datasets.add(dataset);
        }
        node.children.values().forEach(child -> collect(child, datasets));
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
