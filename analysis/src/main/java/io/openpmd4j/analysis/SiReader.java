package io.openpmd4j.analysis;

import io.openpmd4j.Component;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.IntToLongFunction;

/** Loads boxes of any element type as SI doubles or as exact integers, through buffers that it reuses. For one thread. */
final class SiReader {
    private final Map<DataType, Values> buffers = new EnumMap<>(DataType.class);

    /** Fills the start of {@code into}; a complex element takes two places. */
    void read(Component component, Box box, double[] into) {
        DataType type = component.type();
        int count = (int) box.count() * (type.isComplex() ? 2 : 1);
        if (type.partType() == DataType.FLOAT64) {
            component.loadInto(box, into);
        } else if (type.partType() == DataType.FLOAT32) {
            float[] floats = load(component, box).toFloats();
            for (int i = 0; i < count; i++) {
                into[i] = floats[i];
            }
        } else if (type.isInteger() && type != DataType.UINT64) {
            IntToLongFunction integers = integers(load(component, box));
            for (int i = 0; i < count; i++) {
                into[i] = (double) integers.applyAsLong(i);
            }
        } else {
            System.arraycopy(component.load(box).toDoubles(), 0, into, 0, count);
        }
        double unit = component.unitSI();
        for (int i = 0; i < count && unit != 1; i++) {
            into[i] *= unit;
        }
    }

    /** Fills the start of {@code into} with identifiers; a uint64 comes as its bits. */
    void readIds(Component component, Box box, long[] into) {
        DataType type = component.type();
        if (type.isInteger()) {
            IntToLongFunction integers = integers(load(component, box));
            for (int i = 0; i < box.count(); i++) {
                into[i] = integers.applyAsLong(i);
            }
        } else if (type == DataType.FLOAT64 || type == DataType.FLOAT32) {
            double exactBelow = type == DataType.FLOAT64 ? 0x1p53 : 0x1p24;
            double[] stored = load(component, box).toDoubles();
            for (int i = 0; i < box.count(); i++) {
                if (!(Math.abs(stored[i]) < exactBelow && stored[i] == Math.rint(stored[i]))) {
                    throw new UnsupportedFeatureException(
                                    "the id " + stored[i] + " is stored as " + type + ", and is no exact integer")
                            .at(component.toString());
                }
                into[i] = (long) stored[i];
            }
        } else {
            throw new UnsupportedFeatureException("the ids are " + type + ", not integers").at(component.toString());
        }
    }

    private Values load(Component component, Box box) {
        Values buffer = buffers.get(component.type());
        if (buffer == null || buffer.count() < box.count()) {
            buffer = Values.allocate(component.type(), box.count());
            buffers.put(component.type(), buffer);
        }
        component.loadInto(box, buffer);
        return buffer;
    }

    private static IntToLongFunction integers(Values values) {
        int size = values.type().size();
        long mask = values.type().isUnsigned() ? -1L >>> (Long.SIZE - Byte.SIZE * size) : -1L;
        if (size == Long.BYTES) {
            long[] longs = values.toLongs();
            return i -> longs[i];
        } else if (size == Integer.BYTES) {
            int[] ints = values.toInts();
            return i -> ints[i] & mask;
        } else if (size == Short.BYTES) {
            short[] shorts = values.toShorts();
            return i -> shorts[i] & mask;
        }
        byte[] bytes = values.toBytes();
        return i -> bytes[i] & mask;
    }
}
