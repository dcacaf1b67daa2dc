package io.openpmd4j.bp.internal.bp5;

import static java.util.Objects.requireNonNull;

import io.openpmd4j.bp.internal.model.Bytes;
import io.openpmd4j.bp.internal.model.FlatNames;
import io.openpmd4j.bp.internal.model.TypeCodes;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.memory.ByteSink;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The attributes that one writer defines in a BP5 step.
 *
 * <pre>
 * body     numberCount:u64  numbers:pointer  textCount:u64  texts:pointer
 * number   name:pointer  byteCount:u64  values:pointer
 * text     name:pointer  count:u64  pointers:pointer
 * name     tag:u8  text; the tag is 48 + the type code, plus 18 for a list
 * </pre>
 */
public final class AttributeRecord {
    private static final String STRUCT = "GenericAttributes";
    private static final int ENTRY = 24;
    private static final int SCALAR_TAG = 48;
    private static final int LIST_TAG = 66;

    private final Bytes body;
    private long decodedBytes;

    /** The description, in a class of its own since only writers need it. */
    public static final class Layout {
        public static final FfsStruct.Description DESCRIPTION = new FfsStruct(
                        STRUCT,
                        32,
                        List.of(
                                new FfsStruct.Field("PrimAttrCount", "integer", 8, 0),
                                new FfsStruct.Field("PrimAttrs", "PrimAttr[PrimAttrCount]", ENTRY, 8),
                                new FfsStruct.Field("StrAttrCount", "integer", 8, 16),
                                new FfsStruct.Field("StrAttrs", "StrAttr[StrAttrCount]", ENTRY, 24)))
                .describe(List.of(
                        entry("StrAttr", "ElementCount", "string", 8),
                        entry("PrimAttr", "TotalElementSize", "char", 1)));

        private Layout() {}

        private static FfsStruct entry(String name, String count, String element, int elementBytes) {
            return new FfsStruct(
                    name,
                    ENTRY,
                    List.of(
                            new FfsStruct.Field("name", "string", 8, 0),
                            new FfsStruct.Field(count, "integer", 8, 8),
                            new FfsStruct.Field("Values", element + "[" + count + "]", elementBytes, 16)));
        }
    }

    private AttributeRecord(Bytes body) {
        this.body = body;
    }

    /** Adds what a record defines to a map, with this library's shapes and deletions applied. */
    static void read(FfsStruct struct, Bytes record, Predicate<String> wanted, Map<String, Optional<Attribute>> into) {
        if (struct.name().equals("Attributes")) {
            throw new UnsupportedFeatureException("the file was written with ADIOS2's UseOneTimeAttributes=false, "
                    + "whose attributes are not supported; rewrite it with openpmd-pipe");
        }
        if (!struct.name().equals(STRUCT)) {
            throw new DamagedDataException("an attribute record does not have the struct " + STRUCT);
        }
        AttributeRecord reader = new AttributeRecord(FfsStruct.bodyOf(record));
        reader.readList(0, wanted, into);
        reader.readList(16, wanted, into);
        reader.applyShapes(into);
    }

    private void readList(int at, Predicate<String> wanted, Map<String, Optional<Attribute>> into) {
        int count = body.count(body.u64(at), ENTRY, "attributes");
        long first = body.u64(at + 8);
        for (int i = 0; i < count; i++) {
            readEntry(first + (long) ENTRY * i, at != 0, wanted, into);
        }
    }

    private void readEntry(long entry, boolean text, Predicate<String> wanted, Map<String, Optional<Attribute>> into) {
        Bytes tagged = spend(body.terminated(body.u64(entry)));
        String name = tagged.from(1).text();
        if (text && name.equals(FlatNames.ABSENT)) {
            for (String absent : decode(entry, tagged.u8(0), true).asStrings()) {
                if (wanted.test(absent)) {
                    into.put(absent, Optional.empty());
                }
            }
        } else if (name.startsWith(FlatNames.SHAPE) || wanted.test(name)) {
            into.put(name, Optional.of(decode(entry, tagged.u8(0), text)));
        }
    }

    private Attribute decode(long entry, int tag, boolean text) {
        boolean list = tag > LIST_TAG;
        DataType type = TypeCodes.ofBp5(tag - (list ? LIST_TAG : SCALAR_TAG));
        long size = body.u64(entry + 8);
        long values = body.u64(entry + 16);
        if (text != (type == DataType.STRING)
                || (size != 0 && values == 0)
                || (!text && size % type.size() != 0)
                || (!list && size != (text ? 1 : type.size()))) {
            throw new DamagedDataException("an attribute of type " + type + " has the invalid size " + size);
        }
        Attribute value;
        if (text) {
            Bytes pointers = spend(body.slice(values, 8L * body.count(size, 8, "strings")));
            List<byte[]> texts = new ArrayList<>();
            for (int at = 0; at < pointers.length(); at += 8) {
                texts.add(
                        pointers.u64(at) == 0
                                ? new byte[0]
                                : spend(body.terminated(pointers.u64(at))).toArray());
            }
            value = Attribute.ofTextBytes(texts);
        } else {
            value = Attribute.ofBytes(type, spend(body.slice(values, size)).buffer());
        }
        return list ? value : value.withShape();
    }

    /** Pointers that share a target could make a small record decode to any size. */
    private Bytes spend(Bytes part) {
        decodedBytes = body.count(decodedBytes + part.length(), 1, "bytes of attributes");
        return part;
    }

    private void applyShapes(Map<String, Optional<Attribute>> attributes) {
        for (String marker : attributes.keySet().toArray(new String[0])) {
            if (marker.startsWith(FlatNames.SHAPE)) {
                Attribute shape = requireNonNull(attributes.remove(marker)).orElse(null);
                String name = marker.substring(FlatNames.SHAPE.length());
                Attribute flat = attributes.getOrDefault(name, Optional.empty()).orElse(null);
                try {
                    if (shape != null && flat != null) {
                        attributes.put(name, Optional.of(flat.withShape(shape.asLongs())));
                    }
                } catch (MisuseException e) {
                    throw new DamagedDataException("attribute " + name + ": " + e.reason(), e);
                }
            }
        }
    }

    /** Makes a record; an empty value deletes the attribute for this library's reader. */
    public static byte[] write(
            Map<String, Optional<Attribute>> definitions, Collection<String> groupMarkers, int step) {
        List<Map.Entry<String, Attribute>> numbers = new ArrayList<>(definitions.size());
        List<Map.Entry<String, Attribute>> texts = new ArrayList<>();
        List<String> absent = new ArrayList<>();
        for (Map.Entry<String, Optional<Attribute>> definition : definitions.entrySet()) {
            String name = definition.getKey();
            Attribute value = definition.getValue().orElse(null);
            if (value == null) {
                absent.add(name);
                continue;
            }
            (value.type() == DataType.STRING ? texts : numbers).add(Map.entry(name, value));
            if (value.type() == DataType.BOOL) {
                numbers.add(Map.entry(FlatNames.BOOLEAN + name, Attribute.of(DataType.UINT8, 1L)));
            }
            if (value.rank() > 1) {
                numbers.add(Map.entry(FlatNames.SHAPE + name, Attribute.of(DataType.UINT64, value.shape())));
            }
        }
        Attribute stepNumber = Attribute.of(DataType.UINT64, (long) step);
        for (String marker : groupMarkers) {
            numbers.add(Map.entry(marker, stepNumber));
        }
        if (!absent.isEmpty()) {
            texts.add(Map.entry(FlatNames.ABSENT, Attribute.of(absent)));
        }
        ByteSink body = new ByteSink(64 + 112 * (numbers.size() + texts.size()));
        body.skip(32);
        writeList(body, 0, numbers);
        writeList(body, 16, texts);
        return Layout.DESCRIPTION.recordOf(body);
    }

    private static void writeList(ByteSink body, int at, List<Map.Entry<String, Attribute>> attributes) {
        body.setU64(at, attributes.size());
        body.setU64(at + 8, attributes.isEmpty() ? 0 : body.align(8));
        int entry = body.skip((long) ENTRY * attributes.size());
        for (Map.Entry<String, Attribute> attribute : attributes) {
            writeEntry(body, entry, attribute.getKey(), attribute.getValue());
            entry += ENTRY;
        }
    }

    private static void writeEntry(ByteSink body, int entry, String name, Attribute value) {
        body.setU64(entry, body.size());
        body.u8((value.rank() == 0 ? SCALAR_TAG : LIST_TAG) + TypeCodes.bp5(value.type()))
                .terminated(name);
        body.setU64(entry + 16, body.align(8));
        if (value.type() == DataType.STRING) {
            body.setU64(entry + 8, value.count());
            int pointer = body.skip(8L * value.count());
            for (byte[] text : value.textBytes()) {
                body.setU64(pointer, body.size());
                body.bytes(text).skip(1);
                pointer += 8;
            }
        } else {
            body.setU64(entry + 8, (long) value.count() * value.type().size());
            body.bytes(value.bytes());
        }
    }
}
