package io.openpmd4j.internal.codec;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** A deflate stream: bare (RFC 1951), or with zlib's header and checksum (RFC 1950). Bytes after its end are ignored. */
final class DeflateCodec extends ArrayCodec {
    private static final Contexts ZLIB = new Contexts();
    private static final Contexts BARE = new Contexts();

    private static final class Contexts {
        final Pool<Inflater> inflaters = new Pool<>();
        final List<Pool<Deflater>> deflatersByLevel = new ArrayList<>();

        Contexts() {
            for (int level = 0; level <= Deflater.BEST_COMPRESSION; level++) {
                deflatersByLevel.add(new Pool<>());
            }
        }
    }

    /** How far one stream reached in the input and in the output. */
    record Inflated(int consumed, int produced) {}

    private final int level;
    private final boolean bare;
    private final Contexts contexts;

    DeflateCodec(int level, boolean bare) {
        this.level = level == Deflater.DEFAULT_COMPRESSION ? 6 : level;
        this.bare = bare;
        this.contexts = bare ? BARE : ZLIB;
    }

    @Override
    public int maxEncodedSize(int rawSize) {
        // Some JDKs link zlib-ng, whose fastest level may spend nine bits on a byte.
        return arraySize((long) rawSize + rawSize / 7 + 64);
    }

    @Override
    int encode(byte[] in, int from, int length, byte[] out, int to, int room) {
        if (level < 0 || level > Deflater.BEST_COMPRESSION) {
            throw new MisuseException("deflate has the levels 0 to 9, not " + level);
        }
        Pool<Deflater> pool = contexts.deflatersByLevel.get(level);
        Deflater pooled = pool.take();
        Deflater deflater = pooled != null ? pooled : new Deflater(level, bare);
        try {
            deflater.setInput(in, from, length);
            deflater.finish();
            int produced = 0;
            while (!deflater.finished()) {
                if (produced == room) {
                    throw new IllegalArgumentException("no room to deflate " + length + " bytes into " + room);
                }
                produced += deflater.deflate(out, to + produced, room - produced);
            }
            return produced;
        } finally {
            deflater.reset();
            if (!pool.offer(deflater)) {
                deflater.end();
            }
        }
    }

    @Override
    int decode(byte[] in, int from, int length, byte[] out, int to, int room) {
        return inflate(in, from, length, out, to, room).produced();
    }

    Inflated inflate(byte[] in, int from, int length, byte[] out, int to, int room) {
        Inflater pooled = contexts.inflaters.take();
        Inflater inflater = pooled != null ? pooled : new Inflater(bare);
        try {
            inflater.setInput(in, from, length);
            int produced = 0;
            while (!inflater.finished()) {
                int step = produced < room
                        ? inflater.inflate(out, to + produced, room - produced)
                        : inflater.inflate(new byte[1]);
                if (step > room - produced) {
                    throw tooLong("deflate", room);
                }
                if (step == 0 && !inflater.finished()) {
                    throw new DamagedDataException(
                            inflater.needsDictionary()
                                    ? "deflate data asks for a preset dictionary"
                                    : "deflate data breaks off after " + length + " bytes");
                }
                produced += step;
            }
            return new Inflated(length - inflater.getRemaining(), produced);
        } catch (DataFormatException e) {
            throw new DamagedDataException("invalid deflate data: " + e.getMessage(), e);
        } finally {
            inflater.reset();
            if (!contexts.inflaters.offer(inflater)) {
                inflater.end();
            }
        }
    }
}
