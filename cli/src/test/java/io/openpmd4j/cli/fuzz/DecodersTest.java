package io.openpmd4j.cli.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DecodersTest {
    @ParameterizedTest
    @ValueSource(strings = {"zfp", "zfp-frame", "blosc2", "snappy", "szip", "n-bit", "scale-offset"})
    void foreignChunksDecodeAndDamagedOnesGiveOnlyOurErrors(String name) throws IOException {
        List<Seeds.Chunk> chunks = Seeds.chunksOf(name);
        assertThat(chunks).hasSizeGreaterThan(2);
        Random random = new Random(1);
        int refused = 0;
        for (Seeds.Chunk chunk : chunks) {
            CRC32 sum = new CRC32();
            sum.update(DecoderTarget.check(name, chunk.input()));
            assertThat(sum.getValue()).isEqualTo(chunk.decodedCrc());
            for (int round = 0; round < 100; round++) {
                int length = chunk.input().length;
                byte[] damaged = Arrays.copyOf(chunk.input(), round % 10 == 0 ? 1 + random.nextInt(length) : length);
                damaged[random.nextInt(Math.min(damaged.length, round % 2 == 0 ? 200 : length))] ^=
                        (byte) (1 << random.nextInt(8));
                refused += DecoderTarget.check(name, damaged) == null ? 1 : 0;
            }
        }
        assertThat(refused).isPositive();
    }
}
