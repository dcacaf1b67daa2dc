package io.openpmd4j.bp.internal.write;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.bp.internal.bp5.Bp5Steps;
import io.openpmd4j.bp.internal.bp5.StepContent;
import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.bp.internal.model.StoredBlock;
import io.openpmd4j.bp.internal.model.Variable;
import io.openpmd4j.bp.internal.read.Catalog;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.format.Identities;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.internal.tree.IndexSet;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Makes edits of iterations to their steps. Of an iteration that was written twice, only the last copy stays. */
final class EditedSteps implements StepChange {
    private final Bp5Steps steps;
    private final Catalog catalog;
    private final Map<Long, IterationEdit> edits = new HashMap<>();
    private final InheritedAttributes inherited;
    private final boolean changesVariables;

    /** @param lingering see {@link InheritedAttributes} */
    EditedSteps(
            ExistingContainer existing,
            Map<Draft, Map<DraftNode, List<StoredBlock>>> drafts,
            StepBuilder builder,
            Map<String, IndexSet> lingering) {
        steps = existing.steps();
        catalog = existing.catalog();
        inherited = new InheritedAttributes(lingering);
        Map<Long, String> spelled = catalog.stepwise() ? Map.of() : spellings(drafts.keySet());
        drafts.forEach((draft, blocks) -> edits.put(
                draft.index(),
                new IterationEdit(
                        draft,
                        spelled.getOrDefault(draft.index(), builder.nameOf(draft, "")),
                        blocks,
                        catalog,
                        builder)));
        changesVariables = edits.values().stream().anyMatch(IterationEdit::changesVariables);
    }

    @Override
    public int firstStep() {
        return edits.values().stream().mapToInt(edit -> edit.steps.get(0)).min().orElseThrow();
    }

    @Override
    public boolean drops(long index, int step) {
        IterationEdit edit = edits.get(index);
        return edit != null && step < edit.steps.get(0);
    }

    @Override
    public boolean raisesVersion() {
        return true;
    }

    @Override
    public void start(int first) {
        for (int step = 0; catalog.stepwise() && step < first; step++) {
            inherited.pass(steps.step(step));
        }
    }

    @Override
    public void apply(int step, StepContent content) {
        long[] held = catalog.iterations().iterationsAt(step);
        List<IterationEdit> own = Arrays.stream(held)
                .filter(edits::containsKey)
                .mapToObj(index -> requireNonNull(edits.get(index)))
                .filter(edit -> edit.steps.contains(step))
                .toList();
        IterationEdit only = catalog.stepwise() && !own.isEmpty() ? own.get(0) : null;
        Function<String, @Nullable IterationEdit> editOf = name -> {
            if (catalog.stepwise()) {
                return FlatNames.inStep(name) ? only : null;
            }
            OptionalLong index = FlatNames.iterationOf(name);
            return index.isPresent() ? edits.get(index.getAsLong()) : null;
        };
        content.groups().removeIf(name -> asks(editOf.apply(name), name, IterationEdit::dropsGroup));
        if (!catalog.stepwise()) {
            content.attributes()
                    .keySet()
                    .removeIf(name -> asks(editOf.apply(name), name, IterationEdit::dropsAttribute));
        }
        Map<String, Variable> added = new LinkedHashMap<>();
        // openPMD-api looks for all of an iteration in its first step.
        for (IterationEdit edit :
                own.stream().filter(edit -> edit.steps.get(0) == step).toList()) {
            added.putAll(edit.variables);
            content.groups().addAll(edit.added.groups());
            content.attributes().putAll(catalog.stepwise() ? Map.of() : edit.added.attributes());
        }
        // ADIOS2 describes a variable in all later steps too, where this edit may have changed its type.
        if (changesVariables && (!own.isEmpty() || !catalog.stepwise())) {
            content.amendVariables(name -> !asks(editOf.apply(name), name, IterationEdit::dropsVariable), added);
        }
        if (catalog.stepwise()) {
            inherited.rewrite(held[0], content, only);
        }
        if (!own.isEmpty()) {
            String identity =
                    content.attributes().containsKey(FlatNames.IDENTITY) ? FlatNames.IDENTITY : FlatNames.EDITED;
            content.define(identity, Attribute.of(DataType.UINT64, Identities.fresh()));
        }
    }

    private static boolean asks(
            @Nullable IterationEdit edit, String name, BiPredicate<IterationEdit, String> question) {
        return edit != null && question.test(edit, name);
    }

    /** Returns the flat name of each iteration's group, which another writer may have padded with zeros. */
    private Map<Long, String> spellings(Set<Draft> drafts) {
        Map<Long, String> spelled = new HashMap<>();
        drafts.stream()
                .map(draft -> catalog.iterations().stepsOf(draft.index()).get(0))
                .distinct()
                .forEach(step -> steps.step(step).attributes(name -> {
                    if (FlatNames.subjectStart(name) == 0) {
                        FlatNames.iterationOf(name)
                                .ifPresent(index -> spelled.putIfAbsent(
                                        index, name.substring(0, name.indexOf('/', FlatNames.DATA.length() + 1))));
                    }
                    return false;
                }));
        return spelled;
    }
}
