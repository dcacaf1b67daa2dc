package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Mesh;
import io.openpmd4j.Series;
import io.openpmd4j.convert.Conversion;
import io.openpmd4j.convert.Merge;
import io.openpmd4j.error.Problem;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Sample;
import io.openpmd4j.validate.Check;
import io.openpmd4j.validate.Diff;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The immutable and the deprecated ways to prepare a job, and what a job says of itself. */
class JobSettingsTest {
    private static final Options REPLACING = Options.defaults().withOverwrite(true);

    @TempDir
    Path folder;

    private Path input;
    private Path output;
    private final List<Long> done = new ArrayList<>();

    @BeforeEach
    void writeInput() {
        input = folder.resolve("in.h5");
        output = folder.resolve("out.h5");
        try (Series series = Series.create(input)) {
            Sample.write(series, 1, 2, 3);
        }
    }

    @Test
    void withLeavesTheConversionAsItWas() {
        Conversion all = Conversion.of(input, output).withOutputOptions(REPLACING);
        Conversion some = all.withIterations(index -> index > 1)
                .withInclude("meshes")
                .withExclude("meshes/rho")
                .withProgress(done::add);

        assertThat(some.run().iterations()).isEqualTo(2);
        assertOutputHasMeshesButRho();
        assertThat(all.run().iterations()).isEqualTo(3);
        assertThat(Sample.wholeIterations(output)).containsExactly(1L, 2L, 3L);
        assertThat(done).containsExactly(2L, 3L);
    }

    @Test
    void withLeavesTheMergeAsItWas() {
        Merge all = Merge.of(List.of(input), output).withOutputOptions(REPLACING);
        assertThat(all.withIterations(index -> index == 2)
                        .withProgress(done::add)
                        .run()
                        .iterations())
                .isOne();
        assertThat(all.run().iterations()).isEqualTo(3);
        assertThat(done).containsExactly(2L);
    }

    @Test
    @SuppressWarnings("deprecation")
    void theDeprecatedSettersChangeTheJobAndReturnIt() {
        Conversion conversion = Conversion.of(input, output);
        Conversion copy = conversion.withAppend(false);
        assertThat(List.of(
                        conversion.inputOptions(Options.defaults()),
                        conversion.outputOptions(REPLACING),
                        conversion.iterations(index -> index > 1),
                        conversion.include("meshes"),
                        conversion.exclude("meshes/rho"),
                        conversion.standardize(true),
                        conversion.append(true),
                        conversion.follow(Duration.ofSeconds(5)),
                        conversion.progress(done::add)))
                .allSatisfy(returned -> assertThat(returned).isSameAs(conversion));
        assertThat(conversion)
                .hasToString("conversion of " + input + " to " + output + ", selected iterations, including [meshes], "
                        + "excluding [meshes/rho], standardizing, appending, following with a timeout of PT5S");
        assertThat(copy).hasToString("conversion of " + input + " to " + output);
        assertThat(conversion.run().iterations()).isEqualTo(2);
        assertOutputHasMeshesButRho();

        Merge merge = Merge.of(List.of(input), output);
        assertThat(List.of(
                        merge.inputOptions(Options.defaults()),
                        merge.outputOptions(REPLACING),
                        merge.iterations(index -> index == 1),
                        merge.progress(done::add)))
                .allSatisfy(returned -> assertThat(returned).isSameAs(merge));
        assertThat(merge.run().iterations()).isOne();
        assertThat(done).containsExactly(2L, 3L, 1L);
    }

    @Test
    void jobsAndResultsDescribeThemselves() {
        assertThat(Merge.of(List.of(Path.of("a.h5"), Path.of("b.h5")), Path.of("c.h5")))
                .hasToString("merge of a.h5, b.h5 to c.h5");
        assertThat(new Conversion.Result(1, 64, List.of(Problem.warning("a.h5", "moved"))))
                .hasToString("1 iteration, 64 bytes, 0 errors, 1 warning");
        try (Series series = Series.open(input)) {
            assertThat(Check.of(series).withData(true)).hasToString("check of " + input + ", with its data");
            assertThat(Diff.of(series, series).withTolerance(0, 0.5).withIgnoredAttributes(List.of("date")))
                    .hasToString("comparison of " + input + " with " + input
                            + ", within 0.0 + 0.5 relative, ignoring [date]");
        }
    }

    private void assertOutputHasMeshesButRho() {
        try (Series series = Series.open(output)) {
            assertThat(series.iteration(2).species()).isEmpty();
            assertThat(series.iteration(2).meshes())
                    .extracting(Mesh::name)
                    .isNotEmpty()
                    .doesNotContain("rho");
        }
    }
}
