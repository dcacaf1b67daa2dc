package io.openpmd4j.zarr.internal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import ucar.ma2.Array;
import ucar.ma2.DataType;
import ucar.ma2.IndexIterator;

/** Makes and unpacks the in-memory arrays that Zarr-Java takes and gives. */
final class Elements {
    private Elements() {}

    /** Returns the elements in row-major order, in a buffer of just their size. */
    static ByteBuffer toBytes(Array array, ByteOrder order) {
        ByteBuffer bytes =
                ByteBuffer.allocate((int) array.getSize() * Long.BYTES).order(order);
        for (IndexIterator elements = array.getIndexIterator(); elements.hasNext(); ) {
            Object element = elements.getObjectNext();
            if (element instanceof Boolean flag) {
                bytes.put((byte) (flag ? 1 : 0));
            } else if (element instanceof Byte number) {
                bytes.put(number);
            } else if (element instanceof Short number) {
                bytes.putShort(number);
            } else if (element instanceof Integer number) {
                bytes.putInt(number);
            } else if (element instanceof Long number) {
                bytes.putLong(number);
            } else if (element instanceof Float number) {
                bytes.putFloat(number);
            } else {
                bytes.putDouble((Double) element);
            }
        }
        return ByteBuffer.wrap(Arrays.copyOf(bytes.array(), bytes.position())).order(order);
    }

    static byte[] littleEndian(Array array) {
        return toBytes(array, ByteOrder.LITTLE_ENDIAN).array();
    }

    /** Returns random elements. They come in runs, so that compressors have work and some chunks hold only {@code fill}. */
    static Array random(DataType type, int[] shape, long fill, Random random) {
        Array array = Array.factory(type, shape);
        int run = 1 + random.nextInt(40);
        long value = 0;
        for (int i = 0; i < array.getSize(); i++) {
            if (i % run == 0 || (value != fill && random.nextBoolean())) {
                value = random.nextInt(3) == 0 && i % run == 0 ? fill : random.nextLong();
            }
            if (type == DataType.BOOLEAN) {
                array.setBoolean(i, (value & 1) != 0);
            } else {
                array.setLong(i, value);
            }
        }
        return array;
    }
}
