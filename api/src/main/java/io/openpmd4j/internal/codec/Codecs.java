package io.openpmd4j.internal.codec;

import io.openpmd4j.options.Compression;

/** Makes codecs. They are cheap to make, and a level matters only for encoding. */
public final class Codecs {
    private Codecs() {}

    /** Deflate with zlib's header and checksum, as in HDF5. */
    public static Codec zlib(int level) {
        return new DeflateCodec(level, false);
    }

    /** Deflate in gzip members. */
    public static Codec gzip(int level) {
        return new GzipCodec(level);
    }

    /** Zstandard frames; it writes no checksum and verifies those it finds. */
    public static Codec zstd(int level) {
        return OptionalCodecs.zstd(level);
    }

    /** Zstandard frames that end in the checksum of their content. */
    public static Codec zstdWithChecksum(int level) {
        return OptionalCodecs.zstd(level, true);
    }

    /** A bare LZ4 block, with no frame and no size in front. */
    public static Codec lz4Block() {
        return OptionalCodecs.lz4(1);
    }

    public static Codec bzip2(int level) {
        return OptionalCodecs.bzip2(level);
    }

    /** Byte shuffle. Bytes after the last whole element stay as they are. */
    public static Codec shuffle(int elementBytes) {
        return new ByteShuffle(elementBytes);
    }

    /** Encodes Blosc 1 chunks with deflate, zstd or lz4, and decodes as {@link #blosc()} does. */
    public static Codec blosc(Compression compression, int elementBytes) {
        return new BloscCodec(compression, elementBytes);
    }

    /**
     * Decodes one Blosc 1 or Blosc 2 chunk, which describes itself; {@link BloscHeader} gives its sizes. Any input either
     * decodes or is refused as damaged or unsupported. Encoding stores the bytes uncompressed.
     */
    public static Codec blosc() {
        return new BloscCodec(Compression.NONE, 1);
    }
}
