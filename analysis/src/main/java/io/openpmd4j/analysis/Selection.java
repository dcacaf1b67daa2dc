package io.openpmd4j.analysis;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import io.openpmd4j.analysis.internal.RangeFilter;
import io.openpmd4j.analysis.internal.stream.GridGroups;
import io.openpmd4j.analysis.internal.stream.OrderedTasks;
import io.openpmd4j.data.Box;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Which particles of a species are meant, and the passes that visit them in batches.
 *
 * @param idSets each is sorted, and a particle must be in all
 */
record Selection(
        Quantities quantities, Box window, List<RangeFilter> ranges, List<long[]> idSets, Skipping.Trust trust) {
    /** The particles that are loaded at once. */
    private static final int LOAD = 1 << 16;

    /** The particles that a thread takes at once. It decides the rounding of sums. */
    private static final int TASK = 1 << 18;

    static Selection all(Quantities quantities) {
        return new Selection(
                quantities, Box.whole(quantities.species.count()), List.of(), List.of(), Skipping.Trust.CERTAIN);
    }

    Selection of(Quantities others) {
        return new Selection(others, window, ranges, idSets, trust);
    }

    Selection within(Box box) {
        return new Selection(quantities, window.intersection(box), ranges, idSets, trust);
    }

    Selection and(RangeFilter range) {
        return new Selection(quantities, window, appended(ranges, range), idSets, trust);
    }

    Selection withIds(long[] ids) {
        long[] sorted = ids.clone();
        Arrays.sort(sorted);
        return new Selection(quantities, window, ranges, appended(idSets, sorted), trust);
    }

    Selection trusting(Skipping.Trust other) {
        return new Selection(quantities, window, ranges, idSets, other);
    }

    List<Box> candidates() {
        return Skipping.candidates(quantities, window, ranges, trust);
    }

    long count() {
        if (ranges.isEmpty() && idSets.isEmpty()) {
            return window.count();
        }
        long[] count = {0};
        reduce(() -> new long[1], (part, batch) -> part[0] += batch.size(), part -> count[0] += part[0]);
        return count[0];
    }

    void forEachBatch(Consumer<Batch> action) {
        visit(candidates(), newBatch(LOAD), LOAD, action);
    }

    /** Adds the blocks of each task to a new partial result, on all threads, and merges those in the stored order. */
    <P> void reduce(Supplier<P> newPart, BiConsumer<P, Batch> add, Consumer<P> merge) {
        reduceReusing(() -> newPart, add, merge);
    }

    /** As {@link #reduce}, with a supplier for each thread, which may hand out a partial result again. */
    <P> void reduceReusing(Supplier<Supplier<P>> suppliers, BiConsumer<P, Batch> add, Consumer<P> merge) {
        Supplier<Function<List<Box>, P>> workers = () -> {
            Batch batch = newBatch(Moments.BLOCK);
            Supplier<P> parts = suppliers.get();
            return task -> {
                P part = parts.get();
                visit(task, batch, Moments.BLOCK, block -> add.accept(part, block));
                return part;
            };
        };
        OrderedTasks.run(
                quantities.species.threads(), new GridGroups(candidates().iterator(), TASK), workers, merge);
    }

    /** Returns the most particles that one partial result gets. */
    int taskCapacity() {
        return (int) Math.min(TASK, window.count());
    }

    private Batch newBatch(int size) {
        return new Batch(quantities, (int) Math.min(size, window.count()), (int) Math.min(LOAD, window.count()));
    }

    /** Visits the selected particles of some runs, in batches that end at multiples of {@code size}. */
    private void visit(List<Box> runs, Batch batch, int size, Consumer<Batch> action) {
        for (GridGroups loads = new GridGroups(runs.iterator(), LOAD); loads.hasNext(); ) {
            List<Box> load = requireNonNull(loads.next());
            for (GridGroups blocks = new GridGroups(load.iterator(), size); blocks.hasNext(); ) {
                List<Box> block = requireNonNull(blocks.next());
                batch.moveTo(block, window.count() <= size ? block : load);
                if (select(batch)) {
                    action.accept(batch);
                }
            }
        }
    }

    /** Applies the filters, and returns whether any particle is left. */
    private boolean select(Batch batch) {
        for (RangeFilter range : ranges) {
            batch.retain(quantities.get(range.quantity()), range.minimum(), range.maximum());
            if (batch.size() == 0) {
                return false;
            }
        }
        for (long[] wanted : idSets) {
            batch.retainIds(wanted);
        }
        return batch.size() > 0;
    }

    private static <T> List<T> appended(List<T> list, T last) {
        return ImmutableList.<T>builder().addAll(list).add(last).build();
    }
}
