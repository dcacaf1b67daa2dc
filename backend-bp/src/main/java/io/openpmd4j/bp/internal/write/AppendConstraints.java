package io.openpmd4j.bp.internal.write;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What the steps in a file have fixed for those that are appended.
 *
 * @param groupTable whether the file has openPMD-api's group table
 * @param statistics whether each variable has statistics
 * @param attributeTypes by flat name
 */
record AppendConstraints(boolean groupTable, Map<String, Boolean> statistics, Map<String, DataType> attributeTypes) {
    static final AppendConstraints NONE = new AppendConstraints(true, Map.of(), Map.of());

    /** Returns a node's attributes in the types that the file has for them. */
    Map<String, Attribute> fit(String owner, Map<String, Attribute> attributes) {
        if (attributeTypes.isEmpty()) {
            return attributes;
        }
        Map<String, Attribute> fitted = new LinkedHashMap<>();
        attributes.forEach((name, value) ->
                fitted.put(name, fit(value, attributeTypes.getOrDefault(owner + "/" + name, value.type()))));
        return fitted;
    }

    /**
     * Changes the width of floating-point numbers where that is exact, and returns any other value as it is. Writers
     * choose different widths for standard attributes, which would otherwise bar them from each other's files.
     */
    static Attribute fit(Attribute value, DataType type) {
        if (value.type() == type
                || !type.isFloat()
                || (value.type() != DataType.FLOAT32 && value.type() != DataType.FLOAT64)) {
            return value;
        }
        Attribute fitted = Attribute.of(type, value.asDoubles()).withShape(value.shape());
        return Arrays.equals(fitted.asDoubles(), value.asDoubles()) ? fitted : value;
    }
}
