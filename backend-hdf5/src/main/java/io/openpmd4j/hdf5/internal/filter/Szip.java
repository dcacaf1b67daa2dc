package io.openpmd4j.hdf5.internal.filter;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.codec.Codecs;
import io.openpmd4j.internal.codec.Decoder;
import io.openpmd4j.internal.memory.PooledBuffer;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Filter 4: the Rice coding of CCSDS 121.0, checked against libaec. No library for the JVM decodes it.
 *
 * <pre>
 * client values  options  samples in a block  bits in a sample  samples in a line
 * chunk          decodedSize:u32  lines, each of whole blocks, with no padding between them
 * block          code  [the line's first sample, if the others are differences]  samples
 * code           0 0: a run of blocks of zeros   0 1: pairs in unary   k + 1: unary above k plain bits   all ones: plain
 * </pre>
 *
 * Elements of 32 or 64 bits are shuffled, and their bytes are the samples.
 */
final class Szip implements Decoder {
    private static final int BIG_ENDIAN = 16;
    private static final int DIFFERENCES = 32;
    private static final int MAX_BLOCK = 64;
    private static final int MAX_LINE_BLOCKS = 4096;

    /** A run of zeros does not pass a multiple of this many blocks. */
    private static final int SEGMENT = 64;

    private static final int TO_THE_SEGMENTS_END = 4;

    private final int options;
    private final int blockSize;
    private final int lineSize;
    private final int shuffledBytes;
    private final int bits;

    Szip(int[] clientValues) {
        Filters.requireValues(clientValues, 4, "szip");
        options = clientValues[0];
        blockSize = clientValues[1];
        lineSize = clientValues[3];
        shuffledBytes = clientValues[2] == 32 || clientValues[2] == 64 ? clientValues[2] / 8 : 0;
        bits = shuffledBytes > 0 ? 8 : clientValues[2];
        boolean validBlocks = blockSize >= 2 && blockSize <= MAX_BLOCK && blockSize % 2 == 0;
        if (!validBlocks || lineSize < 1 || lineSize > MAX_LINE_BLOCKS * blockSize || bits < 1 || bits > 32) {
            throw Filters.invalidValues(clientValues, "szip");
        }
    }

    @Override
    public void decode(ByteBuffer encoded, ByteBuffer raw) {
        PackedBits in = new PackedBits(encoded, "szip");
        long size = Integer.toUnsignedLong(Integer.reverseBytes((int) in.read(Integer.SIZE)));
        if (size > raw.remaining()) {
            throw new DamagedDataException("szip data expands to " + size + " bytes; expected " + raw.remaining());
        }
        if (shuffledBytes == 0) {
            decodeSamples(in, (int) size, raw);
            return;
        }
        try (PooledBuffer shuffled = PooledBuffer.heap((int) size)) {
            decodeSamples(in, (int) size, shuffled.buffer());
            Codecs.shuffle(shuffledBytes).decode(shuffled.buffer().flip(), raw);
        }
    }

    private void decodeSamples(PackedBits in, int size, ByteBuffer out) {
        int sampleBytes = bits > 16 ? 4 : bits > 8 ? 2 : 1;
        long[] line = new long[(lineSize + blockSize - 1) / blockSize * blockSize];
        for (int left = size / sampleBytes; left > 0; left -= lineSize) {
            int count = Math.min(left, lineSize);
            for (int at = 0; at < count; ) {
                at = readBlocks(in, line, at);
            }
            if ((options & DIFFERENCES) != 0) {
                sumDifferences(line, count);
            }
            for (int i = 0; i < count; i++) {
                PackedBits.put(out, line[i], sampleBytes, (options & BIG_ENDIAN) != 0);
            }
        }
    }

    /** Reads one block, or one run of them, and returns where it ends in the line. */
    private int readBlocks(PackedBits in, long[] line, int start) {
        int codeBits = bits > 16 ? 5 : bits > 8 ? 4 : 3;
        int code = (int) in.read(codeBits);
        boolean pairs = code == 0 && in.read(1) == 1;
        int first = start;
        if (start == 0 && (options & DIFFERENCES) != 0) {
            line[first++] = in.read(bits);
        }
        int end = start + blockSize;
        if (pairs) {
            readPairs(in, line, start, first);
        } else if (code == 0) {
            end = endOfZeros(in.readUnary(), start, line.length);
            Arrays.fill(line, first, end, 0);
        } else if (code == (1 << codeBits) - 1) {
            for (int i = first; i < end; i++) {
                line[i] = in.read(bits);
            }
        } else {
            for (int i = first; i < end; i++) {
                line[i] = in.readUnary() << (code - 1);
            }
            for (int i = first; i < end; i++) {
                line[i] |= in.read(code - 1);
            }
        }
        return end;
    }

    /** The pairs are numbered along the diagonals of equal sums. */
    private void readPairs(PackedBits in, long[] line, int start, int first) {
        for (int i = start; i < start + blockSize; i += 2) {
            long second = in.readUnary();
            long sum = 0;
            while (second > sum) {
                second -= ++sum;
            }
            line[i] = i < first ? line[i] : sum - second;
            line[i + 1] = second;
        }
    }

    private int endOfZeros(long run, int start, int length) {
        int segment = SEGMENT * blockSize;
        if (run == TO_THE_SEGMENTS_END) {
            return Math.min(length, (start / segment + 1) * segment);
        }
        long end = start + blockSize * (run < TO_THE_SEGMENTS_END ? run + 1 : run);
        if (end > length) {
            throw new DamagedDataException("szip data has a run of zeros that passes the end of its line");
        }
        return (int) end;
    }

    /** Codes count 0, -1, 1, -2 and so on while both signs stay within a sample's range, and then go on in the one that does. */
    private void sumDifferences(long[] line, int count) {
        long highest = (1L << bits) - 1;
        for (int i = 1; i < count; i++) {
            long last = line[i - 1];
            long code = line[i];
            if (code <= 2 * Math.min(last, highest - last)) {
                line[i] = last + (code % 2 == 0 ? code / 2 : -(code + 1) / 2);
            } else {
                line[i] = last < highest - last ? code : highest - code;
            }
        }
    }
}
