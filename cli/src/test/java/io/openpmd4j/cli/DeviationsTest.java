package io.openpmd4j.cli;

import static io.openpmd4j.cli.DeviantFiles.GRID;
import static io.openpmd4j.cli.DeviantFiles.assertUsual;
import static io.openpmd4j.cli.DeviantFiles.assertUsualMesh;
import static io.openpmd4j.cli.DeviantFiles.assertUsualSpecies;
import static io.openpmd4j.cli.DeviantFiles.values;
import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Block;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.Patch;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.error.Problem;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each way in which real files bend the standard reads as the right values, and is listed as a problem. */
class DeviationsTest {
    @TempDir
    static Path folder;

    @BeforeAll
    static void unpack() throws IOException {
        DeviantFiles.unpack(folder);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            lists_for_scalars      | time is float64[1], not a float
            integers_for_floats    | gridSpacing is int64[2], not a list of floats
            signed_shape           | shape is int32[2], not a list of uint64
            padded_iteration       | padded with zeros
            constant_without_shape | the constant has no shape; that of x is used
            constant_of_shape_1    | the shape [1]; the number of particles, 3, is used
            constant_of_shape_0    | the shape [0]; the number of particles, 3, is used
            unit_on_record         | unitSI is on the record
            foreign_nodes          | is no iteration
            seven_time_offsets     | timeOffset has 7 entries
            string_extension       | openPMDextension is a string
            custom_base_path       | basePath is /screen/%T/
            absent_base_path       | basePath is missing
            below_the_root         | the series starts here
            empty_meshes_path      | meshesPath is ''
            empty_meshes_path      | particlesPath is 'particles'
            """)
    void readsAsTheValidSeries(String name, String problem) {
        assertThat(read(name + ".h5", series -> assertUsual(series.iteration(7))))
                .contains(problem);
    }

    @ParameterizedTest
    @CsvSource({"clean", "long_doubles", "big_endian", "half_precision", "deflated", "space_padded", "variable_based"})
    void readsWhatIsOnlyStoredInAnotherWay(String name) {
        assertThat(inIteration(name, DeviantFiles::assertUsual)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"no_species_level, 1", "particles_path_dot_slash, 1", "particles_path_slash, 1", "no_iteration_level, 0"
    })
    void readsABunch(String name, long index) {
        String problems = read(name + ".h5", series -> {
            assertThat(series.iterations()).extracting(Iteration::index).containsExactly(index);
            assertThat(series.iteration(index).meshes()).isEmpty();
            assertThat(series.iteration(index).species()).hasSize(1);
            assertUsualSpecies(series.iteration(index).species("e"));
        });
        assertThat(problems).contains("no species level", "unitDimension is on the components");
    }

    @Test
    void readsScalarsWhereListsBelong() {
        inIteration("scalars_for_lists", iteration -> {
            assertUsualSpecies(iteration.species("e"));
            assertThat(iteration.mesh("line").grid())
                    .isEqualTo(Grid.cartesian("z").withSpacing(6).withOffset(7).withUnitSI(3));
            assertThat(iteration.mesh("line").scalar().position()).containsExactly(0.5);
        });
    }

    @Test
    void readsEveryFormOfString() {
        read("string_forms.h5", series -> {
            assertUsual(series.iteration(7));
            assertThat(series.root().attributes())
                    .containsEntry("author", Attribute.of("Zoë Ångström"))
                    .containsEntry("comment", Attribute.of(""))
                    .containsEntry("machine", Attribute.of(""))
                    .containsEntry("software", Attribute.of("padded"));
            assertThat(series.root().attribute("date").textBytes().get(0))
                    .isEqualTo("13:53 +Ðk".getBytes(StandardCharsets.ISO_8859_1));
        });
        read(
                "space_padded.h5",
                series -> assertThat(series.root().attribute("software")).isEqualTo(Attribute.of("Bmad")));
    }

    @Test
    void readsSpeciesThatLackARecord() {
        inIteration("no_position_offset", iteration -> {
            assertThat(iteration.species("e").recordNames()).containsExactly("position");
            assertThat(values(iteration.species("e").record("position"), "x")).containsExactly(10, 20, 30);
        });
        inIteration("no_position", iteration -> {
            assertThat(iteration.species("masks").count()).isEqualTo(2);
            assertThat(values(iteration.species("masks").record("id"), "")).containsExactly(1, 0);
        });
    }

    @Test
    void readsAStaggeredMesh() {
        inIteration("staggered", iteration -> {
            Mesh mesh = iteration.mesh("E");
            assertThat(mesh.grid()).isEqualTo(GRID);
            assertThat(mesh.component("x").shape()).containsExactly(2, 3);
            assertThat(mesh.component("y").shape()).containsExactly(3, 3);
            assertThat(values(mesh, "y")).containsExactly(0, 1, 2, 3, 4, 5, 6, 7, 8);
        });
    }

    @ParameterizedTest
    @CsvSource({"null_species", "empty_species"})
    void readsAnEmptySpeciesAsEmpty(String name) {
        inIteration(name, iteration -> {
            ParticleSpecies species = iteration.species("e");
            assertThat(species.count()).isZero();
            assertThat(values(species.record("position"), "x")).isEmpty();
            assertThat(values(species.record("positionOffset"), "x")).isEmpty();
        });
    }

    @Test
    void assumesDefaultsForMissingAttributes() {
        String problems = inIteration("missing_attributes", iteration -> {
            Mesh mesh = iteration.mesh("E");
            assertThat(new double[] {iteration.time(), iteration.dt(), iteration.timeUnitSI(), mesh.timeOffset()})
                    .containsExactly(0, 1, 1, 0);
            assertThat(mesh.grid()).isEqualTo(GRID);
            assertThat(mesh.unitDimension()).isEqualTo(UnitDimension.NONE);
            assertThat(mesh.component("x").unitSI()).isEqualTo(1);
            assertThat(mesh.component("x").position()).containsExactly(0, 0);
            assertThat(values(mesh, "x")).containsExactly(1, 2, 3, 4, 5, 6);
        });
        for (String name : List.of("iterationEncoding", "dt", "dataOrder", "unitDimension", "unitSI", "position")) {
            assertThat(problems).contains(name + " is missing");
        }
    }

    @Test
    void readsAttributesThatOpenPmdApiCannot() {
        inIteration("unportable_attributes", iteration -> {
            assertUsual(iteration);
            assertThat(iteration.mesh("E").attribute("matrix"))
                    .isEqualTo(Sketch.list(1, 2, 3, 4, 5, 6).withShape(2, 3));
            assertThat(iteration.mesh("E").attribute("flags").asLongs()).containsExactly(1, 0);
            assertThat(iteration.attribute("nothing").count()).isZero();
        });
        Child check = Cli.run("check", folder.resolve("unportable_attributes.h5"));
        assertThat(check.succeeded())
                .contains("cannot read the attribute matrix", "attribute flags", "attribute nothing", "attribute none");
        assertThat(Cli.run("check", folder.resolve("half_precision.h5")).out())
                .contains("cannot read the attribute gain, which is float16");
    }

    @Test
    void keepsForeignNodesInThePlainTree() {
        read("foreign_nodes.h5", series -> {
            assertThat(series.iterations()).hasSize(1);
            assertThat(series.root().dataset("data/notes/remark").load().toDoubles())
                    .containsExactly(1);
            assertThat(series.root().dataset("tmp").load().toDoubles()).containsExactly(2);
            assertThat(series.iteration(7).group().dataset("probes/a").load().toDoubles())
                    .containsExactly(3);
        });
    }

    @Test
    void readsTheDraftsUnitForEachAxis() {
        inIteration("draft_units", iteration -> {
            assertThat(iteration.mesh("E").grid()).isEqualTo(GRID.withUnitSI(3, 10));
            assertThat(iteration.mesh("E").attribute("gridUnitDimension").shape())
                    .containsExactly(2, 7);
        });
    }

    @Test
    void fitsListsToTheAxes() {
        String problems = inIteration("lengths_disagree", iteration -> {
            assertThat(iteration.mesh("E").grid())
                    .isEqualTo(Grid.cartesian("axis0", "axis1")
                            .withSpacing(4, 5)
                            .withOffset(-1, -1)
                            .withUnitSI(3));
            assertThat(iteration.mesh("E").component("x").position()).containsExactly(0, 0.5);
        });
        assertThat(problems).contains("gridSpacing has 3 entries", "gridGlobalOffset has 1", "axisLabels [x]");
    }

    @Test
    void readsNamesThatTheStandardForbids() {
        inIteration("odd_names", iteration -> {
            assertUsualMesh(iteration.mesh("E-1 field"));
            assertUsualSpecies(iteration.species("H1+"));
        });
    }

    @Test
    void readsPatchesWithoutAttributes() {
        inIteration(
                "bare_patches",
                iteration -> assertThat(iteration.species("e").patches())
                        .containsExactly(
                                new Patch(0, 1, Map.of("x", 0.0), Map.of("x", 8.0)),
                                new Patch(1, 2, Map.of("x", 8.0), Map.of("x", 8.0))));
    }

    @Test
    void showsThePlainTreeOfAFileWithNoStructure() {
        Child listed = Cli.run("ls", folder.resolve("base_path_to_nowhere.h5"));
        assertThat(listed.succeeded()).contains("0 iterations", "bunchData", "x  float64  3");
        assertThat(listed.err()).contains("basePath /xsuite/ names no group");
        assertThat(Cli.run("dump", folder.resolve("base_path_to_nowhere.h5"), "bunchData/x")
                        .succeeded())
                .isEqualTo("10.0\n20.0\n30.0\n");
    }

    @Test
    void numbersNamedIterationsInTheOrderOfTheirNames() {
        String problems = read("named_iterations.h5", series -> {
            assertThat(series.iterations()).extracting(Iteration::name).containsExactly("final", "initial");
            assertUsual(series.iteration(0));
            assertThat(series.iteration(1).time()).isZero();
        });
        assertThat(problems).contains("has a name, not a number");
    }

    @Test
    void readsAnIterationWithoutTheGroupThatTheRootNames() {
        String problems = inIteration("absent_particles_group", iteration -> {
            assertThat(iteration.species()).isEmpty();
            assertUsualMesh(iteration.mesh("E"));
        });
        assertThat(problems).contains("that particlesPath names is absent");
    }

    @ParameterizedTest
    @CsvSource({"moved_%T.h5", "moved.bp5", "kept.zarr"})
    void readsAFieldMapAlsoAfterConversion(String output) {
        Cli.run("convert", folder.resolve("field_map.h5"), folder.resolve(output))
                .succeeded();
        for (String name : List.of("field_map.h5", output)) {
            read(name, series -> {
                Mesh mesh = series.iteration(1).mesh("electricField");
                assertThat(mesh.grid())
                        .isEqualTo(Grid.of("cylindrical", "z", "theta", "r")
                                .withSpacing(0.25, 0, 0.5)
                                .withOffset(-0.5, 0, 0));
                assertThat(mesh.unitDimension()).isEqualTo(UnitDimension.ELECTRIC_FIELD);
                assertThat(values(mesh, "r")).containsExactly(1, -1, 2, -1, 3, -1, 4, -1, 5, -1, 6, -1);
            });
        }
    }

    @Test
    void readsUnallocatedDatasetsAsTheirFillValue() {
        inIteration("unallocated", iteration -> {
            assertThat(values(iteration.mesh("E"), "x")).containsExactly(0, 0, 0, 0, 0, 0);
            assertThat(values(iteration.mesh("E"), "y")).containsExactly(9, 9, 9, 9, 9, 9);
        });
    }

    @Test
    void readsComplexCompounds() {
        inIteration("complex_data", iteration -> {
            assertThat(iteration.mesh("E").component("x").type()).isEqualTo(DataType.COMPLEX64);
            assertThat(values(iteration.mesh("E"), "x")).containsExactly(1, -1, 2, -1, 3, -1, 4, -1, 5, -1, 6, -1);
        });
    }

    @Test
    void putsFortranListsInTheOrderOfTheArray() {
        inIteration("fortran_order", DeviantFiles::assertUsual);
    }

    @Test
    void readsNullCellsAsUnwritten() {
        read("partly_written.json", series -> {
            Component x = series.iteration(7).mesh("E").component("x");
            assertThat(x.load().toDoubles()).containsExactly(0, 0, 0, 4, 5, 6);
            assertThat(x.blocks()).extracting(Block::box).containsExactly(Box.of(new long[] {1, 0}, new long[] {1, 3}));
        });
    }

    @Test
    void readsSeveralBlocksOfASeriesWithDotsInItsName() {
        read(
                "two.blocks.it%T.bp4",
                series -> {
                    Component x = series.iteration(7).mesh("E").component("x");
                    assertThat(x.blocks()).hasSize(2);
                    assertThat(x.load().toDoubles()).containsExactly(1, 2, 3, 4, 5, 6);
                });
    }

    private static String inIteration(String name, Consumer<Iteration> assertions) {
        return read(name + ".h5", series -> assertions.accept(series.iteration(7)));
    }

    /** Returns the problems that reading has listed, none of which may be an error. */
    private static String read(String name, Consumer<Series> assertions) {
        try (Series series = Series.open(folder.resolve(name), Options.defaults())) {
            assertions.accept(series);
            assertThat(series.problems()).allMatch(problem -> problem.severity() == Problem.Severity.WARNING);
            return String.join(
                    "\n", series.problems().stream().map(Problem::message).toList());
        }
    }
}
