package io.openpmd4j.hdf5.internal.filter;

import io.openpmd4j.internal.codec.Codec;
import io.openpmd4j.internal.codec.Codecs;
import java.nio.ByteBuffer;

/** Filter 32004: a {@link BlockStream} of LZ4 blocks, in which a block that LZ4 does not shrink is stored uncompressed. */
final class Lz4Blocks implements Codec {
    private static final int DEFAULT_BLOCK_BYTES = 1 << 30;

    private final Codec lz4 = Codecs.lz4Block();
    private final int blockBytes;

    Lz4Blocks(int blockBytes) {
        this.blockBytes = blockBytes > 0 ? blockBytes : DEFAULT_BLOCK_BYTES;
    }

    @Override
    public int maxEncodedSize(int rawSize) {
        // No stored block exceeds its raw size. But each is first compressed in place, which can need more room.
        int largest = Math.min(blockBytes, rawSize);
        long framing = BlockStream.HEADER_BYTES + Integer.BYTES * (rawSize / blockBytes + 1L);
        return (int) Math.min(Integer.MAX_VALUE, framing + rawSize - largest + lz4.maxEncodedSize(largest));
    }

    @Override
    public void encode(ByteBuffer raw, ByteBuffer encoded) {
        ByteBuffer out = encoded.slice();
        out.putLong(raw.remaining()).putInt(Math.min(blockBytes, raw.remaining()));
        while (raw.hasRemaining()) {
            int size = Math.min(blockBytes, raw.remaining());
            int start = out.position() + Integer.BYTES;
            lz4.encode(raw.slice(raw.position(), size), out.position(start));
            if (out.position() - start >= size) {
                out.position(start).put(raw.slice(raw.position(), size));
            }
            out.putInt(start - Integer.BYTES, out.position() - start);
            raw.position(raw.position() + size);
        }
        encoded.position(encoded.position() + out.position());
    }

    @Override
    public void decode(ByteBuffer encoded, ByteBuffer raw) {
        var stream = new BlockStream(encoded, raw.remaining(), "LZ4");
        for (int left = stream.decodedBytes(); left > 0; ) {
            int size = Math.min(stream.blockBytes(), left);
            ByteBuffer block = stream.nextBlock();
            ByteBuffer target = raw.slice(raw.position(), size);
            if (block.remaining() == size) {
                target.put(block);
            } else {
                stream.decode(lz4, block, target);
            }
            raw.position(raw.position() + size);
            left -= size;
        }
    }
}
