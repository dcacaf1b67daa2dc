package io.openpmd4j.internal.codec;

import io.openpmd4j.error.DamagedDataException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.snappy.SnappyCompressorInputStream;

/** Decodes Snappy's bare format, which Blosc 1 may hold. */
final class Snappy {
    /** How far back Snappy's own encoder refers. */
    private static final int WINDOW_BYTES = 1 << 16;

    private Snappy() {}

    /** Returns the number of bytes produced. */
    static int decode(byte[] in, int from, int length, byte[] out, int to, int room) {
        int window = Math.min(room, WINDOW_BYTES);
        try (InputStream stream = new SnappyCompressorInputStream(new ByteArrayInputStream(in, from, length), window)) {
            int produced = stream.readNBytes(out, to, room);
            if (stream.read() >= 0) {
                throw ArrayCodec.tooLong("snappy", room);
            }
            return produced;
        } catch (IOException | IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new DamagedDataException("invalid snappy data: " + e.getMessage(), e);
        }
    }
}
