package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Series;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Sample;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a job does to the series around it: its input, an older output, a live writer's. */
class NeighboursTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"sim_%06T.h5", "sim_7.h5", "sim_9%T.h5"})
    void anOutputMayNotJoinTheInputsPattern(String output) {
        Path input = write("sim_%T.h5", 10, 20);
        Child result = Cli.run("convert", input, folder.resolve(output));
        assertThat(result.err()).contains("overlaps the input");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("sim_10.h5", "sim_20.h5");
    }

    private Path write(String name, long... indices) {
        try (Series series = Series.create(folder.resolve(name), Options.defaults())) {
            Sample.write(series, indices);
        }
        return folder.resolve(name);
    }
}
