package io.openpmd4j.testdata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.error.DamagedDataException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.internal.codec.BloscHeader;
import io.openpmd4j.internal.codec.Codec;
import io.openpmd4j.internal.codec.Codecs;
import io.openpmd4j.options.Compression;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Our codecs against c-blosc, c-blosc2 and the other C libraries. */
class CodecsAgainstPeersTest {
    private static final Path FIXTURE = Peers.inProject("testdata/fixtures/codecs/chunks.txt");

    /** One line of the files that the scripts read and write. */
    private record Chunk(String codec, String label, int size, long crc, byte[] encoded) {
        static Chunk parse(String line) {
            String[] words = line.split(" ");
            return new Chunk(
                    words[0],
                    words[1],
                    Integer.parseInt(words[2]),
                    Long.parseLong(words[3]),
                    Base64.getDecoder().decode(words[4]));
        }

        static String lineOf(String codec, String label, Codec encoder, byte[] raw) {
            ByteBuffer out = ByteBuffer.allocate(encoder.maxEncodedSize(raw.length));
            encoder.encode(ByteBuffer.wrap(raw), out);
            String encoded = Base64.getEncoder().encodeToString(Arrays.copyOf(out.array(), out.position()));
            return codec + " " + label + " " + raw.length + " " + crcOf(ByteBuffer.wrap(raw)) + " " + encoded;
        }

        ByteBuffer decode(byte[] bytes) {
            ByteBuffer raw = ByteBuffer.allocate(size);
            codecNamed(codec).decode(ByteBuffer.wrap(bytes), raw);
            return raw.flip();
        }
    }

    @Test
    void decodesTheCommittedChunks() throws IOException {
        assertDecodes(read(FIXTURE), 44);
    }

    @Test
    @Tag(Peers.TAG)
    void decodesEveryCombination(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("chunks.txt");
        Peers.python("testdata/fixtures/codecs/generate.py", file, "all");
        assertDecodes(read(file), 1690);
    }

    @Test
    @Tag(Peers.TAG)
    void theCLibrariesDecodeOurChunks(@TempDir Path directory) throws IOException {
        List<String> lines = new ArrayList<>();
        for (int size : new int[] {1, 127, 130, 4099, 262_144, 530_003}) {
            byte[] raw = new byte[size];
            Random random = new Random(size);
            for (int i = 0; i < size; i++) {
                raw[i] = (byte) (i % 8 == 0 || size == 130 ? random.nextInt() : i / 1000);
            }
            for (String codec : List.of("zlib", "gzip", "zstd", "lz4", "bzip2", "blosc")) {
                lines.add(Chunk.lineOf(codec, "plain", codecNamed(codec), raw));
            }
            for (String compression : List.of("deflate", "zstd", "lz4", "lz4:9", "zstd:3:noshuffle")) {
                for (int width : new int[] {1, 2, 3, 4, 8, 16, 32, 300}) {
                    Codec blosc = Codecs.blosc(Compression.parse(compression), width);
                    lines.add(Chunk.lineOf("blosc", compression + "/width" + width, blosc, raw));
                }
            }
        }
        Path file = Files.write(directory.resolve("ours.txt"), lines);
        assertThat(Peers.python("testdata/peers/codecs/decode.py", file)).isEqualTo(lines.size() + "\n");
    }

    @ParameterizedTest
    @CsvSource({
        "0, 6, format version 6",
        "2, 0xd5, plug-in compressor",
        "16, 35, filter 35",
        "31, 0x01, dictionary",
        "31, 0x40, uninitialized"
    })
    void namesWhatBloscHasAndWeLack(int at, int value, String name) throws IOException {
        Chunk chunk = read(FIXTURE).stream()
                .filter(each -> each.label.startsWith("2/lz4/shuffle0"))
                .findFirst()
                .orElseThrow();
        chunk.encoded[at] = (byte) value;
        assertThatThrownBy(() -> chunk.decode(chunk.encoded))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining(name);
    }

    @Test
    void mutatedChunksDecodeOrAreRefused() throws IOException {
        Random random = new Random(3);
        int refused = 0;
        for (Chunk chunk : read(FIXTURE)) {
            for (int round = 0; round < 300; round++) {
                byte[] mutant = chunk.encoded.clone();
                for (int change = 0; change <= round % 3; change++) {
                    int reach = random.nextBoolean() ? Math.min(48, mutant.length) : mutant.length;
                    mutant[random.nextInt(reach)] =
                            (byte) (random.nextBoolean() ? random.nextInt() : random.nextInt(3) - 1);
                }
                try {
                    chunk.decode(mutant);
                } catch (DamagedDataException | UnsupportedFeatureException e) {
                    assertThat(e.getMessage()).hasLineCount(1);
                    refused++;
                }
            }
        }
        assertThat(refused).isPositive();
    }

    private static void assertDecodes(List<Chunk> chunks, int expectedCount) {
        assertThat(chunks).hasSize(expectedCount);
        for (Chunk chunk : chunks) {
            assertThat(crcOf(chunk.decode(chunk.encoded)))
                    .as("%s %s of %d bytes", chunk.codec, chunk.label, chunk.size)
                    .isEqualTo(chunk.crc);
            if (chunk.codec.equals("blosc")) {
                BloscHeader header = BloscHeader.read(ByteBuffer.wrap(chunk.encoded, 0, BloscHeader.BYTES));
                assertThat(List.of(header.rawSize(), header.storedSize()))
                        .containsExactly(chunk.size, chunk.encoded.length);
            }
        }
    }

    private static List<Chunk> read(Path file) throws IOException {
        return Files.readAllLines(file).stream().map(Chunk::parse).toList();
    }

    private static Codec codecNamed(String name) {
        return switch (name) {
            case "zlib" -> Codecs.zlib(1);
            case "gzip" -> Codecs.gzip(1);
            case "zstd" -> Codecs.zstd(1);
            case "lz4" -> Codecs.lz4Block();
            case "bzip2" -> Codecs.bzip2(1);
            default -> Codecs.blosc();
        };
    }

    private static long crcOf(ByteBuffer bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes);
        return crc.getValue();
    }
}
