package io.openpmd4j.bp.internal.write;

import io.openpmd4j.bp.internal.bp5.StepContent;
import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.internal.tree.NodePaths;
import io.openpmd4j.internal.tree.RootChange;
import java.util.List;
import java.util.Map;

/** Takes the changed names out of every step and defines them in the first, where ADIOS2's step-wise reader looks for the root. */
final class RootEdit implements StepChange {
    private final List<RootChange> changes;
    private final StepBuilder builder;
    private boolean defined;

    RootEdit(List<RootChange> changes, StepBuilder builder) {
        this.changes = changes;
        this.builder = builder;
    }

    @Override
    public int firstStep() {
        return 0;
    }

    @Override
    public void apply(int step, StepContent content) {
        content.attributes().keySet().removeIf(this::dropsAttribute);
        content.groups().removeIf(this::dropsNode);
        if (changes.stream().anyMatch(change -> change.attribute() == null)) {
            content.amendVariables(name -> !dropsNode(name), Map.of());
        }
        for (RootChange change : defined ? List.<RootChange>of() : changes) {
            if (change.attribute() != null && change.value() != null) {
                builder.addRootAttribute(change.path(), change.attribute(), change.value(), content);
            }
        }
        defined = true;
    }

    private boolean dropsNode(String name) {
        String path = FlatNames.pathOf(name, 0);
        return changes.stream().anyMatch(change -> change.removes(path));
    }

    private boolean dropsAttribute(String name) {
        if (FlatNames.subjectStart(name) < 0) {
            return false;
        }
        String path = FlatNames.pathOf(name, 0);
        String owner = NodePaths.parent(path);
        return changes.stream()
                .anyMatch(change -> change.removes(owner)
                        || (change.path().equals(owner)
                                && NodePaths.name(path).equals(change.attribute())
                                && !name.startsWith(FlatNames.DATASET)));
    }
}
