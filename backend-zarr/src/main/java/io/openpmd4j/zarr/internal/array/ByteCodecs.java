package io.openpmd4j.zarr.internal.array;

import io.openpmd4j.data.DataType;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.codec.Codec;
import io.openpmd4j.internal.codec.CodecChain;
import io.openpmd4j.internal.codec.Codecs;
import io.openpmd4j.internal.format.NearestCompression;
import io.openpmd4j.internal.tree.DatasetSpec;
import io.openpmd4j.options.Compression;
import io.openpmd4j.zarr.internal.document.Json;
import io.openpmd4j.zarr.internal.document.Members;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Zarr's names for the codecs that turn bytes into bytes. Any other name is looked up in Zarr-Java's registries.
 *
 * <p>Zarr-Java's own codecs are not used. Its gzip, zlib and zstd allocate whatever a chunk decodes to, so a small file
 * can exhaust the heap. Its zstd also fails on a frame without a size and in front of a checksum, and its Blosc needs a
 * native library that Linux on Arm lacks. Its crc32c is right, but computes in Java what the JDK does in hardware.
 */
public final class ByteCodecs {
    private static final String NUMCODECS = "numcodecs.";
    private static final int MAX_BLOSC_LEVEL = 9;

    private ByteCodecs() {}

    /** Returns the codecs that {@link #describe} names, for an array that is encoded. */
    public static Codec encoder(DatasetSpec spec) {
        if (!spec.compressed()) {
            return new Crc32cCodec();
        }
        return needsCrc32c(spec) ? CodecChain.of(compressor(spec), new Crc32cCodec()) : compressor(spec);
    }

    /** Zarr 3 has shuffle and lz4 only inside Blosc. */
    private static Codec compressor(DatasetSpec spec) {
        Compression compression = spec.compression();
        if (needsBlosc(compression)) {
            return Codecs.blosc(compression, spec.type().size());
        } else if (compression.algorithm() != Compression.Algorithm.ZSTD) {
            return Codecs.gzip(compression.level());
        }
        return spec.checksums() ? Codecs.zstdWithChecksum(compression.level()) : Codecs.zstd(compression.level());
    }

    /** Returns what follows {@code bytes} in a Zarr 3 list of codecs. */
    static List<Object> describe(DatasetSpec spec) {
        List<Object> entries = new ArrayList<>(2);
        if (spec.compressed()) {
            entries.add(describe(spec.compression(), spec.type(), spec.checksums()));
        }
        if (needsCrc32c(spec)) {
            entries.add(Json.object("name", "crc32c"));
        }
        return entries;
    }

    /** Returns whether decoding with a codec of either version of Zarr verifies a checksum. */
    static boolean hasChecksum(String name, Members configuration) {
        return switch (name.startsWith(NUMCODECS) ? name.substring(NUMCODECS.length()) : name) {
            case "crc32c", "gzip", "zlib", "bz2" -> true;
            case "zstd" -> Objects.equals(configuration.find("checksum"), true);
            default -> false;
        };
    }

    /** Gzip and zstd have checksums of their own. */
    private static boolean needsCrc32c(DatasetSpec spec) {
        return spec.checksums() && (!spec.compressed() || needsBlosc(spec.compression()));
    }

    private static Map<String, Object> describe(Compression compression, DataType type, boolean checksum) {
        long level = compression.level();
        if (needsBlosc(compression)) {
            boolean deflate = compression.algorithm() == Compression.Algorithm.DEFLATE;
            return entry(
                    "blosc",
                    Json.object(
                            "cname",
                            deflate ? "zlib" : compression.algorithm().toString(),
                            "clevel",
                            Math.min(level, MAX_BLOSC_LEVEL),
                            "shuffle",
                            compression.shuffle() ? "shuffle" : "noshuffle",
                            "typesize",
                            (long) type.size(),
                            "blocksize",
                            0L));
        }
        return compression.algorithm() == Compression.Algorithm.ZSTD
                ? entry("zstd", Json.object("level", level, "checksum", checksum))
                : entry("gzip", Json.object("level", level));
    }

    /** Returns the compression that is nearest to the valid codecs of an array, or of a shard's configuration. */
    public static Compression compressionOf(int zarrFormat, Members metadata) {
        List<Object> entries = new ArrayList<>(metadata.list(zarrFormat == 3 ? "codecs" : "filters"));
        if (zarrFormat == 2 && metadata.find("compressor") != null) {
            entries.add(metadata.get("compressor"));
        }
        boolean shuffle = false;
        for (Object entry : entries) {
            Members codec = zarrFormat == 3 ? Members.ofExtension(entry, "a codec") : Members.of(entry, "a codec");
            String name = codec.text(zarrFormat == 3 ? "name" : "id").replace(NUMCODECS, "");
            Members configuration = zarrFormat == 3 ? codec.object("configuration") : codec;
            Object level = configuration.find(name.equals("blosc") ? "clevel" : "level");
            long number = level instanceof Number stated ? stated.longValue() : 1;
            Compression found = switch (name) {
                case "sharding_indexed" -> compressionOf(3, configuration);
                case "blosc" ->
                    NearestCompression.ofStored(
                            String.valueOf(configuration.find("cname")),
                            number,
                            shuffle
                                    || !Set.of("noshuffle", "0")
                                            .contains(String.valueOf(configuration.find("shuffle"))));
                case "bytes",
                        "transpose",
                        "shuffle",
                        "delta",
                        "crc32c",
                        "crc32",
                        "adler32",
                        "fletcher32",
                        "vlen-utf8",
                        "vlen-bytes" -> Compression.NONE;
                default -> NearestCompression.ofStored(name, number, shuffle);
            };
            if (!found.equals(Compression.NONE)) {
                return found;
            }
            shuffle |= name.equals("shuffle");
        }
        return Compression.NONE;
    }

    /** Returns the JSON object with which Zarr 3 names and configures a codec, a chunk grid or a key encoding. */
    static Map<String, Object> entry(String name, Map<String, Object> configuration) {
        return Json.object("name", name, "configuration", configuration);
    }

    /** Returns the decoder for an entry of a Zarr 3 list of codecs. */
    static Codec ofV3(Members entry, ChunkSpec chunks) {
        String name = entry.text("name");
        Members configuration = entry.object("configuration");
        // zarr-python offers the codecs of Zarr 2 under a prefix.
        String id = name.startsWith(NUMCODECS) ? name.substring(NUMCODECS.length()) : null;
        Codec codec = switch (name) {
            case "gzip", "zstd", "blosc" -> builtIn(name, configuration);
            case "crc32c" -> new Crc32cCodec();
            default -> id == null ? null : builtIn(id, configuration);
        };
        if (codec == null) {
            codec = registered(3, name, entry, chunks);
        }
        if (codec != null) {
            return codec;
        }
        if (id == null) {
            throw unsupported(name);
        }
        Map<String, Object> v2Entry = new LinkedHashMap<>(configuration.asMap());
        v2Entry.put("id", id);
        return ofV2(new Members(v2Entry), chunks);
    }

    /** Returns the decoder for a compressor or filter of Zarr 2. */
    static Codec ofV2(Members entry, ChunkSpec chunks) {
        String id = entry.text("id");
        Codec codec = builtIn(id, entry);
        if (codec == null) {
            codec = registered(2, id, entry, chunks);
        }
        if (codec == null) {
            throw unsupported(id);
        }
        return codec;
    }

    private static @Nullable Codec builtIn(String id, Members configuration) {
        return switch (id) {
            case "zlib" -> Codecs.zlib(1);
            case "gzip" -> Codecs.gzip(1);
            case "zstd" -> Codecs.zstd(1);
            case "blosc" -> Codecs.blosc();
            case "bz2" -> Codecs.bzip2(1);
            case "delta" -> DeltaCodec.of(configuration, null);
            case "lz4" -> new SizedLz4Codec();
            case "shuffle" -> shuffle(configuration);
            default -> null;
        };
    }

    private static @Nullable Codec registered(int zarrFormat, String name, Members entry, ChunkSpec chunks) {
        try {
            return RegisteredCodec.find(zarrFormat, name, entry, chunks);
        } catch (LinkageError e) {
            throw new UnsupportedFeatureException(
                    "the Zarr codec " + Json.quote(name)
                            + " is not supported, and Zarr-Java is missing or incompatible: " + Json.quote(e),
                    e);
        }
    }

    private static Codec shuffle(Members configuration) {
        long size = configuration.find("elementsize") == null ? 4 : configuration.whole("elementsize");
        if (size < 0 || size > 65536) {
            throw Members.wrong("the elementsize of shuffle", size, "from 0 to 65536");
        }
        return Codecs.shuffle((int) Math.max(1, size));
    }

    private static boolean needsBlosc(Compression compression) {
        return compression.shuffle() || compression.algorithm() == Compression.Algorithm.LZ4;
    }

    private static UnsupportedFeatureException unsupported(String name) {
        return new UnsupportedFeatureException(
                "the Zarr codec " + Json.quote(name) + " is not supported; store the array with gzip, zstd or blosc,"
                        + " or register the codec with Zarr-Java");
    }
}
