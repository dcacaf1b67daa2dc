package io.openpmd4j.bp.internal.sst.receive;

import io.openpmd4j.bp.internal.bp5.FfsStruct;
import io.openpmd4j.bp.internal.model.Bytes;
import io.openpmd4j.bp.internal.model.TypeCodes;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The record in which ADIOS2 sends all attributes at once, as it does in a stream by default. Its fields are not aligned.
 *
 * <pre>
 * BPg_&lt;bytes&gt;_&lt;type code&gt;_&lt;name&gt;        a single value
 * BPG_&lt;name&gt;_ElemCount, BPG_&lt;name&gt;     a length, and a pointer to so many values
 * </pre>
 *
 * ADIOS2 leaves complex numbers out of it, and writes one empty text in place of each list of texts.
 */
final class AttributeSet {
    static final String STRUCT = "Attributes";

    private final Bytes body;
    private long decodedBytes;

    private AttributeSet(Bytes body) {
        this.body = body;
    }

    static Map<String, Attribute> read(FfsStruct struct, Bytes record) {
        AttributeSet reader = new AttributeSet(FfsStruct.bodyOf(record));
        Map<String, Attribute> attributes = new LinkedHashMap<>();
        for (Iterator<FfsStruct.Field> fields = struct.fields().iterator(); fields.hasNext(); ) {
            FfsStruct.Field field = fields.next();
            String name = field.name();
            int code = name.indexOf('_', 4) + 1;
            int start = name.indexOf('_', code) + 1;
            if (name.startsWith("BPg_") && code > 0 && start > 0) {
                long number =
                        NodePaths.parseIndex(name.substring(code, start - 1)).orElse(0);
                attributes.put(name.substring(start), reader.single(field, TypeCodes.ofBp5((int) number)));
            } else if (name.startsWith("BPG_") && name.endsWith("_ElemCount") && fields.hasNext()) {
                FfsStruct.Field list = fields.next();
                if (!name.equals(list.name() + "_ElemCount") || !list.name().startsWith("BPG_")) {
                    throw new DamagedDataException("the field " + name + " is not followed by its list");
                }
                attributes.put(list.name().substring(4), reader.list(list, reader.body.u64(field.offset())));
            } else {
                throw new DamagedDataException("the field " + name + " does not name an attribute");
            }
        }
        return attributes;
    }

    private Attribute single(FfsStruct.Field field, DataType type) {
        if (type == DataType.STRING) {
            return Attribute.ofTextBytes(List.of(text(body.u64(field.offset()))))
                    .withShape();
        }
        if (field.size() != type.size()) {
            throw new DamagedDataException("the field " + field.name() + " has " + field.size() + " bytes");
        }
        return Attribute.ofBytes(type, body.slice(field.offset(), type.size()).buffer())
                .withShape();
    }

    private Attribute list(FfsStruct.Field field, long length) {
        DataType type = elementOf(field);
        int size = type == DataType.STRING ? Long.BYTES : type.size();
        long pointer = body.u64(field.offset());
        if (pointer == 0 && length != 0) {
            throw new DamagedDataException("the field " + field.name() + " points nowhere");
        }
        Bytes values = spend(body.slice(pointer, (long) size * body.count(length, size, "values")));
        if (type != DataType.STRING) {
            return Attribute.ofBytes(type, values.buffer());
        }
        List<byte[]> texts = new ArrayList<>();
        for (int at = 0; at < values.length(); at += size) {
            texts.add(text(values.u64(at)));
        }
        return Attribute.ofTextBytes(texts);
    }

    /** A list has no type code, so one of characters shows as int8. */
    private static DataType elementOf(FfsStruct.Field field) {
        String kind = field.type().substring(0, Math.max(0, field.type().indexOf('[')));
        if (kind.equals("string")) {
            return DataType.STRING;
        }
        List<DataType> candidates = switch (kind) {
            case "integer", "char" -> List.of(DataType.INT8, DataType.INT16, DataType.INT32, DataType.INT64);
            case "unsigned integer" -> List.of(DataType.UINT8, DataType.UINT16, DataType.UINT32, DataType.UINT64);
            case "float" -> List.of(DataType.FLOAT32, DataType.FLOAT64, DataType.LONG_DOUBLE);
            case "complex4", "complex8" -> List.of(DataType.COMPLEX64, DataType.COMPLEX128);
            default -> List.of();
        };
        return candidates.stream()
                .filter(type -> type.size() == field.size())
                .findFirst()
                .orElseThrow(() -> new UnsupportedFeatureException(
                        "the field " + field.name() + " has the unknown type " + field.type()));
    }

    private byte[] text(long pointer) {
        return pointer == 0 ? new byte[0] : spend(body.terminated(pointer)).toArray();
    }

    /** Pointers that share a target could make a small record decode to any size. */
    private Bytes spend(Bytes part) {
        decodedBytes = body.count(decodedBytes + part.length(), 1, "bytes of attributes");
        return part;
    }
}
