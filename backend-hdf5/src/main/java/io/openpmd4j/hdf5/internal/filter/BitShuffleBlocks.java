package io.openpmd4j.hdf5.internal.filter;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.codec.BitShuffle;
import io.openpmd4j.internal.codec.Codec;
import io.openpmd4j.internal.codec.Codecs;
import io.openpmd4j.internal.codec.Decoder;
import io.openpmd4j.internal.memory.PooledBuffer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Filter 32008: blocks of a multiple of 8 elements with their bits shuffled, then up to 7 elements as they are. With a
 * compressor the blocks form a {@link BlockStream}.
 *
 * <pre>client values: major  minor  elementSize  [blockElements]  [compressor: 0 none, 2 LZ4, 3 zstd]</pre>
 */
final class BitShuffleBlocks implements Decoder {
    private static final String NAME = "bitshuffle";
    private static final int DEFAULT_BLOCK_BYTES = 8192;
    private static final int MIN_DEFAULT_BLOCK_ELEMENTS = 128;

    private final int elementBytes;
    private final int blockElements;
    private final @Nullable Codec compressor;

    BitShuffleBlocks(int[] clientValues) {
        int[] values = Arrays.copyOf(clientValues, 5);
        elementBytes = Filters.elementBytes(values[2], NAME);
        blockElements = values[3];
        compressor = switch (values[4]) {
            case 0 -> null;
            case 2 -> Codecs.lz4Block();
            case 3 -> Codecs.zstd(1);
            default ->
                throw new UnsupportedFeatureException("bitshuffle with compressor " + values[4] + " is not supported");
        };
    }

    @Override
    public int maxEncodedSize(int rawSize) {
        // The worst case is a block of 8 bytes, which the size before it and the compressor's framing nearly triple.
        return compressor == null
                ? rawSize
                : (int) Math.min(Integer.MAX_VALUE, BlockStream.HEADER_BYTES + 3L * rawSize);
    }

    @Override
    public void decode(ByteBuffer encoded, ByteBuffer raw) {
        if (compressor != null) {
            decompress(new BlockStream(encoded, raw.remaining(), NAME), compressor, raw);
            return;
        }
        if (encoded.remaining() > raw.remaining()) {
            throw new DamagedDataException(
                    "bitshuffle data has " + encoded.remaining() + " bytes; expected " + raw.remaining());
        }
        long blockBytes = blockBytes(blockElements);
        while (encoded.hasRemaining()) {
            unshuffle(encoded, (int) Math.min(blockBytes, encoded.remaining()), raw);
        }
    }

    private void decompress(BlockStream stream, Codec codec, ByteBuffer raw) {
        long blockBytes = blockBytes(stream.blockBytes() / elementBytes);
        int tail = (int) (stream.decodedBytes() % (8L * elementBytes));
        int left = stream.decodedBytes() - tail;
        try (PooledBuffer block = PooledBuffer.heap((int) Math.min(blockBytes, left))) {
            while (left > 0) {
                int size = (int) Math.min(blockBytes, left);
                stream.decode(codec, stream.nextBlock(), block.buffer().clear().limit(size));
                unshuffle(block.buffer().flip(), size, raw);
                left -= size;
            }
        }
        raw.put(stream.take(tail));
    }

    private long blockBytes(int elements) {
        if (elements < 0 || elements % 8 != 0) {
            throw new DamagedDataException("a bitshuffle block has " + elements + " elements, not a multiple of 8");
        }
        int usual = Math.max(MIN_DEFAULT_BLOCK_ELEMENTS, DEFAULT_BLOCK_BYTES / elementBytes / 8 * 8);
        return (long) (elements == 0 ? usual : elements) * elementBytes;
    }

    private void unshuffle(ByteBuffer in, int size, ByteBuffer raw) {
        BitShuffle.unshuffle(
                in.array(),
                in.arrayOffset() + in.position(),
                raw.array(),
                raw.arrayOffset() + raw.position(),
                size,
                elementBytes);
        in.position(in.position() + size);
        raw.position(raw.position() + size);
    }
}
