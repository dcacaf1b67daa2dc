package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Series;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.options.Options;
import io.openpmd4j.options.Rank;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Peers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RanksTest {
    @Test
    @Tag(Peers.TAG)
    void fourRanksWriteOneSeriesThatSurvivesAKillAndARestartWithThree(@TempDir Path directory) {
        Path records = directory.resolve("records");
        String first = launch(4, directory, "statistics_directory = '" + records + "'", 0, -1);
        assertThat(first.lines()).hasSize(4).allMatch(line -> line.endsWith(": status 0"));
        assertPeersRead(directory, "1/4 2/4");
        assertThat(Cli.run("report", records).succeeded().lines().filter(line -> line.startsWith("rank ")))
                .extracting(line -> line.substring(0, "rank 0".length()))
                .containsExactly("rank 0", "rank 1", "rank 2", "rank 3");

        String killed = launch(4, directory, "rank_timeout = 12", 2, 2);
        assertThat(killed).contains("rank 2: status 137");
        assertThat(killed.lines().filter(line -> line.startsWith("error: ")))
                .hasSize(3 * RankProgram.SERIES.size())
                .allMatch(line -> line.contains("waiting for rank 2 of 4 to commit iteration 4"));
        assertPeersRead(directory, "1/4 2/4 3/4");

        assertThat(launch(3, directory, "", 2, -1)).doesNotContain("error");
        assertPeersRead(directory, "1/4 2/4 3/3 4/3");
        assertThat(directory)
                .isDirectoryNotContaining(
                        path -> String.valueOf(path.getFileName()).startsWith("."));
    }

    @ParameterizedTest
    @ValueSource(strings = {"run.toml", "run_%T.json"})
    void aBackendWithoutPartsSuggestsMerging(String name, @TempDir Path directory) {
        Path path = directory.resolve(name);
        assertThatThrownBy(() -> Series.create(path, Options.defaults().withRank(Rank.of(1, 2))))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("openpmd merge");
        assertThat(directory).isEmptyDirectory();
        try (Series series = Series.create(path, Options.defaults())) {
            assertThatThrownBy(() -> series.shareIteration(1))
                    .isInstanceOf(UnsupportedFeatureException.class)
                    .hasMessageContaining("openpmd merge");
            series.createIteration(1).commit();
        }
    }

    private static String launch(int ranks, Path directory, String options, long checkpoint, int doomed) {
        List<Object> command = new ArrayList<>(List.of(Peers.inProject("testdata/peers/parallel/on-ranks"), ranks));
        command.addAll(Child.java(
                List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
                RankProgram.class,
                directory,
                "rank = 'launcher'\n" + options,
                checkpoint,
                doomed));
        return Child.run(command).succeeded();
    }

    private static void assertPeersRead(Path directory, String iterations) {
        Object[] paths = RankProgram.SERIES.stream().map(directory::resolve).toArray();
        assertThat(Peers.python("testdata/peers/parallel/check.py", paths).lines())
                .hasSize(paths.length)
                .containsOnly(iterations);
    }
}
