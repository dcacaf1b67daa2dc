package io.openpmd4j.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.openpmd4j.Group;
import io.openpmd4j.Iteration;
import io.openpmd4j.Part;
import io.openpmd4j.ParticleRecord;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.SharedIteration;
import io.openpmd4j.convert.Copy;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.EdPic;
import io.openpmd4j.data.Grid;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Peers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EdPicTest {
    private static final double MASS = 9.1093837015e-31;
    private static final double MC = MASS * 299_792_458;
    private static final EdPic METHODS = EdPic.of(EdPic.FieldSolver.YEE, EdPic.Push.BORIS, 2);

    @TempDir
    Path directory;

    private static void fill(Iteration iteration) {
        iteration
                .createMesh("rho", Grid.cartesian("x", "z").withOffset(4, 0))
                .createScalar(DataType.FLOAT64, 2, 2)
                .store(new double[] {1, 2, 3, 4});
        for (String name : List.of("plain", "macro")) {
            ParticleSpecies species = iteration.createSpecies(name);
            boolean macro = name.equals("macro");
            species.createRecord("position")
                    .createComponent("x", DataType.FLOAT64)
                    .append(new double[] {1, 5});
            ParticleRecord momentum = species.createRecord("momentum");
            momentum.createComponent("x", DataType.FLOAT64).append(new double[] {2 * MC, macro ? 6 * MC : 2 * MC});
            species.createRecord("id").createScalar(DataType.UINT64).append(new long[] {1, 2});
            species.createRecord("charge").setConstant(-1.602176634e-19);
            species.createRecord("mass").setConstant(MASS);
            if (macro) {
                momentum.setWeighting(true, 1);
                species.setEdPic(METHODS.withPush(EdPic.Push.VAY));
                species.createRecord("weighting").createScalar(DataType.FLOAT64).append(new double[] {1, 3});
            }
        }
        iteration.commit();
    }

    private Path write(String name, EdPic methods) {
        Path path = directory.resolve(name);
        try (Series series =
                Series.create(path, Options.defaults().withStrict(true)).setEdPic(methods)) {
            fill(series.createIteration(0));
            fill(series.createIteration(1));
        }
        return path;
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.h5", "s.bp5", "s_%T.zarr", "s.json"})
    void theTypedCallsAloneMeetTheExtension(String name) {
        Path path = write(name, METHODS.withFieldBoundaries(EdPic.FieldBoundary.OPEN));
        Cli.run("check", "--ed-pic", path).succeeded();
        try (Series series = Series.open(path)) {
            Group top = series.iteration(1).group();
            assertThat(top.child("meshes").attribute("fieldBoundary").asStrings())
                    .containsExactly("open", "open", "open", "open");
            assertThat(top.child("particles/plain").attribute("particlePush").asString())
                    .isEqualTo("Boris");
            assertThat(top.child("particles/macro").attribute("particlePush").asString())
                    .isEqualTo("Vay");
            assertThat(series.iteration(1).species("plain").records())
                    .map(record -> record.name() + " "
                            + record.attribute("macroWeighted").asLong() + " "
                            + record.attribute("weightingPower").asDouble())
                    .containsExactlyInAnyOrder(
                            "position 0 0.0",
                            "positionOffset 0 0.0",
                            "id 0 0.0",
                            "momentum 0 1.0",
                            "charge 0 1.0",
                            "mass 0 1.0",
                            "weighting 1 1.0");
        }
    }

    @Test
    void theTasksOfASharedIterationCanMeetIt() {
        Path path = directory.resolve("s.zarr");
        try (Series series = Series.create(path).setEdPic(METHODS);
                SharedIteration shared = series.shareIteration(0)) {
            for (int number = 0; number < 2; number++) {
                try (Part part = shared.token().createPart(number, Options.defaults())) {
                    part.iteration().series().setEdPic(METHODS);
                    fill(part.iteration());
                }
            }
            shared.commit(2);
        }
        Cli.run("check", "--ed-pic", path).succeeded();
    }

    @ParameterizedTest
    @ValueSource(strings = {"s.h5", "s.bp5", "s_%T.zarr", "s.json"})
    void aRestartGoesOnWithTheStoredMethods(String name) {
        Path path = write(name, METHODS.withCurrentSmoothing(EdPic.Smoothing.BINOMIAL, "period=1"));
        try (Series series = Series.append(path)) {
            series.createIteration(2).commit();
        }
        try (Series series = Series.append(path, Options.defaults().withStrict(true))) {
            fill(series.createIteration(3));
            series.setEdPic(METHODS.withPush(EdPic.Push.NONE));
            fill(series.createIteration(4));
        }
        Cli.run("check", "--ed-pic", path).succeeded();
        try (Series series = Series.open(path)) {
            for (String node : List.of("meshes", "meshes/rho", "particles/plain", "particles/plain/weighting")) {
                assertThat(series.iteration(3).group().child(node).attributes())
                        .isEqualTo(series.iteration(1).group().child(node).attributes());
            }
            assertThat(series.iteration(4)
                            .species("plain")
                            .attribute("particlePush")
                            .asString())
                    .isEqualTo("none");
        }
    }

    @Test
    void copiesGetWhatTheyLackAndKeepWhatTheyHave() {
        Path plain = directory.resolve("plain.h5");
        try (Series series = Series.create(plain)) {
            fill(series.createIteration(0));
        }
        Path path = directory.resolve("s.h5");
        try (Series source = Series.open(plain);
                Series series = Series.create(path).setEdPic(METHODS);
                Iteration iteration = series.createIteration(0)) {
            Copy.of(source.iteration(0)).into(iteration);
            iteration.commit();
        }
        Cli.run("check", "--ed-pic", path).succeeded();
        try (Series series = Series.open(path)) {
            ParticleSpecies macro = series.iteration(0).species("macro");
            assertThat(macro.attribute("particlePush").asString()).isEqualTo("Vay");
            assertThat(macro.record("momentum").attribute("macroWeighted").asLong())
                    .isEqualTo(1);
        }
    }

    @Test
    void aCopiedSpeciesTakesFurtherRecordsOfItsLength() {
        Path path = directory.resolve("more.h5");
        try (Series source = Series.open(write("s.h5", METHODS));
                Series series = Series.create(path);
                Iteration iteration = series.createIteration(0)) {
            Copy.of(source.iteration(0).species("plain")).into(iteration);
            ParticleSpecies copy = iteration.species("plain");
            copy.createRecord("tag").setConstant(3);
            copy.createRecord("age").createScalar(DataType.FLOAT64).store(new double[] {7, 8});
            ParticleRecord empty = copy.createRecord("empty");
            assertThatThrownBy(iteration::commit).hasMessageContaining("empty: the record has no component");
            empty.setConstant(0);
            iteration.commit();
        }
        Cli.run("check", path).succeeded();
        assertThat(Cli.run("dump", path, "plain/age").succeeded()).containsSubsequence("7", "8");
    }

    @Test
    void boundariesComeInPairs() {
        EdPic.FieldBoundary open = EdPic.FieldBoundary.OPEN;
        assertThatThrownBy(() -> METHODS.withFieldBoundaries(open, open, open))
                .hasMessageContaining("two for each axis");
    }

    @Test
    @Tag(Peers.TAG)
    void theValidatorAndTheViewerAcceptIt() {
        write("least/data%T.h5", METHODS);
        write(
                "most/data%T.h5",
                METHODS.withFieldSolver(EdPic.FieldSolver.GPSTD, "")
                        .withCurrentSmoothing(EdPic.Smoothing.BINOMIAL, "period=1")
                        .withFieldSmoothing(EdPic.Smoothing.OTHER, "")
                        .withParticleSmoothing(EdPic.Smoothing.BINOMIAL, "numPasses=2")
                        .withChargeCorrection(EdPic.ChargeCorrection.MARDER, "period=100"));
        for (String folder : List.of("least", "most")) {
            assertThat(Peers.run(
                                    Peers.CURRENT,
                                    "openPMD_check_h5",
                                    "--EDPIC",
                                    "-i",
                                    directory.resolve(folder + "/data1.h5"))
                            .succeeded())
                    .contains("Result: 0 Errors");
        }
        Map<String, Double> seen = PeerView.of("viewer", directory.resolve("least"), "macro", "rho");
        for (String backend : List.of("h5py", "openpmd-api")) {
            assertThat(seen)
                    .containsEntry(backend + ".x", 4.0)
                    .containsEntry(backend + ".w", 4.0)
                    .containsEntry(backend + ".field", 10.0)
                    .containsEntry(backend + ".xmin", 4.0);
            assertThat(seen.get(backend + ".ux")).isCloseTo(2, within(1e-6));
        }
    }
}
