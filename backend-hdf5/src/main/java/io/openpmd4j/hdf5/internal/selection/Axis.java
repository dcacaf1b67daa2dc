package io.openpmd4j.hdf5.internal.selection;

import io.openpmd4j.error.DamagedDataException;

/**
 * The indices that a hyperslab selects on one axis: blocks that start {@code stride} apart.
 *
 * @param size how many indices there are, so the last block may be cut short; or {@link #UNLIMITED}
 */
record Axis(long start, long stride, long block, long size) {
    static final long UNLIMITED = -1;

    static Axis solid(long start, long size) {
        return new Axis(start, 1, 1, size);
    }

    /** Returns the index that has so many selected ones before it. */
    long at(long number) {
        return start + number / block * stride + number % block;
    }

    /** Returns how many selected indices are smaller than one. */
    long before(long index) {
        long distance = Math.max(0, index - start);
        long count = distance / stride * block + Math.min(distance % stride, block);
        return size == UNLIMITED ? count : Math.min(size, count);
    }

    /** Returns this axis with another size, which must keep it within what a dataset can have. */
    Axis withSize(long count) {
        if (start + Math.ceil((double) count / block - 1) * stride + block >= 0x1p58) {
            throw new DamagedDataException("damaged HDF5 selection: it reaches beyond index 2^58");
        }
        return new Axis(start, stride, block, count);
    }
}
