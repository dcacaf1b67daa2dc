package io.openpmd4j.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.error.MisuseException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RankTest {
    @Test
    void theInnermostLauncherHolds() {
        Map<String, String> environment =
                new HashMap<>(Map.of("SLURM_PROCID", "5", "SLURM_NTASKS", "64", "SLURM_JOB_ID", "77"));
        assertThat(Rank.from(environment)).isEqualTo(new Rank(5, 64, "77"));
        environment.putAll(Map.of("SLURM_STEP_NUM_TASKS", "8", "SLURM_STEP_ID", "2"));
        assertThat(Rank.from(environment)).isEqualTo(new Rank(5, 8, "77.2"));
        environment.putAll(Map.of("PMI_RANK", "1", "PMI_SIZE", "3"));
        assertThat(Rank.from(environment)).isEqualTo(new Rank(1, 3, "77"));
        environment.putAll(Map.of("OMPI_COMM_WORLD_RANK", "2", "OMPI_COMM_WORLD_SIZE", "4", "PMIX_NAMESPACE", "n@1"));
        assertThat(Rank.from(environment)).isEqualTo(new Rank(2, 4, "n@1"));
    }

    @Test
    void anEnvironmentThatGivesNoRankIsRefused() {
        assertThatThrownBy(() -> Rank.from(Map.of())).hasMessageContaining("no launcher has set");
        assertThatThrownBy(() -> Rank.from(Map.of("PMI_RANK", "1"))).hasMessageContaining("PMI_SIZE is not set");
        assertThatThrownBy(() -> Rank.from(Map.of("PMI_RANK", "x", "PMI_SIZE", "2")))
                .hasMessageContaining("PMI_RANK is 'x'");
        assertThatThrownBy(() -> Rank.from(Map.of("PMI_RANK", "2", "PMI_SIZE", "2")))
                .isInstanceOf(MisuseException.class)
                .hasMessageContaining("no rank 2 among 2");
    }

    @Test
    void optionsGiveTheRankAsText() {
        Options options = Options.parse("{\"rank\": \"2/4\", \"rank_timeout\": 30}");
        assertThat(options.rank()).isEqualTo(Rank.of(2, 4));
        assertThat(options.rankTimeout()).isEqualTo(Duration.ofSeconds(30));
        assertThatThrownBy(() -> Options.parse("rank = 2")).hasMessageContaining("such as 2/4");
        assertThatThrownBy(() -> Options.parse("rank_timeout = 0")).isInstanceOf(MisuseException.class);
    }
}
