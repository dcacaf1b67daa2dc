package io.openpmd4j.internal.codec;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.MisuseException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;

/** One or more bzip2 streams. The level is the block size, in units of 100 kB. */
final class Bzip2Codec extends ArrayCodec {
    private final int level;

    private Bzip2Codec(int level) {
        this.level = level;
    }

    static ArrayCodec of(int level) {
        // Asks the library, so that its absence shows here and not at the first chunk.
        int smallest = BZip2CompressorOutputStream.chooseBlockSize(1);
        return new Bzip2Codec(Math.max(smallest, level));
    }

    @Override
    public int maxEncodedSize(int rawSize) {
        return arraySize((long) rawSize + rawSize / 50 + 1024);
    }

    @Override
    int encode(byte[] in, int from, int length, byte[] out, int to, int room) {
        if (level > BZip2CompressorOutputStream.MAX_BLOCKSIZE) {
            throw new MisuseException("bzip2 has the levels 1 to 9, not " + level);
        }
        ByteBuffer target = ByteBuffer.wrap(out, to, room);
        OutputStream sink = new OutputStream() {
            @Override
            public void write(int value) {
                target.put((byte) value);
            }

            @Override
            public void write(byte[] bytes, int offset, int count) {
                target.put(bytes, offset, count);
            }
        };
        // The compressor allocates several times its block size, however little it is given.
        int blockSize = Math.min(level, BZip2CompressorOutputStream.chooseBlockSize(Math.max(1, 2L * length)));
        try (OutputStream stream = new BZip2CompressorOutputStream(sink, blockSize)) {
            stream.write(in, from, length);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return target.position() - to;
    }

    @Override
    int decode(byte[] in, int from, int length, byte[] out, int to, int room) {
        int produced;
        boolean more;
        try (InputStream stream = new BZip2CompressorInputStream(new ByteArrayInputStream(in, from, length), true)) {
            produced = stream.readNBytes(out, to, room);
            more = stream.read() >= 0;
        } catch (IOException | IndexOutOfBoundsException e) {
            throw new DamagedDataException("invalid bzip2 data: " + e.getMessage(), e);
        }
        if (more) {
            throw tooLong("bzip2", room);
        }
        return produced;
    }
}
