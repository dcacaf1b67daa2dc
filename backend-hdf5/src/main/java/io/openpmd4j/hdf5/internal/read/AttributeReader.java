package io.openpmd4j.hdf5.internal.read;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.hdf5.internal.link.ObjectRef;
import io.openpmd4j.hdf5.internal.structure.AttributeMessages;
import io.openpmd4j.hdf5.internal.structure.Cursor;
import io.openpmd4j.hdf5.internal.structure.GlobalHeap;
import io.openpmd4j.hdf5.internal.structure.Hdf5File;
import io.openpmd4j.hdf5.internal.structure.Message;
import io.openpmd4j.hdf5.internal.structure.NameText;
import io.openpmd4j.hdf5.internal.structure.ObjectHeader;
import io.openpmd4j.hdf5.internal.structure.SharedMessages;
import io.openpmd4j.internal.format.Omissions;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads the attributes of one object (section IV.A.2.m). Text keeps its bytes, which jhdf replaces where they
 * do not fit their label.
 *
 * <pre>
 * version:u8  flags:u8  nameSize, typeSize, spaceSize:u16  [3: characterSet:u8]  name  type  space  data
 * </pre>
 *
 * Version 1 pads the name, the type and the space to multiples of 8 bytes.
 */
final class AttributeReader {
    private static final String NAME = "attribute";

    /** These two attach dimension scales by addresses, which mean nothing outside the file. */
    private static final String DIMENSION_LIST = "DIMENSION_LIST";

    private static final String REFERENCE_LIST = "REFERENCE_LIST";

    private static final int SHARED_TYPE = 1;
    private static final int SHARED_SPACE = 2;
    private static final int TEXT_OVERHEAD = 24;

    private final Hdf5File file;
    private final ObjectRef location;
    private final Map<String, Attribute> attributes = new LinkedHashMap<>();
    private final GlobalHeap globalHeap;
    private long memory;

    private AttributeReader(ObjectRef location) {
        this.location = location;
        file = location.file();
        globalHeap = new GlobalHeap(file);
    }

    static Map<String, Attribute> read(ObjectRef location, ObjectHeader header) {
        var reader = new AttributeReader(location);
        AttributeMessages.forEach(reader.file, header, reader::add);
        return reader.attributes;
    }

    private void add(Cursor in) {
        spend(in.remaining());
        int version = in.version(1, 3);
        int flags = in.u8() & (version == 1 ? 0 : 0xff);
        int nameSize = in.u16();
        int typeSize = in.u16();
        int spaceSize = in.u16();
        in.skip(version == 3 ? 1 : 0);
        String name = NameText.decode(field(in, version, nameSize, NAME).terminated());
        try {
            Attribute repeated = RecentAttributes.find(name, in, file);
            if (repeated != null) {
                put(name, repeated, in);
                return;
            }
            Cursor type = field(in, version, typeSize, "datatype");
            Cursor space = field(in, version, spaceSize, "dataspace");
            if ((flags & SHARED_TYPE) != 0) {
                type = SharedMessages.follow(file, type, Message.DATATYPE, "datatype");
            }
            if ((flags & SHARED_SPACE) != 0) {
                space = SharedMessages.follow(file, space, Message.DATASPACE, "dataspace");
            }
            Datatype element = DatatypeParser.parse(type);
            Attribute value = value(name, element, Dataspace.parse(space).shape(), in);
            put(name, value, in);
            // Any other refers to the rest of its file, or comes with a warning.
            if (flags == 0 && (element instanceof Datatype.Numeric || element instanceof Datatype.FixedText)) {
                RecentAttributes.add(name, in, file, value);
            }
        } catch (DamagedDataException | UnsupportedFeatureException e) {
            if (e instanceof UnsupportedFeatureException && name.equals(DIMENSION_LIST)) {
                location.context()
                        .problems()
                        .accept(Omissions.warning(
                                location.place(),
                                "which dimension scales belong to its axes; the scales are ordinary datasets"));
                return;
            }
            if (e instanceof UnsupportedFeatureException && name.equals(REFERENCE_LIST)) {
                // It only repeats, at the scale, what the other attribute says.
                return;
            }
            location.report(Problem.Severity.ERROR, "the attribute " + name + " is left out: " + e.reason());
        }
    }

    private void put(String name, Attribute value, Cursor message) {
        if (attributes.putIfAbsent(name, value) != null) {
            throw message.damaged("another has the same name");
        }
    }

    private static Cursor field(Cursor in, int version, int size, String structure) {
        Cursor field = in.part(size, structure);
        in.skip(version == 1 ? -size & 7 : 0);
        return field;
    }

    private Attribute value(String name, Datatype type, Box shape, Cursor data) {
        if (shape.count() > data.remaining() / type.size()) {
            throw data.damaged(
                    shape.count() + " elements of " + type.size() + " bytes do not fit its " + data.remaining());
        }
        int count = (int) shape.count();
        Attribute list;
        if (type instanceof Datatype.Nested nested) {
            long[] extent = Arrays.copyOf(shape.extent(), shape.rank() + nested.extent().length);
            System.arraycopy(nested.extent(), 0, extent, shape.rank(), nested.extent().length);
            return value(name, nested.element(), Dataspace.box(extent), data);
        } else if (type instanceof Datatype.Numeric numeric) {
            ByteBuffer bytes = ByteBuffer.wrap(data.bytes(count * type.size()));
            numeric.toLittleEndian(bytes);
            list = Attribute.ofBytes(numeric.type(), bytes);
        } else if (type instanceof Datatype.Quadruple quadruple) {
            ByteBuffer bytes = ByteBuffer.wrap(data.bytes(count * type.size()));
            if (!Quadruples.toLongDoubles(bytes, quadruple.order())) {
                location.report(Problem.Severity.WARNING, "the attribute " + name + " is rounded from 128 to 80 bits");
            }
            list = Attribute.ofBytes(DataType.LONG_DOUBLE, bytes);
        } else {
            list = texts(type, count, data);
        }
        return list.withShape(shape.extent());
    }

    private Attribute texts(Datatype type, int count, Cursor data) {
        spend((long) count * TEXT_OVERHEAD);
        List<byte[]> texts = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            if (type instanceof Datatype.FixedText fixed) {
                texts.add(fixed.unpadded(data.bytes(type.size())));
            } else {
                byte[] text = globalHeap.text(data.part(type.size(), NAME));
                spend(text.length);
                texts.add(text);
            }
        }
        Attribute list = Attribute.ofTextBytes(texts);
        return type instanceof Datatype.FixedText ? list : list.withVariableLength();
    }

    /** Many attributes or strings may refer to the same bytes, so the file's size is no bound. */
    private void spend(long bytes) {
        memory += bytes;
        Hdf5File.requireRoom(memory, "object's attribute data");
    }
}
