package io.openpmd4j.internal.codec;

import io.openpmd4j.error.DamagedDataException;
import java.util.zip.CRC32;

/**
 * One or more gzip members (RFC 1952). The JDK's gzip streams set up a context for each chunk, copy through a small
 * buffer and pass over a damaged later member in silence, so the framing is done here.
 *
 * <pre>1f 8b 08 flags:u8 time:u32 extra:u8 system:u8 [optional fields] deflate crc32:u32 size:u32</pre>
 */
final class GzipCodec extends ArrayCodec {
    private static final byte[] HEADER = {0x1f, (byte) 0x8b, 8, 0, 0, 0, 0, 0, 0, (byte) 0xff};
    private static final int TRAILER_BYTES = 8;
    private static final int HAS_HEADER_CRC = 2;
    private static final int HAS_EXTRA = 4;
    private static final int HAS_NAME = 8;
    private static final int HAS_COMMENT = 16;

    private final DeflateCodec deflate;

    GzipCodec(int level) {
        deflate = new DeflateCodec(level, true);
    }

    @Override
    public int maxEncodedSize(int rawSize) {
        return arraySize((long) deflate.maxEncodedSize(rawSize) + HEADER.length + TRAILER_BYTES);
    }

    @Override
    int encode(byte[] in, int from, int length, byte[] out, int to, int room) {
        System.arraycopy(HEADER, 0, out, to, HEADER.length);
        int at = to + HEADER.length;
        at += deflate.encode(in, from, length, out, at, room - HEADER.length - TRAILER_BYTES);
        LittleEndian.putInt(out, at, checksum(in, from, length));
        LittleEndian.putInt(out, at + 4, length);
        return at + TRAILER_BYTES - to;
    }

    @Override
    int decode(byte[] in, int from, int length, byte[] out, int to, int room) {
        int end = from + length;
        int at = from;
        int produced = 0;
        do {
            at = skipHeader(in, at, end);
            DeflateCodec.Inflated member = deflate.inflate(in, at, end - at, out, to + produced, room - produced);
            int trailer = at + member.consumed();
            at = skip(trailer, TRAILER_BYTES, end);
            if (LittleEndian.getInt(in, trailer) != checksum(out, to + produced, member.produced())
                    || LittleEndian.getInt(in, trailer + 4) != member.produced()) {
                throw new DamagedDataException("gzip data does not match its checksum and size");
            }
            produced += member.produced();
            // Members may be padded with zeros.
            while (at < end && in[at] == 0) {
                at++;
            }
        } while (at < end);
        return produced;
    }

    private static int skipHeader(byte[] in, int from, int end) {
        int at = skip(from, HEADER.length, end);
        if (in[from] != HEADER[0] || in[from + 1] != HEADER[1] || in[from + 2] != HEADER[2]) {
            throw new DamagedDataException("gzip data does not start with the bytes 1f 8b 08");
        }
        int flags = in[from + 3];
        if ((flags & HAS_EXTRA) != 0) {
            at = skip(at, 2, end);
            at = skip(at, (in[at - 2] & 0xff) | (in[at - 1] & 0xff) << 8, end);
        }
        for (int texts = Integer.bitCount(flags & (HAS_NAME | HAS_COMMENT)); texts > 0; texts--) {
            do {
                at = skip(at, 1, end);
            } while (in[at - 1] != 0);
        }
        return (flags & HAS_HEADER_CRC) != 0 ? skip(at, 2, end) : at;
    }

    private static int skip(int at, int count, int end) {
        if (count > end - at) {
            throw new DamagedDataException("gzip data breaks off inside a header or trailer");
        }
        return at + count;
    }

    private static int checksum(byte[] bytes, int from, int length) {
        CRC32 crc = new CRC32();
        crc.update(bytes, from, length);
        return (int) crc.getValue();
    }
}
