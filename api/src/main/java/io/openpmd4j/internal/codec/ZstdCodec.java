package io.openpmd4j.internal.codec;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import com.github.luben.zstd.util.Native;
import io.openpmd4j.error.DamagedDataException;

/** Zstandard frames (RFC 8878). Writes one frame that states its content size; reads any number, with or without. */
final class ZstdCodec extends ArrayCodec {
    private static final Pool<ZstdCompressCtx> COMPRESSORS = new Pool<>();
    private static final Pool<ZstdDecompressCtx> DECOMPRESSORS = new Pool<>();

    private final int level;
    private final boolean checksum;

    private ZstdCodec(int level, boolean checksum) {
        this.checksum = checksum;
        this.level = level;
    }

    static ArrayCodec of(int level, boolean checksum) {
        Native.load();
        return new ZstdCodec(level, checksum);
    }

    @Override
    public int maxEncodedSize(int rawSize) {
        return arraySize(Zstd.compressBound(rawSize));
    }

    @Override
    int encode(byte[] in, int from, int length, byte[] out, int to, int room) {
        ZstdCompressCtx pooled = COMPRESSORS.take();
        ZstdCompressCtx context = pooled != null ? pooled : new ZstdCompressCtx();
        try {
            return context.setLevel(level).setChecksum(checksum).compressByteArray(out, to, room, in, from, length);
        } finally {
            if (!COMPRESSORS.offer(context)) {
                context.close();
            }
        }
    }

    @Override
    int decode(byte[] in, int from, int length, byte[] out, int to, int room) {
        if (length == 0) {
            throw new DamagedDataException("zstd data is empty; expected a frame");
        }
        ZstdDecompressCtx pooled = DECOMPRESSORS.take();
        ZstdDecompressCtx context = pooled != null ? pooled : new ZstdDecompressCtx();
        try {
            return context.decompressByteArray(out, to, room, in, from, length);
        } catch (ZstdException e) {
            throw e.getErrorCode() == Zstd.errDstSizeTooSmall()
                    ? tooLong("zstd", room)
                    : new DamagedDataException("invalid zstd data: " + e.getMessage(), e);
        } finally {
            if (!DECOMPRESSORS.offer(context)) {
                context.close();
            }
        }
    }
}
