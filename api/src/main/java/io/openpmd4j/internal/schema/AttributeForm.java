package io.openpmd4j.internal.schema;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import java.util.Arrays;
import java.util.List;

/** The type and the shape that the standard gives an attribute. */
@SuppressWarnings("ImmutableEnumChecker") // The list of types cannot be changed.
public enum AttributeForm {
    TEXT("a string", false, DataType.STRING),
    TEXTS("a list of strings", true, DataType.STRING),
    REAL("a float", false, DataType.FLOAT32, DataType.FLOAT64, DataType.LONG_DOUBLE),
    REALS("a list of floats", true, DataType.FLOAT32, DataType.FLOAT64, DataType.LONG_DOUBLE),
    NARROW_REAL("a float32 or float64", false, DataType.FLOAT32, DataType.FLOAT64),
    NARROW_REALS("a list of float32 or float64", true, DataType.FLOAT32, DataType.FLOAT64),
    DOUBLE("a float64", false, DataType.FLOAT64),
    DOUBLES("a list of float64", true, DataType.FLOAT64),
    UINT32("a uint32", false, DataType.UINT32),
    SIZES("a list of uint64", true, DataType.UINT64);

    private final String description;
    private final boolean list;
    private final List<DataType> types;

    AttributeForm(String description, boolean list, DataType... types) {
        this.description = description;
        this.list = list;
        this.types = List.of(types);
    }

    public boolean isList() {
        return list;
    }

    /** The type for a value that has none yet. */
    public DataType widestType() {
        return types.contains(DataType.FLOAT64) ? DataType.FLOAT64 : types.get(0);
    }

    public boolean fitsExactly(Attribute value) {
        return types.contains(value.type()) && value.rank() == (list ? 1 : 0);
    }

    /** Returns whether the value fits but for what some formats do not keep: widths, signs, and a list of one. */
    public boolean fitsByValue(Attribute value) {
        if (value.rank() > 1 || !(list || value.count() == 1)) {
            return false;
        }
        DataType wanted = types.get(0);
        DataType type = value.type();
        if (wanted.isInteger()) {
            return type.isInteger()
                    && Arrays.stream(value.asDoubles())
                            .allMatch(number -> number >= 0 && number < Math.scalb(1.0, Byte.SIZE * wanted.size()));
        }
        return wanted.isFloat() ? type.isFloat() || type.isInteger() : type == wanted;
    }

    /** Returns a value that {@link #fitsByValue} in this form, with its own type if that is allowed. */
    public Attribute cast(Attribute value) {
        DataType wanted = types.get(0);
        Attribute typed = value;
        if (!types.contains(value.type())) {
            typed = wanted.isInteger() ? Attribute.of(wanted, value.asLongs()) : Attribute.of(value.asDoubles());
        }
        return list ? typed.withShape(typed.count()) : typed.withShape();
    }

    /** Returns a value in this form if that changes none of its numbers or texts, and otherwise as it is. */
    public Attribute castIfExact(Attribute value) {
        DataType wanted = types.get(0);
        DataType type = value.type();
        if (value.rank() > 1
                || !(list || value.count() == 1)
                || type.isComplex()
                || type == DataType.CHAR
                || (type == DataType.STRING) != (wanted == DataType.STRING)) {
            return value;
        }
        if (type == DataType.STRING) {
            return cast(Attribute.ofTextBytes(value.textBytes()));
        }
        if (types.contains(type)) {
            return cast(value);
        }
        double[] numbers = value.asDoubles();
        // Beyond 2^53 a double may have rounded an integer, and it may always have rounded a long double.
        double limit = wanted.isInteger()
                ? Math.min(0x1p53, Math.scalb(1.0, Byte.SIZE * wanted.size()))
                : type.isFloat() ? Double.POSITIVE_INFINITY : 0x1p53;
        for (double number : numbers) {
            if (!(Math.abs(number) < limit) || (wanted.isInteger() && (number < 0 || number != Math.rint(number)))) {
                return value;
            }
        }
        if (type == DataType.LONG_DOUBLE
                && !Attribute.of(type, numbers).withShape(value.shape()).equals(value)) {
            return value;
        }
        return cast(
                wanted.isInteger()
                        ? Attribute.of(
                                wanted,
                                Arrays.stream(numbers).mapToLong(Math::round).toArray())
                        : Attribute.of(numbers));
    }

    @Override
    public String toString() {
        return description;
    }
}
