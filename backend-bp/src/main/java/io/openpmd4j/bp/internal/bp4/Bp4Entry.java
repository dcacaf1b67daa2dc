package io.openpmd4j.bp.internal.bp4;

import io.openpmd4j.bp.internal.model.Bytes;
import io.openpmd4j.bp.internal.model.OperatorFrame;
import io.openpmd4j.bp.internal.model.StoredBlock;
import io.openpmd4j.bp.internal.model.TypeCodes;
import io.openpmd4j.bp.internal.model.Variable;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.memory.ByteSink;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One block of a variable, or the value of an attribute, in an index of BP4 or BP3.
 *
 * <pre>
 * index   entryCount:u32  length:u64  entries
 * entry   restLength:u32  id:u32  group:text  name:text  path:text in BP3, 2 bytes in BP4  type:u8  setCount:u64  sets
 * set     itemCount:u8  length:u32  items, each an id:u8 and a payload
 * text    length:u16  bytes
 * </pre>
 */
final class Bp4Entry {
    private static final int VALUE = 0;
    private static final int MINIMUM = 1;
    private static final int MAXIMUM = 2;
    private static final int HEADER_POSITION = 3;
    private static final int DIMENSIONS = 4;
    private static final int PAYLOAD_POSITION = 6;
    private static final int SUBFILE = 7;
    private static final int STEP = 8;
    private static final int OPERATOR = 11;
    private static final int EXTREMES = 12;

    private final String name;
    private final int typeCode;
    private final DataType type;
    private final Bytes items;
    private long at;
    private long step;
    private int subfile;
    private long position = -1;
    private long storedSize;
    private String operator = "";
    private Bytes dimensions = new Bytes(new byte[0]);
    private byte[] minMax = StoredBlock.NO_MIN_MAX;
    private @Nullable Attribute value;

    private Bp4Entry(String name, int typeCode, Bytes items) {
        this.name = name;
        this.typeCode = typeCode;
        this.items = items;
        type = TypeCodes.ofBp4(typeCode);
    }

    /** Reads the order from a process group index: count:u64 length:u64 entryLength:u16 name:text order:u8. */
    static boolean isColumnMajor(Bytes processGroups) {
        return processGroups.u64(0) > 0 && processGroups.u8(20L + processGroups.u16(18)) == 'y';
    }

    static void readIndex(Bytes index, boolean attributes, boolean bp3, Consumer<Bp4Entry> consumer) {
        long next = 12;
        for (long remaining = index.u32(0); remaining > 0; remaining--) {
            Bytes entry = index.slice(next + 4, index.u32(next));
            next += 4L + entry.length();
            long at = 6L + entry.u16(4);
            String name = entry.slice(at + 2, entry.u16(at)).text();
            at += 2L + entry.u16(at);
            if (bp3 && entry.u16(at) > 0) {
                name = entry.slice(at + 2, entry.u16(at)).text() + "/" + name;
                at += entry.u16(at);
            }
            int typeCode = entry.u8(at + 2);
            // ADIOS2 miscounts the sets when it merges the indices of ranks, and itself goes by the entry's length.
            at += 11;
            while (at < entry.length()) {
                Bp4Entry set = new Bp4Entry(name, typeCode, entry.slice(at + 5, entry.u32(at + 1)));
                while (set.at < set.items.length()) {
                    set.readItem(attributes);
                }
                consumer.accept(set);
                at += 5L + set.items.length();
            }
            if (at != entry.length()) {
                throw new DamagedDataException(
                        "an index entry has " + entry.length() + " bytes, but its blocks end after " + at);
            }
        }
    }

    private void readItem(boolean attribute) {
        int id = take(1).u8(0);
        switch (id) {
            case VALUE -> readValue(attribute && dimensions.length() > 0 ? dimensions.u64(0) : 1);
            case MINIMUM -> minMax = take(type.size()).toArray();
            case MAXIMUM ->
                minMax = new ByteSink(32)
                        .bytes(minMax)
                        .bytes(take(type.size()).buffer())
                        .toArray();
            case HEADER_POSITION -> take(8);
            case DIMENSIONS -> readDimensions();
            case PAYLOAD_POSITION -> position = take(8).u64(0);
            case SUBFILE -> subfile = (int) take(4).u32(0);
            case STEP -> step = take(4).u32(0);
            case OPERATOR -> {
                operator = take(take(1).u8(0)).text();
                take(1);
                readDimensions();
                storedSize = take(take(2).u16(0)).u64(8);
            }
            case EXTREMES -> {
                int subBlocks = take(2).u16(0);
                minMax = take(2L * type.size()).toArray();
                take(subBlocks > 1 ? 9 + 2L * rank() + 2L * subBlocks * type.size() : 0);
            }
            default ->
                throw new DamagedDataException("an index entry has the item " + id + ", which ADIOS2 does not write");
        }
    }

    /** For each axis: count, shape and start. */
    private void readDimensions() {
        dimensions = take(24L * take(3).u8(0));
    }

    private void readValue(long claimed) {
        int count = items.count(claimed, Math.max(1, type.size()), "elements");
        if (type == DataType.STRING) {
            boolean list = typeCode == TypeCodes.BP4_STRING_LIST;
            List<byte[]> texts = new ArrayList<>();
            for (int i = 0; i < (list ? count : 1); i++) {
                texts.add(take(take(2).u16(0)).toArray());
            }
            value = list
                    ? Attribute.ofTextBytes(texts)
                    : Attribute.ofTextBytes(texts).withShape();
        } else {
            Attribute numbers =
                    Attribute.ofBytes(type, take((long) count * type.size()).buffer());
            value = count == 1 ? numbers.withShape() : numbers;
        }
    }

    private Bytes take(long length) {
        Bytes taken = items.slice(at, length);
        at += length;
        return taken;
    }

    String name() {
        return name;
    }

    long step() {
        return step;
    }

    DataType type() {
        return type;
    }

    int rank() {
        return dimensions.length() / 24;
    }

    Attribute value() {
        if (value == null) {
            throw new DamagedDataException("an attribute has no value");
        }
        return value;
    }

    long[] shape(boolean columnMajor) {
        return axes(8, columnMajor);
    }

    StoredBlock block(boolean columnMajor, boolean operatorFrames) {
        long[] shape = shape(columnMajor);
        Box box = Variable.box(
                axes(16, columnMajor), axes(0, columnMajor), type == DataType.STRING ? DataType.CHAR : type);
        if (value != null
                || rank() == 0
                || type == DataType.STRING
                || (box.count() > 0 && Arrays.equals(shape, new long[rank()]))) {
            throw new UnsupportedFeatureException(
                    "it is a single value or a local array of ADIOS2; only global arrays are supported");
        }
        StoredBlock.Packing packing = operatorFrames ? StoredBlock.Packing.FRAME : StoredBlock.Packing.HEADLESS_BLOSC;
        long length = storedSize;
        if (operator.isEmpty()) {
            packing = StoredBlock.Packing.RAW;
            length = box.count() * type.size();
        } else if (!operatorFrames && !operator.equals("blosc")) {
            throw OperatorFrame.unsupported(operator + " in its form before ADIOS2 2.8");
        }
        return new StoredBlock(
                box,
                subfile,
                subfile,
                position,
                length,
                packing,
                minMax.length == 2 * type.size() ? minMax : StoredBlock.NO_MIN_MAX);
    }

    private long[] axes(int offset, boolean reversed) {
        long[] axes = new long[rank()];
        for (int axis = 0; axis < axes.length; axis++) {
            axes[reversed ? axes.length - 1 - axis : axis] = dimensions.u64(24L * axis + offset);
        }
        return axes;
    }
}
