package io.openpmd4j.bp.internal.model;

import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.util.List;

/** The numbers by which BP files name element types. */
public final class TypeCodes {
    /** BP5's codes count from 1 in this order. */
    private static final List<DataType> BP5 = List.of(
            DataType.INT8,
            DataType.INT16,
            DataType.INT32,
            DataType.INT64,
            DataType.UINT8,
            DataType.UINT16,
            DataType.UINT32,
            DataType.UINT64,
            DataType.FLOAT32,
            DataType.FLOAT64,
            DataType.LONG_DOUBLE,
            DataType.COMPLEX64,
            DataType.COMPLEX128,
            DataType.STRING,
            DataType.CHAR);

    private static final int BP5_STRUCT = 16;

    public static final int BP4_STRING_LIST = 12;

    private TypeCodes() {}

    /** Returns the BP5 code, or 0 if there is none. */
    public static int bp5(DataType type) {
        return BP5.indexOf(type == DataType.BOOL ? DataType.UINT8 : type) + 1;
    }

    public static DataType ofBp5(int code) {
        if (code == BP5_STRUCT) {
            throw new UnsupportedFeatureException("ADIOS2's struct types are not supported");
        }
        if (code < 1 || code > BP5.size()) {
            throw unknown(code);
        }
        return BP5.get(code - 1);
    }

    public static DataType ofBp4(int code) {
        return switch (code) {
            case 0 -> DataType.INT8;
            case 1 -> DataType.INT16;
            case 2 -> DataType.INT32;
            case 4 -> DataType.INT64;
            case 5 -> DataType.FLOAT32;
            case 6 -> DataType.FLOAT64;
            case 7 -> DataType.LONG_DOUBLE;
            case 9, BP4_STRING_LIST -> DataType.STRING;
            case 10 -> DataType.COMPLEX64;
            case 11 -> DataType.COMPLEX128;
            case 50 -> DataType.UINT8;
            case 51 -> DataType.UINT16;
            case 52 -> DataType.UINT32;
            case 54 -> DataType.UINT64;
            case 55 -> DataType.CHAR;
            default -> throw unknown(code);
        };
    }

    private static DamagedDataException unknown(int code) {
        return new DamagedDataException(code + " is not the code of an element type");
    }
}
