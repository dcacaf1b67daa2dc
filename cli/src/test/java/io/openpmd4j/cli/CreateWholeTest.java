package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Series;
import io.openpmd4j.options.Options;
import io.openpmd4j.options.Rank;
import io.openpmd4j.testdata.Sample;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CreateWholeTest {
    @ParameterizedTest
    @ValueSource(strings = {"run.h5", "run_%T.bp5"})
    void theOldSeriesStaysUntilTheNewOneIsWhole(String name, @TempDir Path directory) {
        Path path = directory.resolve(name);
        Options plain = Options.defaults();
        Options overwrite = plain.withOverwrite(true);
        assertThat(Series.exists(path, plain)).isFalse();
        Series.createWhole(path, plain, series -> {
            Sample.write(series, 1, 2);
            assertThat(Series.exists(path, plain)).isFalse();
        });
        assertThat(Series.exists(path, plain)).isTrue();

        assertThatThrownBy(() -> Series.createWhole(path, plain, series -> {})).hasMessageContaining("exists already");
        assertThatThrownBy(() -> Series.createWhole(path, overwrite.withRank(Rank.of(1, 2)), series -> {}))
                .hasMessageContaining("ranks write in place");
        assertThatThrownBy(() -> Series.createWhole(path, overwrite, series -> {
                    Sample.write(series, 3);
                    series.createIteration(3);
                }))
                .hasMessageStartingWith(path + ": iteration 3 exists already");

        Series.createWhole(path, overwrite, series -> {
            Sample.write(series, 4);
            assertThat(Sample.wholeIterations(path)).containsExactly(1L, 2L);
        });
        assertThat(Sample.wholeIterations(path)).containsExactly(4L);
        assertThat(directory).isDirectoryNotContaining("glob:**/.*.*");
    }
}
