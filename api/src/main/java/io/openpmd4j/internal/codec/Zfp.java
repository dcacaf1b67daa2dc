package io.openpmd4j.internal.codec;

import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/**
 * Decodes a bare zfp stream into little-endian elements; checked against zfp 1.0.1. No library for the JVM does.
 * {@link ZfpBlock} describes the bits.
 */
public final class Zfp implements Decoder {
    private static final int MAX_AXES = 4;
    private static final long MAGIC = 'z' | 'f' << 8 | 'p' << 16;
    private static final int VERSION = 5;

    /** Room for a block's flags, its exponent and its number of planes. */
    private static final int BLOCK_HEAD_BITS = 32;

    /** In the order of their codes in a header. */
    private static final List<DataType> TYPES =
            List.of(DataType.INT32, DataType.INT64, DataType.FLOAT32, DataType.FLOAT64);

    private final DataType type;
    private final long[] extents;
    private final ZfpMode mode;

    /** Takes 1 to 4 extents, that of the fastest axis first. */
    public Zfp(DataType type, long[] extents, ZfpMode mode) {
        if (!TYPES.contains(type) || extents.length < 1 || extents.length > MAX_AXES) {
            throw new DamagedDataException("zfp data cannot have " + extents.length + " axes of " + type);
        }
        this.type = type;
        this.extents = extents.clone();
        this.mode = mode;
    }

    /**
     * Returns the decoder that a full header describes.
     *
     * <pre>"zfp"  version:8  type:2  axes less one:2  extents less one:48 in all  {@link ZfpMode}      sizes in bits</pre>
     */
    public static Zfp ofHeader(ByteBuffer header) {
        ZfpBits in = new ZfpBits(header);
        if (in.read(24) != MAGIC) {
            throw new DamagedDataException("a zfp header does not start with 'zfp'");
        }
        long version = in.read(8);
        if (version != VERSION) {
            throw new UnsupportedFeatureException("zfp data has version " + version + "; only 5 is known");
        }
        DataType type = TYPES.get((int) in.read(2));
        long[] extents = new long[(int) in.read(2) + 1];
        Arrays.setAll(extents, axis -> in.read(48 / extents.length) + 1);
        return new Zfp(type, extents, ZfpMode.read(in));
    }

    /** Blocks are padded to four values along each axis, so a thin array may grow many times over. */
    @Override
    public int maxEncodedSize(int rawSize) {
        double bytes = type.size();
        double blocks = 1;
        for (long extent : extents) {
            bytes *= (double) extent;
            blocks *= Math.ceil((double) extent / 4);
        }
        int allPlanes = BLOCK_HEAD_BITS + ((Byte.SIZE * type.size() + 1) << (2 * extents.length));
        int blockBits = Math.max(mode.minBits(), allPlanes);
        return bytes > rawSize ? rawSize : (int) (blocks * blockBits / Byte.SIZE + Long.BYTES);
    }

    @Override
    public void decode(ByteBuffer encoded, ByteBuffer raw) {
        int[] shape = {1, 1, 1, 1};
        int bytes = type.size();
        for (int axis = 0; axis < extents.length; axis++) {
            if (extents[axis] < 1 || extents[axis] > raw.remaining() / bytes) {
                throw ArrayCodec.tooLong("zfp", raw.remaining());
            }
            shape[axis] = (int) extents[axis];
            bytes *= shape[axis];
        }
        ZfpBits in = new ZfpBits(encoded);
        ZfpBlock block = new ZfpBlock(in, mode, type, extents.length);
        ByteBuffer out = raw.slice().order(ByteOrder.LITTLE_ENDIAN);
        int[] corner = new int[MAX_AXES];
        do {
            block.next();
            scatter(block.values, corner, shape, out);
        } while (advance(corner, shape));
        // There is no checksum, but damage or a wrong shape seldom ends within the last word.
        if (in.remaining() >= Long.SIZE) {
            throw new DamagedDataException("zfp data has " + in.remaining() / 8 + " bytes after its last block");
        }
        encoded.position(encoded.limit());
        raw.position(raw.position() + bytes);
    }

    private static boolean advance(int[] corner, int[] shape) {
        for (int axis = 0; axis < MAX_AXES; axis++) {
            corner[axis] += 4;
            if (corner[axis] < shape[axis]) {
                return true;
            }
            corner[axis] = 0;
        }
        return false;
    }

    /** Copies the rows of a block, without the padding that reaches over the array's edges. */
    private void scatter(long[] values, int[] corner, int[] shape, ByteBuffer out) {
        int length = Math.min(4, shape[0] - corner[0]);
        for (int row = 0; row < values.length / 4; row++) {
            int y = corner[1] + (row & 3);
            int z = corner[2] + (row >> 2 & 3);
            int w = corner[3] + (row >> 4);
            if (y < shape[1] && z < shape[2] && w < shape[3]) {
                int first = ((w * shape[2] + z) * shape[1] + y) * shape[0] + corner[0];
                for (int i = 0; i < length; i++) {
                    if (type.size() == Integer.BYTES) {
                        out.putInt((first + i) * Integer.BYTES, (int) values[4 * row + i]);
                    } else {
                        out.putLong((first + i) * Long.BYTES, values[4 * row + i]);
                    }
                }
            }
        }
    }
}
