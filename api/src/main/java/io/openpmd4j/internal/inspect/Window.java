package io.openpmd4j.internal.inspect;

import io.openpmd4j.Dataset;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A reused buffer through which an array of any size passes in pieces. */
public final class Window {
    private static final int MAX_BYTES = 8 << 20;

    private ByteBuffer buffer = ByteBuffer.allocate(0);

    /** Returns the most elements that a piece may have. Strings are loaded in such pieces too, but not into a window. */
    public static int capacity(DataType type) {
        return type == DataType.STRING ? 1 << 14 : MAX_BYTES / type.size();
    }

    /** Returns room for little-endian elements, valid until the next call. */
    public ByteBuffer room(DataType type, long count) {
        int bytes = Math.toIntExact(count * type.size());
        if (buffer.capacity() < bytes) {
            buffer = ByteBuffer.allocate(Math.max(bytes, Math.min(MAX_BYTES, 2 * buffer.capacity())));
        }
        return buffer.slice(0, bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    public ByteBuffer load(Dataset dataset, Box box) {
        ByteBuffer room = room(dataset.type(), box.count());
        dataset.loadInto(box, room);
        return room;
    }
}
