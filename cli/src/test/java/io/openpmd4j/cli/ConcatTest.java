package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.error.Problem;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Sample;
import io.openpmd4j.validate.Check;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConcatTest {
    @TempDir
    Path directory;

    /** Writes a run whose iterations say which it is. The time is the index plus {@code start}. */
    private Path run(String name, String meshesPath, double start, long... indices) {
        Path path = directory.resolve(name);
        try (Series series = Series.create(path)) {
            series.setSoftware("code", name);
            series.root().setAttribute("meshesPath", meshesPath);
            for (long index : indices) {
                Iteration iteration = Sample.fill(series.createIteration(index));
                iteration.setTime(start + (double) index).setAttribute("run", name);
                iteration.commit();
            }
        }
        return path;
    }

    private static List<String> contents(Path path) {
        try (Series series = Series.open(path)) {
            assertThat(Check.of(series).run()).noneMatch(problem -> problem.severity() == Problem.Severity.ERROR);
            return series.iterations().stream()
                    .map(iteration -> iteration.index() + " "
                            + iteration.attribute("run").asString().charAt(0)
                            + (long) iteration.mesh("E").component("x").load().toDoubles()[0] / 1000)
                    .toList();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"all.h5", "all.bp5", "all_%T.zarr"})
    void aLaterRunReplacesAllFromItsFirstIterationOn(String name) {
        Path out = directory.resolve(name);
        Child concat = Cli.run(
                "concat",
                run("a_%T.h5", "meshes/", 0, 0, 10, 20, 30, 90),
                run("b.bp5", "fields/", 0, 20, 40, 50),
                run("c.zarr", "meshes/", 0, 45, 60),
                "-o",
                out);
        assertThat(concat.succeeded()).contains("6 iterations from 3 runs");
        assertThat(concat.err())
                .contains("dropped the iterations 20, 30, 90, since", "dropped iteration 50, since")
                .contains("softwareVersion is \"b.bp5\" here");
        assertThat(contents(out)).containsExactly("0 a0", "10 a10", "20 b20", "40 b40", "45 c45", "60 c60");
    }

    @Test
    void restartsThatCountFromZeroAreJoinedByTime() {
        Path a = run("a.h5", "meshes/", 0, 0, 10, 20);
        Path b = run("b.h5", "meshes/", 10, 0, 10);
        Path out = directory.resolve("out.h5");
        assertThat(Cli.run("concat", a, b, "-o", out).err()).contains("nothing is left of this run");
        assertThat(contents(out)).containsExactly("0 b0", "10 b10");

        assertThat(Cli.run("concat", a, b, "-o", out, "--overwrite", "--overlap", "time")
                        .status())
                .isEqualTo(2);
        Cli.run("concat", a, b, "-o", out, "--overwrite", "--overlap", "time", "--step", 5)
                .succeeded();
        assertThat(contents(out)).containsExactly("0 a0", "5 b0", "10 b10");
        Cli.run("concat", a, b, "-o", out, "--overwrite", "--overlap", "none", "--renumber", "--iterations", "10:")
                .succeeded();
        assertThat(contents(out)).containsExactly("0 a10", "1 a20", "2 b10");
    }

    @Test
    void theBrokenEndOfAKilledRunIsNeverRead() throws IOException {
        Path a = run("a_%T.h5", "meshes/", 0, 0, 10, 20);
        Files.write(directory.resolve("a_20.h5"), new byte[100]);
        Path out = directory.resolve("out.h5");
        Child concat = Cli.run("concat", a, run("b.h5", "meshes/", 0, 20), "-o", out);
        assertThat(concat.succeeded()).contains("3 iterations");
        assertThat(contents(out)).containsExactly("0 a0", "10 a10", "20 b20");
    }

    @Test
    void anInputIsNeverTheOutput() {
        Path a = run("a.h5", "meshes/", 0, 0);
        Path b = run("b.h5", "meshes/", 0, 1);
        assertThat(Cli.run("concat", a, b, "-o", b, "--overwrite").status()).isEqualTo(2);
        assertThat(Cli.run("concat", a, b).status()).isEqualTo(2);
        assertThat(contents(b)).containsExactly("1 b1");
    }
}
