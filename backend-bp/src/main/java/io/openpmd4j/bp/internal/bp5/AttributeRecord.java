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
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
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
    static final String STRUCT = "GenericAttributes";
    /** From this many attributes on, equal values share their memory. */
    private static final int MANY = 1000;

    static final int ENTRY = 24;
    static final int SCALAR_TAG = 48;
    static final int LIST_TAG = 66;

    private final Bytes body;
    private final AttributeNames names;
    private final Map<Optional<Attribute>, Optional<Attribute>> distinct = new HashMap<>();
    private final Map<String, Attribute> shapes = new HashMap<>();
    private final BitSet taken = new BitSet();
    private int number;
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

    private AttributeRecord(Bytes body, AttributeNames names) {
        this.body = body;
        this.names = names;
    }

    /** Adds what a record defines to a map, with this library's shapes and deletions applied. */
    public static void read(
            FfsStruct struct, Bytes record, Predicate<String> wanted, BiConsumer<String, Optional<Attribute>> into) {
        read(struct, record, AttributeNames.RECENT, wanted, into);
    }

    static void read(
            FfsStruct struct,
            Bytes record,
            AttributeNames names,
            Predicate<String> wanted,
            BiConsumer<String, Optional<Attribute>> into) {
        if (struct.name().equals("Attributes")) {
            throw new UnsupportedFeatureException("the file was written with ADIOS2's UseOneTimeAttributes=false, "
                    + "whose attributes are not supported; rewrite it with openpmd-pipe");
        }
        if (!struct.name().equals(STRUCT)) {
            throw new DamagedDataException("an attribute record does not have the struct " + STRUCT);
        }
        AttributeRecord reader = new AttributeRecord(FfsStruct.bodyOf(record), names);
        reader.readList(0, wanted, into);
        reader.readList(16, wanted, into);
        if (!reader.shapes.isEmpty()) {
            reader.applyShapes(into);
        }
    }

    private void readList(int at, Predicate<String> wanted, BiConsumer<String, Optional<Attribute>> into) {
        int count = body.count(body.u64(at), ENTRY, "attributes");
        long first = body.u64(at + 8);
        for (int i = 0; i < count; i++) {
            readEntry(first + (long) ENTRY * i, at != 0, wanted, into);
            number++;
        }
    }

    private void readEntry(
            long entry, boolean text, Predicate<String> wanted, BiConsumer<String, Optional<Attribute>> into) {
        AttributeNames.Name found = names.at(body, body.u64(entry), number);
        spend(found.storedBytes());
        String name = found.text();
        if (text && name.equals(FlatNames.ABSENT)) {
            for (String absent : decode(entry, true).asStrings()) {
                if (wanted.test(absent)) {
                    into.accept(absent, Optional.empty());
                }
            }
        } else if (name.startsWith(FlatNames.SHAPE)) {
            shapes.put(name.substring(FlatNames.SHAPE.length()), decode(entry, text));
        } else if (wanted.test(name)) {
            taken.set(number);
            Optional<Attribute> value = Optional.of(decode(entry, text));
            into.accept(name, number < MANY ? value : distinct.computeIfAbsent(value, Function.identity()));
        }
    }

    private Attribute decode(long entry, boolean text) {
        int tag = body.u8(body.u64(entry));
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
        spend(part.length());
        return part;
    }

    private void spend(int bytes) {
        decodedBytes = body.count(decodedBytes + bytes, 1, "bytes of attributes");
    }

    /** Gives those attributes again that turned out to have several axes. */
    private void applyShapes(BiConsumer<String, Optional<Attribute>> into) {
        AttributeRecord again = new AttributeRecord(body, names);
        Predicate<String> shaped = name -> taken.get(again.number) && shapes.containsKey(name);
        BiConsumer<String, Optional<Attribute>> reshape = (name, flat) -> {
            try {
                flat.ifPresent(value -> into.accept(
                        name,
                        Optional.of(
                                value.withShape(requireNonNull(shapes.get(name)).asLongs()))));
            } catch (MisuseException e) {
                throw new DamagedDataException("attribute " + name + ": " + e.reason(), e);
            }
        };
        again.readList(0, shaped, reshape);
        again.readList(16, shaped, reshape);
    }
}
