package io.openpmd4j.internal.codec;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.internal.memory.PooledBuffer;
import java.nio.ByteBuffer;
import java.util.List;

/** Codecs in the order of encoding; decoding undoes them from last to first. With none, bytes are copied. */
public final class CodecChain implements Codec {
    /** Another encoder may be more wasteful than ours, as with a file name in a gzip header. */
    private static final int FOREIGN_SLACK_BYTES = 4096;

    private final List<Codec> codecs;

    public CodecChain(List<? extends Codec> codecs) {
        this.codecs = List.copyOf(codecs);
    }

    public static CodecChain of(Codec... codecs) {
        return new CodecChain(List.of(codecs));
    }

    public boolean isEmpty() {
        return codecs.isEmpty();
    }

    @Override
    public int maxEncodedSize(int rawSize) {
        return maxSizeAfter(codecs.size(), rawSize);
    }

    private int maxSizeAfter(int stages, int rawSize) {
        int size = rawSize;
        for (int i = 0; i < stages; i++) {
            size = codecs.get(i).maxEncodedSize(size);
        }
        return size;
    }

    @Override
    public void encode(ByteBuffer raw, ByteBuffer encoded) {
        if (codecs.isEmpty()) {
            encoded.put(raw);
        } else {
            encodeFrom(0, raw, encoded);
        }
    }

    private void encodeFrom(int stage, ByteBuffer in, ByteBuffer encoded) {
        Codec codec = codecs.get(stage);
        if (stage == codecs.size() - 1) {
            codec.encode(in, encoded);
            return;
        }
        if (stage == codecs.size() - 2 && codecs.get(stage + 1) instanceof TrailingChecksum checksum) {
            int start = encoded.position();
            codec.encode(in, encoded);
            checksum.append(encoded, start);
            return;
        }
        try (PooledBuffer between = PooledBuffer.heap(codec.maxEncodedSize(in.remaining()))) {
            codec.encode(in, between.buffer());
            encodeFrom(stage + 1, between.buffer().flip(), encoded);
        }
    }

    @Override
    public void decode(ByteBuffer encoded, ByteBuffer raw) {
        if (!codecs.isEmpty()) {
            decodeFrom(codecs.size() - 1, encoded, raw);
        } else if (encoded.remaining() > raw.remaining()) {
            throw new DamagedDataException("chunk has " + encoded.remaining() + " bytes; expected " + raw.remaining());
        } else {
            raw.put(encoded);
        }
    }

    private void decodeFrom(int stage, ByteBuffer in, ByteBuffer raw) {
        Codec codec = codecs.get(stage);
        if (stage == 0) {
            codec.decode(in, raw);
            return;
        }
        if (codec instanceof TrailingChecksum checksum) {
            decodeFrom(stage - 1, checksum.verified(in), raw);
            return;
        }
        int room = ArrayCodec.arraySize((long) maxSizeAfter(stage, raw.remaining()) + FOREIGN_SLACK_BYTES);
        try (PooledBuffer between = PooledBuffer.heap(room)) {
            codec.decode(in, between.buffer());
            decodeFrom(stage - 1, between.buffer().flip(), raw);
        }
    }
}
