package io.openpmd4j.zarr.internal;

import static io.openpmd4j.zarr.internal.OneArray.BYTES;
import static io.openpmd4j.zarr.internal.OneArray.V2;
import static io.openpmd4j.zarr.internal.OneArray.V3;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.zarr.zarrjava.ZarrException;
import dev.zarr.zarrjava.core.ArrayMetadata.CoreArrayMetadata;
import dev.zarr.zarrjava.core.codec.BytesBytesCodec;
import dev.zarr.zarrjava.v3.Array;
import dev.zarr.zarrjava.v3.codec.Codec;
import dev.zarr.zarrjava.v3.codec.CodecRegistry;
import dev.zarr.zarrjava.v3.codec.core.TransposeCodec;
import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Codecs that a program has registered with Zarr-Java decode for our reader. */
class RegisteredCodecsTest {
    static final String XOR = "{\"name\": \"test.xor\", \"configuration\": {\"key\": 90}}";

    @TempDir
    Path directory;

    /** A codec of Zarr 2 whose output is a third longer than its input. */
    public static final class Base64Codec extends BytesBytesCodec implements dev.zarr.zarrjava.v2.codec.Codec {
        public String alphabet = "standard";
        private Base64.Decoder decoder;

        @Override
        public Base64Codec evolveFromCoreArrayMetadata(CoreArrayMetadata metadata) {
            Base64Codec evolved = new Base64Codec();
            evolved.decoder = alphabet.equals("url") ? Base64.getUrlDecoder() : Base64.getDecoder();
            return evolved;
        }

        @Override
        public ByteBuffer encode(ByteBuffer bytes) throws ZarrException {
            throw new ZarrException("it only decodes");
        }

        @Override
        public ByteBuffer decode(ByteBuffer bytes) {
            return decoder.decode(bytes);
        }
    }

    /** Fails in the way that the first byte of a chunk selects. */
    public static final class FailingCodec extends BytesBytesCodec implements Codec {
        @Override
        public long computeEncodedSize(long inputBytes, CoreArrayMetadata metadata) {
            return inputBytes;
        }

        @Override
        public ByteBuffer encode(ByteBuffer bytes) {
            return bytes;
        }

        @Override
        public ByteBuffer decode(ByteBuffer bytes) throws ZarrException {
            return switch (bytes.get(0)) {
                case 0 -> throw new ZarrException("two\nlines");
                case 1 -> throw new IllegalStateException("a bug");
                case 2 -> null;
                case 3 -> ByteBuffer.allocate(3);
                case 4 -> ByteBuffer.allocate(5);
                case 5 -> throw new UnsatisfiedLinkError("no library");
                default -> ByteBuffer.allocate(Integer.MAX_VALUE);
            };
        }
    }

    /** Not a codec from bytes to bytes. */
    public static final class ArrayCodec extends TransposeCodec {
        ArrayCodec() {
            super(new Configuration(new int[] {0}));
        }
    }

    @BeforeAll
    static void register() {
        CodecRegistry.addType("test.xor", XorCodec.class);
        CodecRegistry.addType("test.failing", FailingCodec.class);
        CodecRegistry.addType("test.array", ArrayCodec.class);
        dev.zarr.zarrjava.v2.codec.CodecRegistry.addType("test.base64", Base64Codec.class);
    }

    /** The array is large enough for our reader to decode on several threads. */
    @ParameterizedTest
    @ValueSource(strings = {"alone", "between", "transposed", "in a shard", "around a shard"})
    void readsWhatZarrJavaWroteWithIt(String place) throws IOException, ZarrException {
        String codecs = switch (place) {
            case "alone" -> BYTES + ", " + XOR;
            case "between" ->
                BYTES + ", {\"name\": \"gzip\", \"configuration\": {}}, " + XOR + ", {\"name\": \"crc32c\"}";
            case "transposed" ->
                "{\"name\": \"transpose\", \"configuration\": {\"order\": [1, 0]}}, " + BYTES + ", " + XOR;
            case "in a shard" -> OneArray.shard("[50, 20]", BYTES + ", " + XOR);
            default -> OneArray.shard("[50, 20]", BYTES) + ", " + XOR;
        };
        OneArray array = OneArray.write(
                directory,
                V3,
                "\"shape\": [4]",
                "\"shape\": [790, 700]",
                "[4]",
                "[100, 60]",
                "uint8",
                "float64",
                BYTES,
                codecs);
        ucar.ma2.Array elements = Elements.random(ucar.ma2.DataType.DOUBLE, new int[] {790, 700}, 0, new Random(1));
        Array.open(array.directory()).write(elements);
        assertThat(array.read()).isEqualTo(Elements.littleEndian(elements));
    }

    @Test
    void aCodecOfZarr2ServesThereAndUnderThePrefixOfNumcodecs() throws IOException {
        byte[] elements = new byte[1 << 20];
        new Random(2).nextBytes(elements);
        byte[] chunk = Base64.getUrlEncoder().encode(elements);
        String shape = "[" + elements.length + "]";
        String compressor = "\"compressor\": {\"id\": \"test.base64\", \"alphabet\": \"url\"}";
        OneArray v2 = OneArray.write(directory.resolve("2"), V2, "[4]", shape, "\"compressor\": null", compressor);
        assertThat(v2.withChunk("0", chunk).read()).isEqualTo(elements);
        String codec = ", {\"name\": \"numcodecs.test.base64\", \"configuration\": {\"alphabet\": \"url\"}}";
        OneArray v3 = OneArray.write(directory.resolve("3"), V3, "[4]", shape, BYTES, BYTES + codec);
        assertThat(v3.withChunk("c.0", chunk).read()).isEqualTo(elements);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 | true  | ZarrException: two?lines
            1 | true  | IllegalStateException: a bug
            2 | true  | returned null
            3 | true  | it holds 3 bytes of elements, but its shape needs 4
            4 | true  | gives 5 bytes; expected at most 4
            5 | false | UnsatisfiedLinkError: no library
            6 | false | OutOfMemoryError
            """)
    void itsFailuresAndWrongSizesAreOurErrors(byte failure, boolean damaged, String reason) throws IOException {
        OneArray array = OneArray.write(directory, V3, BYTES, BYTES + ", \"test.failing\"")
                .withChunk("c.0", new byte[] {failure});
        assertThatThrownBy(array::read)
                .isInstanceOf(damaged ? DamagedDataException.class : UnsupportedFeatureException.class)
                .hasMessageContainingAll("chunk c.0", reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            uint8   | "test.unknown"                                    | 'test.unknown' is not supported
            uint8   | "test.base64"                                     | 'test.base64' is not supported
            uint8   | "test.array"                                      | only a BytesBytesCodec
            uint8   | "test.xor"                                        | Missing required creator property
            uint8   | {"name": "test.xor", "configuration": {"key": []}} | cannot be set up
            float16 | {"name": "test.xor", "configuration": {"key": 1}} | cannot decode float16
            """)
    void refusesWhatNoRegisteredCodecCanDecode(String type, String codec, String reason) throws IOException {
        OneArray array = OneArray.write(directory, V3, "uint8", type, BYTES, BYTES + ", " + codec);
        assertThatThrownBy(array::read)
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void aNameThatWeKnowIsNeverLookedUp() throws IOException {
        dev.zarr.zarrjava.v2.codec.CodecRegistry.addType("shuffle", Base64Codec.class);
        String filters = "\"filters\": [{\"id\": \"shuffle\", \"elementsize\": 2}]";
        OneArray array = OneArray.write(directory, V2, "\"filters\": null", filters);
        assertThat(array.withChunk("0", new byte[] {1, 3, 2, 4}).read()).containsExactly(1, 2, 3, 4);
    }
}
