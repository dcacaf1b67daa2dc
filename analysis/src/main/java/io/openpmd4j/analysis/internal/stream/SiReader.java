package io.openpmd4j.analysis.internal.stream;

import com.google.common.primitives.UnsignedLong;
import io.openpmd4j.Component;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.nio.DoubleBuffer;
import java.util.EnumMap;
import java.util.Map;

/** Loads boxes of any element type as SI doubles or as exact integers, through buffers that it reuses. For one thread. */
public final class SiReader {
    private final Map<DataType, Values> buffers = new EnumMap<>(DataType.class);
    private long[] widened = {};

    /** Fills {@code into} from the index {@code at} on; a complex element takes two places. */
    public void read(Component component, Box box, double[] into, int at) {
        DataType type = component.type();
        int count = (int) box.count() * (type.isComplex() ? 2 : 1);
        if (type.partType() == DataType.FLOAT64) {
            component.loadInto(box, DoubleBuffer.wrap(into, at, count));
        } else if (type.partType() == DataType.FLOAT32) {
            widen(load(component, box).toFloats(), into, at, count);
        } else if (type.isInteger()) {
            long[] longs = integers(load(component, box), count);
            for (int i = 0; i < count; i++) {
                into[at + i] = type == DataType.UINT64
                        ? UnsignedLong.fromLongBits(longs[i]).doubleValue()
                        : (double) longs[i];
            }
        } else {
            System.arraycopy(component.load(box).toDoubles(), 0, into, at, count);
        }
        double unit = component.unitSI();
        if (unit != 1) {
            scale(into, at, at + count, unit);
        }
    }

    private static void widen(float[] floats, double[] into, int at, int count) {
        for (int i = 0; i < count; i++) {
            into[at + i] = floats[i];
        }
    }

    private static void scale(double[] values, int from, int to, double factor) {
        for (int i = from; i < to; i++) {
            values[i] *= factor;
        }
    }

    /** Fills {@code into} with identifiers from the index {@code at} on; a uint64 comes as its bits. */
    public void readIds(Component component, Box box, long[] into, int at) {
        DataType type = component.type();
        if (type.isInteger()) {
            System.arraycopy(integers(load(component, box), (int) box.count()), 0, into, at, (int) box.count());
        } else if (type == DataType.FLOAT64 || type == DataType.FLOAT32) {
            double exactBelow = type == DataType.FLOAT64 ? 0x1p53 : 0x1p24;
            double[] stored = load(component, box).toDoubles();
            for (int i = 0; i < box.count(); i++) {
                if (!(Math.abs(stored[i]) < exactBelow && stored[i] == Math.rint(stored[i]))) {
                    throw new UnsupportedFeatureException(
                                    "the id " + stored[i] + " is stored as " + type + ", and is no exact integer")
                            .at(component.toString());
                }
                into[at + i] = (long) stored[i];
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

    /** Returns the first integers as longs, in an array that is reused. */
    private long[] integers(Values values, int count) {
        int size = values.type().size();
        if (size == Long.BYTES) {
            return values.toLongs();
        }
        long[] longs = widened.length < count ? new long[count] : widened;
        widened = longs;
        long mask = values.type().isUnsigned() ? -1L >>> (Long.SIZE - Byte.SIZE * size) : -1L;
        if (size == Integer.BYTES) {
            int[] ints = values.toInts();
            for (int i = 0; i < count; i++) {
                longs[i] = ints[i] & mask;
            }
        } else if (size == Short.BYTES) {
            short[] shorts = values.toShorts();
            for (int i = 0; i < count; i++) {
                longs[i] = shorts[i] & mask;
            }
        } else {
            byte[] bytes = values.toBytes();
            for (int i = 0; i < count; i++) {
                longs[i] = bytes[i] & mask;
            }
        }
        return longs;
    }
}
