package io.openpmd4j.analysis.internal.mesh;

import io.openpmd4j.Coverage;
import io.openpmd4j.data.Box;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.BiConsumer;

/** Reads boxes of any size into an array that grows as needed. For one thread. */
public final class BoxReader {
    private final Samples samples;
    private final double gap;
    private double[] values = {};
    private BiConsumer<Box, double[]> reader = (box, into) -> {};

    /** Takes the value for samples that nobody wrote. */
    public BoxReader(Samples samples, double gap) {
        this.samples = samples;
        this.gap = gap;
    }

    /** Returns an array that starts with the values of a box, and that the next call reuses. */
    public double[] read(Box box) {
        if (box.count() > values.length) {
            values = new double[Math.toIntExact(box.count())];
            reader = samples.reader(values.length);
        }
        reader.accept(box, values);
        fillGaps(samples.coverage(), box, values, gap);
        return values;
    }

    static void fillGaps(Coverage coverage, Box box, double[] values, double gap) {
        if (!coverage.isComplete()) {
            BitSet gaps = coverage.gapsIn(box);
            for (int from = gaps.nextSetBit(0); from >= 0; ) {
                int to = gaps.nextClearBit(from);
                Arrays.fill(values, from, to, gap);
                from = gaps.nextSetBit(to);
            }
        }
    }

    /** Returns how far apart neighbours along an axis lie among the values of a box. */
    public static int pitch(Box box, int axis) {
        long pitch = 1;
        for (int faster = axis + 1; faster < box.rank(); faster++) {
            pitch *= box.extent(faster);
        }
        return (int) pitch;
    }

    /** Returns where a piece, which is one run in row-major order, starts among the values of a box. */
    public static int startOf(Box piece, Box box) {
        long start = 0;
        for (int axis = 0; axis < box.rank(); axis++) {
            start = start * box.extent(axis) + piece.offset(axis) - box.offset(axis);
        }
        return (int) start;
    }
}
