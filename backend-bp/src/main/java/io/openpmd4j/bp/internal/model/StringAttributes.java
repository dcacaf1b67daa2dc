package io.openpmd4j.bp.internal.model;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.internal.array.StringBox;
import io.openpmd4j.internal.format.StoredDataset;
import io.openpmd4j.internal.format.StringsInMemory;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A dataset of strings as two attributes of a group at its path. ADIOS2 has no arrays of strings other than attributes, and
 * openPMD-api fails on a variable that is a single string.
 */
public final class StringAttributes {
    /** The strings, row-major. An attribute cannot be empty, so a dataset without elements has one empty string. */
    public static final String STRINGS = "__openpmd4j_strings";

    /** The shape; absent for a dataset without axes. */
    private static final String SHAPE = "__openpmd4j_shape";

    private StringAttributes() {}

    /** Returns the attributes of the group that stands for a dataset. */
    public static Map<String, Attribute> encode(StringBox values, Map<String, Attribute> own) {
        Map<String, Attribute> all = new LinkedHashMap<>(own);
        all.put(
                STRINGS,
                values.box().count() == 0 ? Attribute.of(List.of("")) : Attribute.ofTextBytes(values.strings()));
        all.remove(SHAPE);
        if (values.box().rank() > 0) {
            all.put(SHAPE, Attribute.of(DataType.UINT64, values.box().extent()));
        }
        return all;
    }

    /** Returns the dataset that a group stands for, which has {@link #STRINGS}. */
    public static StoredDataset decode(Map<String, Attribute> all) {
        Map<String, Attribute> own = new LinkedHashMap<>(all);
        Attribute strings = requireNonNull(own.remove(STRINGS));
        Attribute shape = own.remove(SHAPE);
        try {
            Box box = shape == null ? Box.whole() : Box.whole(shape.asLongs());
            if (Math.max(1, box.count()) != strings.count()) {
                throw new DamagedDataException(
                        "it has " + strings.count() + " strings, but the shape " + Arrays.toString(box.extent()));
            }
            return new StringsInMemory(
                    new StringBox(box, box.count() == 0 ? List.of() : strings.textBytes()),
                    Collections.unmodifiableMap(own));
        } catch (MisuseException e) {
            throw new DamagedDataException("the attributes that hold its strings are invalid: " + e.reason(), e);
        }
    }
}
