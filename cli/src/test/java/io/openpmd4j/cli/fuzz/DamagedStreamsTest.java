package io.openpmd4j.cli.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class DamagedStreamsTest {
    @Test
    void eachRecordedWriterGivesItsThreeIterationsOnce() throws IOException {
        assertThat(StreamTarget.recordings()).hasSize(5);
        for (byte[] recording : StreamTarget.recordings()) {
            List<String> datasets = new ArrayList<>();
            StreamTarget.read(recording, datasets);
            assertThat(datasets.stream()
                            .filter(path -> path.endsWith("/position/x"))
                            .map(path -> path.replaceAll("/particles.*", "")))
                    .containsExactly("/data/5", "/data/15", "/data/25");
        }
    }

    @Test
    void damageGivesNoThrowableButOurs() throws IOException {
        Random random = new Random(Long.getLong("damage.seed", 1));
        List<byte[]> seeds = StreamTarget.seeds();
        for (int round = 0; round < Integer.getInteger("damage.rounds", 600); round++) {
            byte[] input = seeds.get(round % seeds.size()).clone();
            for (int change = random.nextInt(3); change >= 0; change--) {
                input[random.nextInt(input.length)] = (byte) (random.nextBoolean() ? random.nextInt() : -1);
            }
            assertThatCode(() -> StreamTarget.fuzzerTestOneInput(input))
                    .as("round %d", round)
                    .doesNotThrowAnyException();
        }
    }
}
