package io.openpmd4j.internal.extract;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Patch;
import io.openpmd4j.data.Values;
import io.openpmd4j.internal.copy.MutableTree;
import io.openpmd4j.internal.schema.ConstantLayout;
import io.openpmd4j.internal.schema.PatchLayout;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/** Counts the selected particles of each patch. They keep their order, so the patches keep their bounds. */
final class PatchCut {
    private final List<Patch> patches;

    /** The indices at which a patch starts or ends, in rising order. */
    private final long[] edges;

    /** For each edge that has been passed, the particles that were kept before it. */
    private final long[] keptBefore;

    private int passed;
    private long kept;

    PatchCut(List<Patch> patches) {
        this.patches = patches;
        edges = patches.stream()
                .flatMapToLong(patch -> LongStream.of(patch.first(), patch.first() + patch.count()))
                .sorted()
                .distinct()
                .toArray();
        keptBefore = new long[edges.length];
    }

    /** Notes that a particle is kept. The indices rise. */
    void keep(long index) {
        passTo(index);
        kept++;
    }

    /** Returns the number of particles that are kept. */
    long count() {
        return kept;
    }

    /** Rewrites the ranges in the tree of the patches. */
    void adjust(MutableTree tree) {
        passTo(Long.MAX_VALUE);
        if (!patches.isEmpty()) {
            replace(tree, PatchLayout.START, patch -> moved(patch.first()));
            replace(tree, PatchLayout.COUNT, patch -> moved(patch.first() + patch.count()) - moved(patch.first()));
        }
    }

    private void passTo(long index) {
        while (passed < edges.length && edges[passed] <= index) {
            keptBefore[passed++] = kept;
        }
    }

    private long moved(long edge) {
        return keptBefore[Arrays.binarySearch(edges, edge)];
    }

    private void replace(MutableTree tree, String name, ToLongFunction<Patch> number) {
        MutableTree node = tree.children.get(name);
        if (node != null) {
            long[] numbers = patches.stream().mapToLong(number).toArray();
            node.attributes.keySet().removeAll(ConstantLayout.ATTRIBUTES);
            node.type = DataType.UINT64;
            node.derived = new MutableTree.Derived(
                    new long[] {numbers.length},
                    (to, allCells) -> to.accept(Box.whole(numbers.length), Values.of(DataType.UINT64, numbers)));
        }
    }
}
