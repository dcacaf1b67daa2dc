package io.openpmd4j.zarr.internal.array;

import io.openpmd4j.data.DataType;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.codec.Codec;
import io.openpmd4j.internal.codec.CodecChain;
import io.openpmd4j.zarr.internal.document.Json;
import io.openpmd4j.zarr.internal.document.Members;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a chunk became bytes: its axes were reordered, its elements were laid out either flat or as a shard, and the bytes
 * then passed through codecs.
 *
 * @param axes the order after all transpositions, those of enclosing shards included
 * @param byteOrder of the elements, if they are flat
 * @param names those of the codecs
 * @param checked whether one of the codecs verifies a checksum
 */
record CodecPipeline(
        AxisOrder axes,
        ByteOrder byteOrder,
        @Nullable Sharding sharding,
        CodecChain codecs,
        List<String> names,
        boolean checked) {
    private static final int MAX_CODECS = 16;

    /** Parses the member {@code codecs} of a Zarr 3 array, or of a shard's configuration. */
    static CodecPipeline ofV3(List<?> entries, ChunkSpec chunks) {
        checkCount(entries.size());
        AxisOrder axes = chunks.axes();
        ByteOrder byteOrder = null;
        Sharding sharding = null;
        Members delta = null;
        List<Codec> codecs = new ArrayList<>();
        List<String> names = new ArrayList<>();
        boolean checked = false;
        for (Object entry : entries) {
            Members codec = Members.ofExtension(entry, "a codec");
            String name = codec.text("name");
            Members configuration = codec.object("configuration");
            boolean hadBytes = byteOrder != null;
            boolean takesBytes = false;
            if (delta != null && !hadBytes && !name.equals("bytes")) {
                throw new UnsupportedFeatureException(
                        "the Zarr codec 'delta' is supported only right before bytes, not before " + Json.quote(name));
            }
            switch (name) {
                case "transpose" -> axes = axes.transposed(configuration);
                case "numcodecs.delta" -> {
                    delta = configuration;
                    names.add(name);
                }
                case "bytes" -> {
                    // Differences may be stored in a narrower type than the array's.
                    int elementBytes = delta == null
                            ? chunks.type().size()
                            : DeltaCodec.of(delta, null).stored().type().size();
                    byteOrder = byteOrder(configuration, elementBytes);
                    if (delta != null) {
                        codecs.add(DeltaCodec.of(delta, byteOrder));
                    }
                }
                case "vlen-utf8", "vlen-bytes" -> {
                    if (chunks.type() != DataType.STRING) {
                        throw new DamagedDataException("the codec " + name + " is for strings, not " + chunks.type());
                    }
                    byteOrder = ByteOrder.LITTLE_ENDIAN;
                }
                case "sharding_indexed" -> {
                    sharding = Sharding.of(configuration, chunks.withAxes(axes));
                    byteOrder = ByteOrder.LITTLE_ENDIAN;
                }
                default -> {
                    codecs.add(ByteCodecs.ofV3(codec, chunks.withAxes(axes)));
                    names.add(name);
                    checked |= ByteCodecs.hasChecksum(name, configuration);
                    takesBytes = true;
                }
            }
            if (takesBytes != hadBytes) {
                throw new DamagedDataException("the codec " + Json.quote(name) + " is out of place: transpositions come"
                        + " first, then either bytes or sharding_indexed, then compressors and checksums");
            }
        }
        if (byteOrder == null) {
            throw new DamagedDataException("the list of codecs has neither bytes nor sharding_indexed");
        }
        return new CodecPipeline(axes, byteOrder, sharding, new CodecChain(codecs), names, checked);
    }

    /** Parses the members of a Zarr 2 array, whose {@code dtype} is valid. */
    static CodecPipeline ofV2(Members metadata, ChunkSpec chunks) {
        List<Object> entries = new ArrayList<>(metadata.list("filters"));
        if (metadata.text("dtype").equals("|O")) {
            // This filter has told the type, and is undone with the strings.
            entries.remove(0);
        }
        // The member may be null, but get() refuses a missing one: compressed bytes could then be read as elements.
        if (metadata.find("compressor") != null || !metadata.asMap().containsKey("compressor")) {
            entries.add(metadata.get("compressor"));
        }
        checkCount(entries.size());
        // This member is required too, and get() throws if it is missing.
        metadata.get("order");
        AxisOrder axes = AxisOrder.of(chunks.shape().length, metadata.choice("order", "C", "F"));
        List<Codec> codecs = new ArrayList<>();
        List<String> names = new ArrayList<>();
        boolean checked = false;
        for (Object entry : entries) {
            Members codec = Members.of(entry, "a compressor or filter");
            codecs.add(ByteCodecs.ofV2(codec, chunks.withAxes(axes)));
            names.add(codec.text("id"));
            checked |= ByteCodecs.hasChecksum(codec.text("id"), codec);
        }
        return new CodecPipeline(
                axes,
                metadata.text("dtype").startsWith(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN,
                null,
                new CodecChain(codecs),
                names,
                checked);
    }

    boolean hasChecksums() {
        return checked || (sharding != null && sharding.inner().hasChecksums());
    }

    private static ByteOrder byteOrder(Members configuration, int elementBytes) {
        if (elementBytes > 1) {
            // Only elements of one byte may go without a byte order, and get() throws if it is missing.
            configuration.get("endian");
        }
        return configuration.choice("endian", "little", "big") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    }

    private static void checkCount(int codecs) {
        if (codecs > MAX_CODECS) {
            throw new UnsupportedFeatureException("the array has " + codecs + " codecs; the limit is " + MAX_CODECS);
        }
    }
}
