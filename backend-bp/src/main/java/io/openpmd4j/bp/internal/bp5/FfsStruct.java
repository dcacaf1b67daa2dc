package io.openpmd4j.bp.internal.bp5;

import io.openpmd4j.bp.internal.model.Bytes;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.memory.ByteSink;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A struct of FFS, the marshalling library in which BP5 keeps its metadata. A record names the description of its struct
 * by a 12-byte ID, and {@code mmd.0} holds the descriptions.
 *
 * <pre>
 * description  lengthLow:u16be  order:u8  version:u8  substructs:u8  0:u8  lengthHigh:u16be  struct  substructs
 * struct       lengthLow:u16be  version:u8  order:u8  name:u32  fieldCount:u32  size:u32  pointerSize:u8  headerSize:u8
 *              floatFormat:u16  0:u24  alignment:u8  lengthHigh:u16be  0:u16  fields  strings
 * field        name:u32  type:u32  size:u32  offset:u32; names and types are offsets from the start of the struct
 * record       id:u8[12]  bodyLength:u64  0:u32  body, in which pointers are offsets from its start
 * </pre>
 */
public record FfsStruct(String name, int size, List<Field> fields) {
    public static final int ID_BYTES = 12;
    public static final int RECORD_HEADER = 24;

    private static final int VERSION = 2;
    private static final int HEAD = 8;
    private static final int STRUCT_HEADER = 28;

    /** A struct is parsed once and serves thousands of steps, so a field keeps what its name and type were found to mean. */
    public static final class Field {
        private final String name;
        private final String type;
        private final int size;
        private final int offset;

        volatile @Nullable String variableName;
        volatile VariableRecord.@Nullable Form form;

        public Field(String name, String type, int size, int offset) {
            this.name = name;
            this.type = type;
            this.size = size;
            this.offset = offset;
        }

        public String name() {
            return name;
        }

        public String type() {
            return type;
        }

        /** For a pointer or an array, the size of one element. */
        public int size() {
            return size;
        }

        public int offset() {
            return offset;
        }
    }

    /** A description in bytes, with the ID that follows from them. */
    public record Description(byte[] id, byte[] bytes) {
        /** Makes a record, padded to a multiple of 8 because ADIOS2 misreads any other. */
        byte[] recordOf(ByteSink body) {
            byte[] record = Arrays.copyOf(headerOf(body.align(8)).toArray(), RECORD_HEADER + body.size());
            body.view().get(record, RECORD_HEADER, body.size());
            return record;
        }

        /** Starts a record whose body has this length. */
        ByteSink headerOf(long length) {
            return new ByteSink(64).bytes(id).u64(length).u32(0);
        }
    }

    public static Bytes bodyOf(Bytes record) {
        return record.from(RECORD_HEADER);
    }

    /** Reads the top-level struct of a description; the substructs of BP5 follow from their names. */
    public static FfsStruct parse(Bytes description) {
        if (description.u8(3) == 1) {
            throw new UnsupportedFeatureException(
                    "this is the experimental BP5 of ADIOS2 2.8; BP5 is read from ADIOS2 2.9 on");
        }
        return parseStruct(description, description.from(HEAD));
    }

    /** Reads the top-level struct of a description, and then its substructs. */
    public static List<FfsStruct> parseAll(Bytes description) {
        List<FfsStruct> structs = new ArrayList<>();
        for (long at = HEAD; structs.size() <= description.u8(4); ) {
            Bytes rest = description.from(at);
            Bytes struct = rest.slice(0, (long) rest.u16BigEndian(24) << 16 | rest.u16BigEndian(0));
            structs.add(parseStruct(description, struct));
            at += struct.length();
        }
        return structs;
    }

    private static FfsStruct parseStruct(Bytes description, Bytes struct) {
        if (description.u8(3) != VERSION || struct.u8(17) != STRUCT_HEADER) {
            throw new DamagedDataException("a format description has an invalid header");
        }
        if (struct.u8(3) != 0 || struct.u8(16) != 8) {
            throw new UnsupportedFeatureException("only BP5 from little-endian 64-bit machines is supported");
        }
        int count = struct.count(struct.u32(8), 16, "fields");
        List<Field> fields = new ArrayList<>(count);
        long textBytes = 0;
        for (int i = 0; i < count; i++) {
            Bytes field = struct.slice(STRUCT_HEADER + 16L * i, 16);
            Bytes name = struct.terminated(field.u32(0));
            Bytes type = struct.terminated(field.u32(4));
            textBytes = struct.count(textBytes + name.length() + type.length(), 1, "bytes of names");
            fields.add(new Field(name.text(), type.text(), (int) field.u32(8), (int) field.u32(12)));
        }
        return new FfsStruct(struct.terminated(struct.u32(4)).text(), (int) struct.u32(12), fields);
    }

    public Description describe(Collection<FfsStruct> substructs) {
        ByteSink out = new ByteSink(1024 + 96 * fields.size());
        out.skip(HEAD);
        writeTo(out);
        for (FfsStruct substruct : substructs) {
            substruct.writeTo(out);
        }
        setBigEndian(out, 0, out.size());
        out.setU8(3, VERSION);
        out.setU8(4, substructs.size());
        setBigEndian(out, 6, out.size() >> 16);
        byte[] bytes = out.toArray();
        return new Description(idOf(bytes), bytes);
    }

    private void writeTo(ByteSink out) {
        int start = out.skip(STRUCT_HEADER + 16L * fields.size());
        out.setU8(start + 2, VERSION);
        out.setU32(start + 4, out.terminated(name) - start);
        out.setU32(start + 8, fields.size());
        out.setU32(start + 12, size);
        out.setU8(start + 16, Long.BYTES);
        out.setU8(start + 17, STRUCT_HEADER);
        out.setU8(start + 18, 2);
        out.setU8(start + 23, Long.BYTES);
        int at = start + STRUCT_HEADER;
        for (Field field : fields) {
            out.setU32(at, out.terminated(field.name) - start);
            out.setU32(at + 4, out.terminated(field.type) - start);
            out.setU32(at + 8, field.size);
            out.setU32(at + 12, field.offset);
            at += 16;
        }
        int length = out.align(4) - start;
        setBigEndian(out, start, length);
        setBigEndian(out, start + 24, length >> 16);
    }

    /** Readers use the ID only as a key, so any hash of the content serves whose first half is not zero. */
    private static byte[] idOf(byte[] description) {
        CRC32 first = new CRC32();
        CRC32C second = new CRC32C();
        first.update(description);
        second.update(description);
        ByteSink id = new ByteSink(ID_BYTES).u8(VERSION).u8(description.length >> 18);
        setBigEndian(id, id.skip(2), description.length >> 2);
        return id.u32((int) first.getValue() | 1).u32((int) second.getValue()).toArray();
    }

    private static void setBigEndian(ByteSink out, int at, int u16) {
        out.setU16(at, Short.reverseBytes((short) u16));
    }
}
