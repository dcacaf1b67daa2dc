package io.openpmd4j.json.internal;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.json.internal.syntax.SizeBudget;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** The values of a dataset that is being written: all of it, with zeros where nothing has been stored. */
final class PendingValues {
    private final DataType type;
    private Box shape;
    private byte[] bytes = {};

    PendingValues(DatasetSpec spec) {
        type = spec.type();
        shape = Box.whole(new long[spec.shape().rank()]);
    }

    long byteCount() {
        return shape.count() * type.size();
    }

    /** Returns all values, first growing to the dataset's current shape. */
    ByteBuffer bytes(Box current) {
        int size = SizeBudget.ofArray(current.count(), type);
        if (!shape.withRange(0, 0, current.extent(0)).equals(current)) {
            byte[] grown = new byte[size];
            if (shape.count() > 0) {
                Slab.ofBytes(type, shape, ByteBuffer.wrap(bytes))
                        .copyTo(Slab.ofBytes(type, current, ByteBuffer.wrap(grown)));
            }
            bytes = grown;
        } else if (size > bytes.length) {
            // Rows that are appended one by one leave the earlier ones in place.
            bytes = Arrays.copyOf(bytes, Math.max(size, bytes.length + bytes.length / 2));
        }
        shape = current;
        return ByteBuffer.wrap(bytes, 0, size).order(ByteOrder.LITTLE_ENDIAN);
    }
}
