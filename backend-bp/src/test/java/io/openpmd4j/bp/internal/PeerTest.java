package io.openpmd4j.bp.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Dataset;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(Peers.TAG)
class PeerTest {
    /** openPMD-api 0.15.2, on an ADIOS2 that has Blosc. */
    private static final String PREVIOUS = "previous";

    private static final Path WRITE = Peers.inProject("testdata/peers/bp/write.py");

    @TempDir
    Path directory;

    private Path nameFor(String stem, Encoding encoding, String extension) {
        return directory.resolve(stem + "_" + encoding + (encoding == Encoding.FILE ? "_%T." : ".") + extension);
    }

    @ParameterizedTest
    @CsvSource({"current, bzip2", "previous, blosc"})
    void readsWhatOpenPmdApiWrites(String environment, String operator) throws IOException {
        List<Object> arguments = new ArrayList<>(List.of(WRITE));
        Map<Path, Boolean> readable = new LinkedHashMap<>();
        for (String extension : List.of("bp4", "bp5")) {
            for (Encoding encoding : Encoding.values()) {
                Path path = nameFor("peer", encoding, extension);
                arguments.addAll(List.of(path, encoding + "," + operator));
                readable.put(path, encoding != Encoding.VARIABLE || !environment.equals(PREVIOUS));
            }
        }
        Peers.run(environment, "python", arguments.toArray()).succeeded();
        for (Map.Entry<Path, Boolean> series : readable.entrySet()) {
            if (series.getValue()) {
                assertThat(View.of(series.getKey()))
                        .as("%s", series.getKey())
                        .containsExactlyElementsOf(Fixtures.expected());
            } else {
                assertThatThrownBy(() -> View.of(series.getKey()))
                        .isInstanceOf(UnsupportedFeatureException.class)
                        .hasMessageContaining("20210209");
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"BP4", "BP5"})
    void readsWhatSeveralRanksWrite(String engine) throws IOException {
        Path source = directory.resolve("source.bp5");
        Path copy = directory.resolve("ranks.bp");
        Peers.run(Peers.CURRENT, "python", WRITE, source, "group").succeeded();
        Child.run(List.of(Peers.inProject("testdata/peers/bp/on-ranks"), "ranks.py", source, copy, engine))
                .succeeded();
        assertThat(copy.resolve("data.1")).isNotEmptyFile();
        assertThat(View.of(copy)).containsExactlyElementsOf(Fixtures.expected());
    }

    @Test
    void theLastCopyOfAnIterationWins() {
        List<Object> arguments = new ArrayList<>(List.of(WRITE));
        List<Path> paths = new ArrayList<>();
        for (Encoding encoding : List.of(Encoding.VARIABLE, Encoding.GROUP)) {
            Path path = nameFor("twice", encoding, "bp5");
            arguments.addAll(List.of(path, encoding, path, encoding + ",append,10,15"));
            paths.add(path);
        }
        Peers.run(Peers.CURRENT, "python", arguments.toArray()).succeeded();
        for (Path path : paths) {
            try (Series series = Series.open(path, Options.defaults())) {
                assertThat(series.iterations().stream().map(Iteration::time)).containsExactly(0.0, 252.5, 253.75, 5.0);
                assertThat(series.iteration(10).meshes().stream().map(Mesh::name))
                        .containsExactlyInAnyOrder("E", "rho");
                assertThat(series.iteration(10).mesh("E").component("x").load().toDoubles())
                        .hasSize(16 * 24)
                        .startsWith(1010);
            }
        }
    }

    @Test
    void peersReadEveryEncodingAndCompression() {
        List<Path> everywhere = new ArrayList<>();
        List<Path> withBlosc = new ArrayList<>();
        for (String compression : List.of("none", "bzip2", "zstd", "lz4", "deflate")) {
            for (Encoding encoding : Encoding.values()) {
                Path path = nameFor(compression, encoding, "bp5");
                Options options = Options.defaults()
                        .withEncoding(encoding)
                        .withDatasets(DatasetOptions.defaults().withCompression(Compression.parse(compression)));
                try (Series series = Series.create(path, options)) {
                    Changing.write(series, 0, 10, 20, 30);
                }
                boolean plain = compression.equals("none") || compression.equals("bzip2");
                if (plain) {
                    everywhere.add(path);
                    Path container = Path.of(path.toString().replace("%T", "10"));
                    assertThat(Peers.run(Peers.CURRENT, "bpls", "-laD", container)
                                    .succeeded())
                            .containsPattern("types/uint16 .*= 1 / 4");
                }
                // That release has a schema of its own for variable encoding.
                if (encoding != Encoding.VARIABLE) {
                    withBlosc.add(path);
                }
            }
        }
        View.assertPeerAgrees(Peers.CURRENT, everywhere, "linear", "random");
        View.assertPeerAgrees(PREVIOUS, withBlosc, "linear", "random");
    }

    @Test
    void peersSeeNoIterationForTheRootAndTheSameSeriesAfterARestart() {
        List<Path> paths = new ArrayList<>();
        for (Encoding encoding : List.of(Encoding.VARIABLE, Encoding.GROUP)) {
            for (int stage = 0; stage < 4; stage++) {
                Path path = nameFor("stage" + stage, encoding, "bp5");
                paths.add(path);
                try (Series series = Series.create(path, Options.defaults().withEncoding(encoding))) {
                    series.flush();
                    Changing.write(series, stage == 0 ? new long[0] : new long[] {0, 50, 10, 40, 20, 30});
                    series.setAuthor("after the last iteration");
                }
                if (stage > 1) {
                    try (Series series = Series.append(path, Options.defaults())) {
                        series.truncateAfter(20);
                        Changing.write(series, stage == 2 ? new long[0] : new long[] {40, 30});
                    }
                }
            }
        }
        View.assertPeerAgrees(Peers.CURRENT, paths, "linear", "random");
    }

    @Test
    void peersReadWhatOnlyOurBookkeepingDescribesInFull() {
        List<Object> arguments = new ArrayList<>();
        for (Encoding encoding : Encoding.values()) {
            Path path = nameFor("extras", encoding, "bp5");
            arguments.add(path);
            try (Series series = Series.create(path, Options.defaults().withEncoding(encoding))) {
                series.root()
                        .createGroup("custom")
                        .createDataset("table", DataType.INT32, 2)
                        .store(new int[] {4, 5});
                Iteration iteration = series.createIteration(3);
                iteration.setAttribute(
                        "matrix", Attribute.of(new double[] {1, 2, 3, 4}).withShape(2, 2));
                iteration.group().createGroup("empty");
                Mesh mesh = iteration.createMesh("m", Grid.cartesian("x"));
                mesh.createComponent("flags", DataType.BOOL, 1).store(new boolean[] {true});
                mesh.createComponent("wide", DataType.LONG_DOUBLE, 1)
                        .store(Attribute.of(DataType.LONG_DOUBLE, 2.5).bytes());
                mesh.createComponent("unwritten", DataType.FLOAT32, 1);
                Dataset single = iteration.group().group("meshes/m").createDataset("größe (m) [0]", DataType.FLOAT64);
                single.setAttribute("unitSI", 1.0);
                single.setAttribute("position", 0.0);
                single.store(new double[] {7});
                iteration.commit();
            }
        }
        assertThat(Peers.python("testdata/peers/bp/extras.py", arguments.toArray())
                        .lines())
                .hasSize(3)
                .containsOnly("[1.0, 2.0, 3.0, 4.0] [1] [2.5] [7.0] [1]");
    }

    @Test
    void eachContinuesTheFilesOfTheOther() {
        List<Path> paths = List.of(nameFor("mixed", Encoding.VARIABLE, "bp5"), nameFor("mixed", Encoding.GROUP, "bp5"));
        Peers.run(Peers.CURRENT, "python", WRITE, paths.get(0), "variable", paths.get(1), "group")
                .succeeded();
        for (Path path : paths) {
            try (Series series = Series.append(path, Options.defaults())) {
                series.truncateAfter(10);
                Iteration iteration = Sample.fill(series.createIteration(30));
                iteration.setAttribute("even", Attribute.of(true));
                iteration.commit();
            }
        }
        Peers.run(Peers.CURRENT, "python", WRITE, paths.get(0), "variable,append,40", paths.get(1), "group,append,40")
                .succeeded();
        for (Path path : paths) {
            try (Series series = Series.open(path, Options.defaults())) {
                assertThat(series.iterations().stream().map(Iteration::index)).containsExactly(0L, 10L, 30L, 40L);
                Sample.assertWhole(series.iteration(30));
            }
        }
        // In random access, openPMD-api misses a change of an attribute from [0] to [0, 0], also in its own files.
        View.assertPeerAgrees(Peers.CURRENT, paths, "linear");
    }
}
