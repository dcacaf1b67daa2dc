package io.openpmd4j.bp.internal.sst.receive;

import io.openpmd4j.bp.internal.sst.FrameReader;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.internal.storage.ByteRange;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;

/** A range of the values that a rank has in a step, and where they go. */
public record Request(long offset, long length, FrameReader.Sink sink) {
    /** ADIOS2 up to 2.11 frames a reply of 2 GiB wrongly, and the loads of other threads wait behind a long one. */
    private static final int MAX_BYTES = 64 << 20;

    static Request toFill(ByteBuffer into, long offset) {
        return new Request(offset, into.remaining(), values -> values.read(into));
    }

    /** Returns requests that show ranges to a reader. Ranges that follow each other without a gap share one. */
    static List<Request> toShow(List<ByteRange> ranges, ObjIntConsumer<ByteBuffer> reader) {
        List<Request> requests = new ArrayList<>();
        for (int next = 0; next < ranges.size(); ) {
            int first = next;
            long start = ranges.get(first).position();
            long length = 0;
            while (next < ranges.size() && ranges.get(next).position() == start + length && length < MAX_BYTES) {
                length += ranges.get(next++).length();
            }
            int end = next;
            requests.add(new Request(start, length, values -> {
                try (PooledBuffer scratch = PooledBuffer.direct()) {
                    for (int number = first; number < end; number++) {
                        values.read(scratch.buffer().clear().limit((int)
                                ranges.get(number).length()));
                        reader.accept(scratch.buffer().flip(), number);
                    }
                }
            }));
        }
        return requests;
    }
}
