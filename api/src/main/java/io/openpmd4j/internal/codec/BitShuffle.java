package io.openpmd4j.internal.codec;

import io.openpmd4j.internal.memory.PooledBuffer;

/**
 * The bit shuffle of Blosc and of HDF5's filter 32008, for one block: row 8j + b holds bit b of byte j of every element,
 * the first element in the lowest bit. It covers the element count rounded down to a multiple of 8, and later bytes stay
 * as they are. Source and target must not overlap.
 */
public final class BitShuffle {
    private BitShuffle() {}

    public static void shuffle(byte[] in, int from, byte[] out, int to, int length, int elementBytes) {
        int rowBytes = length / elementBytes / 8;
        int covered = rowBytes * 8 * elementBytes;
        try (PooledBuffer scratch = PooledBuffer.heap(covered)) {
            byte[] planes = scratch.buffer().array();
            ByteShuffle.shuffle(in, from, planes, 0, covered, elementBytes);
            for (int plane = 0; plane < covered; plane += 8 * rowBytes) {
                for (int i = 0; i < rowBytes; i++) {
                    long bits = transpose(LittleEndian.getLong(planes, plane + 8 * i));
                    for (int bit = 0; bit < 8; bit++) {
                        out[to + plane + bit * rowBytes + i] = (byte) (bits >>> (8 * bit));
                    }
                }
            }
        }
        System.arraycopy(in, from + covered, out, to + covered, length - covered);
    }

    public static void unshuffle(byte[] in, int from, byte[] out, int to, int length, int elementBytes) {
        int rowBytes = length / elementBytes / 8;
        int covered = rowBytes * 8 * elementBytes;
        try (PooledBuffer scratch = PooledBuffer.heap(covered)) {
            byte[] planes = scratch.buffer().array();
            for (int plane = 0; plane < covered; plane += 8 * rowBytes) {
                // Gathering one byte from each of a plane's 8 rows is a byte unshuffle.
                ByteShuffle.unshuffle(in, from + plane, planes, plane, 8 * rowBytes, 8);
            }
            for (int at = 0; at < covered; at += 8) {
                LittleEndian.putLong(planes, at, transpose(LittleEndian.getLong(planes, at)));
            }
            ByteShuffle.unshuffle(planes, 0, out, to, covered, elementBytes);
        }
        System.arraycopy(in, from + covered, out, to + covered, length - covered);
    }

    /** Transposes a square of 8 by 8 bits. */
    private static long transpose(long square) {
        return swap(swap(swap(square, 0x00aa00aa00aa00aaL, 7), 0x0000cccc0000ccccL, 14), 0x00000000f0f0f0f0L, 28);
    }

    /** Swaps the bits of {@code mask} with those that lie {@code distance} higher. */
    private static long swap(long bits, long mask, int distance) {
        long differing = (bits ^ (bits >>> distance)) & mask;
        return bits ^ differing ^ (differing << distance);
    }
}
