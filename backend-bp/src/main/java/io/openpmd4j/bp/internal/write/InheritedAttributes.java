package io.openpmd4j.bp.internal.write;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.bp.internal.bp5.AttributeChanges;
import io.openpmd4j.bp.internal.bp5.StepContent;
import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.bp.internal.model.Step;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.tree.IndexSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an edit to its own iteration in variable encoding, where an attribute holds until a later step defines it again. It
 * follows the steps as they were and as they are written, and has a step define whatever would otherwise differ for it.
 */
final class InheritedAttributes {
    private final Map<String, Attribute> original = new HashMap<>();
    private final Map<String, Attribute> written = new HashMap<>();
    /** The names that may differ between the two. */
    private final Set<String> differing = new LinkedHashSet<>();

    private final Map<String, IndexSet> lingering;

    /** @param lingering by flat name, the iterations in which other readers show an attribute that edits have left them without */
    InheritedAttributes(Map<String, IndexSet> lingering) {
        this.lingering = lingering;
    }

    /** Takes in a step that stays as it is. */
    void pass(Step step) {
        step.forEachAttribute(name -> FlatNames.inStep(name) && !FlatNames.isGroupMarker(name), (name, value) -> {
            set(original, name, value);
            set(written, name, value);
        });
    }

    /** Gives a step, whose groups and variables are final, the definitions that it needs. */
    void rewrite(long index, StepContent step, @Nullable IterationEdit edit) {
        Map<String, Optional<Attribute>> edited = new HashMap<>();
        step.attributes().forEach((name, value) -> {
            if (FlatNames.inStep(name)) {
                set(original, name, value);
            }
        });
        if (edit != null) {
            original.keySet().stream().filter(edit::dropsAttribute).forEach(name -> edited.put(name, Optional.empty()));
            edited.putAll(edit.added.attributes());
            step.attributes().keySet().removeAll(edited.keySet());
            differing.addAll(edited.keySet());
        }
        step.attributes().forEach((name, value) -> {
            if (FlatNames.inStep(name)) {
                set(written, name, value);
            }
        });
        Predicate<String> present = ownersOf(step);
        for (String name : differing) {
            if (present.test(FlatNames.ownerOf(name))) {
                define(index, step, name, edited.getOrDefault(name, Optional.ofNullable(original.get(name))));
            }
        }
        differing.removeIf(name -> Objects.equals(original.get(name), written.get(name)));
        if (edit != null && step.attributes().containsKey(FlatNames.CHECKSUM)) {
            Map<String, Attribute> all = new HashMap<>(written);
            all.keySet().removeIf(name -> !edit.hasOwnerOf(name));
            step.define(FlatNames.CHECKSUM, Attribute.of(DataType.UINT64, AttributeChanges.checksum(all)));
        }
    }

    private void define(long index, StepContent step, String name, Optional<Attribute> value) {
        boolean changes = !value.equals(Optional.ofNullable(written.get(name)));
        if (changes) {
            step.attributes().put(name, value);
            set(written, name, value);
        }
        if (FlatNames.subjectStart(name) == 0 && value.isEmpty() && changes) {
            lingering.computeIfAbsent(name, key -> new IndexSet()).add(index);
        } else if (value.isPresent() && lingering.containsKey(name)) {
            requireNonNull(lingering.get(name)).remove(index, index);
        }
    }

    /** Without markers of groups, readers take all that ever had an attribute to be in the step. */
    private static Predicate<String> ownersOf(StepContent step) {
        Set<String> owners = step.variableNames();
        step.groups().forEach(marker -> owners.add(marker.substring(FlatNames.subjectStart(marker))));
        owners.add(FlatNames.DATA);
        return step.groups().isEmpty() ? owner -> true : owners::contains;
    }

    private static void set(Map<String, Attribute> state, String name, Optional<Attribute> value) {
        value.ifPresentOrElse(present -> state.put(name, present), () -> state.remove(name));
    }
}
