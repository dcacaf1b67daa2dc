package io.openpmd4j.analysis;

import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.MisuseException;

/** Allocates the results whose size comes from a file, and names the way out if they do not fit. */
final class Memory {
    private Memory() {}

    static double[] doubles(long count, String what, String wayOut) {
        return allocate(DataType.FLOAT64, count, what, wayOut).toDoubles();
    }

    static long[] longs(long count, String what, String wayOut) {
        return allocate(DataType.INT64, count, what, wayOut).toLongs();
    }

    private static Values allocate(DataType type, long count, String what, String wayOut) {
        try {
            return Values.allocate(type, count);
        } catch (MisuseException e) {
            throw new MisuseException(what + ": " + count + " values do not fit in memory; " + wayOut, e);
        }
    }
}
