package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.Values;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.Problem;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.Sample;
import io.openpmd4j.testdata.ThreadRanks;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class StringDatasetsTest {
    private static final String DECK = "title = \"Zoë's run\"\n\tsteps = 10 \\ 😀\n";
    private static final String[] TABLE = {"a", "", "two words ", "ü", "x".repeat(70_000), "f"};
    private static final byte[] LATIN_1 = {'Z', 'o', (byte) 0xeb};

    @TempDir
    Path directory;

    static List<String> series() {
        return List.of("s.h5", "s_%T.h5", "s.zarr", "s_%T.zarr", "s.bp5", "s_%T.bp5", "s.json", "s.toml");
    }

    @ParameterizedTest
    @MethodSource("series")
    void stringsTellHowTheyAreStoredAsNumbersDo(String name) {
        try (Series series = Series.open(write(name, 0))) {
            Dataset table = series.iteration(1).group().dataset("table");
            assertThat(table.compression()).isEqualTo(Compression.NONE);
            assertThat(table.storedBytes()).isPositive();
            assertThat(table.hasChecksums(table.box())).isEqualTo(name.endsWith(".zarr"));
        }
    }

    @ParameterizedTest
    @CsvSource({"log, c.0", "data/1/table, c.0.0", "data/1/deck, c"})
    void zarrNoticesDamagedAndLostStrings(String array, String key) throws IOException {
        Path store = write("s.zarr", 0);
        try (Series series = Series.edit(store);
                Iteration iteration = series.editIteration(1)) {
            iteration.group().dataset("table").store(column(0), List.of("b", "c"));
            iteration.commit();
        }
        assertThat(Cli.run("check", "--data", store).succeeded()).contains("checksums verify 100%");

        Path chunk = store.resolve(array).resolve(key);
        byte[] bytes = Files.readAllBytes(chunk);
        bytes[8] ^= 1;
        Files.write(chunk, bytes);
        assertThat(Cli.run("check", "--data", store).out()).contains("the crc32c checksum is");
        Files.delete(chunk);
        assertThat(Cli.run("check", "--data", store).out()).contains("its file is missing");
    }

    /** The limit is an eighth of the heap, and these strings take about two thirds of that. */
    @Test
    void manyShortStringsAreReadUpToTheLimit() {
        Path file = directory.resolve("many.h5");
        try (Series series = Series.create(file)) {
            series.root().createDataset("log", Attribute.of(Collections.nCopies(100_000, "ok")));
        }
        Path copy = directory.resolve("copy.zarr");
        Child.run(Child.java(List.of("-Xmx32m", "-XX:TieredStopAtLevel=1"), Main.class, "convert", file, copy))
                .succeeded();
        assertThat(Cli.run("diff", file, copy).succeeded()).startsWith("0 differences");
    }

    @ParameterizedTest
    @MethodSource("series")
    void everyWayToStoreReadsBack(String name) {
        try (Series series = Series.open(write(name, 0))) {
            for (Iteration iteration : series.iterations()) {
                Group group = iteration.group();
                assertThat(iteration.isWhole()).isTrue();
                assertThat(group.dataset("deck").shape()).isEmpty();
                assertThat(group.dataset("deck").load().toStrings()).containsExactly(DECK + iteration.index());
                assertThat(group.dataset("deck").attributes()).containsOnlyKeys("language");
                assertThat(group.dataset("table").load().toStrings()).containsExactly(TABLE);
                assertThat(group.dataset("table").loadDeferred(column(2)).get().toStrings())
                        .containsExactly(TABLE[2], TABLE[5]);
                assertThat(group.dataset("unwritten").load().toStrings()).containsExactly("", "");
                assertThat(group.dataset("none").box()).isEqualTo(Box.whole(0, 3));
                assertThat(group.dataset("none").load().count()).isZero();
            }
            String[] log = new String[3];
            series.root().dataset("log").loadInto(Box.of(0, 2), log);
            assertThat(log).containsExactly("after 0", "after 1", null);
            assertThat(series.problems()).noneMatch(problem -> problem.severity() == Problem.Severity.ERROR);
        }
    }

    @ParameterizedTest
    @MethodSource("series")
    void convertsChecksAndContinues(String name) {
        Path original = write("original.h5", 0);
        Path copy = directory.resolve(name);

        Cli.run("convert", original, copy, "--compress", "none").succeeded();
        Cli.run("diff", original, copy).succeeded();
        Cli.run("check", "--data", copy).succeeded();
        assertThat(Cli.run("ls", "--tree", copy).succeeded()).containsPattern("table +string +2 x 3");
        try (Series series = Series.append(copy.toString())) {
            Sample.write(series, 7);
        }
        try (Series series = Series.open(copy)) {
            assertThat(series.iteration(7).root().dataset("log").load().toStrings())
                    .containsExactly("after 0", "after 1");
            assertThat(series.iteration(7).group().find("deck")).isEmpty();
        }
    }

    @ParameterizedTest
    @MethodSource("series")
    void anEditKeepsWhatItDoesNotTouch(String name) {
        Path path = write(name, 0);
        try (Series series = Series.edit(path.toString())) {
            try (Iteration iteration = series.editIteration(0)) {
                Group group = iteration.group();
                group.dataset("deck").setAttribute("language", "text");
                group.dataset("table").store(column(0), new String[] {"new", ""});
                group.remove("none");
                group.createDataset("added", Attribute.of("later"));
                iteration.commit();
            }
            series.editRoot(root -> root.dataset("log").setAttribute("level", "info"));
        }

        try (Series series = Series.open(path)) {
            Group group = series.iteration(0).group();
            assertThat(group.dataset("deck").load().toStrings()).containsExactly(DECK + 0);
            assertThat(group.dataset("deck").attributes()).isEqualTo(Map.of("language", Attribute.of("text")));
            assertThat(group.dataset("table").load().toStrings())
                    .containsExactly("new", TABLE[1], TABLE[2], "", TABLE[4], TABLE[5]);
            assertThat(group.dataset("unwritten").load().count()).isEqualTo(2);
            assertThat(group.dataset("added").load().toStrings()).containsExactly("later");
            assertThat(group.find("none")).isEmpty();
            assertThat(series.iteration(1).group().dataset("table").load().toStrings())
                    .containsExactly(TABLE);
            assertThat(series.iteration(1).group().dataset("none").box()).isEqualTo(Box.whole(0, 3));
            assertThat(series.root().dataset("log").load().toStrings()).containsExactly("after 0", "after 1");
            assertThat(series.root().dataset("log").attributes()).containsOnlyKeys("level");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"--standardize", "--max-error=meshes/*=1%", "--exclude=meshes", "--compress=zstd"})
    void flagsForNumbersLeaveStringsAlone(String flag) {
        Path copy = directory.resolve("copy.zarr");

        Cli.run("convert", write("s.h5", 0), copy, flag).succeeded();

        assertThat(Cli.run("dump", copy, "deck").succeeded()).isEqualTo(DECK + "1\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.h5", "s.zarr", "s.bp5", "s.json"})
    void manyAppendsAndOverwritesKeepTheLatest(String name) {
        String[] expected = new String[40_000];
        Arrays.setAll(expected, i -> "line " + i);
        try (Series series = Series.create(directory.resolve(name).toString())) {
            Dataset state = series.root().createDataset("state", DataType.STRING, 2);
            Dataset log = series.root().createDataset("log", DataType.STRING, 0);
            for (int i = 0; i < expected.length; i++) {
                log.append(expected[i]);
                state.store(Box.of(i % 2, 1), expected[i]);
                if (i % 9000 == 0) {
                    Sample.write(series, i);
                }
            }
        }

        try (Series series = Series.open(directory.resolve(name))) {
            assertThat(series.root().dataset("log").load().toStrings()).isEqualTo(expected);
            assertThat(series.root().dataset("state").load().toStrings()).containsExactly("line 39998", "line 39999");
        }
    }

    @ParameterizedTest
    @CsvSource({"s.h5, true, false", "s.bp5, true, false", "s.zarr, false, true", "s.json, false, true"})
    void whatABackendCannotHoldIsRefusedAndChangesNothing(String name, boolean holdsLatin1, boolean holdsNul) {
        byte[] refused = holdsLatin1 ? new byte[] {'a', 0, 'b'} : LATIN_1;
        byte[] held = holdsNul ? new byte[] {'a', 0, 'b'} : LATIN_1;
        try (Series series = Series.create(directory.resolve(name).toString())) {
            Group root = series.root();
            Dataset lines = root.createDataset("lines", DataType.STRING, 0);
            lines.append(List.of(held));
            assertThatThrownBy(() -> lines.append(List.of(refused))).isInstanceOf(UnsupportedFeatureException.class);
            assertThatThrownBy(() -> root.createDataset("other", Attribute.ofTextBytes(List.of(refused))))
                    .isInstanceOf(UnsupportedFeatureException.class);
            assertThatThrownBy(() -> root.createDataset("huge", DataType.STRING, 1L << 40))
                    .hasMessageContaining("over the limit");
            Sample.write(series, 0);
        }

        try (Series series = Series.open(directory.resolve(name))) {
            assertThat(series.root().childNames()).containsExactly("data", "lines");
            assertThat(series.root().dataset("lines").load().textBytes()).containsExactly(held);
        }
    }

    @Test
    void numbersAndStringsDoNotMix() {
        try (Series series = Series.create(directory.resolve("s.h5").toString())) {
            Iteration iteration = series.createIteration(0);
            Dataset two = iteration.group().createDataset("two", DataType.STRING, 2);
            Dataset number = iteration.group().createDataset("number", Attribute.of(2.5));
            Mesh mesh = iteration.createMesh("rho", Grid.cartesian("x"));
            Values strings = Values.of(DataType.STRING, "one");
            List<Runnable> misuses = List.of(
                    () -> two.store(new double[2]),
                    () -> two.store(new byte[2]),
                    () -> two.store(new String[] {"a", null}),
                    () -> two.store(new String[] {"a"}),
                    () -> two.store(Box.of(2, 1), "beyond"),
                    () -> two.append("a third"),
                    () -> two.storeInPlace(two.box(), (box, bytes) -> {}),
                    () -> two.store(two.box(), List.of(1, 2), Integer::doubleValue),
                    () -> two.append(List.of(1, 2), Integer::doubleValue),
                    () -> number.store(new String[] {"a"}),
                    () -> number.store(strings),
                    () -> mesh.createScalar(DataType.STRING, 2),
                    strings::toDoubles,
                    strings::toLongs,
                    strings::toInts,
                    strings::toBytes,
                    strings::buffer,
                    Values.allocate(DataType.INT8, 1)::toStrings);

            assertThat(misuses)
                    .allSatisfy(misuse -> assertThatThrownBy(misuse::run).isInstanceOf(MisuseException.class));
            iteration.discard();
        }
    }

    @Test
    void diffAndMergeCompareStrings() {
        Path left = write("left.h5", 0);
        Path other = write("other.zarr", 5);

        Child diff = Cli.run("diff", left, other);
        Child merge = Cli.run("merge", left, other, "--output", directory.resolve("refused.h5"));
        Cli.run("merge", left, write("same.bp5", 0), "--output", directory.resolve("merged.h5"))
                .succeeded();

        assertThat(diff.status()).isOne();
        assertThat(diff.out() + diff.err()).contains("deck: 1 of 1 elements differs");
        assertThat(merge.err()).contains("deck: its string 0 differs");
        assertThat(Cli.run("dump", directory.resolve("merged.h5"), "table")
                        .succeeded()
                        .lines())
                .containsExactly(TABLE);
    }

    @Test
    void stringsAmongTheRecordsAreCopiedButAreNoComponent() {
        Path path = directory.resolve("s.h5");
        try (Series series = Series.create(path.toString())) {
            Iteration iteration = Sample.fill(series.createIteration(1));
            iteration.commit();
            Iteration next = Sample.fill(series.createIteration(2));
            next.group().group("meshes").createDataset("notes", Attribute.of("text"));
            next.commit();
        }
        Path copy = directory.resolve("copy.bp5");

        Cli.run("convert", path, copy).succeeded();

        assertThat(Cli.run("dump", copy, "meshes/notes").succeeded()).isEqualTo("text\n");
        assertThat(Cli.run("stats", copy, "meshes/notes").err()).contains("a component holds numbers");
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.zarr", "s.bp5", "s.h5", "s_%T.h5"})
    void ranksJoinTheirStrings(String name) {
        Path path = directory.resolve(name);
        ThreadRanks.run(3, rank -> {
            try (Series series = Series.create(path, Options.defaults().withRank(rank))) {
                Iteration iteration = series.createIteration(0);
                Group group = iteration.group();
                group.createDataset("deck", Attribute.of(DECK));
                group.createDataset("hosts", DataType.STRING, 3)
                        .store(Box.of(rank.number(), 1), "node" + rank.number());
                group.createDataset("log", DataType.STRING, 0)
                        .append(Collections.nCopies(rank.number(), "r" + rank.number()));
                iteration.commit();
            }
        });

        try (Series series = Series.open(path)) {
            Group group = series.iteration(0).group();
            assertThat(group.dataset("deck").load().toStrings()).containsExactly(DECK);
            assertThat(group.dataset("hosts").load().toStrings()).containsExactly("node0", "node1", "node2");
            assertThat(group.dataset("log").load().toStrings()).containsExactly("r1", "r2", "r2");
        }
    }

    @Test
    void ranksConvertStrings() {
        Path original = write("s.h5", 0);
        Path copy = directory.resolve("copy.zarr");

        ThreadRanks.run(
                2,
                rank -> Cli.run("convert", original, copy, "--rank", rank.number(), "--ranks", 2)
                        .succeeded());

        Cli.run("diff", original, copy).succeeded();
    }

    @ParameterizedTest
    @CsvSource({"v2.zarr, 16", "v3.zarr, 26"})
    void readsWhatZarrPythonWrites(String name, int count) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(Peers.inProject("testdata/fixtures/zarr/strings.zip"));
                Series series = Series.open(zip.getPath("/" + name))) {
            assertThat(series.root().childNames()).hasSize(count).allSatisfy(child -> {
                Dataset array = series.root().dataset(child);
                List<String> expected = array.attribute("expected").asStrings();
                assertThat(array.load().toStrings()).as(child).containsExactlyElementsOf(expected);
                if (array.shape().length == 2) {
                    assertThat(array.load(column(5)).toStrings()).containsExactly(expected.get(5), expected.get(11));
                }
            });
        }
    }

    @Tag(Peers.TAG)
    @ParameterizedTest
    @CsvSource({"s.h5, data/1", "s.zarr, data/1", "s.bp5, data", "s.json, data/1", "s.toml, data/1"})
    void peersReadOurs(String name, String iteration) {
        Path path = write(name, 0);
        List<String> expected = new ArrayList<>();
        List<Object> arguments = new ArrayList<>(List.of(path));
        try (Series series = Series.open(path)) {
            for (String child : List.of("deck", "table", "unwritten", "none", "/log")) {
                boolean inRoot = child.startsWith("/");
                Dataset dataset = (inRoot ? series.root() : series.iteration(1).group()).dataset(child);
                String stored = inRoot ? child.substring(1) : iteration + "/" + child;
                arguments.add(stored);
                expected.add(stored + " " + Arrays.toString(dataset.shape()) + " "
                        + dataset.load().textBytes().stream()
                                .map(HexFormat.of()::formatHex)
                                .collect(Collectors.joining(",")));
            }
        }

        assertThat(Peers.python("testdata/peers/strings.py", arguments.toArray())
                        .lines())
                .containsExactlyElementsOf(expected);
    }

    private static Box column(int number) {
        return Box.of(new long[] {0, number}, new long[] {2, 1});
    }

    private Path write(String name, int variant) {
        Path path = directory.resolve(name);
        try (Series series = Series.create(path.toString(), Options.parse("dataset.checksums = true"))) {
            series.root().setAttribute("date", "2026-01-01 00:00:00 +0000");
            Dataset log = series.root().createDataset("log", DataType.STRING, 0);
            for (int index = 0; index < 2; index++) {
                Iteration iteration = Sample.fill(series.createIteration(index));
                Group group = iteration.group();
                group.createDataset("deck", Attribute.of(DECK + (index + variant)))
                        .setAttribute("language", "toml");
                Dataset table = group.createDataset("table", DataType.STRING, 2, 3);
                table.store(new String[] {TABLE[0], "replaced", TABLE[2], TABLE[3], "too", TABLE[5]});
                series.flush();
                table.storeDeferred(column(1), List.of(TABLE[1], TABLE[4]));
                group.createDataset("unwritten", DataType.STRING, 2);
                group.createDataset("none", DataType.STRING, 0, 3);
                log.append("after " + index);
                iteration.commit();
            }
        }
        return path;
    }
}
