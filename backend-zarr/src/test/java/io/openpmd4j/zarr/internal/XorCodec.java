package io.openpmd4j.zarr.internal;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.zarr.zarrjava.core.ArrayMetadata.CoreArrayMetadata;
import dev.zarr.zarrjava.core.codec.BytesBytesCodec;
import dev.zarr.zarrjava.v3.codec.Codec;
import java.nio.ByteBuffer;

/**
 * A codec as a user of Zarr-Java would write it. Its output depends on its configuration, on the element type and on
 * the chunk shape. It takes the whole array behind its input, and it is not thread-safe.
 */
public final class XorCodec extends BytesBytesCodec implements Codec {
    public final Configuration configuration;
    private int position;

    /** What the store says of the codec. */
    public record Configuration(int key) {}

    @JsonCreator(mode = JsonCreator.Mode.PROPERTIES)
    public XorCodec(@JsonProperty(value = "configuration", required = true) Configuration configuration) {
        this.configuration = configuration;
    }

    @Override
    public long computeEncodedSize(long inputBytes, CoreArrayMetadata metadata) {
        return inputBytes;
    }

    /** Zarr-Java encodes the chunks of a shard on several threads. */
    @Override
    public synchronized ByteBuffer encode(ByteBuffer bytes) {
        return decode(bytes);
    }

    @Override
    public ByteBuffer decode(ByteBuffer bytes) {
        byte[] result = bytes.array().clone();
        int rowBytes = arrayMetadata.chunkShape[arrayMetadata.ndim() - 1] * arrayMetadata.dataType.getByteCount();
        for (position = 0; position < result.length; position++) {
            result[position] ^= (byte) (configuration.key() + position % rowBytes);
        }
        return ByteBuffer.wrap(result);
    }
}
