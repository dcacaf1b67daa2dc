package io.openpmd4j.internal.array;

import io.openpmd4j.data.Box;

/** Walks a region as the longest runs that are contiguous in each of two row-major arrays which contain it. */
public final class Runs {
    private final long[] extent;
    private final long[] firstStride;
    private final long[] secondStride;
    private final long[] counter;
    private final int outerAxes;
    private final long length;
    private long first;
    private long second;
    private long remaining;
    private boolean started;

    public Runs(Box region, Box firstArray, Box secondArray) {
        if (region.count() > 0 && !(firstArray.contains(region) && secondArray.contains(region))) {
            throw new IllegalArgumentException(region + " is outside " + firstArray + " or " + secondArray);
        }
        int rank = region.rank();
        extent = region.extent();
        firstStride = new long[rank];
        secondStride = new long[rank];
        counter = new long[rank];
        long firstStep = 1;
        long secondStep = 1;
        long run = 1;
        int outer = rank;
        for (int axis = rank - 1; axis >= 0; axis--) {
            firstStride[axis] = firstStep;
            secondStride[axis] = secondStep;
            first += (region.offset(axis) - firstArray.offset(axis)) * firstStep;
            second += (region.offset(axis) - secondArray.offset(axis)) * secondStep;
            if (outer == axis + 1 && run == firstStep && run == secondStep) {
                run *= extent[axis];
                outer = axis;
            }
            firstStep *= firstArray.extent(axis);
            secondStep *= secondArray.extent(axis);
        }
        outerAxes = outer;
        length = run;
        remaining = region.count() == 0 ? 0 : region.count() / run;
    }

    /** Moves to the next run, or to the first; false after the last. */
    public boolean next() {
        if (remaining == 0) {
            return false;
        }
        remaining--;
        if (!started) {
            started = true;
            return true;
        }
        for (int axis = outerAxes - 1; ; axis--) {
            first += firstStride[axis];
            second += secondStride[axis];
            if (++counter[axis] < extent[axis]) {
                return true;
            }
            counter[axis] = 0;
            first -= firstStride[axis] * extent[axis];
            second -= secondStride[axis] * extent[axis];
        }
    }

    /** The flat index of the run's start in the first array. */
    public long first() {
        return first;
    }

    /** The flat index of the run's start in the second array. */
    public long second() {
        return second;
    }

    /** The elements in each run. */
    public long length() {
        return length;
    }
}
