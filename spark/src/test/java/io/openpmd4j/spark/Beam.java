package io.openpmd4j.spark;

import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleRecord;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.Box;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.Patch;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A series of three iterations: a mesh with a hole, and electrons that are sorted along z into four patches. */
final class Beam {
    static final long[] ITERATIONS = {0, 100, 200};
    static final int PARTICLES = 80_000;
    static final long FIRST_ID = (1L << 60) + 1;

    private Beam() {}

    static Path write(Path path) {
        try (Series series = Series.create(path.toString())) {
            for (long index : ITERATIONS) {
                Iteration iteration = series.createIteration(index);
                iteration.setTime(index).setTimeUnitSI(1e-15);
                storeMesh(iteration);
                storeParticles(iteration);
                iteration.commit();
            }
        }
        return path;
    }

    private static void storeMesh(Iteration iteration) {
        Mesh mesh = iteration.createMesh(
                "E",
                Grid.cartesian("y", "x").withSpacing(0.5, 2).withOffset(-1, 10).withUnitSI(1e-6));
        mesh.createComponent("x", DataType.INT32, 6, 10)
                .setUnitSI(3)
                .setPosition(0.5, 0)
                .store(Box.whole(4, 10), IntStream.range(0, 40).toArray());
        mesh.createConstant("y", Attribute.of(7.0), 6, 10);
    }

    private static void storeParticles(Iteration iteration) {
        Random random = new Random(iteration.index());
        ParticleSpecies species = iteration.createSpecies("electrons", PARTICLES);
        ParticleRecord position = species.createRecord("position");
        position.createComponent("x", DataType.FLOAT64)
                .store(random.doubles(PARTICLES).toArray());
        position.createComponent("z", DataType.FLOAT64)
                .setUnitSI(0.5)
                .store(LongStream.range(0, PARTICLES).asDoubleStream().toArray());
        species.createRecord("momentum")
                .createComponent("z", DataType.FLOAT64)
                .setUnitSI(2.7e-22)
                .store(random.doubles(PARTICLES, 0, 200).toArray());
        species.createRecord("weighting")
                .createScalar(DataType.FLOAT64)
                .store(random.doubles(PARTICLES, 1, 2).toArray());
        species.createRecord("id")
                .createScalar(DataType.UINT64)
                .store(LongStream.range(FIRST_ID, FIRST_ID + PARTICLES).toArray());
        species.createRecord("mass").setConstant(9.1e-31);
        List<Patch> patches = LongStream.range(0, 4)
                .mapToObj(i -> new Patch(
                        i * PARTICLES / 4,
                        PARTICLES / 4,
                        Map.of("x", 0.0, "z", i * PARTICLES / 8.0),
                        Map.of("x", 1.0, "z", PARTICLES / 8.0)))
                .toList();
        species.setPatches(patches);
    }
}
