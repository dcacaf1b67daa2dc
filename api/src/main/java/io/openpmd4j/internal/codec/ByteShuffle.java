package io.openpmd4j.internal.codec;

import static io.openpmd4j.internal.codec.LittleEndian.getLong;
import static io.openpmd4j.internal.codec.LittleEndian.putLong;

/**
 * The shuffle of HDF5, Zarr and Blosc: plane j holds byte j of every element, and bytes after the last whole element
 * stay as they are. Eight elements are transposed at a time, in 64-bit words.
 */
final class ByteShuffle extends ArrayCodec {
    /** Wide elements take several passes, and a tile stays in the first-level cache between them. */
    private static final int TILE_ELEMENTS = 512;

    private static final long EVEN_BYTES = 0x00ff00ff00ff00ffL;
    private static final long EVEN_SHORTS = 0x0000ffff0000ffffL;
    private static final long EVEN_INTS = 0x00000000ffffffffL;

    private final int elementBytes;

    ByteShuffle(int elementBytes) {
        this.elementBytes = elementBytes;
    }

    @Override
    public int maxEncodedSize(int rawSize) {
        return rawSize;
    }

    @Override
    int encode(byte[] in, int from, int length, byte[] out, int to, int room) {
        shuffle(in, from, out, to, length, elementBytes);
        return length;
    }

    @Override
    int decode(byte[] in, int from, int length, byte[] out, int to, int room) {
        if (length > room) {
            throw tooLong("shuffled", room);
        }
        unshuffle(in, from, out, to, length, elementBytes);
        return length;
    }

    static void shuffle(byte[] in, int from, byte[] out, int to, int length, int size) {
        int count = size > 1 ? length / size : 0;
        int inWords = countInWords(count, size);
        for (int tile = 0; tile < inWords; tile += TILE_ELEMENTS) {
            int elements = Math.min(TILE_ELEMENTS, inWords - tile);
            if (size == 2) {
                shuffle2(in, from + 2 * tile, out, to + tile, count, elements);
            } else if (size == 4) {
                shuffle4(in, from + 4 * tile, out, to + tile, count, elements);
            } else {
                for (int plane = 0; plane < size; plane += 8) {
                    transpose8(
                            in,
                            from + tile * size + plane,
                            size,
                            8 * size,
                            out,
                            to + plane * count + tile,
                            count,
                            8,
                            elements);
                }
            }
        }
        for (int plane = 0; plane < size && inWords < count; plane++) {
            for (int i = inWords; i < count; i++) {
                out[to + plane * count + i] = in[from + i * size + plane];
            }
        }
        System.arraycopy(in, from + count * size, out, to + count * size, length - count * size);
    }

    static void unshuffle(byte[] in, int from, byte[] out, int to, int length, int size) {
        int count = size > 1 ? length / size : 0;
        int inWords = countInWords(count, size);
        for (int tile = 0; tile < inWords; tile += TILE_ELEMENTS) {
            int elements = Math.min(TILE_ELEMENTS, inWords - tile);
            if (size == 2) {
                unshuffle2(in, from + tile, count, out, to + 2 * tile, elements);
            } else if (size == 4) {
                unshuffle4(in, from + tile, count, out, to + 4 * tile, elements);
            } else {
                for (int plane = 0; plane < size; plane += 8) {
                    transpose8(
                            in,
                            from + plane * count + tile,
                            count,
                            8,
                            out,
                            to + tile * size + plane,
                            size,
                            8 * size,
                            elements);
                }
            }
        }
        for (int plane = 0; plane < size && inWords < count; plane++) {
            for (int i = inWords; i < count; i++) {
                out[to + i * size + plane] = in[from + plane * count + i];
            }
        }
        System.arraycopy(in, from + count * size, out, to + count * size, length - count * size);
    }

    private static int countInWords(int count, int size) {
        return size == 2 || size == 4 || size % 8 == 0 ? count & ~7 : 0;
    }

    private static void shuffle2(byte[] in, int from, byte[] out, int to, int planeBytes, int elements) {
        for (int i = 0; i < elements; i += 8) {
            long first = getLong(in, from + 2 * i);
            long second = getLong(in, from + 2 * i + 8);
            long a = evens(first, second, EVEN_INTS, 32);
            long b = odds(first, second, EVEN_INTS, 32);
            long c = evens(a, b, EVEN_SHORTS, 16);
            long d = odds(a, b, EVEN_SHORTS, 16);
            putLong(out, to + i, evens(c, d, EVEN_BYTES, 8));
            putLong(out, to + planeBytes + i, odds(c, d, EVEN_BYTES, 8));
        }
    }

    private static void unshuffle2(byte[] in, int from, int planeBytes, byte[] out, int to, int elements) {
        for (int i = 0; i < elements; i += 8) {
            long first = getLong(in, from + i);
            long second = getLong(in, from + planeBytes + i);
            long c = evens(first, second, EVEN_BYTES, 8);
            long d = odds(first, second, EVEN_BYTES, 8);
            long a = evens(c, d, EVEN_SHORTS, 16);
            long b = odds(c, d, EVEN_SHORTS, 16);
            putLong(out, to + 2 * i, evens(a, b, EVEN_INTS, 32));
            putLong(out, to + 2 * i + 8, odds(a, b, EVEN_INTS, 32));
        }
    }

    private static void shuffle4(byte[] in, int from, byte[] out, int to, int planeBytes, int elements) {
        for (int i = 0; i < elements; i += 8) {
            long w0 = getLong(in, from + 4 * i);
            long w1 = getLong(in, from + 4 * i + 8);
            long w2 = getLong(in, from + 4 * i + 16);
            long w3 = getLong(in, from + 4 * i + 24);
            long a0 = evens(w0, w2, EVEN_INTS, 32);
            long a1 = odds(w0, w2, EVEN_INTS, 32);
            long a2 = evens(w1, w3, EVEN_INTS, 32);
            long a3 = odds(w1, w3, EVEN_INTS, 32);
            putFourRows(a0, a1, a2, a3, out, to + i, planeBytes);
        }
    }

    private static void unshuffle4(byte[] in, int from, int planeBytes, byte[] out, int to, int elements) {
        for (int i = 0; i < elements; i += 8) {
            long p0 = getLong(in, from + i);
            long p1 = getLong(in, from + planeBytes + i);
            long p2 = getLong(in, from + 2 * planeBytes + i);
            long p3 = getLong(in, from + 3 * planeBytes + i);
            long b0 = evens(p0, p1, EVEN_BYTES, 8);
            long b1 = odds(p0, p1, EVEN_BYTES, 8);
            long b2 = evens(p2, p3, EVEN_BYTES, 8);
            long b3 = odds(p2, p3, EVEN_BYTES, 8);
            long a0 = evens(b0, b2, EVEN_SHORTS, 16);
            long a1 = evens(b1, b3, EVEN_SHORTS, 16);
            long a2 = odds(b0, b2, EVEN_SHORTS, 16);
            long a3 = odds(b1, b3, EVEN_SHORTS, 16);
            putLong(out, to + 4 * i, evens(a0, a1, EVEN_INTS, 32));
            putLong(out, to + 4 * i + 8, evens(a2, a3, EVEN_INTS, 32));
            putLong(out, to + 4 * i + 16, odds(a0, a1, EVEN_INTS, 32));
            putLong(out, to + 4 * i + 24, odds(a2, a3, EVEN_INTS, 32));
        }
    }

    /** Transposes squares of 8 by 8 bytes. On each side, {@code row} leads to the next row and {@code step} to the next square. */
    private static void transpose8(
            byte[] in, int from, int inRow, int inStep, byte[] out, int to, int outRow, int outStep, int elements) {
        for (int square = 0; square < elements / 8; square++) {
            int source = from + square * inStep;
            int target = to + square * outStep;
            long r0 = getLong(in, source);
            long r1 = getLong(in, source + inRow);
            long r2 = getLong(in, source + 2 * inRow);
            long r3 = getLong(in, source + 3 * inRow);
            long r4 = getLong(in, source + 4 * inRow);
            long r5 = getLong(in, source + 5 * inRow);
            long r6 = getLong(in, source + 6 * inRow);
            long r7 = getLong(in, source + 7 * inRow);
            putFourRows(
                    evens(r0, r4, EVEN_INTS, 32),
                    evens(r1, r5, EVEN_INTS, 32),
                    evens(r2, r6, EVEN_INTS, 32),
                    evens(r3, r7, EVEN_INTS, 32),
                    out,
                    target,
                    outRow);
            putFourRows(
                    odds(r0, r4, EVEN_INTS, 32),
                    odds(r1, r5, EVEN_INTS, 32),
                    odds(r2, r6, EVEN_INTS, 32),
                    odds(r3, r7, EVEN_INTS, 32),
                    out,
                    target + 4 * outRow,
                    outRow);
        }
    }

    /** Transposes the two squares of 4 by 4 bytes that lie side by side in four words. */
    private static void putFourRows(long a0, long a1, long a2, long a3, byte[] out, int to, int row) {
        long b0 = evens(a0, a2, EVEN_SHORTS, 16);
        long b1 = evens(a1, a3, EVEN_SHORTS, 16);
        long b2 = odds(a0, a2, EVEN_SHORTS, 16);
        long b3 = odds(a1, a3, EVEN_SHORTS, 16);
        putLong(out, to, evens(b0, b1, EVEN_BYTES, 8));
        putLong(out, to + row, odds(b0, b1, EVEN_BYTES, 8));
        putLong(out, to + 2 * row, evens(b2, b3, EVEN_BYTES, 8));
        putLong(out, to + 3 * row, odds(b2, b3, EVEN_BYTES, 8));
    }

    /** Interleaves the even fields of two words. */
    private static long evens(long a, long b, long evenFields, int fieldBits) {
        return (a & evenFields) | (b & evenFields) << fieldBits;
    }

    /** Interleaves the odd fields of two words. */
    private static long odds(long a, long b, long evenFields, int fieldBits) {
        return (a >>> fieldBits & evenFields) | (b & ~evenFields);
    }
}
