package io.openpmd4j.hdf5.internal.filter;

import com.ning.compress.lzf.LZFException;
import com.ning.compress.lzf.impl.VanillaChunkDecoder;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.codec.Codec;
import java.nio.ByteBuffer;

/** Filter 32000, which h5py brings: a bare LZF stream. */
final class Lzf implements Codec {
    @Override
    public int maxEncodedSize(int rawSize) {
        // The filter is skipped for a chunk that it does not shrink.
        return rawSize;
    }

    @Override
    public void encode(ByteBuffer raw, ByteBuffer encoded) {
        throw new UnsupportedFeatureException("LZF can only be read");
    }

    @Override
    public void decode(ByteBuffer encoded, ByteBuffer raw) {
        byte[] stream = new byte[encoded.remaining()];
        encoded.get(stream);
        long size = decodedSize(stream);
        if (size == 0 || size > raw.remaining()) {
            throw new DamagedDataException("LZF data expands to " + size + " bytes; expected " + raw.remaining());
        }
        byte[] decoded = new byte[(int) size];
        try {
            // The library's default decoder uses Unsafe, of which newer JDKs warn.
            new VanillaChunkDecoder().decodeChunk(stream, 0, stream.length, decoded, 0, decoded.length);
            raw.put(decoded);
        } catch (LZFException e) {
            throw new DamagedDataException("LZF data is invalid", e);
        }
    }

    /**
     * The decoder must be told the size, and trusts the stream. The top three bits of an item are 0 for literals, or else
     * the length of a match, whose distance is in the other five bits and the item's last byte.
     */
    private static long decodedSize(byte[] stream) {
        long size = 0;
        for (int at = 0; at < stream.length; ) {
            int control = stream[at] & 0xff;
            int match = control >> 5;
            int itemBytes = match == 0 ? control + 2 : match == 7 ? 3 : 2;
            if (itemBytes > stream.length - at) {
                throw new DamagedDataException("LZF data is cut short");
            }
            if (match > 0 && ((control & 0x1f) << 8 | (stream[at + itemBytes - 1] & 0xff)) >= size) {
                throw new DamagedDataException("LZF data refers to bytes before its start");
            }
            size += match == 0 ? control + 1 : match + 2 + (match == 7 ? stream[at + 1] & 0xff : 0);
            at += itemBytes;
        }
        return size;
    }
}
