package io.openpmd4j.hdf5.internal.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.hdf5.internal.structure.Message;
import io.openpmd4j.internal.memory.ByteSink;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Attribute messages, version 3 (IV.A.2.m). They lie in the object's header, unless one of them is too large for that.
 *
 * <pre>
 * version:u8  flags:u8  nameSize:u16  datatypeSize:u16  dataspaceSize:u16  nameIsUtf8:u8
 * name  NUL  datatype  dataspace  values
 * </pre>
 */
final class Attributes {
    private static final int NAME_OFFSET = 9;

    /** libhdf5 takes the names of a dataset's axes for strings of variable length, and crashes on any others. */
    private static final String AXIS_LABELS = "DIMENSION_LABELS";

    private static final int MAX_REMEMBERED_BYTES = 256;

    /** Most attributes repeat from node to node. Entries are immutable, so threads need no lock. */
    private static final @Nullable Encoded[] RECENT = new Encoded[256];

    private record Encoded(String name, Attribute value, byte[] message) {}

    private Attributes() {}

    static void put(Map<String, Attribute> attributes, Header header) {
        if (attributes.isEmpty()) {
            return;
        }
        ByteSink sink = header.sink();
        int start = sink.size();
        // libhdf5 counts no attributes in a header without an attribute info message, even one that points nowhere.
        header.storageInfo(Message.ATTRIBUTE_INFO, FileSpace.UNDEFINED, FileSpace.UNDEFINED);
        for (Map.Entry<String, Attribute> attribute : attributes.entrySet()) {
            int body = header.message(Message.ATTRIBUTE).size();
            encodeOrRepeat(attribute.getKey(), attribute.getValue(), header.space(), sink);
            if (sink.size() - body > Header.MAX_MESSAGE_BYTES) {
                sink.rewind(start);
                List<byte[]> messages = new ArrayList<>();
                attributes.forEach((name, value) -> messages.add(encode(name, value, header.space())));
                DenseAttributes.put(messages, new IdentityHashMap<>(), header);
                return;
            }
            header.endMessage();
        }
    }

    static byte[] encode(String name, Attribute value, FileSpace space) {
        ByteSink sink = new ByteSink(128);
        encode(name, value, space, sink);
        return sink.toArray();
    }

    /** Returns the name in an attribute message; it starts one byte earlier in versions 1 and 2, which lack nameIsUtf8. */
    static byte[] nameOf(byte[] message) {
        int start = message.length > 0 && message[0] < 3 ? NAME_OFFSET - 1 : NAME_OFFSET;
        for (int end = start; end < message.length; end++) {
            if (message[end] == 0) {
                return Arrays.copyOfRange(message, start, end);
            }
        }
        throw new DamagedDataException("an attribute message of " + message.length + " bytes ends within its name");
    }

    /** Returns the size of the field that holds any of these strings and a NUL. */
    static int fieldSize(List<byte[]> texts) {
        int longest = 0;
        for (byte[] text : texts) {
            longest = Math.max(longest, text.length);
        }
        return longest + 1;
    }

    private static void encodeOrRepeat(String name, Attribute value, FileSpace space, ByteSink sink) {
        int slot = name.hashCode() & (RECENT.length - 2);
        for (int way = slot; way <= slot + 1; way++) {
            Encoded known = RECENT[way];
            if (known != null && known.value.equals(value) && known.name.equals(name)) {
                sink.bytes(known.message);
                return;
            }
        }
        int start = sink.size();
        encode(name, value, space, sink);
        // A reference means nothing in another file.
        if (sink.size() - start <= MAX_REMEMBERED_BYTES && !name.equals(AXIS_LABELS)) {
            byte[] message = new byte[sink.size() - start];
            sink.view().get(start, message);
            RECENT[slot + 1] = RECENT[slot];
            RECENT[slot] = new Encoded(name, value, message);
        }
    }

    private static void encode(String name, Attribute value, FileSpace space, ByteSink sink) {
        byte[] nameBytes = name.getBytes(UTF_8);
        int start = sink.size();
        sink.u16(3).u16(nameBytes.length + 1).u32(0).u8(nameBytes.length == name.length() ? 0 : 1);
        int datatype = sink.bytes(nameBytes).u8(0).size();
        List<byte[]> texts = value.type() == DataType.STRING ? value.textBytes() : null;
        boolean inHeap = name.equals(AXIS_LABELS);
        int fieldSize = 0;
        if (texts == null) {
            Datatypes.putNumber(value.type(), sink);
        } else if (inHeap) {
            Datatypes.putVariableText(VariableStrings.REFERENCE_BYTES, needsUtf8Label(texts), sink);
        } else {
            fieldSize = fieldSize(texts);
            Datatypes.putText(fieldSize, needsUtf8Label(texts), sink);
        }
        int dataspace = sink.size();
        Dataspaces.put(value.shape(), false, sink);
        sink.setU16(start + 4, dataspace - datatype);
        sink.setU16(start + 6, sink.size() - dataspace);
        if (texts == null) {
            sink.bytes(value.bytes());
        } else if (inHeap) {
            VariableStrings.store(texts, space, sink);
        } else {
            for (byte[] text : texts) {
                int end = sink.size() + fieldSize;
                sink.bytes(text).padTo(end);
            }
        }
    }

    /** HDF5 knows only ASCII and UTF-8. Any other text is labelled ASCII, which readers take as plain bytes. */
    private static boolean needsUtf8Label(List<byte[]> texts) {
        int bits = 0;
        for (byte[] text : texts) {
            for (byte letter : text) {
                bits |= letter;
            }
        }
        return bits < 0 && texts.stream().allMatch(Utf8::isWellFormed);
    }
}
