package io.openpmd4j.bp.internal.model;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import io.openpmd4j.internal.array.Slab;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** The minimum and the maximum of a block, NaN aside, as the bytes of two elements. */
public final class MinMax {
    private static final double FIRST_INEXACT = 0x1p53;

    /** Elements that are no Java array pass through one that stays in the fastest cache. */
    private static final int WINDOW = 1024;

    private MinMax() {}

    public static boolean exist(DataType type) {
        return !type.isComplex() && type != DataType.CHAR;
    }

    /** Looks at a slab without gaps, which has at least one element. */
    public static byte[] of(Slab slab) {
        int count = (int) slab.box().count();
        DataType type = slab.type();
        if (!exist(type)) {
            return StoredBlock.NO_MIN_MAX;
        }
        ByteBuffer result = ByteBuffer.allocate(2 * type.size()).order(ByteOrder.LITTLE_ENDIAN);
        Buffer buffer = slab.buffer();
        if (buffer instanceof DoubleBuffer doubles) {
            ofDoubles(doubles, count, result);
        } else if (buffer instanceof FloatBuffer floats) {
            ofFloats(floats, count, result);
        } else if (type == DataType.LONG_DOUBLE) {
            ofLongDoubles(((ByteBuffer) buffer).slice(), result);
        } else {
            ofIntegers(buffer, type, count, result);
        }
        return result.array();
    }

    /** Joins the extremes of the parts of a block. */
    public static byte[] join(DataType type, byte[][] parts) {
        if (parts.length == 1 || parts[0].length == 0) {
            return parts[0];
        }
        ByteBuffer all = ByteBuffer.allocate(2 * parts.length * type.size());
        for (byte[] part : parts) {
            all.put(part);
        }
        return of(Slab.ofBytes(type, Box.whole(2L * parts.length), all.flip()));
    }

    /** Describes a region, with bounds that are rounded outwards where a double cannot hold them. */
    public static Block describe(Box region, StoredBlock block, DataType type) {
        if (block.minMax().length > 0 && exist(type)) {
            double[] bounds =
                    Attribute.ofBytes(type, ByteBuffer.wrap(block.minMax())).asDoubles();
            if (bounds[0] <= bounds[1]) {
                double minimum = mayBeRounded(bounds[0], type) ? Math.nextDown(bounds[0]) : bounds[0];
                double maximum = mayBeRounded(bounds[1], type) ? Math.nextUp(bounds[1]) : bounds[1];
                return new Block(region, block.writer(), minimum, maximum);
            }
        }
        return new Block(region, block.writer(), Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
    }

    private static boolean mayBeRounded(double value, DataType type) {
        return type == DataType.LONG_DOUBLE || (type.isInteger() && Math.abs(value) >= FIRST_INEXACT);
    }

    private static void ofDoubles(DoubleBuffer buffer, int count, ByteBuffer result) {
        double[] bounds = {Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};
        if (buffer.hasArray()) {
            widen(bounds, buffer.array(), buffer.arrayOffset(), count);
        } else {
            double[] window = new double[Math.min(count, WINDOW)];
            for (int done = 0; done < count; done += WINDOW) {
                int length = Math.min(WINDOW, count - done);
                buffer.get(done, window, 0, length);
                widen(bounds, window, 0, length);
            }
        }
        boolean found = bounds[0] <= bounds[1];
        result.putDouble(found ? bounds[0] : Double.NaN).putDouble(found ? bounds[1] : Double.NaN);
    }

    private static void widen(double[] bounds, double[] values, int start, int count) {
        double minimum = bounds[0];
        double maximum = bounds[1];
        for (int i = start; i < start + count; i++) {
            double value = values[i];
            if (value < minimum) {
                minimum = value;
            }
            if (value > maximum) {
                maximum = value;
            }
        }
        bounds[0] = minimum;
        bounds[1] = maximum;
    }

    private static void ofFloats(FloatBuffer buffer, int count, ByteBuffer result) {
        float[] bounds = {Float.POSITIVE_INFINITY, Float.NEGATIVE_INFINITY};
        if (buffer.hasArray()) {
            widen(bounds, buffer.array(), buffer.arrayOffset(), count);
        } else {
            float[] window = new float[Math.min(count, WINDOW)];
            for (int done = 0; done < count; done += WINDOW) {
                int length = Math.min(WINDOW, count - done);
                buffer.get(done, window, 0, length);
                widen(bounds, window, 0, length);
            }
        }
        boolean found = bounds[0] <= bounds[1];
        result.putFloat(found ? bounds[0] : Float.NaN).putFloat(found ? bounds[1] : Float.NaN);
    }

    private static void widen(float[] bounds, float[] values, int start, int count) {
        float minimum = bounds[0];
        float maximum = bounds[1];
        for (int i = start; i < start + count; i++) {
            float value = values[i];
            if (value < minimum) {
                minimum = value;
            }
            if (value > maximum) {
                maximum = value;
            }
        }
        bounds[0] = minimum;
        bounds[1] = maximum;
    }

    private static void ofLongDoubles(ByteBuffer elements, ByteBuffer result) {
        double[] values = Values.of(DataType.LONG_DOUBLE, elements.order(ByteOrder.LITTLE_ENDIAN))
                .toDoubles();
        int lowest = 0;
        int highest = 0;
        for (int i = 1; i < values.length; i++) {
            lowest = values[i] < values[lowest] || Double.isNaN(values[lowest]) ? i : lowest;
            highest = values[i] > values[highest] || Double.isNaN(values[highest]) ? i : highest;
        }
        result.put(elements.slice(16 * lowest, 16)).put(elements.slice(16 * highest, 16));
    }

    private static void ofIntegers(Buffer buffer, DataType type, int count, ByteBuffer result) {
        // With the top bit flipped, unsigned numbers compare as signed ones do.
        long flip = type.isUnsigned() ? -1L << (8 * type.size() - 1) : 0;
        long minimum = Long.MAX_VALUE;
        long maximum = Long.MIN_VALUE;
        for (int i = 0; i < count; i++) {
            long value = signed(buffer, i) ^ flip;
            if (value < minimum) {
                minimum = value;
            }
            if (value > maximum) {
                maximum = value;
            }
        }
        for (int i = 0; i < type.size(); i++) {
            result.put(i, (byte) ((minimum ^ flip) >> (8 * i)));
            result.put(type.size() + i, (byte) ((maximum ^ flip) >> (8 * i)));
        }
    }

    private static long signed(Buffer buffer, int index) {
        if (buffer instanceof LongBuffer longs) {
            return longs.get(index);
        } else if (buffer instanceof IntBuffer ints) {
            return ints.get(index);
        }
        return buffer instanceof ShortBuffer shorts ? shorts.get(index) : ((ByteBuffer) buffer).get(index);
    }
}
