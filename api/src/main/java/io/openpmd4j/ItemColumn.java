package io.openpmd4j;

import io.openpmd4j.data.DataType;
import io.openpmd4j.error.MisuseException;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Iterator;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/** Takes one number from each of a collection's items, straight into the write buffer. */
final class ItemColumn<T> {
    private final Iterator<? extends T> items;
    private final DataType type;
    private long index;

    ItemColumn(Collection<? extends T> items, DataType type) {
        this.items = items.iterator();
        this.type = type;
    }

    void putDoubles(ToDoubleFunction<? super T> number, ByteBuffer room) {
        if (type != DataType.FLOAT64 && type != DataType.FLOAT32) {
            throw new MisuseException("the element type is " + type
                    + ", which takes no doubles; for integers use storeLongs or appendLongs");
        }
        for (; room.hasRemaining(); index++) {
            double value = number.applyAsDouble(items.next());
            if (type == DataType.FLOAT64) {
                room.putDouble(value);
            } else if ((float) value == value || Double.isNaN(value)) {
                room.putFloat((float) value);
            } else {
                throw new MisuseException(
                        "item " + index + " gives " + value + ", which is no float32; to round it, cast it to float");
            }
        }
    }

    void putLongs(ToLongFunction<? super T> number, ByteBuffer room) {
        if (!type.isInteger()) {
            throw new MisuseException("the element type is " + type + ", which takes no longs");
        }
        int spare = Long.SIZE - Byte.SIZE * type.size();
        for (; room.hasRemaining(); index++) {
            long value = number.applyAsLong(items.next());
            if (value != (type.isUnsigned() ? value << spare >>> spare : value << spare >> spare)) {
                throw new MisuseException("item " + index + " gives " + value + ", which does not fit " + type);
            }
            switch (type.size()) {
                case Long.BYTES -> room.putLong(value);
                case Integer.BYTES -> room.putInt((int) value);
                case Short.BYTES -> room.putShort((short) value);
                default -> room.put((byte) value);
            }
        }
    }
}
