package io.openpmd4j.cli;

import static io.openpmd4j.cli.Sketch.ITERATION;
import static io.openpmd4j.cli.Sketch.MESH;
import static io.openpmd4j.cli.Sketch.SPECIES;
import static io.openpmd4j.cli.Sketch.list;
import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Iteration;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.Patch;
import io.openpmd4j.error.Problem;
import io.openpmd4j.options.Compression;
import io.openpmd4j.options.DatasetOptions;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Child;
import io.openpmd4j.testdata.Sample;
import io.openpmd4j.validate.Check;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckTest {
    @TempDir
    Path folder;

    record Lapse(String place, String message, UnaryOperator<Sketch> cause) {}

    static List<Lapse> lapses() {
        String offset = SPECIES + "/positionOffset";
        Attribute edPic = Attribute.of(DataType.UINT32, 1);
        return List.of(
                new Lapse(".h5", "attribute openPMDextension is missing", s -> s.unset("", "openPMDextension")),
                new Lapse(".h5", "openPMDextension is string, not a uint32", s -> s.set("", "openPMDextension", "x")),
                new Lapse(".h5", "date is 'today'", s -> s.set("", "date", "today")),
                new Lapse(".h5", "meshesPath is 'meshes'", s -> s.set("", "meshesPath", "meshes")),
                new Lapse(".h5", "groupBased needs /data/%T/", s -> s.set("", "iterationFormat", "f_%T")),
                new Lapse("/data", "child notes is not the number", s -> s.group("data/notes")),
                new Lapse("iteration 7", "attribute dt is missing", s -> s.unset(ITERATION, "dt")),
                new Lapse("iteration 7", "time is float64[1], not a float", s -> s.set(ITERATION, "time", list(1))),
                new Lapse("iteration 7", "which is absent", s -> s.remove(ITERATION + "/particles")),
                new Lapse("iteration 7", "no meshesPath", s -> s.unset("", "meshesPath")),
                new Lapse("meshes/E", "dataOrder is missing", s -> s.unset(MESH, "dataOrder")),
                new Lapse("meshes/E", "geometryParameters is missing", s -> s.set(MESH, "geometry", "thetaMode")),
                new Lapse("meshes/E", "has 2 entries, not 7", s -> s.set(MESH, "unitDimension", list(1, 0))),
                new Lapse("meshes/E", "gridUnitSI is float64[2]", s -> s.set(MESH, "gridUnitSI", list(1, 1))),
                new Lapse(
                        "meshes/E",
                        "not a list of float32 or float64",
                        s -> s.set(MESH, "gridSpacing", Attribute.of(DataType.LONG_DOUBLE, new double[] {1, 1}))),
                new Lapse("meshes/E-1", "its name has characters", s -> s.move(MESH, MESH + "-1")),
                new Lapse("E/x", "unitSI is float32", s -> s.set(MESH + "/x", "unitSI", Attribute.of(1f))),
                new Lapse("E/x", "position is missing", s -> s.unset(MESH + "/x", "position")),
                new Lapse("E/y", "value of a constant is missing", s -> s.unset(MESH + "/y", "value")),
                new Lapse(
                        "E/y", "shape is int64[2]", s -> s.set(MESH + "/y", "shape", Attribute.of(new long[] {2, 3}))),
                new Lapse("particles/e", "positionOffset is missing", s -> s.remove(offset)),
                new Lapse("particles/e", "positionOffset has [z]", s -> s.move(offset + "/x", offset + "/z")),
                new Lapse("positionOffset/x", "it has 1 particles", s -> s.constant(offset + "/x", 0, 1)),
                new Lapse("particles", "a group for their species", s -> s.move(SPECIES, ITERATION + "/particles")),
                new Lapse(
                        "particlePatches",
                        "extent is missing",
                        s -> s.array(SPECIES + "/particlePatches/numParticles", list(3))),
                new Lapse("particles/e", "momentum is missing", s -> s.set("", "openPMDextension", edPic)),
                new Lapse("meshes/E", "fieldSmoothing is missing", s -> s.set("", "openPMDextension", edPic)),
                new Lapse(
                        "meshes",
                        "currentSmoothingParameters is missing",
                        s -> s.set("", "openPMDextension", edPic)
                                .set(ITERATION + "/meshes", "currentSmoothing", "Binomial")),
                new Lapse(
                        "weighting",
                        "ED-PIC fixes it at 1",
                        s -> s.set("", "openPMDextension", edPic).constant(SPECIES + "/weighting", 5, 3)));
    }

    @ParameterizedTest
    @MethodSource("lapses")
    void findsEachLapseAtItsPlace(Lapse lapse) {
        assertThat(errors(lapse.cause().apply(Sketch.valid()).write(folder.resolve("a.h5")), check -> check))
                .anyMatch(error ->
                        error.path().endsWith(lapse.place()) && error.message().contains(lapse.message()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.h5", "a_%T.h5", "a.zarr", "a_%T.zarr"})
    void passesWhatTheTypedApiWrites(String name) {
        Path path = folder.resolve(name);
        try (Series series = Series.create(path, Options.defaults())) {
            Sample.write(series, 0, 5);
            Iteration iteration = series.createIteration(6);
            iteration.createMesh("rho", Grid.thetaMode(2)).createScalar(DataType.FLOAT32, 3, 4, 5);
            ParticleSpecies empty = iteration.createSpecies("none", 0);
            empty.createRecord("position").createComponent("x", DataType.FLOAT64);
            empty.setPatches(List.of(new Patch(0, 0, Map.of("x", 0.0), Map.of("x", 1.0))));
            iteration.commit();
        }
        assertThat(errors(path, check -> check.withData(true))).isEmpty();
    }

    @Test
    void holdsTheDraftToItsOwnRules() {
        Sketch draft = Sketch.valid()
                .set("", "openPMD", "2.0.0")
                .set("", "openPMDextension", "SpeciesType")
                .unset(ITERATION, "timeUnitSI")
                .unset(MESH, "dataOrder")
                .set(MESH, "gridUnitSI", list(1, 2));
        assertThat(errors(draft.write(folder.resolve("new.h5")), check -> check))
                .isEmpty();
        assertThat(errors(draft.set("", "openPMD", "1.1.0").write(folder.resolve("old.h5")), check -> check))
                .hasSize(4);
    }

    @Test
    void demandsEdPicOnRequest() {
        Path path = Sketch.valid().write(folder.resolve("a.h5"));
        assertThat(errors(path, check -> check)).isEmpty();
        assertThat(errors(path, check -> check.withEdPic(true)))
                .extracting(Problem::message)
                .contains("openPMDextension does not declare ED-PIC", "the required child weighting is missing");
    }

    @Test
    void reportsMoreProblemsThanASeriesLists() {
        Sketch sketch = Sketch.valid();
        for (int index = 100; index < 500; index++) {
            sketch.group("data/" + index);
        }
        assertThat(errors(sketch.write(folder.resolve("a.h5")), check -> check)).hasSize(400 * 5);
    }

    @Test
    void goesOnAfterADamagedFile() throws IOException {
        Path path = folder.resolve("a_%T.h5");
        try (Series series = Series.create(path, Options.defaults())) {
            Sample.write(series, 1, 2);
            Iteration last = series.createIteration(3);
            last.setAttribute("dt", "short");
            last.commit();
        }
        Files.writeString(folder.resolve("a_1.h5"), "cut off");
        assertThat(errors(path, check -> check))
                .satisfiesExactly(
                        error -> assertThat(error.toString()).contains("a_1.h5"),
                        error -> assertThat(error.toString()).endsWith("iteration 3: dt is string, not a float"));
    }

    @Test
    void findsADamagedChunkOnlyWhenReadingData() throws IOException {
        Path path = folder.resolve("a.h5");
        DatasetOptions packed = DatasetOptions.defaults().withCompression(Compression.deflate(1));
        try (Series series = Series.create(path, Options.defaults())) {
            Iteration iteration = series.createIteration(0);
            iteration
                    .group()
                    .createDataset("noise", DataType.FLOAT64, new long[] {50_000}, packed)
                    .store(new Random(1).doubles(50_000).toArray());
            iteration.commit();
        }
        byte[] bytes = Files.readAllBytes(path);
        bytes[bytes.length / 2] ^= 1;
        Files.write(path, bytes);
        assertThat(errors(path, check -> check)).isEmpty();
        assertThat(errors(path, check -> check.withData(true)))
                .singleElement()
                .satisfies(error -> assertThat(error.path()).endsWith("iteration 0, noise"));
    }

    @Test
    void printsProblemsAndExitsWithOneAfterAnError() {
        assertThat(Cli.run("check", Sketch.valid().write(folder.resolve("a.h5")))
                        .succeeded())
                .contains("warning: ", "author is missing", "a.h5: 0 errors, 5 warnings");
        Path invalid = Sketch.valid().unset(ITERATION, "dt").write(folder.resolve("b.h5"));
        Child text = Cli.run("check", "--data", invalid);
        assertThat(text.status()).isEqualTo(1);
        assertThat(text.out()).contains("iteration 7: the required attribute dt is missing", "b.h5: 1 error, ");
        Child json = Cli.run("check", "--json", invalid);
        assertThat(json.status()).isEqualTo(1);
        assertThat(json.out()).startsWith("{\"problems\":[").contains("\"severity\":\"error\"");
    }

    static List<Problem> errors(Path path, UnaryOperator<Check> settings) {
        try (Series series = Series.open(path, Options.defaults())) {
            return settings.apply(Check.of(series)).run().stream()
                    .filter(problem -> problem.severity() == Problem.Severity.ERROR)
                    .toList();
        }
    }
}
