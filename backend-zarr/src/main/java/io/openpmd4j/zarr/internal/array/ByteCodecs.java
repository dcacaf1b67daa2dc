package io.openpmd4j.zarr.internal.array;

import io.openpmd4j.data.DataType;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.codec.Codec;
import io.openpmd4j.internal.codec.Codecs;
import io.openpmd4j.options.Compression;
import io.openpmd4j.zarr.internal.document.Json;
import io.openpmd4j.zarr.internal.document.Members;
import java.util.Map;

/** Zarr's names for the codecs that turn bytes into bytes. */
public final class ByteCodecs {
    private static final String NUMCODECS = "numcodecs.";
    private static final int MAX_BLOSC_LEVEL = 9;

    private ByteCodecs() {}

    /** Returns the codec that {@link #describe} names. Zarr 3 has shuffle and lz4 only inside Blosc. */
    public static Codec encoder(Compression compression, DataType type) {
        if (needsBlosc(compression)) {
            return Codecs.blosc(compression, type.size());
        }
        boolean zstd = compression.algorithm() == Compression.Algorithm.ZSTD;
        return zstd ? Codecs.zstd(compression.level()) : Codecs.gzip(compression.level());
    }

    /** Returns the entry of a compression in a Zarr 3 list of codecs. */
    static Map<String, Object> describe(Compression compression, DataType type) {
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
                ? entry("zstd", Json.object("level", level, "checksum", false))
                : entry("gzip", Json.object("level", level));
    }

    /** Returns an extension point of Zarr 3. */
    static Map<String, Object> entry(String name, Map<String, Object> configuration) {
        return Json.object("name", name, "configuration", configuration);
    }

    /** Returns the decoder for a Zarr 3 name. zarr-python offers the codecs of Zarr 2 under a prefix. */
    static Codec ofV3(String name, Members configuration) {
        if (name.startsWith(NUMCODECS)) {
            return ofV2(name.substring(NUMCODECS.length()), configuration);
        }
        return switch (name) {
            case "gzip", "zstd", "blosc" -> ofV2(name, configuration);
            case "crc32c" -> new Crc32cCodec();
            default -> throw unsupported(name);
        };
    }

    /** Returns the decoder for a compressor or filter of Zarr 2. */
    static Codec ofV2(String id, Members configuration) {
        return switch (id) {
            case "zlib" -> Codecs.zlib(1);
            case "gzip" -> Codecs.gzip(1);
            case "zstd" -> Codecs.zstd(1);
            case "blosc" -> Codecs.blosc();
            case "lz4" -> new SizedLz4Codec();
            case "shuffle" -> shuffle(configuration);
            default -> throw unsupported(id);
        };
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
                "the Zarr codec " + Json.quote(name) + " is not supported; store the array with gzip, zstd or blosc");
    }
}
