package io.openpmd4j.spark.internal.write;

import io.openpmd4j.Component;
import io.openpmd4j.data.Box;
import java.nio.ByteBuffer;
import org.apache.spark.sql.catalyst.InternalRow;

/** Gathers values of a mesh's component that follow each other in row-major order, and stores them as a few boxes. */
final class Run {
    private final ComponentField field;
    private final Component component;
    private final long[] shape;
    private final ByteBuffer buffer;
    private long first;
    private long end;

    Run(ComponentField field, Component component, int rows) {
        this.field = field;
        this.component = component;
        shape = component.shape();
        buffer = field.newBuffer(rows);
    }

    void add(InternalRow row, long cell) {
        if (!field.isNullIn(row)) {
            if (cell != end || !buffer.hasRemaining()) {
                store();
                first = cell;
            }
            field.copy(row, buffer);
            end = cell + 1;
        }
    }

    void store() {
        int at = 0;
        while (first < end) {
            Box box = largestBox();
            int bytes = (int) box.count() * field.type().size();
            component.store(box, buffer.slice(at, bytes).order(buffer.order()));
            at += bytes;
            first += box.count();
        }
        buffer.clear();
    }

    /** Returns the largest box that starts the run. */
    private Box largestBox() {
        long[] offset = new long[shape.length];
        long[] extent = new long[shape.length];
        long rest = first;
        long room = end - first;
        boolean whole = true;
        for (int axis = shape.length - 1; axis >= 0; axis--) {
            offset[axis] = rest % shape[axis];
            rest /= shape[axis];
            extent[axis] = whole ? Math.min(room, shape[axis] - offset[axis]) : 1;
            whole &= extent[axis] == shape[axis];
            room /= shape[axis];
        }
        return Box.of(offset, extent);
    }
}
