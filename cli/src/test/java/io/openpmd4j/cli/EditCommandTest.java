package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.Component;
import io.openpmd4j.Dataset;
import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.Series;
import io.openpmd4j.convert.SeriesEdit;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.DatasetLayout;
import io.openpmd4j.data.Grid;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Encoding;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class EditCommandTest {
    @TempDir
    Path directory;

    private Path sample(String name) {
        Path path = directory.resolve(name);
        try (Series series = Series.create(path)) {
            for (long index : new long[] {0, 10, 20}) {
                Iteration iteration = Sample.fill(series.createIteration(index));
                iteration.mesh("E").setAttribute("comment", "raw");
                iteration.mesh("E").setAttribute("order", Attribute.of(DataType.UINT8, 2));
                iteration.mesh("E").setAttribute("damping", Attribute.of(0.5f));
                iteration.species("e").createRecord("charge").setConstant(-1);
                iteration.commit();
            }
        }
        return path;
    }

    @ParameterizedTest
    @ValueSource(strings = {"run.h5", "run_%T.h5", "run.bp5", "run_%T.bp5", "run.zarr", "run_%T.zarr", "run.json"})
    void setsUnsetsAndRemoves(String name) {
        Path path = sample(name);
        assertThat(Cli.run(
                                "edit",
                                path,
                                "--set",
                                "meshes/E/*@unitSI=1e9",
                                "--set",
                                "/@author=A = B, and C@D",
                                "--unset",
                                "meshes/*@comm*",
                                "--remove",
                                "particles/*/charge",
                                "--drop",
                                "10")
                        .succeeded())
                .endsWith(": 7 changes, 2 iterations edited, 1 removed\n");
        Cli.run("edit", path, "--set", "@dt=0.25", "--iterations", "20").succeeded();
        try (Series series = Series.open(path)) {
            assertThat(Sample.wholeIterations(series)).containsExactly(0L, 20L);
            assertThat(series.iterations()).map(Iteration::dt).containsExactly(1.0, 0.25);
            for (Iteration iteration : series.iterations()) {
                assertThat(iteration.root().attribute("author").asString()).isEqualTo("A = B, and C@D");
                assertThat(iteration.mesh("E").component("x").unitSI()).isEqualTo(1e9);
                assertThat(iteration.mesh("E").attributes()).doesNotContainKey("comment");
                assertThat(iteration.species("e").recordNames()).doesNotContain("charge");
            }
        }
        Cli.run("check", path).succeeded();
    }

    @Test
    void aValueKeepsItsTypeOrGetsThatOfTheStandard() {
        Path path = sample("run.h5");
        Map<String, Attribute> expected = new LinkedHashMap<>();
        expected.put("order=4", Attribute.of(DataType.UINT8, 4));
        expected.put("damping=0.1", Attribute.of(0.1f));
        expected.put("comment=12", Attribute.of("12"));
        expected.put("gridSpacing=1,2", Attribute.of(new double[] {1, 2}));
        expected.put("axisLabels=[r, \"z, up\"]", Attribute.of(List.of("r", "z, up")));
        expected.put("fieldSmoothing=1", Attribute.of("1"));
        expected.put("count=-3", Attribute.of(-3L));
        expected.put("list=[1, 2.5e0]", Attribute.of(new double[] {1, 2.5}));
        expected.put("flag=True", Attribute.of(true));
        expected.put("quoted=\"12\"", Attribute.of("12"));
        expected.put("padded = 'a b' ", Attribute.of("a b"));
        expected.put("geometry = cartesian ", Attribute.of("cartesian"));
        expected.put("gridGlobalOffset=(3, 4,)", Attribute.of(new double[] {3, 4}));
        expected.put("numpy=[1.  2.5]", Attribute.of(new double[] {1, 2.5}));
        expected.put("names=['a b' 'c']", Attribute.of(List.of("a b", "c")));
        expected.put("words=[a b, c,]", Attribute.of(List.of("a b", "c")));
        expected.put("aside=(see below)", Attribute.of("(see below)"));
        expected.put("unitSI:float64=2", Attribute.of(2.0));
        expected.put("empty=", Attribute.of(""));
        expected.put("large:uint64=18446744073709551615", Attribute.of(DataType.UINT64, -1L));
        expected.put(
                "phase:complex128=[0,1]",
                Attribute.of(DataType.COMPLEX128, new double[] {0, 1}).withShape());
        SeriesEdit.of(path)
                .withSet(expected.keySet().stream()
                        .map(text -> "meshes/E@" + text)
                        .toArray(String[]::new))
                .withSet("/data/10/particles/e/charge@macroWeighted=0")
                .run();
        try (Series series = Series.open(path)) {
            Mesh e = series.iteration(0).mesh("E");
            expected.forEach((text, value) ->
                    assertThat(e.attribute(text.split("[ :=]", -1)[0])).as(text).isEqualTo(value));
            assertThat(series.iterations())
                    .map(iteration ->
                            iteration.species("e").record("charge").attributes().get("macroWeighted"))
                    .containsExactly(null, Attribute.of(DataType.UINT32, 0), null);
        }
    }

    @Test
    void whatIsWrongStopsItBeforeAnythingChangesAndSoDoesADryRun() throws IOException {
        Path path = sample("run.h5");
        byte[] before = Files.readAllBytes(path);
        """
        --set meshes/B@x=1 | nothing matches 'meshes/B@x=1'; meshes has: E
        --set /meshes/E@x=1 | starts without /
        --unset meshes/E@unitSI | the attributes there are
        --set meshes/E@order=256 | '256' is no value of uint8
        --set meshes/E@damping=1e40 | '1e40' is no value of float32
        --set meshes/E/x@unitSI=1,5 | '1,5' is no value of float64
        --set meshes/E@new=1,5 | ambiguous
        --set meshes/E@new=123456789012345678901 | is no value of int64
        --set meshes/E/x@unit_SI=2 | is spelled unitSI
        --set meshes/E@unitSI=2 | as in meshes/E/*@unitSI
        --set meshes/E/x@gridSpacing=[1,2] | as in meshes/E@gridSpacing
        --set @author=me | start it with /@
        --set /@time=1 | start it with @
        --unset /@basePath | must stay
        --remove /data/10 | --remove-iterations
        --remove-iterations 5 | no iteration is selected to remove; there are: 0, 10, 20
        """.lines().map(line -> line.split(" \\| ", -1)).forEach(row ->
                assertThat(assertRefused(path, "--set @dt=7 " + row[0], row[1])).isEqualTo(2));
        assertRefused(path, "--remove-iterations 0: --iterations 10", "limits neither");
        assertRefused(path, "--set /@author=me --iterations 10", "limits neither");
        assertThat(Cli.run(
                                "edit",
                                path,
                                "--set",
                                "meshes/E@order=3",
                                "--remove",
                                "particles/e",
                                "--iterations",
                                "0",
                                "--remove-iterations",
                                "20",
                                "--dry-run")
                        .succeeded()
                        .lines())
                .startsWith(
                        "remove iteration 20",
                        "iteration 0: remove particles/e",
                        "iteration 0: set meshes/E@order to uint8 3 (was 2)")
                .hasSize(4);
        assertThat(path).hasBinaryContent(before);
        assertThat(Cli.run("edit", directory.resolve("typo.h5"), "--set", "@dt=7")
                        .status())
                .isEqualTo(3);
        assertThat(directory.resolve("typo.h5")).doesNotExist();
    }

    @Test
    void theLastOfSeveralSetsHoldsEvenIfItIsTheStoredValue() {
        Path path = sample("run.h5");
        assertThat(SeriesEdit.of(path)
                        .withSet("meshes/*/*@unitSI=1e9", "/data/%T/meshes/E@order=5", "/data/10/meshes/E/x@unitSI=1")
                        .run()
                        .changes())
                .isEqualTo(5);
        try (Series series = Series.open(path)) {
            assertThat(series.iterations())
                    .map(iteration -> iteration.mesh("E").component("x").unitSI())
                    .containsExactly(1e9, 1.0, 1e9);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"run.h5", "run_%T.h5", "run.bp5", "run_%T.bp5", "run.zarr", "run_%T.zarr", "run.json"})
    void aDryRunSaysWhatTheRealRunSaysAndTouchesNoFile(String name) throws IOException {
        Path path = sample(name);
        String flags = "--remove-iterations 0 --set /@author=me --remove particles/e/charge --unset meshes/E/x@unitSI";
        Map<Path, Object> before = files();
        assertRefused(path, flags + " --options {\"strict\":true}", "the option strict refuses");
        Child dry = edit(path, flags + " --dry-run");
        assertThat(files()).isEqualTo(before);
        Series writer = Series.append(path);
        try (writer) {
            assertRefused(path, flags, "another writer");
        }
        Child real = edit(path, flags);
        assertThat(dry.status()).isEqualTo(real.status()).isEqualTo(1);
        assertThat(dry.err()).isEqualTo(real.err());
        assertThat(dry.out()).contains(real.out().strip());
    }

    /** The content and the time of each file. */
    private Map<Path, Object> files() throws IOException {
        Map<Path, Object> files = new LinkedHashMap<>();
        try (Stream<Path> all = Files.walk(directory)) {
            for (Path file : all.filter(Files::isRegularFile).toList()) {
                files.put(file, List.of(ByteBuffer.wrap(Files.readAllBytes(file)), Files.getLastModifiedTime(file)));
            }
        }
        return files;
    }

    private static Child edit(Path path, String flags) {
        return Cli.run(Stream.concat(Stream.of("edit", path), Stream.of(flags.split(" ", -1)))
                .toArray());
    }

    /** Returns the status, which is that of a dry run too. */
    private static int assertRefused(Path path, String flags, String message) {
        Child real = edit(path, flags);
        Child dry = edit(path, flags + " --dry-run");
        assertThat(real.err()).as(flags).contains(message).isEqualTo(dry.err());
        assertThat(real.status()).as(flags).isGreaterThan(1).isEqualTo(dry.status());
        return real.status();
    }

    @Test
    void aDiscardedRemovalDoesNotLetLaterStepsLoseTheAttribute() {
        try (Series series = Series.edit(sample("run.bp5"))) {
            Iteration first = series.editIteration(0);
            first.mesh("E").removeAttribute("comment");
            first.discard();
            Iteration second = series.editIteration(10);
            assertThatThrownBy(() -> second.mesh("E").removeAttribute("comment"))
                    .hasMessageContaining("since iteration 0 has it");
            second.discard();
        }
    }

    @Test
    void whatStepsCannotShowToOtherReadersIsRefusedOrReported() {
        Path path = sample("run.bp5");
        assertRefused(path, "--set @dt=7 --unset meshes/E@comment --iterations 0,20", "since iteration 10 has it");
        assertRefused(path, "--set meshes/E@order:int32=1", "keeps its type");
        assertRefused(path, "--set @dt=7 --set /@software:int32=1", "keeps its type");
        try (Series series = Series.open(path)) {
            assertThat(series.iteration(0).dt()).isEqualTo(1);
        }
        assertThat(Cli.run("edit", path, "--set", "meshes/E@all=1").err()).isEmpty();
        assertThat(Cli.run("edit", path, "--set", "meshes/E@some=1", "--iterations", "10")
                        .err())
                .contains("other readers also show /data/meshes/E/some from iteration 20 on");
        assertThat(edit(path, "--remove-iterations 0 --unset meshes/E@comment").succeeded())
                .contains("2 iterations edited");
    }

    @Test
    void onlyNewBreachesOfTheStandardCount() {
        Path path = sample("run.zarr");
        Child breach = Cli.run("edit", path, "--unset", "meshes/E/x@unitSI");
        assertThat(breach.status()).isEqualTo(1);
        assertThat(breach.err()).contains("unitSI");
        assertThat(edit(path, "--unset /@openPMDextension --dry-run").err()).contains("openPMDextension is missing");
        Cli.run("edit", path, "--unset", "meshes/E@comment", "--options", "{\"strict\": true}")
                .succeeded();
    }

    @ParameterizedTest
    @ValueSource(strings = {"h5", "bp5", "zarr", "json"})
    void oneFileOfASeriesIsEditedAlone(String extension) {
        Path pattern = sample("run_%T." + extension);
        Path file = directory.resolve("run_10." + extension);
        Cli.run("edit", file, "--set", "@dt=7", "--set", "/@comment=this one").succeeded();
        try (Series series = Series.edit(file)) {
            assertThatThrownBy(() -> series.createIteration(11)).hasMessageContaining("%T");
            assertThatThrownBy(() -> series.removeIteration(10)).hasMessageContaining("%T");
        }
        try (Series series = Series.open(pattern)) {
            assertThat(series.iterations()).map(Iteration::dt).containsExactly(1.0, 7.0, 1.0);
            assertThat(series.iterations())
                    .map(iteration -> iteration.root().findAttribute("comment").isPresent())
                    .containsExactly(false, true, false);
        }
    }

    @Test
    void patternsSayMeshesWhateverTheFileCallsThem() {
        Path path = directory.resolve("fields.h5");
        try (Series series = Series.create(path)) {
            series.root().setAttribute("meshesPath", "out/fields/");
            Sample.write(series, 1);
        }
        Cli.run("edit", path, "--set", "meshes/*/x@unitSI=2", "--set", "out/fields/E@fieldSmoothing=0")
                .succeeded();
        edit(path, "--set meshes@fieldSolver=Yee").succeeded();
        try (Series series = Series.open(path)) {
            assertThat(series.iteration(1).group().child("out/fields").attributes())
                    .containsKey("fieldSolver");
            assertThat(series.iteration(1).mesh("E").component("x").unitSI()).isEqualTo(2);
            assertThat(series.iteration(1).mesh("E").attribute("fieldSmoothing"))
                    .isEqualTo(Attribute.of("0"));
        }
    }

    @Test
    void anEditAddsNoGroupThatWasMissingButKeepsThoseThatTheRootNames() {
        Path path = sample("run.h5");
        edit(path, "--set /@particlesPath=no_particles/").succeeded();
        edit(path, "--remove meshes").succeeded();
        try (Series series = Series.open(path)) {
            Group top = series.iteration(0).group();
            assertThat(top.childNames()).containsExactlyInAnyOrder("meshes", "particles");
            assertThat(top.group("meshes").childNames()).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"VARIABLE", "GROUP"})
    void editingOneStepAfterAnotherGrowsTheMetadataInProportion(Encoding encoding) throws IOException {
        Path path = directory.resolve("run.bp5");
        long before = editOneAfterAnother(path, encoding);
        // Moving all later steps for each edit would give 20 times as much.
        assertThat(Files.size(path.resolve("md.0"))).isLessThan(7 * before);
        try (Series series = Series.open(path)) {
            assertThat(Sample.wholeIterations(series)).hasSize(41);
            for (Iteration iteration : series.iterations().subList(0, 40)) {
                long index = iteration.index();
                assertThat(iteration.dt()).isEqualTo(index < 38 ? index + 2 : 1);
                assertThat(iteration.attribute("log").asString()).startsWith(index + " ");
            }
            assertThat(series.problems()).isEmpty();
        }
    }

    /** Sets dt to the index plus 2 in the first 38 of 41 iterations. Returns the size that the metadata had before. */
    static long editOneAfterAnother(Path path, Encoding encoding) throws IOException {
        try (Series series = Series.create(path, Options.defaults().withEncoding(encoding))) {
            for (long index = 0; index < 40; index++) {
                Iteration iteration = Sample.fill(series.createIteration(index));
                iteration.setAttribute("log", (index + " ").repeat(2000));
                iteration.commit();
            }
            long before = Files.size(path.resolve("md.0"));
            // The last ones come out of order.
            for (long index : LongStream.concat(LongStream.range(0, 34), LongStream.of(37, 35, 36, 34))
                    .toArray()) {
                series.editIteration(index).setDt(index + 2.0).commit();
            }
            Sample.write(series, 40);
            return before;
        }
    }

    @Test
    void zarrsNamesOfAxesFollowTheLabels() {
        Path path = sample("run.zarr");
        edit(path, "--set meshes/E@axisLabels=[r,z] --iterations 10").succeeded();
        assertThat(path.resolve("data/10/meshes/E/x/zarr.json")).content().containsSubsequence("r_2", "z_3");
        assertThat(path.resolve("data/20/meshes/E/x/zarr.json")).content().doesNotContain("r_2");
        try (Series series = Series.open(path)) {
            assertThat(series.iteration(10).mesh("E").component("x").load().toDoubles())
                    .startsWith(10000.5);
        }
    }

    @Test
    void aRenamedFileIsEditedByItsOwnName() throws IOException {
        Path pattern = sample("run_%T.bp5");
        Path renamed = Files.move(directory.resolve("run_20.bp5"), directory.resolve("run_30.bp5"));
        assertRefused(pattern, "--set @dt=7", "by its own name");
        assertThat(edit(renamed, "--set @dt=7").succeeded()).contains("1 iteration edited");
    }

    @Test
    void withNoSpeciesLevelAStarIsTheSpecies() {
        Path path = directory.resolve("bunch.h5");
        try (Series series = Series.create(path, Options.defaults().withPlainTree(true))) {
            series.root().setAttribute("openPMD", "2.0.0");
            series.root().setAttribute("particlesPath", "particles/");
            Iteration iteration = series.createIteration(1);
            Group bunch = iteration.group().createGroup("particles");
            bunch.setAttribute("speciesType", "electron");
            bunch.createGroup("position").createDataset("x", DataType.FLOAT64, 2);
            iteration.commit();
        }
        assertThat(edit(path, "--set particles/*@speciesType=positron --set particles/position/x@unitSI=2 --dry-run")
                        .out()
                        .lines())
                .startsWith(
                        "iteration 1: set particles@speciesType to string \"positron\" (was \"electron\")",
                        "iteration 1: set particles/position/x@unitSI to float64 2.0")
                .hasSize(3);
    }

    @Test
    @DisabledOnOs(value = OS.WINDOWS, disabledReason = "it has no such permissions")
    void aPrivateTextFileStaysPrivate() throws IOException {
        Path path = Files.setPosixFilePermissions(sample("run.json"), PosixFilePermissions.fromString("rw-------"));
        edit(path, "--set @dt=2").succeeded();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(path)))
                .isEqualTo("rw-------");
    }

    @Test
    void theSeriesInAnArchiveIsRefused() throws IOException {
        Path archive = directory.resolve("run.zip");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(archive))) {
            zip.putNextEntry(new ZipEntry("run.h5"));
            Files.copy(sample("run.h5"), zip);
        }
        assertRefused(archive, "--set @dt=2", "an archive is only read");
    }

    @Test
    void convertChangesOnlyItsOutput() {
        Path input = sample("run_%T.h5");
        Path output = directory.resolve("out.bp5");
        assertThat(Cli.run("convert", input, output, "--set", "meshes/B@x=1").err())
                .contains("nothing matches");
        assertThat(output).doesNotExist();
        Cli.run(
                        "convert",
                        input,
                        output,
                        "--set",
                        "meshes/E@damping=2",
                        "--unset",
                        "meshes/E@comment",
                        "--set",
                        "/@author=me",
                        "--unset",
                        "/@date")
                .succeeded();
        assertThat(Cli.run("convert", input, output, "--append", "--set", "/@author=you")
                        .err())
                .contains("leaves the root");
        try (Series copy = Series.open(output);
                Series original = Series.open(input)) {
            assertThat(copy.root().attributes())
                    .containsEntry("author", Attribute.of("me"))
                    .doesNotContainKey("date");
            assertThat(copy.iteration(20).mesh("E").attributes())
                    .containsEntry("damping", Attribute.of(2f))
                    .doesNotContainKey("comment");
            assertThat(original.iteration(20).mesh("E").attributes()).containsKey("comment");
        }
    }

    @ParameterizedTest
    @CsvSource({"run.h5, none", "run.h5, zstd", "run.bp5, none", "run.bp5, zstd", "run.zarr, none", "run.zarr, zstd"})
    void overwritingABoxKeepsTheBlocksThatItDoesNotTouch(String name, String compression) {
        Path path = directory.resolve(name);
        double[] values = new Random(1).doubles(1 << 20).toArray();
        try (Series series = Series.create(path);
                Iteration iteration = series.createIteration(0)) {
            DatasetOptions options = DatasetOptions.defaults()
                    .withCompression(Compression.parse(compression))
                    .withChunks(16, 1024);
            iteration
                    .createMesh("rho", Grid.cartesian("y", "x"))
                    .createScalar(DataType.FLOAT64, new long[] {1024, 1024}, options)
                    .store(values);
            iteration.commit();
        }
        values[500 * 1024 + 7] = 9;
        try (Series series = Series.edit(path);
                Iteration iteration = series.editIteration(0)) {
            Component rho = iteration.mesh("rho").scalar();
            DatasetLayout layout = rho.layout();
            rho.store(Box.of(new long[] {500, 7}, new long[] {1, 1}), new double[] {9});
            iteration.commit();
            assertThat(series.statistics().bytesWritten()).isLessThan(300_000);
            assertThat(rho.layout()).isEqualTo(layout);
            assertThat(rho.hasChecksums(rho.box())).isEqualTo(!compression.equals("none"));
            assertThat(Arrays.mismatch(rho.load().toDoubles(), values)).isEqualTo(-1);
            for (Block block : rho.hasCertainExtremes() ? rho.blocks() : List.<Block>of()) {
                assertThat(Arrays.stream(rho.load(block.box()).toDoubles()).max())
                        .hasValue(block.maximum());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"run.h5", "run.bp5", "run_%T.bp5", "run.zarr", "run.json"})
    void datasetsOfStringsAreEditedLikeOthers(String name) {
        try (Series series = Series.create(directory.resolve(name))) {
            for (long index = 0; index < 2; index++) {
                Iteration iteration = series.createIteration(index);
                iteration
                        .group()
                        .createDataset("log", Attribute.of(List.of("a", "b")))
                        .setAttribute("comment", "kept");
                iteration.group().createDataset("names", Attribute.of(List.of("x")));
                iteration.commit();
            }
            Iteration edit = series.editIteration(0);
            Dataset log = edit.group().dataset("log");
            assertThat(log.load().toStrings()).containsExactly("a", "b");
            log.store(log.box().withRange(0, 1, 1), new String[] {"longer"});
            edit.group().dataset("names").setAttribute("comment", "new");
            edit.group().createDataset("added", Attribute.of(List.of("y")));
            edit.commit();
        }
        try (Series series = Series.open(directory.resolve(name))) {
            Group edited = series.iteration(0).group();
            assertThat(edited.dataset("log").load().toStrings()).containsExactly("a", "longer");
            assertThat(edited.dataset("log").attributes()).containsOnlyKeys("comment");
            assertThat(edited.dataset("names").load().toStrings()).containsExactly("x");
            assertThat(edited.dataset("added").load().toStrings()).containsExactly("y");
            Group next = series.iteration(1).group();
            assertThat(next.dataset("log").load().toStrings()).containsExactly("a", "b");
            assertThat(next.dataset("names").attributes()).isEmpty();
            assertThat(next.find("added")).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource({"2100001, 1, 1", "3, 701, 1001", "130, 129, 127"})
    void aLargeContiguousDatasetIsCutIntoChunksWhereItLies(long nz, long ny, long nx) {
        Path path = directory.resolve("run.h5");
        double[] values = new Random(1).doubles(nz * ny * nx).toArray();
        try (Series series = Series.create(path);
                Iteration iteration = series.createIteration(0)) {
            iteration.group().createDataset("d", DataType.FLOAT64, nz, ny, nx).store(values);
            iteration.commit();
        }
        values[(int) (ny * nx)] = 9;
        try (Series series = Series.edit(path);
                Iteration iteration = series.editIteration(0)) {
            Dataset d = iteration.group().dataset("d");
            d.store(Box.of(new long[] {1, 0, 0}, new long[] {1, 1, 1}), new double[] {9});
            iteration.commit();
            assertThat(series.statistics().bytesWritten()).isLessThan(6 << 20);
            assertThat(Arrays.mismatch(d.load().toDoubles(), values)).isEqualTo(-1);
        }
    }
}
