package io.openpmd4j.hdf5.internal.filter;

import io.openpmd4j.data.Box;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.array.Runs;
import io.openpmd4j.internal.codec.BloscHeader;
import io.openpmd4j.internal.codec.Codecs;
import io.openpmd4j.internal.codec.Decoder;
import io.openpmd4j.internal.memory.PooledBuffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Filter 32026. A chunk is a Blosc 2 frame that holds one Blosc chunk. The header is MessagePack with numbers of fixed
 * width, so its fields have fixed places.
 *
 * <pre>
 * frame   header  Blosc chunk  index: a Blosc chunk with the first one's place, or a mark for zeros or NaN  trailer
 * header  2: "b2frame"  11: size:i32  30: raw size:i64  39: size of the chunks:i64  48: element size:i32
 *         92: layers:u16, each with a name and the place of its content
 * b2nd    the layer of an array: version  rank  shape:i64[]  chunk shape:i32[]  block shape:i32[], each after a tag
 * </pre>
 *
 * The chunk of an array holds its blocks one after the other, all of full size.
 */
final class Blosc2Frame implements Decoder {
    private static final int ZEROS = 0x81;
    private static final int NAN = 0x82;

    /** Padding that makes a chunk more than this many times as large is taken for damage. */
    private static final int MAX_PADDING = 256;

    @Override
    public void decode(ByteBuffer encoded, ByteBuffer raw) {
        ByteBuffer frame = encoded.slice();
        encoded.position(encoded.limit());
        if (!text(frame, 2, 7).equals("b2frame")) {
            throw damaged("does not start with 'b2frame'");
        }
        ByteBuffer array = arrayLayer(frame);
        if (array.hasRemaining()) {
            decodeArray(frame, array, raw);
        } else {
            long size = part(frame, 30, 8).getLong();
            if (size < 0 || size > raw.remaining()) {
                throw damaged("expands to " + size + " bytes; expected " + raw.remaining());
            }
            decodeChunk(frame, raw.slice(raw.position(), (int) size));
            raw.position(raw.position() + (int) size);
        }
    }

    /** Returns the content of the layer b2nd, or no bytes. */
    private static ByteBuffer arrayLayer(ByteBuffer frame) {
        long at = 94;
        for (int left = part(frame, 92, 2).getChar(); left > 0; left--) {
            int nameBytes = part(frame, at, 1).get() & 0x1f;
            if (text(frame, at + 1, nameBytes).equals("b2nd")) {
                long place = part(frame, at + nameBytes + 2, 4).getInt();
                return part(frame, place + 5, part(frame, place + 1, 4).getInt());
            }
            at += nameBytes + 6;
        }
        return ByteBuffer.allocate(0);
    }

    private static void decodeArray(ByteBuffer frame, ByteBuffer layer, ByteBuffer raw) {
        int rank = part(layer, 2, 1).get() & 0xf;
        // The bytes of an element are one more axis.
        long[] shape = new long[rank + 1];
        long[] block = new long[rank + 1];
        long[] blocks = new long[rank + 1];
        shape[rank] = block[rank] = part(frame, 48, 4).getInt();
        double size = 1;
        double padded = 1;
        for (int axis = 0; axis <= rank; axis++) {
            if (axis < rank) {
                shape[axis] = part(layer, 5 + 9L * axis, 8).getLong();
                block[axis] = part(layer, 7 + 14L * rank + 5L * axis, 4).getInt();
                if (part(layer, 6 + 9L * rank + 5L * axis, 4).getInt() != shape[axis]) {
                    throw new UnsupportedFeatureException("a Blosc2 frame with several chunks is not supported");
                }
            }
            if (shape[axis] < 1 || block[axis] < 1) {
                throw damaged("has an axis of " + shape[axis] + " in blocks of " + block[axis]);
            }
            blocks[axis] = (shape[axis] - 1) / block[axis] + 1;
            size *= (double) shape[axis];
            padded *= (double) (blocks[axis] * block[axis]);
        }
        if (size > raw.remaining() || padded > Math.min(MAX_PADDING * size, 2 * size + (64 << 20))) {
            throw damaged("has the shape " + Arrays.toString(shape) + " in blocks of " + Arrays.toString(block)
                    + ", for a chunk of " + raw.remaining() + " bytes");
        }
        try (PooledBuffer stored = PooledBuffer.heap((int) Math.min(padded, Integer.MAX_VALUE - 8))) {
            decodeChunk(frame, stored.buffer().slice());
            int at = 0;
            for (Box place : Box.whole(blocks).split(1)) {
                long[] offset = new long[rank + 1];
                Arrays.setAll(offset, axis -> place.offset(axis) * block[axis]);
                Box box = Box.of(offset, block);
                for (Runs runs = new Runs(box.intersection(Box.whole(shape)), box, Box.whole(shape)); runs.next(); ) {
                    int to = raw.position() + (int) runs.second();
                    raw.put(to, stored.buffer(), at + (int) runs.first(), (int) runs.length());
                }
                at += (int) box.count();
            }
        }
        raw.position(raw.position() + (int) size);
    }

    /** Fills a buffer with the frame's one chunk. */
    private static void decodeChunk(ByteBuffer frame, ByteBuffer out) {
        long start = part(frame, 11, 4).getInt();
        ByteBuffer index = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        decodeBlosc(frame, start + part(frame, 39, 8).getLong(), index);
        long place = index.getLong(0);
        int mark = (int) (place >>> 56);
        int elementBytes = part(frame, 48, 4).getInt();
        if (place >= 0) {
            decodeBlosc(frame, start + place, out);
        } else if (mark == ZEROS || (mark == NAN && (elementBytes == 4 || elementBytes == 8))) {
            long nan = elementBytes == 4 ? Float.floatToIntBits(Float.NaN) : Double.doubleToLongBits(Double.NaN);
            for (int i = 0; i < out.limit(); i++) {
                out.put(i, mark == ZEROS ? 0 : (byte) (nan >> (8 * (i % elementBytes))));
            }
        } else {
            throw new UnsupportedFeatureException("a Blosc2 frame marks its chunk as uninitialized, or is damaged");
        }
    }

    private static void decodeBlosc(ByteBuffer frame, long at, ByteBuffer out) {
        int size = BloscHeader.read(part(frame, at, BloscHeader.BYTES)).storedSize();
        Codecs.blosc().decode(part(frame, at, size), out);
        if (out.hasRemaining()) {
            throw damaged("has a chunk that is " + out.remaining() + " bytes short");
        }
    }

    private static String text(ByteBuffer frame, long at, int length) {
        return StandardCharsets.ISO_8859_1.decode(part(frame, at, length)).toString();
    }

    private static ByteBuffer part(ByteBuffer bytes, long at, int length) {
        if (at < 0 || length < 0 || at > bytes.limit() - length) {
            throw damaged("is cut short");
        }
        return bytes.slice((int) at, length);
    }

    private static DamagedDataException damaged(String what) {
        return new DamagedDataException("a Blosc2 frame " + what);
    }
}
