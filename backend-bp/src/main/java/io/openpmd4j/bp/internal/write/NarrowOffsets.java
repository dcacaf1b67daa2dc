package io.openpmd4j.bp.internal.write;

import io.openpmd4j.bp.internal.bp5.StepContent;
import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.tree.NameTable;
import java.util.HashMap;
import java.util.Map;

/**
 * Stores {@code timeOffset} as float32 in variable encoding, where that is exact at first. openPMD-api appends its default with
 * that type, and ADIOS2 refuses a file in which a type changes. A marker keeps the float64 value for this library.
 */
final class NarrowOffsets {
    static final String NAME = "timeOffset";

    private final AppendConstraints constraints;
    private final boolean narrowsNew;
    private final Map<String, Boolean> narrow;
    private final Map<String, Attribute> marked = new HashMap<>();

    /** @param narrow by owner, the choices that earlier steps of this writer have made */
    private NarrowOffsets(AppendConstraints constraints, boolean narrowsNew, Map<String, Boolean> narrow) {
        this.constraints = constraints;
        this.narrowsNew = narrowsNew;
        this.narrow = narrow;
    }

    /** @param narrowsNew false for a copy, which keeps the types of its original */
    NarrowOffsets(AppendConstraints constraints, boolean narrowsNew) {
        this(constraints, narrowsNew, new HashMap<>());
    }

    /** Returns the same choices for the file after steps were removed. */
    NarrowOffsets after(AppendConstraints remaining) {
        return new NarrowOffsets(remaining, narrowsNew, narrow);
    }

    /** Returns a node's attributes as they are stored, and adds the marker to the step if it changes. */
    Map<String, Attribute> apply(String owner, Map<String, Attribute> attributes, StepContent step) {
        Attribute value = attributes.get(NAME);
        if (value == null || !canBeNarrowed(value)) {
            return attributes;
        }
        Boolean narrowed = narrow.get(owner);
        if (narrowed == null) {
            DataType stored = constraints.attributeTypes().get(owner + "/" + NAME);
            narrowed = stored != null
                    ? stored == DataType.FLOAT32
                    : narrowsNew && (double) (float) value.asDouble() == value.asDouble();
            narrow.put(owner, narrowed);
        }
        if (!narrowed) {
            return attributes;
        }
        if (!value.equals(marked.put(owner, value))) {
            step.define(FlatNames.WIDE + owner + "/" + NAME, value);
        }
        Map<String, Attribute> stored = new NameTable<>();
        stored.putAll(attributes);
        stored.put(NAME, Attribute.of((float) value.asDouble()));
        return stored;
    }

    static boolean canBeNarrowed(Attribute value) {
        return value.type() == DataType.FLOAT64 && value.rank() == 0;
    }
}
