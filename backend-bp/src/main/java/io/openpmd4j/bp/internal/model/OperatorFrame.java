package io.openpmd4j.bp.internal.model;

import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.codec.BloscHeader;
import io.openpmd4j.internal.codec.Codec;
import io.openpmd4j.internal.codec.Codecs;
import io.openpmd4j.internal.format.NearestCompression;
import io.openpmd4j.options.Compression;
import java.nio.ByteBuffer;

/**
 * A compressed block.
 *
 * <pre>
 * operator:u8  version:u8  0:u16  rawSize:u64, and then
 * blosc   libraryVersion:u8[3]  0:u32  chunkCount:u32  chunks; with no chunks, the raw bytes
 * bzip2   batchCount:u64  (rawOffset, rawSize, offset, size):u32[4] for each batch  streams
 * null    the raw bytes
 * </pre>
 *
 * A {@link ZfpFrame} has no raw size.
 */
public final class OperatorFrame {
    /** The start of a frame that tells its compression. */
    public static final int DESCRIBING_BYTES = 40;

    private static final int BLOSC = 0;
    private static final int BZIP2 = 1;
    private static final int ZFP = 7;
    private static final int NULL = 127;
    private static final int BLOSC_CHUNKS_HEADER = 15;
    private static final int BLOSC_HEADER = 23;
    private static final int BZIP2_HEADER = 36;

    private final Codec codec;
    private final boolean bzip2;

    public OperatorFrame(Compression compression, DataType type) {
        bzip2 = compression.algorithm() == Compression.Algorithm.BZIP2;
        codec = bzip2 ? Codecs.bzip2(compression.level()) : Codecs.blosc(compression, type.size());
    }

    public int maxSize(int rawSize) {
        return BZIP2_HEADER + codec.maxEncodedSize(rawSize);
    }

    /** Writes the frame at the start of a little-endian buffer, and flips that. */
    public void encode(ByteBuffer raw, ByteBuffer frame) {
        int rawSize = raw.remaining();
        frame.put((byte) (bzip2 ? BZIP2 : BLOSC))
                .put((byte) 1)
                .putShort((short) 0)
                .putLong(rawSize);
        if (bzip2) {
            frame.putLong(1).putInt(0).putInt(rawSize).putInt(BZIP2_HEADER).putInt(0);
            codec.encode(raw, frame);
            frame.putInt(BZIP2_HEADER - 4, frame.position() - BZIP2_HEADER);
        } else {
            frame.put(new byte[] {2, 0, 0}).putInt(0).putInt(1);
            codec.encode(raw, frame);
        }
        frame.flip();
    }

    /**
     * Fills a heap buffer from its start to its limit.
     *
     * @param writerVersion as {@link Steps#writerVersion} gives it
     */
    public static void decode(Bytes frame, StoredBlock.Packing packing, int writerVersion, ByteBuffer raw) {
        if (packing == StoredBlock.Packing.HEADLESS_BLOSC) {
            decodeBlosc(frame, raw);
        } else {
            int operator = frame.u8(0);
            if (operator != BLOSC && operator != BZIP2 && operator != ZFP && operator != NULL) {
                throw unsupported(nameOf(operator));
            }
            if (frame.u8(1) != 1) {
                throw new UnsupportedFeatureException(
                        "an operator frame has version " + frame.u8(1) + "; only 1 is known");
            }
            if (operator != ZFP && frame.u64(4) != raw.remaining()) {
                throw wrongSize(frame.u64(4), raw);
            }
            switch (operator) {
                case BLOSC -> decodeBlosc(frame.from(BLOSC_CHUNKS_HEADER), raw);
                case BZIP2 -> decodeBzip2(frame, raw);
                case ZFP -> ZfpFrame.decode(frame.from(4), writerVersion, raw);
                default -> raw.put(frame.slice(12, raw.remaining()).buffer());
            }
        }
        if (raw.hasRemaining()) {
            throw wrongSize(raw.position(), raw);
        }
    }

    /** Returns the name of the operator that made a frame, of which the first byte is enough. */
    public static String nameOf(Bytes frame, StoredBlock.Packing packing) {
        return nameOf(packing == StoredBlock.Packing.HEADLESS_BLOSC ? BLOSC : frame.u8(0));
    }

    /** Returns the compression that is nearest to a frame's. Blosc does not store its level. */
    public static Compression compressionOf(Bytes frame, StoredBlock.Packing packing) {
        int operator = packing == StoredBlock.Packing.HEADLESS_BLOSC ? BLOSC : frame.u8(0);
        if (operator == BZIP2 && frame.length() >= DESCRIBING_BYTES && frame.u64(12) == 1) {
            // The stream starts with "BZh" and its level.
            return NearestCompression.ofStored("bzip2", frame.u8(BZIP2_HEADER + 3) - '0', true);
        } else if (operator != BLOSC) {
            return operator == NULL ? Compression.NONE : NearestCompression.ofStored("bzip2", 9, true);
        }
        Bytes body = packing == StoredBlock.Packing.HEADLESS_BLOSC ? frame : frame.from(BLOSC_CHUNKS_HEADER);
        boolean bareChunk = body.u32(0) != 0;
        if (!bareChunk && body.u32(4) == 0) {
            return Compression.NONE;
        }
        BloscHeader chunk = BloscHeader.read(
                body.from(bareChunk ? 0 : BLOSC_HEADER - BLOSC_CHUNKS_HEADER).buffer());
        return NearestCompression.ofStored(chunk.compressor(), 1, chunk.isShuffled());
    }

    public static UnsupportedFeatureException unsupported(String operator) {
        return new UnsupportedFeatureException("the data is compressed with the ADIOS2 operator " + operator
                + "; blosc, bzip2 and zfp are supported, so rewrite it with openpmd-pipe");
    }

    private static void decodeBlosc(Bytes body, ByteBuffer raw) {
        boolean bareChunk = body.u32(0) != 0;
        long chunks = bareChunk ? 1 : body.u32(4);
        long at = bareChunk ? 0 : BLOSC_HEADER - BLOSC_CHUNKS_HEADER;
        if (chunks == 0) {
            raw.put(body.slice(at, raw.remaining()).buffer());
        }
        for (long i = 0; i < chunks && raw.hasRemaining(); i++) {
            Bytes chunk = body.slice(at, body.u32(at + 12));
            Codecs.blosc(Compression.deflate(1), 1).decode(chunk.buffer(), raw);
            at += chunk.length();
        }
    }

    private static void decodeBzip2(Bytes frame, ByteBuffer raw) {
        int batches = frame.count(frame.u64(12), 16, "bzip2 batches");
        for (int i = 0; i < batches && raw.hasRemaining(); i++) {
            Bytes batch = frame.slice(20 + 16L * i, 16);
            Codecs.bzip2(9).decode(frame.slice(batch.u32(8), batch.u32(12)).buffer(), raw);
        }
    }

    private static String nameOf(int operator) {
        return switch (operator) {
            case BLOSC -> "blosc";
            case BZIP2 -> "bzip2";
            case NULL -> "null";
            case 2 -> "libpressio";
            case 3 -> "mgard";
            case 4 -> "png";
            case 6 -> "sz";
            case ZFP -> "zfp";
            case 11 -> "sz3";
            case 53 -> "plugin";
            default -> "number " + operator;
        };
    }

    private static DamagedDataException wrongSize(long found, ByteBuffer raw) {
        return new DamagedDataException(
                "a compressed block holds " + found + " bytes, but its region has " + raw.limit());
    }
}
