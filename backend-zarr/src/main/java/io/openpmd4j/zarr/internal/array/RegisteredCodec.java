package io.openpmd4j.zarr.internal.array;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import dev.zarr.zarrjava.ZarrException;
import dev.zarr.zarrjava.core.ArrayMetadata.CoreArrayMetadata;
import dev.zarr.zarrjava.core.DataType;
import dev.zarr.zarrjava.core.codec.BytesBytesCodec;
import io.openpmd4j.data.Box;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.codec.Codec;
import io.openpmd4j.zarr.internal.document.Json;
import io.openpmd4j.zarr.internal.document.Members;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * Decodes with a codec that the program has added to a {@code CodecRegistry} of Zarr-Java.
 *
 * <p>Only this class uses Zarr-Java, and it is loaded only for a codec name that we do not know. It touches nothing that
 * needs {@code ucar.ma2}, so it works beside any version of netCDF-Java, and without one.
 */
final class RegisteredCodec implements Codec {
    private static final int HEADER_BYTES = 64 << 10;

    private final String label;
    private final Class<?> type;
    private final byte[] entry;
    private final ObjectMapper mapper;
    private final CoreArrayMetadata metadata;
    private final long chunkBytes;

    /** A codec need not be thread-safe, so each call of {@link #decode} has an instance to itself. */
    private final Queue<BytesBytesCodec> idle = new ConcurrentLinkedQueue<>();

    private RegisteredCodec(int zarrFormat, NamedType registered, Members entry, ChunkSpec chunks) {
        this.label = "the codec " + Json.quote(registered.getName()) + " that is registered with Zarr-Java";
        this.type = registered.getType();
        if (!BytesBytesCodec.class.isAssignableFrom(type)) {
            throw new UnsupportedFeatureException(label + " is not supported: only a BytesBytesCodec can be used");
        }
        this.entry = Json.toBytes(entry.asMap()).array();
        this.metadata = describe(zarrFormat, chunks);
        this.chunkBytes = Box.whole(chunks.shape()).count() * chunks.type().size();
        this.mapper = zarrFormat == 3
                ? dev.zarr.zarrjava.v3.Node.makeObjectMapper()
                : dev.zarr.zarrjava.v2.Node.makeObjectMapper();
        // Jackson would take setCoreArrayMetadata for a property, and load ucar.ma2 to inspect its type.
        mapper.configOverride(CoreArrayMetadata.class).setIsIgnoredType(true);
        idle.add(instantiate());
    }

    /**
     * Returns the decoder for a name in the registry of one version of Zarr; null if it has none.
     *
     * @param entry the codec's whole JSON object, with its name
     */
    static @Nullable Codec find(int zarrFormat, String name, Members entry, ChunkSpec chunks) {
        NamedType[] registry = zarrFormat == 3
                ? dev.zarr.zarrjava.v3.codec.CodecRegistry.getNamedTypes()
                : dev.zarr.zarrjava.v2.codec.CodecRegistry.getNamedTypes();
        for (NamedType registered : registry) {
            if (name.equals(registered.getName())) {
                return new RegisteredCodec(zarrFormat, registered, entry, chunks);
            }
        }
        return null;
    }

    /** Few codecs tell a bound, so each may add the size of a chunk, and a header. */
    @Override
    public int maxEncodedSize(int rawSize) {
        return (int) Math.min(Integer.MAX_VALUE - 8, rawSize + chunkBytes + HEADER_BYTES);
    }

    @Override
    public void encode(ByteBuffer raw, ByteBuffer encoded) {
        throw new UnsupportedFeatureException(label + " serves for reading only");
    }

    @Override
    public void decode(ByteBuffer encoded, ByteBuffer raw) {
        BytesBytesCodec codec = idle.poll();
        if (codec == null) {
            codec = instantiate();
        }
        // Codecs written for Zarr-Java, its own among them, take the whole array behind a buffer for their input.
        byte[] input = new byte[encoded.remaining()];
        encoded.get(input);
        ByteBuffer decoded;
        try {
            decoded = codec.decode(ByteBuffer.wrap(input));
        } catch (LinkageError | OutOfMemoryError e) {
            throw new UnsupportedFeatureException(label + " cannot run: " + Json.quote(e), e);
        } catch (Exception | AssertionError e) {
            throw new DamagedDataException(label + " failed: " + Json.quote(e), e);
        }
        if (decoded == null) {
            throw new DamagedDataException(label + " returned null");
        }
        if (decoded.remaining() > raw.remaining()) {
            throw new DamagedDataException(
                    label + " gives " + decoded.remaining() + " bytes; expected at most " + raw.remaining());
        }
        raw.put(decoded.duplicate());
        idle.add(codec);
    }

    /** Takes the steps that Zarr-Java takes when it opens an array. */
    private BytesBytesCodec instantiate() {
        try {
            Object codec = mapper.readValue(entry, type);
            if (metadata.dataType instanceof dev.zarr.zarrjava.v2.DataType) {
                codec = ((dev.zarr.zarrjava.v2.codec.Codec) codec).evolveFromCoreArrayMetadata(metadata);
            }
            BytesBytesCodec ready = (BytesBytesCodec) codec;
            ready.setCoreArrayMetadata(metadata);
            return ready;
        } catch (IOException | ZarrException | RuntimeException | LinkageError | AssertionError e) {
            throw new UnsupportedFeatureException(
                    label + " cannot be set up for this array: " + Json.quote(String.valueOf(e.getMessage())), e);
        }
    }

    /** A codec may depend on any of these facts, so a type that Zarr-Java lacks is refused and not replaced. */
    private CoreArrayMetadata describe(int zarrFormat, ChunkSpec chunks) {
        ByteBuffer fill = ByteBuffer.wrap(chunks.fill()).order(ByteOrder.LITTLE_ENDIAN);
        Object fillValue = switch (chunks.type()) {
            case BOOL -> fill.get() != 0;
            case INT8, UINT8 -> fill.get();
            case INT16, UINT16 -> fill.getShort();
            case INT32, UINT32 -> fill.getInt();
            case INT64, UINT64 -> fill.getLong();
            case FLOAT32 -> fill.getFloat();
            case FLOAT64 -> fill.getDouble();
            default ->
                throw new UnsupportedFeatureException(
                        label + " cannot decode " + chunks.type() + ": Zarr-Java has no such type");
        };
        // valueOf would inspect the methods of these enums, and so load ucar.ma2.
        Enum<?>[] types =
                zarrFormat == 3 ? dev.zarr.zarrjava.v3.DataType.values() : dev.zarr.zarrjava.v2.DataType.values();
        Enum<?> elementType = Arrays.stream(types)
                .filter(candidate -> candidate.name().equals(chunks.type().name()))
                .findFirst()
                .orElseThrow();
        return new CoreArrayMetadata(
                chunks.axes().toStoredAxes(chunks.outerShape()),
                Arrays.stream(chunks.axes().toStoredAxes(chunks.shape()))
                        .mapToInt(Math::toIntExact)
                        .toArray(),
                (DataType) elementType,
                fillValue);
    }
}
