package io.openpmd4j.viewer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.openpmd4j.Iteration;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.analysis.Bins;
import io.openpmd4j.analysis.Field;
import io.openpmd4j.analysis.Laser;
import io.openpmd4j.analysis.Particles;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.viewer.Client.Frame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueriesTest {
    @TempDir
    Path directory;

    @Test
    void aPlaneComesWithTheAxisAcrossAsTheFastest() {
        try (Client client = serve(QueriesTest::counting)) {
            Frame plane = client.ask("field", "{'iteration':'0','mesh':'rho','component':''}");
            assertThat(List.of(plane.text("/axes/0/label"), plane.text("/axes/1/label"), plane.text("/grid/1/index")))
                    .containsExactly("z", "x", "1");
            assertThat(plane.arrays()).containsExactly(new double[] {4, 16, 5, 17, 6, 18, 7, 19});

            Frame line = client.ask(
                    "field", "{'iteration':'0','mesh':'rho','axes':['x'],'slices':{'z':1,'y':9},'window':{'x':[1,2]}}");
            assertThat(line.arrays().get(0)).containsExactly(21, 22);
            assertThat(line.text("/axes/0/first")).isEqualTo("1.0");
        }
    }

    @Test
    void aLargePlaneKeepsItsThinSheetsInEveryStrip() {
        int rows = 2500;
        int columns = 2100;
        float[] values = new float[rows * columns];
        Arrays.fill(values, 2499 * columns, 2500 * columns, 7);
        values[1234] = -3;
        try (Client client = serve(iteration -> iteration
                .createMesh("rho", Grid.cartesian("x", "z"))
                .createScalar(DataType.FLOAT32, rows, columns)
                .store(values))) {
            Frame plane = client.ask("field", "{'iteration':'0','mesh':'rho','pixels':[200,100]}");
            double[] minima = new double[100 * 50];
            double[] maxima = new double[100 * 50];
            minima[1234 * 100 / columns] = -3;
            Arrays.fill(maxima, 49 * 100, 50 * 100, 7);
            assertThat(plane.arrays()).containsExactly(minima, maxima);
        }
    }

    @Test
    void aProfileAndAPointsHistoryInterpolate() {
        try (Client client = serve(QueriesTest::counting, iteration -> {}, QueriesTest::counting)) {
            Frame profile = client.ask("profile", "{'iteration':'0','mesh':'rho','from':[0,0],'to':[1,2]}");
            assertThat(profile.arrays().get(0)).containsExactly(0, Math.sqrt(5) / 2, Math.sqrt(5));
            assertThat(profile.arrays().get(1)).containsExactly(4, 11, 18);

            Frame history = client.ask("history", "{'mesh':'rho','point':{'z':0.5,'y':0,'x':3}}");
            assertThat(history.arrays()).containsExactly(new double[] {0, 1, 2}, new double[] {9, Double.NaN, 9});
        }
    }

    @Test
    void aMissingRecordIsANoteAndAMissingIterationAnError() {
        try (Client client = serve(QueriesTest::counting)) {
            assertThat(client.ask("field", "{'iteration':'0','mesh':'E'}").text("/note"))
                    .isEqualTo("This iteration has no mesh E.");
            assertThat(client.ask("field", "{'iteration':'0','mesh':'rho','component':'x'}")
                            .text("/note"))
                    .isEqualTo("This iteration has no component rho/x.");
            assertThat(client.ask("particles", "{'iteration':'0','species':'e'}")
                            .text("/note"))
                    .isEqualTo("This iteration has no species e.");
            assertThat(client.ask("field", "{'iteration':'5','mesh':'rho'}").text("/error"))
                    .contains("there is no iteration 5");
        }
    }

    @Test
    void aLargeSpeciesComesCoarseFirstAndThenExact() {
        int count = 2_200_000;
        try (Client client = serve(iteration -> beam(iteration, count, i -> Math.sin(i) + 1e-6 * i));
                Series series = Series.open(directory.resolve("s.h5"))) {
            List<Frame> frames =
                    client.frames("particles", "{'iteration':'0','species':'e','quantities':['z','x'],'bins':100}");
            assertThat(frames).hasSize(2);
            assertThat(frames.get(0).header().get("sampled").asDouble()).isBetween(1e-3, 0.3);
            assertThat(Arrays.stream(frames.get(0).arrays().get(0)).sum()).isCloseTo(count, within(1.0));
            assertThat(frames.get(1).header().has("sampled")).isFalse();
            assertThat(frames.get(1).arrays().get(0))
                    .isEqualTo(Particles.of(series.iteration(0).species("e"))
                            .histogram(Bins.of("x", 100), Bins.of("z", 100))
                            .values());
        }
    }

    @Test
    void aSelectionGoesByItsRangesUnlessItIsTracked() {
        try (Client client = serve(first -> beam(first, 4, i -> i), second -> beam(second, 4, i -> 3 - i))) {
            String request = "{'iteration':'1','species':'e','quantities':['z'],'bins':4,'selection':{%s}}";
            String ranges = "'ranges':{'z':[2.5,9]}";
            assertThat(client.ask("particles", request.formatted(ranges)).arrays())
                    .containsExactly(new double[] {0, 0, 0, 1}, new double[] {1, 1, 1, 1});
            assertThat(client.ask("particles", request.formatted(ranges + ",'tracked':'0'"))
                            .arrays()
                            .get(0))
                    .containsExactly(1, 0, 0, 0);
        }
    }

    @Test
    void followingSeesNewIterationsAndRestartsAfterTheWriterHasClosed() {
        try (Client client = serve(QueriesTest::counting, QueriesTest::counting)) {
            assertThat(client.ask("series", "{'follow':true}").header().get("iterations"))
                    .hasToString("[\"0\",\"1\"]");
            try (Series series = Series.append(directory.resolve("s.h5"))) {
                series.truncateAfter(0);
                series.createIteration(1).setTime(5).commit();
                series.createIteration(-1).commit();
            }
            Frame later = client.ask("series", "{'follow':true}");
            assertThat(later.header().get("iterations")).hasToString("[\"0\",\"1\",\"18446744073709551615\"]");
            assertThat(later.text("/restarts")).isEqualTo("1");
            assertThat(client.ask("iteration", "{'iteration':'1'}").text("/seconds"))
                    .isEqualTo("5.0");
        }
    }

    @Test
    void aHistoryGrowsWithItsSeriesAndForgetsWhatARestartDrops() {
        try (Client client = serve(QueriesTest::counting)) {
            String request = "{'mesh':'rho','group':'integral','restarts':%d}";
            assertThat(client.ask("history", request.formatted(0)).arrays().get(1))
                    .containsExactly(276);
            client.ask("series", "{'follow':true}");
            try (Series series = Series.append(directory.resolve("s.h5"))) {
                Iteration next = series.createIteration(1);
                counting(next);
                next.commit();
            }
            client.ask("series", "{'follow':true}");
            assertThat(client.ask("history", request.formatted(0)).arrays().get(1))
                    .containsExactly(276, 276);
            try (Series series = Series.append(directory.resolve("s.h5"))) {
                series.truncateAfter(0);
                Iteration again = series.createIteration(1);
                again.createMesh("rho", Grid.cartesian("x"))
                        .createScalar(DataType.FLOAT64, 2)
                        .store(new double[] {3, 4});
                again.commit();
            }
            assertThat(client.ask("series", "{'follow':true}").text("/restarts"))
                    .isEqualTo("1");
            assertThat(client.ask("history", request.formatted(1)).arrays().get(1))
                    .containsExactly(276, 7);
        }
    }

    @Test
    void aSeriesWithoutIterationsHasATreeAndCommandsRepeatTheOptions() {
        Path file = directory.resolve("empty.h5");
        Series.create(file).close();
        try (Client client = new Client(Viewer.start(file, "threads = 1", 0))) {
            assertThat(client.ask("node", "{'path':''}").header().findValuesAsText("name"))
                    .contains("openPMD");
            assertThat(client.ask("series", "{}").header().get("arguments"))
                    .map(JsonNode::asText)
                    .containsExactly(file.toString(), "--options", "threads = 1");
        }
    }

    @Test
    void aFileThatIsStillWrittenIsListedOnceItIsWholeAndIsNoRestart() throws IOException {
        try (Series series = Series.create(directory.resolve("s_%T.h5"))) {
            for (int index = 0; index < 3; index++) {
                Iteration iteration = series.createIteration(index);
                counting(iteration);
                iteration.commit();
            }
        }
        Path live = Files.createDirectory(directory.resolve("live"));
        Files.copy(directory.resolve("s_0.h5"), live.resolve("s_0.h5"));
        try (Client client = new Client(Viewer.start(live.resolve("s_%T.h5")))) {
            client.ask("series", "{}");
            byte[] bytes = Files.readAllBytes(directory.resolve("s_1.h5"));
            Files.write(live.resolve("s_1.h5"), Arrays.copyOf(bytes, 100));
            assertThat(client.ask("series", "{'follow':true}").header().get("iterations"))
                    .hasToString("[\"0\"]");
            assertThat(client.ask("history", "{'mesh':'rho'}")
                            .header()
                            .get("notes")
                            .toString())
                    .doesNotContain("s_1");

            Files.write(live.resolve("s_1.h5"), bytes);
            Frame whole = client.ask("series", "{'follow':true}");
            assertThat(List.of(whole.text("/start"), whole.text("/restarts"))).containsExactly("1", "0");

            Files.copy(directory.resolve("s_2.h5"), live.resolve("s_2.h5"));
            assertThat(client.ask("series", "{}").text("/start"))
                    .as("after a reload")
                    .isEqualTo("2");
        }
    }

    @Test
    void theFiguresOfALaserSayWhyTheyAreInDoubt() {
        try (Client client = serve(iteration -> iteration
                        .createMesh("E", Grid.cartesian("z"))
                        .setUnitDimension(UnitDimension.ELECTRIC_FIELD)
                        .createScalar(DataType.FLOAT64, 64)
                        .store(IntStream.range(0, 64)
                                .mapToDouble(i -> i * Math.sin(Math.PI * i / 4))
                                .toArray()));
                Series series = Series.open(directory.resolve("s.h5"))) {
            List<String> caveats =
                    Laser.of(Field.of(series.iteration(0).mesh("E"))).caveats();
            assertThat(caveats).isNotEmpty();
            for (String query : List.of("fieldFigures", "history")) {
                assertThat(client.ask(query, "{'iteration':'0','mesh':'E','group':'laser'}")
                                .header()
                                .get("notes"))
                        .map(JsonNode::asText)
                        .containsAll(caveats);
            }
        }
    }

    private static void counting(Iteration iteration) {
        iteration
                .createMesh("rho", Grid.cartesian("z", "y", "x"))
                .createScalar(DataType.FLOAT64, 2, 3, 4)
                .store(IntStream.range(0, 24).asDoubleStream().toArray());
    }

    private static void beam(Iteration iteration, int count, IntToDoubleFunction z) {
        ParticleSpecies species = iteration.createSpecies("e", count);
        var position = species.createRecord("position");
        position.createComponent("z", DataType.FLOAT64)
                .store(IntStream.range(0, count).mapToDouble(z).toArray());
        position.createComponent("x", DataType.FLOAT64)
                .store(IntStream.range(0, count).mapToDouble(Math::cos).toArray());
        species.createRecord("id")
                .createScalar(DataType.UINT64)
                .store(LongStream.range(0, count).toArray());
    }

    @SafeVarargs
    private Client serve(Consumer<Iteration>... contents) {
        try (Series series = Series.create(directory.resolve("s.h5"))) {
            for (int index = 0; index < contents.length; index++) {
                Iteration iteration = series.createIteration(index).setTime(index);
                contents[index].accept(iteration);
                iteration.commit();
            }
        }
        Client client = new Client(Viewer.start(directory.resolve("s.h5")));
        client.ask("series", "{}");
        return client;
    }
}
