package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Iteration;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.History;
import io.openpmd4j.analysis.Timeline;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.Problem;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Peers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests histories of named and of broken iterations, and what is said beside an answer. */
class HistoriesTest {
    @TempDir
    Path directory;

    /** By the alphabet the bunches come in another order than by their time. Each is at x = its time. */
    private Path namedBunches() throws IOException {
        String bunch = """
     "%s": {"particles": {"e": {
       "position": {"x": {"datatype": "DOUBLE", "data": [%d]}, "s": {"datatype": "DOUBLE", "data": [7]}},
       "time": {"datatype": "DOUBLE", "data": [%<d]}}}}""";
        return Files.writeString(directory.resolve("named.json"), """
     {"attributes": {"openPMD": {"datatype": "STRING", "value": "2.0.0"}}, "data": {%s, %s, %s}}""".formatted(
                        bunch.formatted("YAG,2", 2), bunch.formatted("final", 3), bunch.formatted("initial", 1)));
    }

    @Test
    void namedIterationsGoByTheTimeOfTheirParticles() throws IOException {
        Path path = namedBunches();
        Child child = Cli.run("export", path, "particles/e", "--history", "x.mean");
        assertThat(child.succeeded().lines())
                .containsExactly(
                        "iteration,name,time (s),x.mean (m)",
                        "2,initial,1.0,1.0",
                        "0,\"YAG,2\",2.0,2.0",
                        "1,final,3.0,3.0");
        assertThat(child.err()).contains("the mean time of the particles", "position/x has no unitSI; 1 is assumed");
        assertThat(Cli.run("stats", path, "--time", "2.9").succeeded()).startsWith("Iteration final at 3 s");
        assertThat(Cli.run("stats", path, "-i", "0", "--json").succeeded())
                .contains("\"name\":\"YAG,2\"", "has no unitSI");
        assertThat(Cli.run("ls", path).succeeded()).contains("(YAG,2) at 2 s");
    }

    @Test
    @Tag(Peers.TAG)
    void numpyReadsTheNames() throws IOException {
        Path file = directory.resolve("history.npy");
        Cli.run("export", namedBunches(), "particles/e", "--history", "x.mean", "-o", file)
                .succeeded();
        assertThat(Peers.run(
                                Peers.CURRENT,
                                "python",
                                "-c",
                                "import numpy, sys; print(numpy.load(sys.argv[1]).tolist())",
                                file)
                        .succeeded())
                .isEqualTo("[(2, 'initial', 1.0, 1.0), (0, 'YAG,2', 2.0, 2.0), (1, 'final', 3.0, 3.0)]\n");
    }

    @Test
    void everyStoredCoordinateIsExported() throws IOException {
        assertThat(Cli.run("export", namedBunches(), "particles/e", "-i", "final")
                        .succeeded()
                        .lines())
                .containsExactly("x (m),position/s (m),t (s),w", "3.0,7.0,3.0,1.0");
    }

    @Test
    void aHistoryGoesOnPastABrokenIteration() throws IOException {
        Path pattern = directory.resolve("s_%T.h5");
        try (Series series = Series.create(pattern)) {
            for (int index = 0; index < 3; index++) {
                Iteration iteration = series.createIteration(index).setTime(index);
                iteration
                        .createMesh("rho", Grid.cartesian("x"))
                        .createScalar(DataType.FLOAT64, 1)
                        .store(new double[] {index + 10});
                ParticleSpecies e = iteration.createSpecies("e", 1);
                e.createRecord("position")
                        .createComponent("x", DataType.FLOAT64)
                        .store(new double[] {index + 10});
                e.createRecord("id").createScalar(DataType.UINT64).store(new long[] {5});
                iteration.commit();
            }
        }
        Path broken = directory.resolve("s_1.h5");
        Files.write(broken, Arrays.copyOf(Files.readAllBytes(broken), 600));
        for (List<String> what : List.of(List.of("meshes/rho", "mean"), List.of("particles/e", "x.mean"))) {
            Child child = Cli.run("export", pattern, what.get(0), "--history", what.get(1));
            assertThat(child.status()).isEqualTo(1);
            assertThat(child.out().lines().skip(1)).containsExactly("0,0.0,10.0", "2,2.0,12.0");
            assertThat(child.err().lines()).singleElement().asString().contains("s_1.h5");
        }
        Path picture = directory.resolve("history.png");
        assertThat(Cli.run("plot", pattern, "meshes/rho", "--history", "mean", "-o", picture)
                        .status())
                .isEqualTo(1);
        assertThat(picture).isNotEmptyFile();
        try (Series series = Series.open(pattern)) {
            History track = Timeline.of(series).track("e", new long[] {5}, "x").get(5L);
            assertThat(track.values("x")).containsExactly(10, 12);
            assertThat(track.problems()).extracting(Problem::severity).containsExactly(Problem.Severity.ERROR);
            assertThat(Timeline.of(series).nearest(1.1).index()).isEqualTo(2);
        }
    }
}
