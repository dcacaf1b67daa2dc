package io.openpmd4j.json.internal.layout;

import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.json.internal.syntax.Excerpts;
import io.openpmd4j.json.internal.syntax.Keys;
import io.openpmd4j.json.internal.syntax.Value;
import java.util.Arrays;

/** openPMD-api's names for element types. They are those of C, so the width of {@code LONG} is the file's to state. */
public final class TypeNames {
    static final String LIST_PREFIX = "VEC_";
    static final String SEVEN_DOUBLES = "ARR_DBL_7";

    private static final String[] WITH_WIDTHS = {
        "BOOL",
        "CDOUBLE",
        "CFLOAT",
        "CHAR",
        "CLONG_DOUBLE",
        "DOUBLE",
        "FLOAT",
        "INT",
        "LONG",
        "LONGLONG",
        "LONG_DOUBLE",
        "SHORT",
        "UCHAR",
        "UINT",
        "ULONG",
        "ULONGLONG",
        "USHORT"
    };

    private final boolean shortLong;

    public TypeNames(Value.Table root) {
        shortLong = root.get(Keys.BYTE_WIDTHS) instanceof Value.Table widths
                && widths.get("LONG") instanceof Value.Span width
                && width.is("4");
    }

    public Value.Table widths() {
        Value.Table widths = new Value.Table();
        for (String name : WITH_WIDTHS) {
            widths.put(name, Value.Span.of(Integer.toString(typeOf(name).size())));
        }
        return widths;
    }

    public DataType typeOf(String name) {
        return switch (name) {
            case "BOOL" -> DataType.BOOL;
            case "CHAR" -> DataType.CHAR;
            case "SCHAR" -> DataType.INT8;
            case "SHORT" -> DataType.INT16;
            case "INT" -> DataType.INT32;
            case "LONG" -> shortLong ? DataType.INT32 : DataType.INT64;
            case "LONGLONG" -> DataType.INT64;
            case "UCHAR" -> DataType.UINT8;
            case "USHORT" -> DataType.UINT16;
            case "UINT" -> DataType.UINT32;
            case "ULONG" -> shortLong ? DataType.UINT32 : DataType.UINT64;
            case "ULONGLONG" -> DataType.UINT64;
            case "FLOAT" -> DataType.FLOAT32;
            case "DOUBLE" -> DataType.FLOAT64;
            case "LONG_DOUBLE" -> DataType.LONG_DOUBLE;
            case "CFLOAT" -> DataType.COMPLEX64;
            case "CDOUBLE" -> DataType.COMPLEX128;
            case "CLONG_DOUBLE" -> DataType.COMPLEX_LONG_DOUBLE;
            case "STRING" -> DataType.STRING;
            default ->
                throw new UnsupportedFeatureException("its datatype " + Excerpts.of(name) + " is no element type");
        };
    }

    public String nameOf(DataType type) {
        return switch (type) {
            case BOOL, CHAR, LONG_DOUBLE, STRING -> type.name();
            case INT8 -> "SCHAR";
            case INT16 -> "SHORT";
            case INT32 -> "INT";
            case INT64 -> shortLong ? "LONGLONG" : "LONG";
            case UINT8 -> "UCHAR";
            case UINT16 -> "USHORT";
            case UINT32 -> "UINT";
            case UINT64 -> shortLong ? "ULONGLONG" : "ULONG";
            case FLOAT32 -> "FLOAT";
            case FLOAT64 -> "DOUBLE";
            case COMPLEX64 -> "CFLOAT";
            case COMPLEX128 -> "CDOUBLE";
            case COMPLEX_LONG_DOUBLE -> "CLONG_DOUBLE";
            case FLOAT16 -> throw new IllegalArgumentException("the limits let float16 pass");
        };
    }

    /** Returns the extents of the nested arrays: a complex element is an innermost pair. */
    public static long[] nestingOf(DataType type, long[] shape) {
        if (!type.isComplex()) {
            return shape;
        }
        long[] nesting = Arrays.copyOf(shape, shape.length + 1);
        nesting[shape.length] = 2;
        return nesting;
    }

    /** Undoes {@link #nestingOf}. */
    public static long[] shapeOf(DataType type, long[] nesting) {
        int last = nesting.length - 1;
        if (!type.isComplex() || (last >= 0 && nesting[last] == 0)) {
            return nesting;
        }
        if (last < 0 || nesting[last] != 2) {
            throw new DamagedDataException(
                    "a " + type + " value must be a pair, but the arrays have the shape " + Arrays.toString(nesting));
        }
        return Arrays.copyOf(nesting, last);
    }
}
