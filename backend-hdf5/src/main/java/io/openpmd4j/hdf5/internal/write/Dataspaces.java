package io.openpmd4j.hdf5.internal.write;

import io.openpmd4j.internal.memory.ByteSink;

/**
 * Dataspace messages, version 2 (IV.A.2.b).
 *
 * <pre>version:u8  rank:u8  flags:u8  kind:u8  extent:u64[rank]  maximum:u64[rank] if flags is 1</pre>
 */
final class Dataspaces {
    static final int MAX_RANK = 32;

    private static final int SCALAR = 0;
    private static final int SIMPLE = 1;
    private static final long UNLIMITED = -1;

    private Dataspaces() {}

    static void put(long[] shape, boolean unlimited, ByteSink sink) {
        sink.u8(2).u8(shape.length).u8(unlimited ? 1 : 0).u8(shape.length == 0 ? SCALAR : SIMPLE);
        for (long extent : shape) {
            sink.u64(extent);
        }
        for (int axis = 0; unlimited && axis < shape.length; axis++) {
            sink.u64(UNLIMITED);
        }
    }
}
