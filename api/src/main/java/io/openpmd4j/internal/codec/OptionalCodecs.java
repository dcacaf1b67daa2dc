package io.openpmd4j.internal.codec;

import io.openpmd4j.error.UnsupportedFeatureException;

/** The codecs whose libraries are optional. Each class is loaded by the first call that asks for it. */
final class OptionalCodecs {
    private OptionalCodecs() {}

    static ArrayCodec zstd(int level) {
        return zstd(level, false);
    }

    static ArrayCodec zstd(int level, boolean checksum) {
        try {
            return ZstdCodec.of(level, checksum);
        } catch (LinkageError e) {
            throw missing("zstd", "com.github.luben:zstd-jni", e);
        }
    }

    static ArrayCodec lz4(int level) {
        try {
            return Lz4Codec.of(level);
        } catch (LinkageError e) {
            throw missing("lz4", "at.yawk.lz4:lz4-java", e);
        }
    }

    static ArrayCodec bzip2(int level) {
        try {
            return Bzip2Codec.of(level);
        } catch (LinkageError e) {
            throw missing("bzip2", "org.apache.commons:commons-compress", e);
        }
    }

    static int decodeSnappy(byte[] in, int from, int length, byte[] out, int to, int room) {
        try {
            return Snappy.decode(in, from, length, out, to, room);
        } catch (LinkageError e) {
            throw missing("snappy", "org.apache.commons:commons-compress", e);
        }
    }

    private static UnsupportedFeatureException missing(String codec, String artifact, LinkageError cause) {
        String reason = cause.toString().lines().findFirst().orElse("");
        return new UnsupportedFeatureException(
                codec + " needs the library " + artifact + ", which did not load: " + reason, cause);
    }
}
