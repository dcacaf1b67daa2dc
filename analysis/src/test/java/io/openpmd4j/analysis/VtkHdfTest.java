package io.openpmd4j.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.analysis.vtk.VtkHdf;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.testdata.Peers;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** VTK's own reader says where the points of an export lie, and what values they have. */
@Tag(Peers.TAG)
class VtkHdfTest extends Fixtures {
    private static final int COUNT = 70_000;

    @Test
    void vtkFindsEachValueAtItsPlace() {
        Iteration iteration = iteration(VtkHdfTest::writeAll);
        Particles electrons = Particles.of(iteration.species("e"));
        write("scalar", Field.of(iteration.mesh("f")));
        write("slice", Field.of(iteration.mesh("f")).slice("y", 3).stride("z", 2));
        write("line", Field.of(iteration.mesh("E")).slice("x", 1).slice("y", 0));
        write("vector", Field.of(iteration.mesh("E")));
        write("modes", Field.of(iteration.mesh("B")).cartesian());
        VtkHdf.write(electrons, List.of(), 2e-12, directory.resolve("points.vtkhdf"));
        VtkHdf.write(electrons.above("x", 1), List.of("w"), 2e-12, directory.resolve("none.vtkhdf"));
        String said = Peers.run("vtk", "python", Peers.inProject("testdata/peers/analysis/vtk_reads.py"), directory)
                .succeeded();
        assertThat(said).isEqualTo("""
                scalar vtkImageData t=2e-12 points=318500 bounds/um=10 79 -68 60 5 212 f=x+2y+3z
                slice vtkImageData t=2e-12 points=2450 bounds/um=10 79 54 54 5 209 f=x+2y+3z
                line vtkImageData t=2e-12 points=4 bounds/um=1.5 1.5 0.5 0.5 0.5 3.5 E=(y,z,x)
                vector vtkImageData t=2e-12 points=24 bounds/um=0.5 1.5 0.5 2.5 0.5 3.5 E=(y,z,x)
                modes vtkImageData t=2e-12 points=192 bounds/um=-3.5 3.5 -3.5 3.5 0 2 B=(x-y,x+y,z)
                points vtkPolyData t=2e-12 points=70000 bounds/um=0 69999 0 0 -69999 0 cells=70000 id=-1-x px=x w=1
                none vtkPolyData t=2e-12 points=0 cells=0
                """);
    }

    private void write(String name, Field field) {
        VtkHdf.write(field, 2e-12, directory.resolve(name + ".vtkhdf"));
    }

    /** Lengths are stored in micrometres. The scalar is larger than a tile, and its y runs backwards. */
    private static void writeAll(Iteration iteration) {
        Grid grid = Grid.cartesian("y", "x", "z")
                .withSpacing(-2, 1, 3)
                .withOffset(60, 10, 5)
                .withUnitSI(1e-6);
        fill(
                        iteration.createMesh("f", grid).createScalar(DataType.FLOAT64, 65, 70, 70),
                        at -> (10 + at[1]) + 2 * (60 - 2 * at[0]) + 3 * (5 + 3 * at[2]))
                .setUnitSI(1e-6);
        Mesh e = iteration.createMesh("E", Grid.cartesian("x", "y", "z").withUnitSI(1e-6));
        fill(e.createComponent("x", DataType.FLOAT64, 2, 4, 5).setPosition(0.5, 0, 0), at -> 1e-6 * at[1]);
        fill(e.createComponent("y", DataType.FLOAT64, 3, 3, 5).setPosition(0, 0.5, 0), at -> 1e-6 * at[2]);
        fill(e.createComponent("z", DataType.FLOAT64, 3, 4, 4).setPosition(0, 0, 0.5), at -> 1e-6 * at[0]);
        Mesh b = iteration.createMesh("B", Grid.thetaMode(1).withUnitSI(1e-6));
        for (String name : List.of("r", "t", "z")) {
            fill(b.createComponent(name, DataType.FLOAT64, 1, 5, 3), at -> 1e-6 * at[name.equals("z") ? 2 : 1]);
        }
        var species = iteration.createSpecies("e", COUNT);
        store(species, "position/x", values(COUNT, i -> i)).setUnitSI(1e-6);
        store(species, "position/z", values(COUNT, i -> -i)).setUnitSI(1e-6);
        store(species, "momentum/x", values(COUNT, i -> 1e-6 * i));
        create(species, "id", DataType.UINT64)
                .store(LongStream.range(0, COUNT).map(i -> -1 - i).toArray());
    }
}
