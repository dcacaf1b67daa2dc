package io.openpmd4j.bp.internal;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.format.DatasetSpec;
import io.openpmd4j.internal.format.Draft;
import io.openpmd4j.internal.format.DraftNode;
import io.openpmd4j.options.Encoding;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Spells drafts, and the blocks that were written for them, as the content of steps. */
final class StepBuilder {
    private final Encoding encoding;
    private final String groupMarker;
    private final Inheritance inheritance;
    private final AttributeChanges changes = new AttributeChanges();

    StepBuilder(Encoding encoding, Inheritance inheritance) {
        this.encoding = encoding;
        this.inheritance = inheritance;
        groupMarker = inheritance.groupTable() ? Names.GROUP : Names.OWN_GROUP;
        for (String name : inheritance.attributeTypes().keySet()) {
            changes.assume(name);
        }
    }

    /** Returns a builder for the same file after steps were removed. The limits still go by the types of before. */
    StepBuilder after(Inheritance remaining) {
        Map<String, DataType> types = new HashMap<>(remaining.attributeTypes());
        types.putAll(inheritance.attributeTypes());
        return new StepBuilder(encoding, new Inheritance(inheritance.groupTable(), remaining.statistics(), types));
    }

    /** Adds what openPMD-api expects in the first step of a file. */
    void addPreamble(StepContent step) {
        step.define(Names.SCHEMA, Attribute.of(DataType.UINT64, 0L));
        step.define(Names.MODIFIABLE, Attribute.of(DataType.UINT8, encoding == Encoding.VARIABLE ? 1L : 0L));
        addSignature(step);
    }

    /** Adds what the first step of each writer has, whoever began the file. */
    static void addSignature(StepContent step) {
        step.define(Names.USE_STEPS, Attribute.of(DataType.UINT8, 1L));
        step.define(Names.VERSION, Attribute.of(DataType.UINT8, Names.CURRENT_VERSION));
    }

    /** Adds the root's attributes and groups to a step, and its datasets to the variables. */
    void addRoot(
            Draft root, Map<DraftNode, List<StoredBlock>> blocks, StepContent step, Map<String, Variable> variables) {
        add(root.top(), "", false, blocks, step, variables);
        step.groups().add(groupMarker + Names.DATA);
    }

    /** Adds an iteration's attributes and groups to a step, and its datasets to the variables. */
    void addIteration(
            Draft iteration,
            Map<DraftNode, List<StoredBlock>> blocks,
            StepContent step,
            Map<String, Variable> variables) {
        boolean stepwise = encoding == Encoding.VARIABLE;
        String top = nameOf(iteration, "");
        step.groups().add(groupMarker + "/");
        step.groups().add(groupMarker + Names.DATA);
        long checksum = add(iteration.top(), top, stepwise, blocks, step, variables);
        step.define(Names.SNAPSHOT, Attribute.of(DataType.UINT64, new long[] {iteration.index()}));
        step.define(Names.CHECKSUM, Attribute.of(DataType.UINT64, checksum));
    }

    /** Returns the flat name of a path in an iteration. */
    String nameOf(Draft iteration, String path) {
        return Names.below(
                encoding == Encoding.VARIABLE
                        ? Names.DATA
                        : Names.DATA + "/" + Long.toUnsignedString(iteration.index()),
                path);
    }

    private long add(
            DraftNode node,
            String top,
            boolean onlyChanges,
            Map<DraftNode, List<StoredBlock>> blocks,
            StepContent step,
            Map<String, Variable> variables) {
        String name = Names.below(top, node.path());
        Map<String, Attribute> attributes = inheritance.fit(name, node.attributes());
        long checksum = 0;
        if (onlyChanges) {
            checksum = changes.update(name, attributes, step);
        } else {
            for (Map.Entry<String, Attribute> attribute : attributes.entrySet()) {
                step.define(name + "/" + attribute.getKey(), attribute.getValue());
            }
        }
        if (node.isDataset()) {
            variables.put(name, variable(name, node.spec(), blocks.getOrDefault(node, List.of()), step));
        } else {
            step.groups().add(groupMarker + (name.isEmpty() ? "/" : name));
        }
        for (DraftNode child : node.children().values()) {
            checksum += add(child, top, onlyChanges, blocks, step, variables);
        }
        return checksum;
    }

    private Variable variable(String name, DatasetSpec spec, List<StoredBlock> blocks, StepContent step) {
        if (spec.type() == DataType.BOOL) {
            step.define(Names.DATASET + name + "/" + Names.IS_BOOL, Attribute.of(DataType.UINT8, 1L));
        }
        if (spec.shape().rank() == 0) {
            step.define(Names.DATASET + name + "/" + Names.IS_SCALAR, Attribute.of(DataType.UINT8, 1L));
        }
        boolean withStatistics = inheritance.statistics().getOrDefault(name, Extremes.exist(spec.type()));
        return new Variable(spec.type(), DataFile.storedBox(spec.shape()), spec.compressed(), withStatistics, blocks);
    }
}
