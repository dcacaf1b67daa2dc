package io.openpmd4j.cli;

import static io.openpmd4j.cli.DeviantFiles.GRID;
import static io.openpmd4j.cli.DeviantFiles.values;
import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.BaseRecord;
import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.Patch;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Peers;
import io.openpmd4j.testdata.Sample;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class StandardizeTest {
    @TempDir
    static Path inputs;

    @TempDir
    Path folder;

    @BeforeAll
    static void unpack() throws IOException {
        DeviantFiles.unpack(inputs);
    }

    static List<String> fixable() throws IOException {
        List<String> names = new ArrayList<>(DeviantFiles.hdf5Names());
        names.removeAll(List.of("no_position.h5", "base_path_to_nowhere.h5"));
        return names;
    }

    @ParameterizedTest
    @MethodSource("fixable")
    void givesAValidSeriesWithTheSameMeaning(String name) {
        Path output = folder.resolve(name);
        standardize(inputs.resolve(name), output).succeeded();

        assertThat(Cli.run("check", "--data", output).succeeded()).doesNotContain("openPMD-api", "entries for");
        Map<String, String> before = describe(inputs.resolve(name), StandardizeTest::meaning);
        Map<String, String> after = describe(output, StandardizeTest::meaning);
        if (name.equals("staggered.h5") || name.equals("odd_names.h5")) {
            assertThat(after.values()).containsExactlyInAnyOrderElementsOf(before.values());
        } else {
            assertThat(after).containsAllEntriesOf(before);
        }
        assertThat(grids(output)).isEqualTo(grids(inputs.resolve(name)));
        Child again = standardize(output, folder.resolve("again.h5"));
        assertThat(again.err()).isEmpty();
        Cli.run("diff", "--strict-types", output, folder.resolve("again.h5")).succeeded();
    }

    @Test
    @Tag(Peers.TAG)
    void satisfiesTheValidatorAndOpenPmdApi() throws IOException {
        List<String> expected = new ArrayList<>(List.of("bare_patches.h5 7 particles/e patch records 4"));
        for (String name : fixable()) {
            standardize(inputs.resolve(name), folder.resolve(name)).succeeded();
            expected.add(name + " errors 0");
            describe(
                            folder.resolve(name),
                            component -> Arrays.stream(inSi(component)).sum() + "")
                    .forEach((path, sum) -> expected.add(name + " " + path + " " + sum));
        }
        assertThat(Peers.python("testdata/peers/standardize/judge.py", folder).lines())
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void leavesAValidSeriesAsItIs() {
        assertThat(standardize(inputs.resolve("clean.h5"), folder.resolve("a.h5"))
                        .err())
                .isEmpty();
        Cli.run("diff", "--strict-types", inputs.resolve("clean.h5"), folder.resolve("a.h5"))
                .succeeded();
    }

    @Test
    void inventsNoPositionAndNoIteration() {
        Child masks = standardize(inputs.resolve("no_position.h5"), folder.resolve("a.h5"));
        assertThat(masks.status()).isEqualTo(1);
        assertThat(masks.err()).contains("particles/masks: cannot be standardized", "position is missing");
        assertThat(Cli.run("dump", folder.resolve("a.h5"), "particles/masks/id").succeeded())
                .isEqualTo("1\n0\n");

        Child bare = standardize(inputs.resolve("base_path_to_nowhere.h5"), folder.resolve("b.h5"));
        assertThat(bare.status()).isEqualTo(1);
        assertThat(bare.err()).hasLineCount(1).contains("it has no openPMD iteration");
    }

    @Test
    void guessesNoScale() {
        Sketch sketch = Sketch.valid().unset(Sketch.MESH, "gridSpacing").set(Sketch.MESH + "/x", "unitSI", "large");
        Child result = standardize(sketch.write(folder.resolve("in.h5")), folder.resolve("out.h5"));
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains("gridSpacing is missing, and 1 stands in", "\"large\", not a real number");
    }

    @Test
    void keepsWhatMustGiveWay() {
        inResult(
                "string_extension",
                series -> assertThat(series.root().attributes())
                        .containsEntry("openPMDextension", Attribute.of(DataType.UINT32, 0))
                        .containsEntry("openPMDextensionOriginal", Attribute.of("beamPhysics"))
                        .containsEntry("date", Attribute.of("2025-11-13 10:03:35 +0000")));
        inResult(
                "named_iterations",
                series -> assertThat(series.iteration(1).attribute("nameOriginal"))
                        .isEqualTo(Attribute.of("initial")));
        inResult("foreign_nodes", series -> {
            assertThat(series.root().dataset("dataOriginal/notes/remark").load().toDoubles())
                    .containsExactly(1);
            assertThat(series.root().dataset("tmp").load().toDoubles()).containsExactly(2);
            assertThat(series.iteration(7).group().dataset("probes/a").load().toDoubles())
                    .containsExactly(3);
        });
    }

    @Test
    void expressesTheSameThingsInStandardTerms() {
        inResult(
                "draft_units",
                series -> assertThat(series.iteration(7).mesh("E").grid())
                        .isEqualTo(GRID.withSpacing(12, 50).withOffset(-3, -20).withUnitSI(1)));
        inResult(
                "staggered",
                series -> assertThat(series.iteration(7).mesh("E_y").scalar().shape())
                        .containsExactly(3, 3));
        inResult(
                "odd_names",
                series -> DeviantFiles.assertUsualMesh(series.iteration(7).mesh("E_1_field")));
        inResult(
                "no_position_offset",
                series -> assertThat(values(series.iteration(7).species("e").record("positionOffset"), "x"))
                        .containsExactly(0, 0, 0));
        inResult(
                "bare_patches",
                series -> assertThat(series.iteration(7).species("e").patches())
                        .endsWith(new Patch(1, 2, Map.of("x", 8.0), Map.of("x", 8.0))));
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.h5", "out_%T.h5", "out.zarr", "out.bp5"})
    void withdrawsEdPicWhenALaterIterationFallsShortOfIt(String output) {
        Path input = folder.resolve("in_%T.h5");
        try (Series series = Series.create(input, Options.defaults())) {
            series.root().setAttribute("openPMDextension", Attribute.of(DataType.UINT32, 1));
            series.createIteration(0).commit();
            Sample.write(series, 1, 2);
        }
        Child result = standardize(input, folder.resolve(output));
        result.succeeded();
        assertThat(result.err()).hasLineCount(1).contains("iteration 1", "does not declare ED-PIC");
        try (Series series = Series.open(folder.resolve(output), Options.defaults())) {
            assertThat(series.root().attribute("openPMDextension").asLong()).isZero();
            Sample.assertWhole(series.iteration(2));
        }
    }

    @Test
    void keepsEdPicWhereOnlyItsTypesAreWrong() {
        inResult("loosely_typed_ed_pic", series -> {
            assertThat(series.root().attribute("openPMDextension")).isEqualTo(Attribute.of(DataType.UINT32, 1));
            assertThat(series.iteration(7).species("e").record("weighting").attribute("macroWeighted"))
                    .isEqualTo(Attribute.of(DataType.UINT32, 1));
        });
    }

    @Test
    void widensALargeArrayPieceByPiece() {
        double[] numbers =
                IntStream.range(0, 300 * 300).mapToDouble(i -> i % 1021).toArray();
        Sketch sketch = Sketch.valid()
                .remove(Sketch.MESH + "/y")
                .array(
                        Sketch.MESH + "/x",
                        Attribute.of(DataType.FLOAT16, numbers).withShape(300, 300));
        standardize(sketch.write(folder.resolve("in.h5")), folder.resolve("out.h5"))
                .succeeded();
        try (Series series = Series.open(folder.resolve("out.h5"), Options.defaults())) {
            Component x = series.iteration(7).mesh("E").component("x");
            assertThat(x.type()).isEqualTo(DataType.FLOAT32);
            assertThat(x.load().toDoubles()).isEqualTo(numbers);
        }
    }

    @Test
    void standardizesASelection() {
        Cli.run(
                        "convert",
                        "--standardize",
                        "--include",
                        "particles/e",
                        inputs.resolve("empty_meshes_path.h5"),
                        folder.resolve("a.h5"))
                .succeeded();
        assertThat(describe(folder.resolve("a.h5"), StandardizeTest::meaning))
                .containsOnlyKeys("7 particles/e/position/x", "7 particles/e/positionOffset/x");
    }

    private static Child standardize(Path input, Path output) {
        return Cli.run("convert", "--standardize", input, output);
    }

    private void inResult(String name, Consumer<Series> assertions) {
        standardize(inputs.resolve(name + ".h5"), folder.resolve(name + ".h5")).succeeded();
        try (Series series = Series.open(folder.resolve(name + ".h5"), Options.defaults())) {
            assertions.accept(series);
        }
    }

    private static double[] inSi(Component component) {
        return Arrays.stream(component.load().toDoubles())
                .map(value -> value * component.unitSI())
                .toArray();
    }

    private static String meaning(Component component) {
        return Arrays.toString(component.shape()) + Arrays.toString(inSi(component));
    }

    /** Returns the distinct grids, in SI. */
    private static List<Grid> grids(Path path) {
        try (Series series = Series.open(path, Options.defaults())) {
            return series.iterations().get(0).meshes().stream()
                    .map(mesh -> inSi(mesh.grid()))
                    .distinct()
                    .toList();
        }
    }

    private static Grid inSi(Grid grid) {
        double[] spacing = grid.spacing();
        double[] offset = grid.offset();
        Arrays.setAll(spacing, axis -> spacing[axis] * grid.unitSI()[axis]);
        Arrays.setAll(offset, axis -> offset[axis] * grid.unitSI()[axis]);
        return grid.withSpacing(spacing).withOffset(offset).withUnitSI(1);
    }

    /** Describes each component, by its iteration and path. */
    private static Map<String, String> describe(Path path, Function<Component, String> description) {
        Map<String, String> components = new TreeMap<>();
        try (Series series = Series.open(path, Options.defaults())) {
            for (Iteration iteration : series.iterations()) {
                Map<String, BaseRecord> records = new TreeMap<>();
                iteration.meshes().forEach(mesh -> records.put("meshes/" + mesh.name(), mesh));
                iteration
                        .species()
                        .forEach(species -> species.records()
                                .forEach(record ->
                                        records.put("particles/" + species.name() + "/" + record.name(), record)));
                records.forEach((name, record) -> record.components()
                        .forEach(component -> components.put(
                                iteration.index() + " " + name + (record.isScalar() ? "" : "/" + component.name()),
                                description.apply(component))));
            }
        }
        return components;
    }
}
