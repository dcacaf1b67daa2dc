package io.openpmd4j.cli.fuzz;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.codec.BloscHeader;
import io.openpmd4j.internal.codec.Codecs;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Jazzer's target for Blosc. An input is one chunk. */
public final class BloscTarget {
    private static final int MAX_ROOM = 1 << 16;
    private static final int MARGIN = 32;

    private BloscTarget() {}

    /** What a chunk decodes to must not depend on the bytes around it, or on what the buffer held before. */
    public static void fuzzerTestOneInput(byte[] chunk) {
        if (!Arrays.equals(decode(chunk, (byte) 0), decode(chunk, (byte) -1))) {
            throw new AssertionError("the result depends on bytes that are not the chunk's");
        }
    }

    /** Returns the decoded bytes, or null if the chunk is refused. */
    private static byte[] decode(byte[] chunk, byte filler) {
        byte[] in = filled(chunk.length, filler);
        System.arraycopy(chunk, 0, in, MARGIN, chunk.length);
        ByteBuffer encoded = ByteBuffer.wrap(in, MARGIN, chunk.length);
        try {
            int room = Math.min(BloscHeader.read(encoded).rawSize(), MAX_ROOM);
            byte[] out = filled(room, filler);
            Codecs.blosc().decode(encoded, ByteBuffer.wrap(out, MARGIN, room));
            for (int i = 0; i < MARGIN; i++) {
                if (out[i] != filler || out[MARGIN + room + i] != filler) {
                    throw new AssertionError("the decoder writes outside its room");
                }
            }
            return Arrays.copyOfRange(out, MARGIN, MARGIN + room);
        } catch (DamagedDataException | UnsupportedFeatureException e) {
            return null;
        }
    }

    private static byte[] filled(int length, byte filler) {
        byte[] bytes = new byte[length + 2 * MARGIN];
        Arrays.fill(bytes, filler);
        return bytes;
    }
}
