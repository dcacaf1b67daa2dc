package io.openpmd4j.bp.internal.bp5;

import io.openpmd4j.bp.internal.model.Bytes;
import io.openpmd4j.bp.internal.model.MinMax;
import io.openpmd4j.bp.internal.model.StoredBlock;
import io.openpmd4j.bp.internal.model.TypeCodes;
import io.openpmd4j.bp.internal.model.Variable;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.memory.ByteSink;
import io.openpmd4j.internal.tree.NodePaths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The variables that one writer has in a BP5 step. The records of several writers need nothing of each other.
 *
 * <pre>
 * body    wordCount:u64  presenceBits:pointer  dataBytes:u64  one field for each variable
 * field   rank:u64  blockCount:u64  rank*blockCount:u64  shape, counts, offsets, locations:pointer
 *         storedSizes:pointer if its type has "Op"  extremes:pointer if its type has "MM"
 * </pre>
 *
 * The checksums of a variable's blocks follow its locations, where no pointer leads and so ADIOS2 does not look: the
 * letters {@code 4jCRC32C}, and a u64 for each block. They stay with the record wherever that is copied.
 *
 * <p>A global array's field is named {@code BPG_<element bytes>_<type code>_<name>}.
 *
 * @param description what must be in {@code mmd.0} first; null for a record that comes from the file
 */
public record VariableRecord(
        Placement placement, Bytes bytes, FfsStruct struct, FfsStruct.@Nullable Description description) {
    private static final int FIXED_FIELDS = 3;
    private static final String ARRAY = "MetaArray";
    private static final int MAX_REMEMBERED = 1024;
    private static final long CHECKSUMS_MARK = 0x4332334352436a34L;

    /** The next step, in whichever file, most likely has the same variables. */
    private static volatile @Nullable Layout latest;
    /** The same for a step that is read. */
    private static volatile @Nullable Presence latestPresence;

    private record Presence(FfsStruct struct, byte[] bits, Map<String, Integer> names) {}

    /** The struct for a list of variables. */
    private record Layout(String[] names, Form[] forms, FfsStruct struct, FfsStruct.Description description) {
        static Layout of(Map<String, Variable> variables) {
            List<FfsStruct.Field> fields = new ArrayList<>(List.of(
                    new FfsStruct.Field("BitFieldCount", "integer", 8, 0),
                    new FfsStruct.Field("BitField", "integer[BitFieldCount]", 8, 8),
                    new FfsStruct.Field("DataBlockSize", "integer", 8, 16)));
            Map<String, FfsStruct> substructs = new LinkedHashMap<>();
            Form[] forms = new Form[variables.size()];
            int size = 8 * FIXED_FIELDS;
            for (Map.Entry<String, Variable> entry : variables.entrySet()) {
                Variable variable = entry.getValue();
                DataType type = variable.type();
                String typeName = typeName(type, variable.compressed(), variable.statistics());
                if (!substructs.containsKey(typeName)) {
                    substructs.put(typeName, substruct(typeName, variable));
                }
                forms[fields.size() - FIXED_FIELDS] =
                        new Form(type, false, variable.compressed(), variable.statistics());
                int fieldSize = sizeOf(variable.compressed(), variable.statistics());
                String name = "BPG_" + type.size() + "_" + TypeCodes.bp5(type) + "_" + entry.getKey();
                fields.add(new FfsStruct.Field(name, typeName, fieldSize, size));
                size += fieldSize;
            }
            FfsStruct struct = new FfsStruct("MetaData", size, fields);
            return new Layout(
                    variables.keySet().toArray(new String[0]), forms, struct, struct.describe(substructs.values()));
        }

        boolean suits(Map<String, Variable> variables) {
            if (variables.size() != names.length) {
                return false;
            }
            int next = 0;
            for (Map.Entry<String, Variable> entry : variables.entrySet()) {
                Variable variable = entry.getValue();
                Form form = forms[next];
                if (!entry.getKey().equals(names[next++])
                        || variable.type() != form.type
                        || variable.compressed() != form.compressed
                        || variable.statistics() != form.statistics) {
                    return false;
                }
            }
            return true;
        }
    }

    /** Returns the variables that are present, each with its number in this record. */
    @SuppressWarnings("ReferenceEquality") // Comparing the fields would cost what it saves.
    Map<String, Integer> names() {
        if (!struct.name().equals("MetaData") || struct.fields().size() < FIXED_FIELDS) {
            throw new DamagedDataException("a variable record does not have the struct MetaData");
        }
        Bytes body = FfsStruct.bodyOf(bytes);
        Bytes bits = body.slice(body.u64(8), 8L * body.count(body.u64(0), 8, "words"));
        Presence known = latestPresence;
        if (known != null
                && known.struct == struct
                && bits.length() == known.bits.length
                && bits.holds(0, known.bits)) {
            return known.names;
        }
        Map<String, Integer> names = new LinkedHashMap<>();
        for (int k = 0; k < struct.fields().size() - FIXED_FIELDS && k / 8 < bits.length(); k++) {
            FfsStruct.Field field = struct.fields().get(FIXED_FIELDS + k);
            // A derived variable, marked by a dash, need have no data.
            if ((bits.u8(k / 8) >> (k % 8) & 1) != 0 && !field.name().startsWith("-", 3)) {
                String name = field.variableName;
                if (name == null) {
                    name = field.name().substring(nameStart(field.name()));
                    field.variableName = name;
                }
                names.put(name, k);
            }
        }
        Map<String, Integer> shared = Collections.unmodifiableMap(names);
        latestPresence = struct.fields().size() <= MAX_REMEMBERED && bits.length() <= MAX_REMEMBERED
                ? new Presence(struct, bits.toArray(), shared)
                : null;
        return shared;
    }

    private static int nameStart(String field) {
        if (field.startsWith("BPg_") || field.startsWith("BPl_")) {
            return 4;
        }
        int second = field.indexOf('_', 4);
        int third = second < 0 ? -1 : field.indexOf('_', second + 1);
        if (!field.startsWith("BP") || !field.startsWith("_", 3) || third < 0) {
            throw new DamagedDataException("a field in mmd.0 does not name a variable");
        }
        return third + 1;
    }

    /** Returns a copy in which only the accepted variables are present. */
    public VariableRecord only(Predicate<String> kept) {
        byte[] copy = bytes.toArray();
        for (Map.Entry<String, Integer> variable : names().entrySet()) {
            if (!kept.test(variable.getKey())) {
                int at = FfsStruct.RECORD_HEADER + (int) FfsStruct.bodyOf(bytes).u64(8) + variable.getValue() / 8;
                copy[at] = (byte) (copy[at] & ~(1 << (variable.getValue() % 8)));
            }
        }
        return new VariableRecord(placement, new Bytes(copy), struct, description);
    }

    VariableRecord without(Set<String> names) {
        return only(name -> !names.contains(name));
    }

    /** One writer's share of a variable, with the shape as stored. */
    record Share(DataType type, long[] shape, boolean compressed, boolean statistics, List<StoredBlock> blocks) {}

    /** What a field's name and type say of its variable. */
    record Form(DataType type, boolean joined, boolean compressed, boolean statistics) {}

    private static Form formOf(FfsStruct.Field field) {
        boolean joined = field.name().startsWith("BPJ");
        if (!joined && !field.name().startsWith("BPG")) {
            throw new UnsupportedFeatureException(
                    "it is a single value or a local array of ADIOS2; only global arrays are supported");
        }
        DataType type = typeOf(field.name());
        boolean compressed = field.type().startsWith(ARRAY + "Op");
        boolean statistics = field.type().contains("MM");
        if (!field.type().equals(typeName(type, compressed, statistics))) {
            throw new DamagedDataException("its field in mmd.0 is not of a " + ARRAY + " type for " + type);
        }
        return new Form(type, joined, compressed, statistics);
    }

    Share share(int number, int writer, boolean columnMajor) {
        FfsStruct.Field field = struct.fields().get(FIXED_FIELDS + number);
        Form form = field.form;
        if (form == null) {
            form = formOf(field);
            field.form = form;
        }
        DataType type = form.type();
        boolean joined = form.joined();
        boolean compressed = form.compressed();
        boolean statistics = form.statistics();
        Bytes body = FfsStruct.bodyOf(bytes);
        Bytes array = body.slice(field.offset(), sizeOf(compressed, statistics));
        long rank = array.u64(0);
        int blockCount = body.count(array.u64(8), 8, "blocks");
        if (rank < 1 || rank > Variable.MAX_RANK || array.u64(16) != rank * blockCount) {
            throw new DamagedDataException(
                    "it has " + rank + " axes and " + blockCount + " blocks, but " + array.u64(16) + " extents");
        }
        if (array.u64(24) == 0) {
            throw new UnsupportedFeatureException("it is a local array of ADIOS2; only global arrays are supported");
        }
        Bytes counts = pointed(body, array, 32, 8 * rank * blockCount);
        Bytes offsets = joined ? counts : pointed(body, array, 40, 8 * rank * blockCount);
        Bytes locations = pointed(body, array, 48, 8L * blockCount);
        Bytes sizes = compressed ? pointed(body, array, 56, 8L * blockCount) : locations;
        long minMax = statistics ? array.u64(array.length() - 8) : 0;
        Bytes checksums = blockCount == 0 ? null : checksumsAt(body, array.u64(48) + locations.length(), blockCount);
        List<StoredBlock> blocks = new ArrayList<>(blockCount);
        for (int i = 0; i < blockCount; i++) {
            long[] offset = joined ? new long[(int) rank] : axes(offsets, i, (int) rank, columnMajor);
            Box box = Variable.box(offset, axes(counts, i, (int) rank, columnMajor), type);
            blocks.add(new StoredBlock(
                    box,
                    writer,
                    placement.subfile(),
                    placement.positionOf(locations.u64(8L * i)),
                    compressed ? sizes.u64(8L * i) : box.count() * type.size(),
                    compressed ? StoredBlock.Packing.FRAME : StoredBlock.Packing.RAW,
                    minMax == 0
                            ? StoredBlock.NO_MIN_MAX
                            : body.slice(minMax + 2L * type.size() * i, 2L * type.size())
                                    .toArray(),
                    checksums == null ? StoredBlock.NO_CHECKSUM : checksums.u64(8L * i)));
        }
        long[] shape = axes(pointed(body, array, 24, 8 * rank), 0, (int) rank, columnMajor);
        return new Share(type, shape, compressed, statistics, blocks);
    }

    private static @Nullable Bytes checksumsAt(Bytes body, long position, int blockCount) {
        boolean marked = position + 8 <= body.length() && body.u64(position) == CHECKSUMS_MARK;
        return marked ? body.slice(position + 8, 8L * blockCount) : null;
    }

    private static void writeChecksums(ByteSink body, List<StoredBlock> blocks) {
        boolean any = false;
        for (StoredBlock block : blocks) {
            any |= block.hasChecksum();
        }
        if (any) {
            body.u64(CHECKSUMS_MARK);
            for (StoredBlock block : blocks) {
                body.u64(block.checksum());
            }
        }
    }

    private static DataType typeOf(String field) {
        int second = field.indexOf('_', 4);
        long code = NodePaths.parseIndex(field.substring(second + 1, field.indexOf('_', second + 1)))
                .orElse(0);
        DataType type = TypeCodes.ofBp5((int) code);
        if (type == DataType.STRING
                || NodePaths.parseIndex(field.substring(4, second)).orElse(0) != type.size()) {
            throw new DamagedDataException("its field in mmd.0 has an element size that does not suit " + type);
        }
        return type;
    }

    private static Bytes pointed(Bytes body, Bytes array, int pointer, long length) {
        if (length > 0 && array.u64(pointer) == 0) {
            throw new DamagedDataException("its metadata has a null pointer where " + length + " bytes are expected");
        }
        return body.slice(array.u64(pointer), length);
    }

    private static long[] axes(Bytes numbers, int block, int rank, boolean reversed) {
        long[] axes = new long[rank];
        for (int axis = 0; axis < rank; axis++) {
            axes[reversed ? rank - 1 - axis : axis] = numbers.u64(8 * ((long) block * rank + axis));
        }
        return axes;
    }

    /**
     * Makes the record of variables whose blocks all lie in one subfile. Only these variables are in its struct, so
     * metadata grows with the steps and not with their square.
     *
     * @param end where the subfile ends, which is the position of a step without data
     */
    public static VariableRecord of(Map<String, Variable> variables, int subfile, long end) {
        Layout layout = latest;
        if (layout == null || !layout.suits(variables)) {
            layout = Layout.of(variables);
            latest = variables.size() <= MAX_REMEMBERED ? layout : null;
        }
        List<FfsStruct.Field> fields = layout.struct.fields();
        int size = layout.struct.size();
        long start = end;
        long dataBytes = 0;
        for (Variable variable : variables.values()) {
            for (StoredBlock block : variable.blocks()) {
                start = Math.min(start, block.position());
                dataBytes += block.length();
            }
        }
        ByteSink body = new ByteSink(3 * size);
        int words = Math.max(1, (variables.size() + 63) / 64);
        body.u64(words).u64(size).u64(dataBytes).skip(size - 8L * FIXED_FIELDS);
        for (int word = 0; word < words; word++) {
            int present = variables.size() - 64 * word;
            body.u64(present >= 64 ? -1 : (1L << present) - 1);
        }
        int next = FIXED_FIELDS;
        for (Variable variable : variables.values()) {
            writeField(body, fields.get(next++).offset(), variable, start);
        }

        return new VariableRecord(
                new Placement(subfile, new long[] {start}),
                new Bytes(layout.description.recordOf(body)),
                layout.struct,
                layout.description);
    }

    private static void writeField(ByteSink body, int field, Variable variable, long start) {
        int rank = variable.shape().rank();
        List<StoredBlock> blocks = variable.blocks();
        body.setU64(field, rank);
        body.setU64(field + 8, blocks.size());
        body.setU64(field + 16, (long) rank * blocks.size());
        body.setU64(field + 24, body.align(8));
        for (int axis = 0; axis < rank; axis++) {
            body.u64(variable.shape().extent(axis));
        }
        if (blocks.isEmpty()) {
            return;
        }
        int counts = point(body, field + 32, 8L * rank * blocks.size());
        int offsets = point(body, field + 40, 8L * rank * blocks.size());
        int locations = point(body, field + 48, 8L * blocks.size());
        writeChecksums(body, blocks);
        int sizes = variable.compressed() ? point(body, field + 56, 8L * blocks.size()) : 0;
        boolean minMax = variable.statistics() && MinMax.exist(variable.type());
        if (minMax) {
            body.setU64(field + sizeOf(variable.compressed(), true) - 8, body.size());
        }
        for (int i = 0; i < blocks.size(); i++) {
            StoredBlock block = blocks.get(i);
            for (int axis = 0; axis < rank; axis++) {
                body.setU64(counts + 8 * (i * rank + axis), block.box().extent(axis));
                body.setU64(offsets + 8 * (i * rank + axis), block.box().offset(axis));
            }
            body.setU64(locations + 8 * i, block.position() - start);
            if (variable.compressed()) {
                body.setU64(sizes + 8 * i, block.length());
            }
            if (minMax) {
                body.bytes(block.minMax());
            }
        }
    }

    private static int point(ByteSink body, int pointer, long length) {
        int at = body.skip(length);
        body.setU64(pointer, at);
        return at;
    }

    private static String typeName(DataType type, boolean compressed, boolean statistics) {
        String name = compressed ? ARRAY + "Op" : ARRAY;
        return statistics ? name + "MM" + type.size() : name;
    }

    private static int sizeOf(boolean compressed, boolean statistics) {
        return 56 + (compressed ? 8 : 0) + (statistics ? 8 : 0);
    }

    private static FfsStruct substruct(String name, Variable variable) {
        List<FfsStruct.Field> fields = new ArrayList<>(List.of(
                new FfsStruct.Field("Dims", "integer", 8, 0),
                new FfsStruct.Field("BlockCount", "integer", 8, 8),
                new FfsStruct.Field("DBCount", "integer", 8, 16),
                new FfsStruct.Field("Shape", "integer[Dims]", 8, 24),
                new FfsStruct.Field("Count", "integer[DBCount]", 8, 32),
                new FfsStruct.Field("Offset", "integer[DBCount]", 8, 40),
                new FfsStruct.Field("DataBlockLocation", "integer[BlockCount]", 8, 48)));
        if (variable.compressed()) {
            fields.add(new FfsStruct.Field("DataBlockSize", "integer[BlockCount]", 8, 56));
        }
        if (variable.statistics()) {
            String type = "char[" + 2 * variable.type().size() + "][BlockCount]";
            fields.add(new FfsStruct.Field("MinMax", type, 1, 8 * fields.size()));
        }
        return new FfsStruct(name, 8 * fields.size(), fields);
    }
}
