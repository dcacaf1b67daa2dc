package io.openpmd4j.analysis.internal.stream;

import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.MisuseException;

/** Allocates the results whose size comes from a file, and says what to do if they do not fit. */
public final class ResultArrays {
    private ResultArrays() {}

    public static double[] doubles(long count, String what, String remedy) {
        return allocate(DataType.FLOAT64, count, what, remedy).toDoubles();
    }

    public static long[] longs(long count, String what, String remedy) {
        return allocate(DataType.INT64, count, what, remedy).toLongs();
    }

    private static Values allocate(DataType type, long count, String what, String remedy) {
        try {
            return Values.allocate(type, count);
        } catch (MisuseException e) {
            throw new MisuseException(count + " values do not fit in memory; " + remedy, e).at(what);
        }
    }
}
