package io.openpmd4j.bp.internal.write;

import io.openpmd4j.bp.internal.bp5.AttributeChanges;
import io.openpmd4j.bp.internal.bp5.StepContent;
import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.bp.internal.model.MinMax;
import io.openpmd4j.bp.internal.model.StoredBlock;
import io.openpmd4j.bp.internal.model.StringAttributes;
import io.openpmd4j.bp.internal.model.Variable;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.format.Identities;
import io.openpmd4j.internal.tree.Changes;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.internal.tree.Draft;
import io.openpmd4j.internal.tree.DraftNode;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Turns drafts, and the blocks that were written for them, into the content of steps. */
final class StepBuilder {
    private final Encoding encoding;

    /** Whether a step holds only those attributes of its iteration that differ from the step before. */
    private boolean stepwise;

    private final String groupMarker;
    private final AppendConstraints constraints;
    private final NarrowOffsets offsets;
    private final AttributeChanges changes = new AttributeChanges();
    private final Map<String, Optional<Attribute>> rootAttributes = new HashMap<>();
    private final Map<String, Variable> rootVariables = new HashMap<>();
    /** By path, where each step has the same names. Reused strings keep their hash codes. */
    private final Map<String, Names> repeatedNames = new HashMap<>();

    private record Names(String flat, String marker) {}

    StepBuilder(Encoding encoding, AppendConstraints constraints, Options options) {
        this(encoding, constraints, new NarrowOffsets(constraints, !options.plainTree()));
    }

    private StepBuilder(Encoding encoding, AppendConstraints constraints, NarrowOffsets offsets) {
        this.offsets = offsets;
        this.encoding = encoding;
        stepwise = encoding == Encoding.VARIABLE;
        this.constraints = constraints;
        groupMarker = constraints.groupTable() ? FlatNames.GROUP : FlatNames.OWN_GROUP;
        for (String name : constraints.attributeTypes().keySet()) {
            changes.assume(name);
        }
    }

    /** Returns a builder of one step that no other builds on, and whose attributes keep their types. */
    static StepBuilder forOneStep(Encoding encoding, AppendConstraints constraints) {
        StepBuilder builder = new StepBuilder(encoding, constraints, new NarrowOffsets(constraints, false));
        builder.stepwise = false;
        return builder;
    }

    /** Returns a builder for the same file after steps were removed. The limits still go by the types of before. */
    StepBuilder after(AppendConstraints remaining) {
        Map<String, DataType> types = new HashMap<>(remaining.attributeTypes());
        types.putAll(constraints.attributeTypes());
        AppendConstraints both = new AppendConstraints(constraints.groupTable(), remaining.statistics(), types);
        return new StepBuilder(encoding, both, offsets.after(both));
    }

    /** Adds what openPMD-api expects in the first step of a file. */
    void addPreamble(StepContent step) {
        step.define(FlatNames.SCHEMA, Attribute.of(DataType.UINT64, 0L));
        step.define(FlatNames.MODIFIABLE, Attribute.of(DataType.UINT8, encoding == Encoding.VARIABLE ? 1L : 0L));
        addSignature(step);
    }

    /** Adds what the first step of each writer has, whoever began the file. */
    static void addSignature(StepContent step) {
        step.define(FlatNames.USE_STEPS, Attribute.of(DataType.UINT8, 1L));
        addVersion(step);
    }

    static void addVersion(StepContent step) {
        step.define(FlatNames.VERSION, Attribute.of(DataType.UINT8, FlatNames.CURRENT_VERSION));
    }

    /** Adds the root's groups to a step, with those of its attributes and datasets that no earlier step has as they are now. */
    void addRoot(
            Draft root, Map<DraftNode, List<StoredBlock>> blocks, StepContent step, Map<String, Variable> variables) {
        StepContent all = new StepContent();
        Map<String, Variable> allVariables = new LinkedHashMap<>();
        for (DraftNode node : root.top().walk()) {
            add(node, "", false, blocks, all, allVariables);
        }
        putChanged(all.attributes(), rootAttributes, step.attributes());
        putChanged(allVariables, rootVariables, variables);
        step.groups().addAll(all.groups());
        step.groups().add(groupMarker + FlatNames.DATA);
    }

    private static <V> void putChanged(Map<String, V> now, Map<String, V> stored, Map<String, V> changed) {
        for (Map.Entry<String, V> entry : now.entrySet()) {
            if (!entry.getValue().equals(stored.put(entry.getKey(), entry.getValue()))) {
                changed.put(entry.getKey(), entry.getValue());
            }
        }
    }

    /** Adds an iteration's attributes and groups to a step, and its datasets to the variables. */
    void addIteration(
            Draft iteration,
            Map<DraftNode, List<StoredBlock>> blocks,
            StepContent step,
            Map<String, Variable> variables) {
        String top = nameOf(iteration, "");
        step.groups().add(groupMarker + "/");
        step.groups().add(groupMarker + FlatNames.DATA);
        long checksum = 0;
        for (DraftNode node : iteration.top().walk()) {
            checksum += add(node, top, stepwise, blocks, step, variables);
        }
        step.define(FlatNames.SNAPSHOT, Attribute.of(DataType.UINT64, new long[] {iteration.index()}));
        step.define(FlatNames.IDENTITY, Attribute.of(DataType.UINT64, Identities.fresh()));
        step.define(FlatNames.CHECKSUM, Attribute.of(DataType.UINT64, checksum));
    }

    /**
     * Adds what an edit defines below the flat name {@code top}: all its groups, the attributes that it sets, and the datasets
     * that it writes.
     */
    void addEdit(
            Draft edit,
            String top,
            Map<DraftNode, List<StoredBlock>> blocks,
            StepContent step,
            Map<String, Variable> variables) {
        // Its markers belong to another step than the latest, so it remembers none.
        NarrowOffsets ownOffsets = offsets.after(constraints);
        for (DraftNode node : edit.top().walk()) {
            String name = FlatNames.below(top, node.path());
            boolean strings = node.isDataset() && node.spec().holdsStrings();
            Map<String, Attribute> set = new LinkedHashMap<>(
                    strings && node.hasNewValues()
                            ? StringAttributes.encode(node.spec().allStrings(), node.attributes())
                            : node.attributes());
            Changes made = node.changes();
            if (made != null) {
                set.keySet().retainAll(made.attributes());
            }
            constraints
                    .fit(name, encoding == Encoding.VARIABLE ? ownOffsets.apply(name, set, step) : set)
                    .forEach((key, value) -> step.defineAsStored(name + "/" + key, value));
            if (node.hasNewValues() && !strings) {
                variables.put(name, variable(name, node.spec(), blocks.getOrDefault(node, List.of()), step));
            } else if ((strings || !node.isDataset()) && (made == null || made.unreadable() == null)) {
                step.groups().add(groupMarker + name);
            }
        }
    }

    /** Defines an attribute outside the iterations, in the type that later steps would give it. */
    void addRootAttribute(String path, String name, Attribute value, StepContent step) {
        String owner = FlatNames.below("", path);
        constraints
                .fit(owner, Map.of(name, value))
                .forEach((key, fitted) -> step.defineAsStored(owner + "/" + key, fitted));
    }

    /** Returns the flat name of a path in an iteration. */
    String nameOf(Draft iteration, String path) {
        return FlatNames.below(
                encoding == Encoding.VARIABLE
                        ? FlatNames.DATA
                        : FlatNames.DATA + "/" + Long.toUnsignedString(iteration.index()),
                path);
    }

    private long add(
            DraftNode node,
            String top,
            boolean onlyChanges,
            Map<DraftNode, List<StoredBlock>> blocks,
            StepContent step,
            Map<String, Variable> variables) {
        Names names = onlyChanges ? repeatedNames.get(node.path()) : null;
        if (names == null) {
            String flat = FlatNames.below(top, node.path());
            names = new Names(flat, groupMarker + (flat.isEmpty() ? "/" : flat));
            if (onlyChanges) {
                repeatedNames.put(node.path(), names);
            }
        }
        String name = names.flat;
        boolean strings = node.isDataset() && node.spec().holdsStrings();
        Map<String, Attribute> own =
                strings ? StringAttributes.encode(node.spec().allStrings(), node.attributes()) : node.attributes();
        Map<String, Attribute> attributes = constraints.fit(name, onlyChanges ? offsets.apply(name, own, step) : own);
        // An iteration's own attributes may replace those that the root has given to /data.
        BiConsumer<String, @Nullable Attribute> defined =
                top.isEmpty() || node.path().isEmpty()
                        ? (flat, value) -> step.attributes().put(flat, Optional.ofNullable(value))
                        : step.encoded();
        long checksum = 0;
        if (onlyChanges) {
            checksum = changes.update(name, attributes, defined);
        } else {
            for (Map.Entry<String, Attribute> attribute : attributes.entrySet()) {
                defined.accept(name + "/" + attribute.getKey(), attribute.getValue());
            }
        }
        if (node.isDataset() && !strings) {
            variables.put(name, variable(name, node.spec(), blocks.getOrDefault(node, List.of()), step));
        } else {
            step.groups().add(names.marker);
        }

        return checksum;
    }

    private Variable variable(String name, DatasetSpec spec, List<StoredBlock> blocks, StepContent step) {
        if (spec.type() == DataType.BOOL) {
            step.define(FlatNames.DATASET + name + "/" + FlatNames.IS_BOOL, Attribute.of(DataType.UINT8, 1L));
        }
        if (spec.shape().rank() == 0) {
            step.define(FlatNames.DATASET + name + "/" + FlatNames.IS_SCALAR, Attribute.of(DataType.UINT8, 1L));
        }
        boolean withStatistics = constraints.statistics().getOrDefault(name, MinMax.exist(spec.type()));
        return new Variable(spec.type(), DataFile.storedBox(spec.shape()), spec.compressed(), withStatistics, blocks);
    }
}
