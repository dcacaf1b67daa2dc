package io.openpmd4j.hdf5.internal.write;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.memory.ByteSink;
import java.util.EnumMap;
import java.util.Map;

/**
 * Datatype messages (IV.A.2.d), chosen as openPMD-api chooses them on x86-64.
 *
 * <pre>version:4 bits, high  class:4 bits  flags:u24  size:u32  properties</pre>
 */
final class Datatypes {
    private static final int INTEGER = 0x10;
    private static final int FLOAT = 0x11;
    private static final int STRING = 0x13;
    private static final int VARIABLE_LENGTH = 0x19;
    private static final int COMPOUND = 0x36;
    private static final int ENUM = 0x38;

    private static final int SIGNED = 0x08;
    private static final int IMPLIED_LEADING_BIT = 0x20;
    private static final int UTF8_TEXT = 0x10;

    private static final Map<DataType, byte[]> ENCODED = new EnumMap<>(DataType.class);

    static {
        for (DataType type : DataType.values()) {
            if (type != DataType.STRING) {
                ENCODED.put(type, encode(type, new ByteSink(64)).toArray());
            }
        }
    }

    private Datatypes() {}

    static void putNumber(DataType type, ByteSink sink) {
        sink.bytes(requireNonNull(ENCODED.get(type)));
    }

    /** Puts the type of NUL-terminated text in a field of fixed size. */
    static void putText(int size, boolean utf8, ByteSink sink) {
        sink.u32(STRING | (utf8 ? UTF8_TEXT : 0) << 8).u32(size);
    }

    /** Puts the type of text of any length, which is a sequence of bytes behind a reference. */
    static void putVariableText(int referenceBytes, boolean utf8, ByteSink sink) {
        encode(DataType.UINT8, sink.u8(VARIABLE_LENGTH).u8(1).u16(utf8 ? 1 : 0).u32(referenceBytes));
    }

    private static ByteSink encode(DataType type, ByteSink sink) {
        if (type.isComplex()) {
            DataType part = type.partType();
            sink.u8(COMPOUND).u16(2).u8(0).u32(type.size());
            encode(part, sink.text("r\0").u8(0));
            return encode(part, sink.text("i\0").u8(part.size()));
        }
        if (type == DataType.BOOL) {
            // With FALSE first, openPMD-api does not know the type and drops the whole iteration.
            sink.u8(ENUM).u16(2).u8(0).u32(1);
            return encode(DataType.INT8, sink).text("TRUE\0FALSE\0").u8(1).u8(0);
        }
        if (type.isFloat()) {
            return encodeFloat(type, sink);
        }
        sink.u8(INTEGER).u8(type.isUnsigned() ? 0 : SIGNED).u16(0).u32(type.size());
        return sink.u16(0).u16(8 * type.size());
    }

    private static ByteSink encodeFloat(DataType type, ByteSink sink) {
        boolean extended = type == DataType.LONG_DOUBLE;
        int bits = extended ? 80 : 8 * type.size();
        int exponentBits = extended ? 15 : bits == 64 ? 11 : bits == 32 ? 8 : 5;
        int mantissaBits = bits - 1 - exponentBits;
        sink.u8(FLOAT).u8(extended ? 0 : IMPLIED_LEADING_BIT).u8(bits - 1).u8(0).u32(type.size());
        sink.u16(0).u16(bits);
        sink.u8(mantissaBits).u8(exponentBits).u8(0).u8(mantissaBits);
        return sink.u32((1 << (exponentBits - 1)) - 1);
    }
}
