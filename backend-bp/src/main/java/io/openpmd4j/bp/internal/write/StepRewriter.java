package io.openpmd4j.bp.internal.write;

import io.openpmd4j.bp.internal.bp5.Bp5Steps;
import io.openpmd4j.bp.internal.bp5.StepContent;
import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.bp.internal.read.Catalog;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Removes iterations, makes a {@link StepChange}, and moves pending changes to the root into the last step, in one atomic change of the index. No
 * data is copied. The steps from the first affected one on are written anew, because a step builds on the attributes
 * of those before it and the group table holds step numbers.
 */
final class StepRewriter {
    private final Bp5Steps steps;
    private final Catalog catalog;
    private final long[] removed;

    private final @Nullable StepChange change;

    private StepRewriter(ExistingContainer existing, long[] removed, @Nullable StepChange change) {
        this.change = change;
        steps = existing.steps();
        catalog = existing.catalog();
        this.removed = removed.clone();
        Arrays.sort(this.removed);
    }

    /** Closes the container, since Windows does not replace an index that is open. */
    static void rewrite(ExistingContainer existing, long[] removed, StepLog log) {
        rewrite(existing, removed, null, log);
    }

    static void rewrite(ExistingContainer existing, long[] removed, @Nullable StepChange change, StepLog log) {
        new StepRewriter(existing, removed, change).rewrite(log);
        existing.close();
        log.commit();
    }

    private void rewrite(StepLog log) {
        int lastKept = steps.count() - 1;
        while (lastKept >= 0 && survivors(lastKept).length == 0) {
            lastKept--;
        }
        int first = 0;
        while (first < Math.min(lastKept, change == null ? lastKept : change.firstStep())
                && survivors(first).length == catalog.iterations().iterationsAt(first).length) {
            first++;
        }
        log.replaceFrom(first, steps);
        if (change != null) {
            change.start(first);
        }
        StepContent carried = new StepContent();
        for (int number = first; number < lastKept; number++) {
            if (survivors(number).length == 0) {
                carried.takeLater(StepContent.of(steps.step(number), this::outlivesStep));
            } else {
                log.addAnywhere(changed(number, kept(number, carried)), steps);
                carried = new StepContent();
            }
        }
        StepContent last = lastKept < 0 ? new StepContent() : kept(lastKept, carried);
        for (int number = lastKept + 1; number < steps.count(); number++) {
            last.takeLater(StepContent.of(steps.step(number), this::isOfRoot));
        }
        steps.pendingStep().ifPresent(pending -> last.takeLater(StepContent.of(pending, name -> true)));
        changed(lastKept, last);
        if (change != null && change.raisesVersion()) {
            // The last definition holds, and each earlier writer has left its own.
            StepBuilder.addVersion(last);
        }
        log.add(lastKept < 0 ? last.asPlaceholder() : last);
    }

    private StepContent changed(int number, StepContent content) {
        if (change != null) {
            change.apply(number, content);
        }
        return content;
    }

    private StepContent kept(int number, StepContent carried) {
        StepContent content = StepContent.of(steps.step(number), name -> {
            OptionalLong index = catalog.stepwise() ? OptionalLong.empty() : FlatNames.iterationOf(name);
            return index.isEmpty() || !isRemoved(index.getAsLong(), number);
        });
        long[] survivors = survivors(number);
        Attribute snapshot = content.attributes()
                .getOrDefault(FlatNames.SNAPSHOT, Optional.empty())
                .orElse(null);
        if (snapshot != null && snapshot.type() == DataType.UINT64) {
            long[] listed = Arrays.stream(snapshot.asLongs())
                    .filter(index -> !isRemoved(index, number))
                    .toArray();
            content.define(FlatNames.SNAPSHOT, Attribute.of(DataType.UINT64, listed.length > 0 ? listed : survivors));
        } else if (catalog.stepwise()
                && catalog.iterations().stepsOf(survivors[0]).get(0) == number) {
            // Without the attribute, the index was the step's number.
            content.define(FlatNames.SNAPSHOT, Attribute.of(DataType.UINT64, survivors));
        }
        carried.writers().replaceAll(writer -> writer.only(this::isOfRoot));
        content.takeEarlier(carried);
        return content;
    }

    private long[] survivors(int step) {
        return Arrays.stream(catalog.iterations().iterationsAt(step))
                .filter(index -> !isRemoved(index, step))
                .toArray();
    }

    private boolean isRemoved(long index, int step) {
        return Arrays.binarySearch(removed, index) >= 0 || (change != null && change.drops(index, step));
    }

    private boolean isOfRoot(String name) {
        boolean ofIteration = catalog.stepwise()
                ? FlatNames.inStep(name)
                : FlatNames.iterationOf(name).isPresent();
        return !ofIteration
                && !name.equals(FlatNames.SNAPSHOT)
                && !name.equals(FlatNames.CHECKSUM)
                && !name.equals(FlatNames.IDENTITY)
                && !name.equals(FlatNames.EDITED);
    }

    /** Whether later steps may depend on a definition. */
    private boolean outlivesStep(String name) {
        return isOfRoot(name) || (catalog.stepwise() && FlatNames.inStep(name) && !FlatNames.isGroupMarker(name));
    }
}
