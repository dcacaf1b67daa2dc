package io.openpmd4j.internal.rounding;

import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.internal.array.BoxValues;
import io.openpmd4j.internal.array.Slab;
import io.openpmd4j.internal.memory.PooledBuffer;
import java.nio.ByteBuffer;

/** The extremes of the finite values seen so far. Those of real and imaginary parts are kept apart. */
public final class ValueRange {
    private final double[] least = {Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY};
    private final double[] greatest = {Double.NEGATIVE_INFINITY, Double.NEGATIVE_INFINITY};

    void add(BoxValues values) {
        DataType type = values.type();
        try (PooledBuffer scratch = PooledBuffer.heap(Rounder.PIECE_BYTES)) {
            for (Box piece : values.box().split(Rounder.PIECE_BYTES / type.size())) {
                ByteBuffer elements = scratch.buffer().limit((int) piece.count() * type.size());
                values.copyTo(Slab.ofBytes(type, piece, elements));
                add(type, elements);
            }
        }
    }

    /** Takes the elements of a little-endian buffer, up to its limit. Their type is one that can be rounded. */
    public void add(DataType type, ByteBuffer elements) {
        int size = type.partType().size();
        for (int part = 0; part * size < type.size(); part++) {
            double low = least[part];
            double high = greatest[part];
            for (int at = part * size; at < elements.limit(); at += type.size()) {
                double value = size == Double.BYTES ? elements.getDouble(at) : elements.getFloat(at);
                if (Double.isFinite(value)) {
                    low = value < low ? value : low;
                    high = value > high ? value : high;
                }
            }
            least[part] = low;
            greatest[part] = high;
        }
    }

    /** Returns a share of the wider range; 0 unless two values differ. */
    public double share(double share) {
        double widest = 0;
        for (int part = 0; part < least.length; part++) {
            double range = greatest[part] - least[part];
            if (range == Double.POSITIVE_INFINITY) {
                widest = Math.max(widest, share * greatest[part] - share * least[part]);
            } else if (range > 0) {
                widest = Math.max(widest, share * range);
            }
        }
        return Math.min(widest, Double.MAX_VALUE);
    }
}
