package io.openpmd4j.zarr.internal;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.Series;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.options.Options;
import io.openpmd4j.testdata.Peers;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CoordinatesTest {
    private static final Options WANTED = Options.parse("zarr.coordinates = true");

    @TempDir
    Path directory;

    private Path write(String name, Options options) {
        Path store = directory.resolve(name);
        try (Series series = Series.create(store, options);
                Iteration iteration = series.createIteration(7)) {
            Grid grid =
                    Grid.cartesian("x", "z").withSpacing(1, 4).withOffset(10, 0).withUnitSI(0.5);
            Mesh e = iteration.createMesh("E", grid);
            e.createComponent("x", DataType.FLOAT32, 2, 3).setPosition(0.5, 0).store(new float[] {1, 2, 3, 4, 5, 6});
            e.createComponent("z", DataType.FLOAT32, 2, 3).setPosition(0, 0.5);
            iteration.createMesh("rho", grid).createScalar(DataType.FLOAT64, 2, 3);
            iteration.createMesh("z3", Grid.thetaMode(2).withOffset(0, -1)).createScalar(DataType.FLOAT64, 3, 1, 3);
            iteration.commit();
        }
        return store;
    }

    private static void edit(Path store, Consumer<Iteration> change) {
        try (Series series = Series.append(store);
                Iteration iteration = series.editIteration(7)) {
            change.accept(iteration);
            iteration.commit();
        }
    }

    @Test
    void ourReaderSeesTheSameSeriesWithThem() {
        Path store = write("with.zarr", WANTED);
        assertThat(store.resolve("data/7/meshes/E/x2/zarr.json")).exists();
        try (Series with = Series.open(store);
                Series without = Series.open(write("without.zarr", Options.defaults()))) {
            assertThat(with.iteration(7).group().walk().map(node -> node.path()))
                    .isEqualTo(without.iteration(7)
                            .group()
                            .walk()
                            .map(node -> node.path())
                            .toList());
            assertThat(with.iteration(7).group().find("meshes/E/x2")).isEmpty();
            assertThat(with.problems()).isEmpty();
        }
    }

    @Test
    void anEditKeepsThemUnlessItOutdatesThemOrNeedsTheirName() {
        Path store = write("run.zarr", WANTED);
        edit(store, iteration -> iteration.mesh("E").setTimeOffset(1));
        assertThat(store.resolve("data/7/meshes/E/x2")).exists();
        edit(
                store,
                iteration -> iteration
                        .createMesh("x2b", Grid.cartesian("x"))
                        .createScalar(DataType.INT32, 1)
                        .store(new int[] {5}));
        assertThat(store.resolve("data/7/meshes/E/x2")).exists();
        edit(store, iteration -> iteration.mesh("E").component("z").setPosition(0.25, 0));
        assertThat(store.resolve("data/7/meshes/E").toFile().list()).containsExactlyInAnyOrder("x", "z", "zarr.json");
        try (Series series = Series.open(store)) {
            assertThat(series.iteration(7).meshes()).map(Mesh::name).containsExactly("E", "rho", "x2b", "z3");
            assertThat(series.iteration(7).mesh("x2b").scalar().load().toInts()).containsExactly(5);
        }
    }

    @Test
    @Tag(Peers.TAG)
    void xarrayFindsThemInAGroupAndInTheTree() {
        String expected = """
                E/x x2=[5.25, 5.75] m z3b=[0.0, 2.0, 4.0] m
                E/z x2b=[5.0, 5.5] m z3c=[1.0, 3.0, 5.0] m
                rho x2b=[5.0, 5.5] m z3b=[0.0, 2.0, 4.0] m
                z3 mode_3 r1=[0.0] m z3d=[-1.0, 0.0, 1.0] m
                """;
        Path consolidated = write("consolidated.zarr", WANTED.withSetting("zarr.consolidate", "true"));
        assertThat(Peers.python("testdata/peers/zarr/coordinates.py", write("run.zarr", WANTED), consolidated))
                .isEqualTo(expected + expected);
    }
}
