package io.openpmd4j.bp.internal;

import io.openpmd4j.Component;
import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleRecord;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.testdata.Sample;
import java.util.List;

/** Iterations in which shapes, records and attributes come and go, as in real series. */
final class Changing {
    private static final List<DataType> TYPES = List.of(
            DataType.INT8,
            DataType.INT16,
            DataType.INT32,
            DataType.INT64,
            DataType.UINT8,
            DataType.UINT16,
            DataType.UINT32,
            DataType.UINT64,
            DataType.FLOAT32,
            DataType.COMPLEX64,
            DataType.COMPLEX128);

    private Changing() {}

    static void write(Series series, long... indices) {
        for (long index : indices) {
            int turn = (int) (index / 10 % 3);
            Iteration iteration = series.createIteration(index).setTime((double) index / 4);
            iteration.setAttribute("even", Attribute.of(turn % 2 == 0));
            iteration.setAttribute("größe (m)", Attribute.of(DataType.LONG_DOUBLE, 0.5 + turn));
            iteration.setAttribute("words", Attribute.of(List.of("", "a b", "c".repeat(turn))));
            Mesh field = iteration.createMesh("E", Grid.cartesian("y", "x").withSpacing(1 + turn, 2));

            Component x = field.createComponent("x", DataType.FLOAT64, 16 + 2L * turn, 24);
            x.store(Sample.values(index, (16 + 2 * turn) * 24));
            series.flush();
            x.store(x.box().withRange(0, 3, 1), Sample.values(7, 24));
            field.createConstant("y", Attribute.of((double) index), 16 + 2L * turn, 24);
            Mesh rho = iteration.createMesh("rho", Grid.cartesian("x"));
            if (turn == 0) {
                rho.createConstant(Mesh.SCALAR, Attribute.of(1.5), 4);
            } else {
                rho.createScalar(DataType.FLOAT64, 4).store(Sample.values(index, 4));
            }
            if (turn == 1) {
                Mesh types = iteration.createMesh("types", Grid.cartesian("x"));
                for (DataType type : TYPES) {
                    types.createComponent(type.toString(), type, 4)
                            .store(Attribute.of(type, new double[] {1, 2, 3, 4, 5, 6, 7, 8})
                                    .bytes()
                                    .limit(4 * type.size()));
                }
            }
            ParticleRecord position =
                    iteration.createSpecies("e", turn == 1 ? 0 : 6 + turn).createRecord("position");
            if (turn == 1) {
                position.createConstant("x", Attribute.of(0.0));
            } else {
                position.createComponent("x", DataType.FLOAT64).store(Sample.values(index, 6 + turn));
            }
            iteration.commit();
        }
    }
}
