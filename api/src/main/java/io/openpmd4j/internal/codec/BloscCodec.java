package io.openpmd4j.internal.codec;

import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.memory.PooledBuffer;
import io.openpmd4j.options.Compression;
import org.jspecify.annotations.Nullable;

/** Writes Blosc 1 chunks, which c-blosc and c-blosc2 both read. {@link BloscDecoder} describes the bytes. */
final class BloscCodec extends ArrayCodec {
    /** A block and its shuffled copy fit a core's second-level cache. */
    private static final int BLOCK_BYTES = 256 << 10;

    private static final int MIN_COMPRESSED_BYTES = 128;
    private static final int MAX_ELEMENT_BYTES = 255;

    private final @Nullable ArrayCodec compressor;
    private final int flags;
    private final int elementBytes;

    BloscCodec(Compression compression, int elementBytes) {
        this.elementBytes = elementBytes < 1 || elementBytes > MAX_ELEMENT_BYTES ? 1 : elementBytes;
        int id = switch (compression.algorithm()) {
            case NONE -> BloscHeader.BLOSCLZ;
            case LZ4 -> BloscHeader.LZ4;
            case DEFLATE -> BloscHeader.ZLIB;
            case ZSTD -> BloscHeader.ZSTD;
            case BZIP2 -> throw new UnsupportedFeatureException("Blosc has no bzip2; use deflate, zstd or lz4");
        };
        compressor = switch (id) {
            case BloscHeader.LZ4 -> OptionalCodecs.lz4(compression.level());
            case BloscHeader.ZLIB -> new DeflateCodec(compression.level(), false);
            case BloscHeader.ZSTD -> OptionalCodecs.zstd(compression.level());
            default -> null;
        };
        flags = id << BloscHeader.COMPRESSOR_SHIFT | (compression.shuffle() ? BloscHeader.BYTE_SHUFFLE : 0);
    }

    @Override
    public int maxEncodedSize(int rawSize) {
        // Encoding stops after the first block that passes the raw size; the slack holds what that block adds.
        int block = Math.min(rawSize, BLOCK_BYTES);
        return arraySize((long) rawSize + block + block / 4 + 1024);
    }

    @Override
    int encode(byte[] in, int from, int length, byte[] out, int to, int room) {
        int blockSize = Math.min(length, BLOCK_BYTES);
        blockSize = blockSize > elementBytes ? blockSize - blockSize % elementBytes : Math.max(1, blockSize);
        boolean split = (flags & BloscHeader.BYTE_SHUFFLE) != 0 && BloscHeader.canSplit(blockSize, elementBytes);
        BloscHeader header = header(split ? flags : flags | BloscHeader.UNSPLIT, length, blockSize, 0);
        int uncompressed = BloscHeader.BYTES + length;
        int stored = compressor == null || length < MIN_COMPRESSED_BYTES
                ? uncompressed
                : encodeBlocks(compressor, header, in, from, out, to, room);
        if (stored < uncompressed) {
            header(header.flags(), length, blockSize, stored).write(out, to);
            return stored;
        }
        header(header.flags() | BloscHeader.UNCOMPRESSED, length, blockSize, uncompressed)
                .write(out, to);
        System.arraycopy(in, from, out, to + BloscHeader.BYTES, length);
        return uncompressed;
    }

    private BloscHeader header(int chunkFlags, int rawSize, int blockSize, int storedSize) {
        return new BloscHeader(BloscHeader.BLOSC1_VERSION, chunkFlags, elementBytes, rawSize, blockSize, storedSize);
    }

    /** Returns the stored size, and gives up once that is no smaller than the uncompressed chunk. */
    private int encodeBlocks(ArrayCodec codec, BloscHeader header, byte[] in, int from, byte[] out, int to, int room) {
        int blockSize = header.blockSize();
        int blocks = (header.rawSize() - 1) / blockSize + 1;
        boolean shuffle = header.has(BloscHeader.BYTE_SHUFFLE) && elementBytes > 1;
        int at = BloscHeader.BYTES + 4 * blocks;
        try (PooledBuffer scratch = PooledBuffer.heap(shuffle ? blockSize : 0)) {
            byte[] source = shuffle ? scratch.buffer().array() : in;
            for (int block = 0; block < blocks && at < BloscHeader.BYTES + header.rawSize(); block++) {
                LittleEndian.putInt(out, to + BloscHeader.BYTES + 4 * block, at);
                int size = Math.min(blockSize, header.rawSize() - block * blockSize);
                int first = shuffle ? 0 : from + block * blockSize;
                if (shuffle) {
                    ByteShuffle.shuffle(in, from + block * blockSize, source, 0, size, elementBytes);
                }
                int streamSize = header.has(BloscHeader.UNSPLIT) || size < blockSize ? size : size / elementBytes;
                for (int stream = first; stream < first + size; stream += streamSize) {
                    int stored = codec.encode(source, stream, streamSize, out, to + at + 4, room - at - 4);
                    if (stored >= streamSize) {
                        stored = streamSize;
                        System.arraycopy(source, stream, out, to + at + 4, streamSize);
                    }
                    LittleEndian.putInt(out, to + at, stored);
                    at += 4 + stored;
                }
            }
        }
        return at;
    }

    @Override
    int decode(byte[] in, int from, int length, byte[] out, int to, int room) {
        return BloscDecoder.decode(in, from, length, out, to, room);
    }
}
