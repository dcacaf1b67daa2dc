package io.openpmd4j.internal.schema;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;

/** The values that openPMD-api 0.17 can read. The standard allows more, but it skips whatever holds another. */
public final class ReferenceCompatibility {
    private ReferenceCompatibility() {}

    /** Returns false for an empty list, a list of bool, float16, and several axes. */
    public static boolean isPortable(Attribute value) {
        return value.count() > 0
                && value.rank() <= 1
                && value.type() != DataType.FLOAT16
                && (value.type() != DataType.BOOL || value.count() == 1);
    }

    /** Returns a portable element type that holds every value of a type. */
    public static DataType typeFor(DataType type) {
        return switch (type) {
            case FLOAT16 -> DataType.FLOAT32;
            case BOOL -> DataType.UINT8;
            default -> type;
        };
    }

    /** Returns the elements of a value, which must have some, in a portable type and along one axis at most. */
    public static Attribute of(Attribute value) {
        DataType type = typeFor(value.type());
        Attribute typed = type == value.type() ? value : Attribute.of(type, value.asDoubles());
        return value.rank() == 0 ? typed.withShape() : typed.withShape(value.count());
    }
}
