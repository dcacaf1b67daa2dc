package io.openpmd4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.Patch;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.error.MisuseException;
import io.openpmd4j.error.UnsupportedFeatureException;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the typed views write by default, and what they refuse. */
class TreeTest {
    @TempDir
    Path directory;

    private Series series;
    private Iteration iteration;

    @BeforeEach
    void open() {
        series = Series.create(directory.resolve("s.mem"), Options.defaults());
        iteration = series.createIteration(10);
    }

    @AfterEach
    void close() {
        if (!series.hasIteration(10)) {
            iteration.discard();
        }
        series.close();
    }

    @Test
    void meshesComeBackWithTheirGridsAndDefaults() {
        Grid cartesian = Grid.cartesian("y", "x").withSpacing(0.5, 2).withOffset(-1, 3);
        Mesh e = iteration.createMesh("E", cartesian).setUnitDimension(UnitDimension.ELECTRIC_FIELD);
        e.createComponent("x", DataType.FLOAT32, 2, 2)
                .setPosition(0.5, 0)
                .store(Box.of(new long[] {1, 0}, new long[] {1, 2}), new float[] {1, 2});
        e.createConstant("y", Attribute.of(4f), 2, 2);
        e.createComponent("z", DataType.FLOAT32, 0, 0);
        iteration.createMesh("rho", Grid.thetaMode(2)).createScalar(DataType.FLOAT64, 3, 4, 5);
        iteration.commit();

        Mesh stored = series.iteration(10).mesh("E");
        assertThat(stored.grid()).isEqualTo(cartesian);
        assertThat(stored.unitDimension()).hasToString("V/m");
        assertThat(stored.component("x").load().toFloats()).containsExactly(0, 0, 1, 2);
        assertThat(stored.component("x").position()).containsExactly(0.5, 0);
        assertThat(stored.component("y").load().toFloats()).containsExactly(4, 4, 4, 4);
        assertThat(stored.component("y").attribute("position")).isEqualTo(Attribute.of(new double[2]));
        assertThat(stored.component("z").load().count()).isZero();
        assertThat(series.iteration(10).mesh("rho").grid().geometry()).isEqualTo(Grid.THETA_MODE);
        assertThat(series.root().attributes()).containsKeys("openPMD", "basePath", "meshesPath", "particlesPath");
        assertThat(series.problems()).isEmpty();
    }

    @Test
    void aCommitSizesConstantsAndAddsThePositionOffset() {
        ParticleSpecies species = iteration.createSpecies("e");
        species.createRecord("charge").setConstant(-1);
        Component x = species.createRecord("position").createComponent("x", DataType.FLOAT64);
        x.append(new double[] {1, 2});
        x.append(new double[] {3});
        List<Patch> patches = List.of(new Patch(0, 3, Map.of("x", 0.0), Map.of("x", 4.0)));
        species.setPatches(patches);
        iteration.commit();

        ParticleSpecies stored = series.iteration(10).species("e");
        assertThat(stored.count()).isEqualTo(3);
        assertThat(stored.record("charge").scalar().load().toDoubles()).containsExactly(-1, -1, -1);
        assertThat(stored.record("positionOffset").component("x").load().toDoubles())
                .containsExactly(0, 0, 0);
        assertThat(stored.patches()).isEqualTo(patches);
    }

    @Test
    void aRefusedCommitCanBeMended() {
        ParticleRecord position = iteration.createSpecies("e").createRecord("position");
        position.createComponent("x", DataType.INT32).append(new int[2]);
        Component y = position.createComponent("y", DataType.INT32);
        assertMisuse(iteration::commit, "position/y", "0 particles", "2");
        y.append(new int[2]);
        iteration.commit();
        assertThat(series.iteration(10).species("e").count()).isEqualTo(2);
    }

    @Test
    void badCallsAreRefusedAtOnceInOneLine() {
        Mesh mesh = iteration.createMesh("E", Grid.cartesian("x"));
        Component x = mesh.createComponent("x", DataType.FLOAT64, 4);
        assertMisuse(() -> x.store(new float[4]), "s.mem", "10", "meshes/E/x", "float64", "float[]");
        assertMisuse(() -> x.store(Box.of(3, 2), new double[2]), "out of bounds", "[4]");
        assertMisuse(() -> x.store(new double[3]), "4 elements", "3");
        assertMisuse(() -> x.append(new double[1]), "meshes/E/x");
        assertMisuse(x::load, "commit");
        assertMisuse(() -> mesh.createComponent("y", DataType.FLOAT64, 4, 4), "[4, 4]");
        assertMisuse(() -> mesh.createComponent("x", DataType.FLOAT64, 4), "exists");
        assertMisuse(() -> iteration.createMesh("a b", Grid.cartesian("x")), "no valid name");
        assertMisuse(() -> series.createIteration(10), "open already");
        iteration.commit();
        assertMisuse(() -> x.store(new double[4]), "meshes/E/x");
        assertMisuse(() -> series.createIteration(10), "truncateAfter");
    }

    @Test
    void aMissNamesWhatExistsAndCreatesNothing() {
        iteration.createMesh("E", Grid.cartesian("x")).createComponent("x", DataType.FLOAT64, 1);
        iteration.commit();
        Iteration stored = series.iteration(10);
        assertMisuse(() -> series.iteration(11), "no iteration 11", "10");
        assertMisuse(() -> stored.mesh("B"), "'B'", "E");
        assertMisuse(() -> stored.mesh("E").scalar(), "not scalar", "x");
        assertThat(stored.meshes()).extracting(Node::name).containsExactly("E");
    }

    @Test
    void closingWithoutACommitDiscardsAndSaysSo() {
        assertMisuse(series.createIteration(20)::close, "commit()", "discard()");
        assertThat(series.iterations()).isEmpty();
        series.createIteration(20).commit();
        assertThat(series.lastIteration()).map(Iteration::index).contains(20L);
    }

    @Test
    void aFileOfAnAbsentBackendNamesTheArtifact() {
        assertThatThrownBy(() -> Series.create(directory.resolve("s.h5"), Options.defaults()))
                .isInstanceOf(UnsupportedFeatureException.class)
                .hasMessageContaining("io.openpmd4j:openpmd4j-backend-hdf5");
    }

    private static void assertMisuse(ThrowingCallable call, String... words) {
        assertThatThrownBy(call)
                .isInstanceOf(MisuseException.class)
                .hasMessageContainingAll(words)
                .hasMessageNotContaining("\n");
    }
}
