package io.openpmd4j.hdf5.internal.filter;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.codec.Decoder;
import java.nio.ByteBuffer;

/**
 * Filter 32000, which h5py brings: a bare LZF stream. jhdf's decoder allocates whatever size the file states, and
 * returns a stream that happens to have that size without decoding it.
 *
 * <pre>
 * literals:    000nnnnn  byte[n + 1]
 * match:       nnnddddd  dddddddd             repeats n + 2 bytes from d + 1 bytes back
 * long match:  111ddddd  nnnnnnnn  dddddddd   repeats n + 9 bytes
 * </pre>
 */
final class Lzf implements Decoder {
    private static final int LONG_MATCH = 7;

    @Override
    public int maxEncodedSize(int rawSize) {
        // The filter is skipped for a chunk that it does not shrink.
        return rawSize;
    }

    @Override
    public void decode(ByteBuffer encoded, ByteBuffer raw) {
        byte[] in = encoded.array();
        byte[] out = raw.array();
        int inEnd = encoded.arrayOffset() + encoded.limit();
        int outStart = raw.arrayOffset() + raw.position();
        int outEnd = raw.arrayOffset() + raw.limit();
        int to = outStart;
        for (int at = encoded.arrayOffset() + encoded.position(); at < inEnd; ) {
            int control = in[at] & 0xff;
            int match = control >> 5;
            int itemBytes = match == 0 ? control + 2 : match == LONG_MATCH ? 3 : 2;
            if (itemBytes > inEnd - at) {
                throw new DamagedDataException("LZF data is cut short");
            }
            int length = match == 0 ? control + 1 : match + 2 + (match == LONG_MATCH ? in[at + 1] & 0xff : 0);
            if (length > outEnd - to) {
                throw new DamagedDataException("LZF data expands to more than " + raw.remaining() + " bytes");
            }
            if (match == 0) {
                System.arraycopy(in, at + 1, out, to, length);
            } else {
                int from = to - 1 - ((control & 0x1f) << 8 | (in[at + itemBytes - 1] & 0xff));
                if (from < outStart) {
                    throw new DamagedDataException("LZF data refers to bytes before its start");
                }
                // Byte by byte, because a match may repeat bytes that it has just produced.
                for (int i = 0; i < length; i++) {
                    out[to + i] = out[from + i];
                }
            }
            at += itemBytes;
            to += length;
        }
        encoded.position(encoded.limit());
        raw.position(to - raw.arrayOffset());
    }
}
