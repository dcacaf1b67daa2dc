package io.openpmd4j.zarr.internal.array;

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
 */
record CodecPipeline(
        AxisOrder axes, ByteOrder byteOrder, @Nullable Sharding sharding, CodecChain codecs) {
    private static final int MAX_CODECS = 16;

    /** Parses the member {@code codecs} of a Zarr 3 array, or of a shard's configuration. */
    static CodecPipeline ofV3(List<?> entries, AxisOrder outerAxes, int elementBytes) {
        checkCount(entries.size());
        AxisOrder axes = outerAxes;
        ByteOrder byteOrder = null;
        Sharding sharding = null;
        List<Codec> codecs = new ArrayList<>();
        for (Object entry : entries) {
            Members codec = Members.ofExtension(entry, "a codec");
            String name = codec.text("name");
            Members configuration = codec.object("configuration");
            boolean hadBytes = byteOrder != null;
            boolean takesBytes = false;
            switch (name) {
                case "transpose" -> axes = axes.transposed(configuration);
                case "bytes" -> byteOrder = byteOrder(configuration, elementBytes);
                case "sharding_indexed" -> {
                    sharding = Sharding.of(configuration, axes, elementBytes);
                    byteOrder = ByteOrder.LITTLE_ENDIAN;
                }
                default -> {
                    codecs.add(ByteCodecs.ofV3(name, configuration));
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
        return new CodecPipeline(axes, byteOrder, sharding, new CodecChain(codecs));
    }

    /** Parses the members of a Zarr 2 array, whose {@code dtype} is valid. */
    static CodecPipeline ofV2(Members metadata, int rank) {
        List<Object> entries = new ArrayList<>(metadata.list("filters"));
        // Without the member, compressed bytes could pass for elements.
        if (metadata.find("compressor") != null || !metadata.asMap().containsKey("compressor")) {
            entries.add(metadata.get("compressor"));
        }
        checkCount(entries.size());
        List<Codec> codecs = new ArrayList<>();
        for (Object entry : entries) {
            Members codec = Members.of(entry, "a compressor or filter");
            codecs.add(ByteCodecs.ofV2(codec.text("id"), codec));
        }
        metadata.get("order");
        return new CodecPipeline(
                AxisOrder.of(rank, metadata.choice("order", "C", "F")),
                metadata.text("dtype").startsWith(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN,
                null,
                new CodecChain(codecs));
    }

    /** Returns the shape of the chunks at each level of sharding, the outermost first. */
    List<long[]> innerShapes() {
        List<long[]> shapes = new ArrayList<>();
        for (Sharding level = sharding; level != null; level = level.inner().sharding) {
            shapes.add(level.grid().chunkShape());
        }
        return shapes;
    }

    private static ByteOrder byteOrder(Members configuration, int elementBytes) {
        if (elementBytes > 1) {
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
