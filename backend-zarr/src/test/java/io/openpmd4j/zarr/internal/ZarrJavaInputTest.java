package io.openpmd4j.zarr.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.zarr.zarrjava.ZarrException;
import dev.zarr.zarrjava.core.Attributes;
import dev.zarr.zarrjava.core.chunkkeyencoding.Separator;
import dev.zarr.zarrjava.v3.Array;
import dev.zarr.zarrjava.v3.DataType;
import dev.zarr.zarrjava.v3.Group;
import dev.zarr.zarrjava.v3.codec.CodecBuilder;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.internal.format.StoredGroup;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Zarr-Java writes seeded random arrays of all its types with all its codecs, and we read what it was given. */
class ZarrJavaInputTest {
    private static final int ROUNDS = 3;

    @TempDir
    Path directory;

    /** The steps apply from left to right. Those after {@code shard} are inside the shard. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "little",
                "big",
                "little gzip",
                "big zstd",
                "little zstd_checksum",
                "little crc32c",
                "little zstd crc32c",
                "little gzip zstd",
                "transpose little",
                "transpose transpose big gzip",
                "little blosc:blosclz:shuffle",
                "little blosc:lz4:bitshuffle",
                "big blosc:lz4hc:noshuffle",
                "little blosc:zlib:shuffle",
                "little blosc:zstd:bitshuffle crc32c",
                "shard:end little",
                "shard:start big zstd",
                "shard:end transpose little gzip crc32c",
                "shard:start little blosc:lz4:shuffle",
                "shard:end shard:start little zstd",
                "transpose shard:end little"
            })
    void readsZarr3(String steps) throws IOException, ZarrException {
        assumeTrue(ZarrJavaOracle.HAS_BLOSC || !steps.contains("blosc"));
        Random random = new Random(steps.hashCode());
        Group root = Group.create(directory);
        for (int i = 0; i < ROUNDS * DataType.values().length; i++) {
            DataType type = DataType.values()[i / ROUNDS];
            int[] shape = random.ints(1 + i % ROUNDS, 1, 15).toArray();
            // Zarr-Java checks the inner chunks of a transposed shard against the wrong axes, so those shards are
            // cubes.
            // See refusesAShardAfterATransposition.
            int[] chunks = random.ints(shape.length, 1, 4).toArray();
            if (steps.startsWith("transpose shard")) {
                Arrays.fill(chunks, chunks[0]);
            }
            Arrays.setAll(chunks, axis -> chunks[axis] * (steps.contains("shard") ? 4 : 2));
            int fill = random.nextInt(2);
            ucar.ma2.Array elements = Elements.random(type.getMA2DataType(), shape, fill, random);
            var metadata = Array.metadataBuilder()
                    .withShape(Arrays.stream(shape).asLongStream().toArray())
                    .withDataType(type)
                    .withChunkShape(chunks)
                    .withFillValue(fill)
                    .withAttributes(expecting(type, elements))
                    .withCodecs(codecs -> add(codecs, List.of(steps.split(" ")), chunks, random));
            Separator separator = random.nextBoolean() ? Separator.DOT : Separator.SLASH;
            metadata = random.nextBoolean()
                    ? metadata.withDefaultChunkKeyEncoding(separator)
                    : metadata.withV2ChunkKeyEncoding(separator);
            root.createArray(type + "-" + i, metadata.build()).write(elements);
        }
        assertThat(Stores.assertAsExpected(Stores.open(directory))).isEqualTo(ROUNDS * 11);
    }

    /** Column-major order is left out: see {@link ZarrJavaFaultsTest#ignoresColumnMajorOrder}. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "none",
                "zlib",
                "blosc:blosclz:noshuffle",
                "blosc:lz4:shuffle",
                "blosc:lz4hc:bitshuffle",
                "blosc:zlib:bitshuffle",
                "blosc:zstd:shuffle"
            })
    void readsZarr2(String compressor) throws IOException, ZarrException {
        assumeTrue(ZarrJavaOracle.HAS_BLOSC || !compressor.contains("blosc"));
        Random random = new Random(compressor.hashCode());
        String[] words = compressor.split(":");
        var root = dev.zarr.zarrjava.v2.Group.create(directory);
        var types = dev.zarr.zarrjava.v2.DataType.values();
        for (int i = 0; i < ROUNDS * types.length; i++) {
            var type = types[i / ROUNDS];
            int[] shape = random.ints(1 + i % ROUNDS, 1, 15).toArray();
            int fill = random.nextInt(2);
            ucar.ma2.Array elements = Elements.random(type.getMA2DataType(), shape, fill, random);
            var metadata = dev.zarr.zarrjava.v2.Array.metadataBuilder()
                    .withShape(Arrays.stream(shape).asLongStream().toArray())
                    .withDataType(type)
                    .withChunks(random.ints(shape.length, 1, 9).toArray())
                    .withFillValue(fill)
                    .withDimensionSeparator(random.nextBoolean() ? Separator.DOT : Separator.SLASH)
                    .withAttributes(expecting(type, elements));
            if (words[0].equals("zlib")) {
                metadata.withZlibCompressor(random.nextInt(10));
            } else if (words[0].equals("blosc")) {
                metadata.withBloscCompressor(words[1], words[2], random.nextInt(10));
            }
            root.createArray(type + "-" + i, metadata.build()).write(elements);
        }
        assertThat(Stores.assertAsExpected(Stores.open(directory))).isEqualTo(ROUNDS * 11);
    }

    @Test
    void readsNestedGroupsAndTheirAttributes() throws IOException, ZarrException {
        Attributes attributes =
                new Attributes(Map.of("unit", "µm", "count", 3, "step", 0.1, "on", true, "axes", List.of("y", "x")));
        Group.create(directory.resolve("3")).createGroup("a").createGroup("b", attributes);
        dev.zarr.zarrjava.v2.Group.create(directory.resolve("2")).createGroup("a");
        dev.zarr.zarrjava.v2.Group.create(directory.resolve("2/a/b"), attributes);
        for (String version : List.of("2", "3")) {
            StoredGroup root = Stores.open(directory.resolve(version));
            assertThat(root.childNames()).containsExactly("a");
            assertThat(Stores.node(root, "a/b").attributes())
                    .isEqualTo(Map.of(
                            "unit", Attribute.of("µm"),
                            "count", Attribute.of(3L),
                            "step", Attribute.of(0.1),
                            "on", Attribute.of(true),
                            "axes", Attribute.of(List.of("y", "x"))));
        }
    }

    /** Returns the attributes that {@link Stores#assertAsExpected} checks an array against. */
    private static Attributes expecting(Enum<?> type, ucar.ma2.Array elements) {
        return new Attributes(Map.of(
                "type", type.name().toLowerCase(Locale.ROOT),
                "expected", Base64.getEncoder().encodeToString(Elements.littleEndian(elements))));
    }

    private static CodecBuilder add(CodecBuilder codecs, List<String> steps, int[] chunks, Random random) {
        if (steps.isEmpty()) {
            return codecs;
        }
        String[] words = steps.get(0).split(":");
        List<String> rest = steps.subList(1, steps.size());
        switch (words[0]) {
            case "shard" -> {
                int[] inner = Arrays.stream(chunks)
                        .map(extent -> extent / (1 + random.nextInt(2)))
                        .toArray();
                return codecs.withSharding(inner, inside -> add(inside, rest, inner, random), words[1]);
            }
            case "transpose" -> {
                int[] order = new int[chunks.length];
                int shift = 1 + random.nextInt(2);
                Arrays.setAll(order, axis -> (axis + shift) % order.length);
                codecs.withTranspose(order);
            }
            case "little", "big" -> codecs.withBytes(words[0].toUpperCase(Locale.ROOT));
            case "gzip" -> codecs.withGzip(random.nextInt(10));
            case "zstd", "zstd_checksum" -> codecs.withZstd(1 + random.nextInt(9), words[0].endsWith("checksum"));
            case "blosc" -> codecs.withBlosc(words[1], words[2], random.nextInt(10), 0);
            case "crc32c" -> codecs.withCrc32c();
            default -> throw new IllegalArgumentException(words[0]);
        }
        return add(codecs, rest, chunks, random);
    }
}
