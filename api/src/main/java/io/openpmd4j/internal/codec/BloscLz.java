package io.openpmd4j.internal.codec;

import io.openpmd4j.error.DamagedDataException;

/**
 * Decodes blosclz, Blosc's own LZ77 format, for which there is no Java library. Each item starts with a control byte c.
 *
 * <pre>
 * c &lt; 32     c + 1 literal bytes; the first item is always of this kind, and its top three bits are ignored
 * otherwise  a match of (c &gt;&gt; 5) + 2 bytes; if c &gt;&gt; 5 is 7, bytes are added up to the first that is not 255;
 *            it starts d + 1 bytes back, with d = (c &amp; 31) * 256 + the next byte, plus a big-endian u16 if that is 8191
 * </pre>
 */
final class BloscLz {
    private static final int FAR = 8191;

    private final byte[] in;
    private final int end;
    private int at;

    private BloscLz(byte[] in, int from, int length) {
        this.in = in;
        this.at = from;
        this.end = from + length;
    }

    /** Returns the number of bytes produced. */
    static int decode(byte[] in, int from, int length, byte[] out, int to, int room) {
        return new BloscLz(in, from, length).decodeInto(out, to, room);
    }

    private int decodeInto(byte[] out, int to, int room) {
        int produced = 0;
        while (at < end) {
            int control = produced == 0 ? next() & 31 : next();
            long count = control < 32 ? control + 1 : matchLength(control);
            if (count > room - produced) {
                throw ArrayCodec.tooLong("blosclz", room);
            }
            if (control < 32) {
                System.arraycopy(in, take((int) count), out, to + produced, (int) count);
            } else {
                int distance = matchDistance(control);
                if (distance > produced) {
                    throw new DamagedDataException(
                            "blosclz data refers " + distance + " bytes back, but only " + produced + " are decoded");
                }
                repeat(out, to + produced, distance, (int) count);
            }
            produced += (int) count;
        }
        return produced;
    }

    private long matchLength(int control) {
        long length = (control >> 5) + 2L;
        if (control >> 5 == 7) {
            int more;
            do {
                more = next();
                length += more;
            } while (more == 255);
        }
        return length;
    }

    private int matchDistance(int control) {
        int distance = (control & 31) << 8 | next();
        return 1 + (distance == FAR ? FAR + (next() << 8 | next()) : distance);
    }

    /** A match may overlap its own output, so each copy takes only what is there already. */
    private static void repeat(byte[] out, int to, int distance, int count) {
        int done = 0;
        while (done < count) {
            int step = Math.min(distance + done, count - done);
            System.arraycopy(out, to - distance, out, to + done, step);
            done += step;
        }
    }

    private int next() {
        return in[take(1)] & 0xff;
    }

    private int take(int count) {
        if (count > end - at) {
            throw new DamagedDataException("blosclz data breaks off inside an item");
        }
        at += count;
        return at - count;
    }
}
