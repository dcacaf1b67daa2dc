package io.openpmd4j.bp.internal;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Removes iterations, and moves pending changes to the root into the last step, in one atomic change of the index. No
 * data is copied. The steps from the first affected one on are written anew, because a step builds on the attributes
 * of those before it and the group table holds step numbers.
 */
final class StepRewriter {
    private final Bp5Steps steps;
    private final Catalog catalog;
    private final long[] removed;

    private StepRewriter(Survey survey, long[] removed) {
        steps = survey.steps();
        catalog = survey.catalog();
        this.removed = removed.clone();
        Arrays.sort(this.removed);
    }

    static void rewrite(Survey survey, long[] removed, StepLog log) {
        new StepRewriter(survey, removed).rewrite(log);
    }

    private void rewrite(StepLog log) {
        int lastKept = steps.count() - 1;
        while (lastKept >= 0 && survivors(lastKept).length == 0) {
            lastKept--;
        }
        int first = 0;
        while (first < lastKept
                && survivors(first).length == catalog.iterations().iterationsAt(first).length) {
            first++;
        }
        log.replaceFrom(first, steps::entry);
        StepContent carried = new StepContent();
        for (int number = first; number < lastKept; number++) {
            if (survivors(number).length == 0) {
                carried.takeLater(StepContent.of(steps.step(number), this::outlivesStep));
            } else {
                log.add(kept(number, carried));
                carried = new StepContent();
            }
        }
        StepContent last = lastKept < 0 ? new StepContent() : kept(lastKept, carried);
        for (int number = lastKept + 1; number < steps.count(); number++) {
            last.takeLater(StepContent.of(steps.step(number), this::isOfRoot));
        }
        steps.pendingStep().ifPresent(pending -> last.takeLater(StepContent.of(pending, name -> true)));
        log.add(lastKept < 0 ? last.asPlaceholder() : last);
        log.commit();
    }

    private StepContent kept(int number, StepContent carried) {
        StepContent content = StepContent.of(steps.step(number), name -> {
            OptionalLong index = catalog.stepwise() ? OptionalLong.empty() : Names.iterationOf(name);
            return index.isEmpty() || !isRemoved(index.getAsLong());
        });
        long[] survivors = survivors(number);
        Attribute snapshot = content.attributes()
                .getOrDefault(Names.SNAPSHOT, Optional.empty())
                .orElse(null);
        if (snapshot != null && snapshot.type() == DataType.UINT64) {
            long[] listed = Arrays.stream(snapshot.asLongs())
                    .filter(index -> !isRemoved(index))
                    .toArray();
            content.define(Names.SNAPSHOT, Attribute.of(DataType.UINT64, listed.length > 0 ? listed : survivors));
        } else if (catalog.stepwise()
                && catalog.iterations().stepsOf(survivors[0]).get(0) == number) {
            // Without the attribute, the index was the step's number.
            content.define(Names.SNAPSHOT, Attribute.of(DataType.UINT64, survivors));
        }
        carried.writers().replaceAll(writer -> writer.only(this::isOfRoot));
        content.takeEarlier(carried);
        return content;
    }

    private long[] survivors(int step) {
        return Arrays.stream(catalog.iterations().iterationsAt(step))
                .filter(index -> !isRemoved(index))
                .toArray();
    }

    private boolean isRemoved(long index) {
        return Arrays.binarySearch(removed, index) >= 0;
    }

    private boolean isOfRoot(String name) {
        boolean ofIteration = catalog.stepwise()
                ? Names.inStep(name)
                : Names.iterationOf(name).isPresent();
        return !ofIteration && !name.equals(Names.SNAPSHOT) && !name.equals(Names.CHECKSUM);
    }

    /** Whether later steps may depend on a definition. */
    private boolean outlivesStep(String name) {
        return isOfRoot(name) || (catalog.stepwise() && Names.inStep(name) && !Names.isGroupMarker(name));
    }
}
