package io.openpmd4j.internal.extract;

import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Values;
import java.nio.ByteBuffer;

/** Turns stored elements into doubles and back. A complex element is two of them. */
final class Reals {
    private Reals() {}

    static double[] toDoubles(DataType type, ByteBuffer littleEndian) {
        Object typed = switch (type.partType()) {
            case FLOAT64 -> littleEndian.asDoubleBuffer();
            case FLOAT32 -> littleEndian.asFloatBuffer();
            default -> littleEndian;
        };
        return Values.of(type, typed).toDoubles();
    }

    /** Returns values of a type whose parts are float32 or float64. */
    static Values of(DataType type, double[] numbers) {
        if (type.partType() == DataType.FLOAT64) {
            return Values.of(type, numbers);
        }
        float[] rounded = new float[numbers.length];
        for (int i = 0; i < rounded.length; i++) {
            rounded[i] = (float) numbers[i];
        }
        return Values.of(type, rounded);
    }
}
