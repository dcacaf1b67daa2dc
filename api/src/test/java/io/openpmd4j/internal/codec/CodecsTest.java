package io.openpmd4j.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.options.Compression;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CodecsTest {
    static List<Named<Codec>> codecs() {
        return List.of(
                Named.of("zlib", Codecs.zlib(1)),
                Named.of("gzip", Codecs.gzip(6)),
                Named.of("zstd", Codecs.zstd(3)),
                Named.of("lz4", Codecs.lz4Block()),
                Named.of("bzip2", Codecs.bzip2(9)),
                Named.of("blosc", Codecs.blosc()),
                Named.of("blosc zstd", Codecs.blosc(Compression.zstd(1), 8)),
                Named.of("blosc deflate", Codecs.blosc(Compression.deflate(1), 3)),
                Named.of("blosc lz4", Codecs.blosc(Compression.parse("lz4:9:noshuffle"), 4)),
                Named.of("chain", CodecChain.of(Codecs.shuffle(8), Codecs.zstd(1), Codecs.gzip(1))));
    }

    @ParameterizedTest
    @MethodSource("codecs")
    void restoresBytesInTheMiddleOfBuffers(Codec codec) {
        for (int size : new int[] {0, 1, 127, 128, 1031, 270_001}) {
            for (int distinct : new int[] {3, 256}) {
                byte[] raw = bytes(size, distinct);
                assertThat(decode(codec, encode(codec, raw), size)).isEqualTo(raw);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("codecs")
    void refusesToDecodeMoreThanThereIsRoomFor(Codec codec) {
        byte[] encoded = encode(codec, new byte[100_000]);
        for (int room : new int[] {0, 10, 99_999}) {
            assertThatThrownBy(() -> decode(codec, encoded, room))
                    .isInstanceOf(DamagedDataException.class)
                    .hasMessageContaining("more than");
        }
    }

    @ParameterizedTest
    @MethodSource("codecs")
    void refusesInputThatBreaksOff(Codec codec) {
        byte[] encoded = encode(codec, bytes(2000, 3));
        for (int length : new int[] {0, encoded.length - 1}) {
            assertThatThrownBy(() -> decode(codec, Arrays.copyOf(encoded, length), 2000))
                    .isInstanceOf(DamagedDataException.class);
        }
    }

    @ParameterizedTest
    @MethodSource("codecs")
    void mutatedInputDecodesOrIsRefused(Codec codec) {
        byte[] raw = bytes(2000, 3);
        byte[] encoded = encode(codec, raw);
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            byte[] mutant = encoded.clone();
            mutant[random.nextInt(round % 2 == 0 ? 40 : mutant.length)] = (byte) random.nextInt();
            try {
                decode(codec, mutant, raw.length);
            } catch (DamagedDataException | UnsupportedFeatureException e) {
                assertThat(e.getMessage()).hasLineCount(1);
            }
        }
        assertThat(decode(codec, encoded, raw.length)).as("after the failures").isEqualTo(raw);
    }

    @Test
    void readsSeveralMembersOrFrames() {
        byte[] raw = bytes(3000, 5);
        for (Codec codec : List.of(Codecs.gzip(1), Codecs.zstd(1), Codecs.bzip2(1))) {
            byte[] first = encode(codec, Arrays.copyOf(raw, 1000));
            byte[] second = encode(codec, Arrays.copyOfRange(raw, 1000, 3000));
            byte[] both = ByteBuffer.allocate(first.length + second.length)
                    .put(first)
                    .put(second)
                    .array();
            assertThat(decode(codec, both, raw.length)).isEqualTo(raw);
            both[first.length] ^= 1;
            assertThatThrownBy(() -> decode(codec, both, raw.length)).isInstanceOf(DamagedDataException.class);
        }
    }

    @Test
    void byteShuffleFollowsItsDefinition() {
        for (int size : new int[] {1, 2, 3, 4, 8, 12, 16, 32}) {
            for (int count : new int[] {0, 7, 8, 1037}) {
                byte[] raw = bytes(count * size + size - 1, 256);
                byte[] expected = raw.clone();
                for (int i = 0; i < count * size; i++) {
                    expected[i % size * count + i / size] = raw[i];
                }
                assertThat(encode(Codecs.shuffle(size), raw)).isEqualTo(expected);
                assertThat(decode(Codecs.shuffle(size), expected, raw.length)).isEqualTo(raw);
            }
        }
    }

    @Test
    void bitShuffleFollowsItsDefinition() {
        int covered = 136;
        for (int size : new int[] {1, 2, 3, 8}) {
            byte[] raw = bytes((covered + 5) * size, 256);
            byte[] expected = raw.clone();
            Arrays.fill(expected, 0, covered * size, (byte) 0);
            for (int bit = 0; bit < covered * size * 8; bit++) {
                int moved = bit % (8 * size) * covered + bit / (8 * size);
                expected[moved / 8] |= (byte) ((raw[bit / 8] >> bit % 8 & 1) << moved % 8);
            }
            byte[] out = new byte[raw.length];
            BitShuffle.shuffle(raw, 0, out, 0, raw.length, size);
            assertThat(out).isEqualTo(expected);
            BitShuffle.unshuffle(expected, 0, out, 0, raw.length, size);
            assertThat(out).isEqualTo(raw);
        }
    }

    private static byte[] bytes(int size, int distinct) {
        Random random = new Random(size);
        byte[] bytes = new byte[size];
        for (int i = 0; i < size; i++) {
            bytes[i] = (byte) random.nextInt(distinct);
        }
        return bytes;
    }

    private static byte[] encode(Codec codec, byte[] raw) {
        ByteBuffer in = window(raw.length).put(raw).reset();
        ByteBuffer out = window(codec.maxEncodedSize(raw.length));
        codec.encode(in, out);
        assertThat(in.hasRemaining()).isFalse();
        return produced(out);
    }

    private static byte[] decode(Codec codec, byte[] encoded, int room) {
        ByteBuffer in = window(encoded.length).put(encoded).reset();
        ByteBuffer out = window(room);
        codec.decode(in, out);
        assertThat(in.hasRemaining()).isFalse();
        return produced(out);
    }

    /** A buffer with an array offset, a position and room after its limit. */
    private static ByteBuffer window(int size) {
        return ByteBuffer.allocate(size + 16)
                .position(3)
                .slice()
                .position(5)
                .limit(5 + size)
                .mark();
    }

    private static byte[] produced(ByteBuffer window) {
        byte[] array = window.array();
        assertThat(Arrays.copyOf(array, 8)).containsOnly(0);
        assertThat(Arrays.copyOfRange(array, array.length - 8, array.length)).containsOnly(0);
        return Arrays.copyOfRange(array, 8, 3 + window.position());
    }
}
