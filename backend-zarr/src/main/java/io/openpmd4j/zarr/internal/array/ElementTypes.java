package io.openpmd4j.zarr.internal.array;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.zarr.internal.document.Json;
import io.openpmd4j.zarr.internal.document.Members;
import io.openpmd4j.zarr.internal.document.NestedValue;
import io.openpmd4j.zarr.internal.document.NodeDocument;
import io.openpmd4j.zarr.internal.document.TypeTable;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Zarr's element types and fill values. */
public final class ElementTypes {
    private static final Map<String, DataType> NUMPY_CODES = Map.ofEntries(
            Map.entry("b1", DataType.BOOL),
            Map.entry("i1", DataType.INT8),
            Map.entry("i2", DataType.INT16),
            Map.entry("i4", DataType.INT32),
            Map.entry("i8", DataType.INT64),
            Map.entry("u1", DataType.UINT8),
            Map.entry("u2", DataType.UINT16),
            Map.entry("u4", DataType.UINT32),
            Map.entry("u8", DataType.UINT64),
            Map.entry("f2", DataType.FLOAT16),
            Map.entry("f4", DataType.FLOAT32),
            Map.entry("f8", DataType.FLOAT64),
            Map.entry("c8", DataType.COMPLEX64),
            Map.entry("c16", DataType.COMPLEX128));

    private ElementTypes() {}

    /** Returns the type of an array's elements. */
    public static DataType of(NodeDocument array) {
        DataType type = array.zarrFormat() == 3 ? ofV3(array.members()) : ofV2(array.members());
        return type == DataType.INT8 && TypeTable.marksChars(array.attributes()) ? DataType.CHAR : type;
    }

    /** The core types of Zarr 3 have the same names as ours. */
    static DataType ofV3(Members metadata) {
        String name =
                Members.ofExtension(metadata.get("data_type"), "data_type").text("name");
        DataType type = TypeTable.typeNamed(name);
        return type != null && NUMPY_CODES.containsValue(type) ? type : stringOrRefuse(3, metadata, name);
    }

    /** Zarr 2 uses NumPy's codes, after a character for the byte order. */
    static DataType ofV2(Members metadata) {
        Object dtype = metadata.get("dtype");
        if (dtype instanceof String code && !code.isEmpty()) {
            DataType type = NUMPY_CODES.get(code.substring(1));
            if (type != null && (type.size() == 1 ? "<>|" : "<>").indexOf(code.charAt(0)) >= 0) {
                return type;
            }
        }
        return stringOrRefuse(2, metadata, dtype);
    }

    private static DataType stringOrRefuse(int zarrFormat, Members metadata, Object name) {
        if (StringEncoding.of(zarrFormat, metadata) == null) {
            throw unsupported(name);
        }
        return DataType.STRING;
    }

    /** Returns the fill value that means zero. */
    static Object zero(DataType type) {
        if (type.isComplex()) {
            return List.of(0.0, 0.0);
        } else if (type.isFloat()) {
            return 0.0;
        } else if (type == DataType.BOOL) {
            return false;
        }
        return type == DataType.STRING ? "" : 0L;
    }

    /** Returns the little-endian bytes of a fill value; Zarr 2 may have none, which reads as zero. */
    static byte[] fillBytes(DataType type, @Nullable Object fill) {
        ByteBuffer bytes = ByteBuffer.allocate(type.size());
        if (fill == null) {
            return bytes.array();
        }
        List<?> parts = !type.isComplex() ? List.of(fill) : fill instanceof List<?> pair ? pair : List.of(fill, 0.0);
        boolean valid = parts.size() * type.partType().size() == type.size();
        for (int i = 0; valid && i < parts.size(); i++) {
            valid = type.partType().isFloat()
                    ? putFloat(bytes, type.partType(), parts.get(i))
                    : putInteger(bytes, type, fill);
        }
        if (!valid) {
            throw Members.wrong("fill_value", fill, "a value of the type " + type);
        }
        return bytes.array();
    }

    private static boolean putFloat(ByteBuffer bytes, DataType type, Object fill) {
        if (fill instanceof String text && text.matches("0x\\p{XDigit}{" + 2 * type.size() + "}")) {
            long bits = Long.parseUnsignedLong(text.substring(2), 16);
            for (int i = 0; i < type.size(); i++) {
                bytes.put((byte) (bits >>> (8 * i)));
            }
            return true;
        }
        Double number = NestedValue.toDouble(fill);
        if (number != null) {
            bytes.put(Attribute.of(type, number.doubleValue()).bytes());
        }
        return number != null;
    }

    private static boolean putInteger(ByteBuffer bytes, DataType type, Object fill) {
        // Some writers give 0.0 for an integer, and 0 for false.
        Object whole = fill;
        if (fill instanceof Double number && number == Math.rint(number) && Math.abs(number) < 0x1p53) {
            whole = number.longValue();
        }
        if (type == DataType.BOOL && whole instanceof Long number && (number == 0 || number == 1)) {
            whole = number == 1;
        }
        NestedValue nested = NestedValue.of(whole);
        Attribute value = nested == null ? null : nested.as(type);
        if (value == null || value.rank() > 0) {
            return false;
        }
        bytes.put(value.bytes());
        return true;
    }

    private static UnsupportedFeatureException unsupported(Object name) {
        return new UnsupportedFeatureException("the Zarr data type " + Json.quote(name)
                + " is not supported; bool, integers, float16 to float64, complex64, complex128 and strings are");
    }
}
