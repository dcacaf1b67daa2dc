package io.openpmd4j.zarr.internal.write;

import io.openpmd4j.data.Box;
import io.openpmd4j.internal.wire.WireInput;
import io.openpmd4j.internal.wire.WireOutput;

/**
 * A box that one of several writers has stored: a finished chunk file, or raw elements that wait to be put into chunks.
 *
 * @param file its path in the shared directory
 * @param position where the raw elements start, row-major; {@link #WHOLE_CHUNK} for a chunk file
 */
record Fragment(String file, Box box, long position) {
    static final long WHOLE_CHUNK = -1;

    static Fragment read(WireInput in) {
        return new Fragment(in.path(), in.box(), in.number() - 1);
    }

    void write(WireOutput out) {
        out.text(file).box(box).number(position + 1);
    }

    boolean isWholeChunk() {
        return position == WHOLE_CHUNK;
    }

    Fragment movedBy(long rows) {
        return rows == 0 ? this : new Fragment(file, box.withRange(0, box.offset(0) + rows, box.extent(0)), position);
    }
}
