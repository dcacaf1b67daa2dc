package io.openpmd4j.hdf5.internal.jhdf;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.jhdf.object.datatype.CompoundDataType;
import io.jhdf.object.datatype.CompoundDataType.CompoundDataMember;
import io.jhdf.object.datatype.EnumDataType;
import io.jhdf.object.datatype.FixedPoint;
import io.jhdf.object.datatype.FloatingPoint;
import io.jhdf.object.datatype.StringData;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Translates the types and the Java objects of jhdf into ours. */
final class JhdfValues {
    private JhdfValues() {}

    static DataType typeOf(io.jhdf.object.datatype.DataType type) {
        if (type instanceof FixedPoint integer) {
            return DataType.valueOf((integer.isSigned() ? "INT" : "UINT") + integer.getBitPrecision());
        }
        if (type instanceof FloatingPoint real) {
            return real.getBitPrecision() == 80
                    ? DataType.LONG_DOUBLE
                    : DataType.valueOf("FLOAT" + real.getBitPrecision());
        }
        if (type instanceof EnumDataType names) {
            assertThat(names.getEnumMapping()).isEqualTo(Map.of(0, "FALSE", 1, "TRUE"));
            return DataType.BOOL;
        }
        if (type instanceof CompoundDataType pair) {
            assertThat(pair.getMembers())
                    .extracting(CompoundDataMember::getName)
                    .containsExactly("r", "i");
            DataType part = typeOf(pair.getMembers().get(0).getDataType());
            assertThat(typeOf(pair.getMembers().get(1).getDataType())).isEqualTo(part);
            return Arrays.stream(DataType.values())
                    .filter(complex -> complex.isComplex() && complex.partType() == part)
                    .findFirst()
                    .orElseThrow();
        }
        assertThat(type).isInstanceOf(StringData.class);
        return DataType.STRING;
    }

    /** Returns the elements of a scalar or of nested arrays; of a complex number, the real and then the imaginary part. */
    static List<Object> flatten(Object data) {
        List<Object> elements = new ArrayList<>();
        if (data instanceof Map<?, ?> parts) {
            List<Object> real = flatten(requireNonNull(parts.get("r")));
            List<Object> imaginary = flatten(requireNonNull(parts.get("i")));
            for (int i = 0; i < real.size(); i++) {
                elements.add(real.get(i));
                elements.add(imaginary.get(i));
            }
        } else {
            addElements(data, elements);
        }
        return elements;
    }

    /** Encodes numbers as little-endian elements. jhdf widens unsigned integers and float16, which is undone here. */
    static ByteBuffer bytesOf(DataType type, Object data) {
        List<Object> elements = flatten(data);
        DataType part = type.partType();
        ByteBuffer bytes = ByteBuffer.allocate(elements.size() * part.size()).order(ByteOrder.LITTLE_ENDIAN);
        for (Object element : elements) {
            switch (part) {
                case BOOL -> bytes.put((byte) List.of("FALSE", "TRUE").indexOf(element));
                case FLOAT16 ->
                    bytes.put(
                            Attribute.of(part, ((Float) element).doubleValue()).bytes());
                case FLOAT32 -> bytes.putFloat((Float) element);
                case FLOAT64 -> bytes.putDouble((Double) element);
                default -> {
                    long value = element instanceof Boolean bit ? (bit ? 1 : 0) : ((Number) element).longValue();
                    for (int i = 0; i < part.size(); i++) {
                        bytes.put((byte) (value >> (8 * i)));
                    }
                }
            }
        }
        return bytes.flip();
    }

    private static void addElements(Object data, List<Object> elements) {
        if (!data.getClass().isArray()) {
            elements.add(data);
            return;
        }
        for (int i = 0; i < Array.getLength(data); i++) {
            addElements(Array.get(data, i), elements);
        }
    }
}
