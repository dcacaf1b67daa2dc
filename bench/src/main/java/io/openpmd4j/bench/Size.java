package io.openpmd4j.bench;

import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleRecord;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import java.nio.DoubleBuffer;
import java.util.List;

/**
 * The size and content of a workload's series.
 *
 * @param edge the cells along each axis of the vector field
 * @param particles the length of each of the six particle arrays
 */
record Size(long iterations, int edge, int particles) {
    static final List<String> AXES = List.of("x", "y", "z");
    static final List<String> RECORDS = List.of("position", "momentum");

    /** 96 MiB an iteration. */
    static Size bulk() {
        return new Size(Variables.scaled(10), 128, 1 << 20);
    }

    /** 7.5 MiB an iteration, so that two fit the default write buffer. */
    static Size medium() {
        return new Size(Variables.scaled(200), 64, 1 << 15);
    }

    /** 3 KiB an iteration. */
    static Size many() {
        return new Size((long) Variables.number("ITERATIONS", (double) Variables.scaled(4000)), 4, 32);
    }

    /** A wave plus noise, rounded to 2^-20: compressible about as well as simulation output. */
    double[] signal() {
        double[] values = new double[edge * edge * edge];
        long noise = 1;
        for (int i = 0; i < values.length; i++) {
            // The "minimal standard" generator, as the C++ twin has it.
            noise = noise * 48271 % Integer.MAX_VALUE;
            double value = (Math.sin(i * 1e-3) + (double) (noise % 1024) * 1e-6) * 0x1p20;
            values[i] = Math.copySign(Math.floor(Math.abs(value) + 0.5), value) / 0x1p20;
        }
        return values;
    }

    void fill(Iteration iteration, double[] values) {
        Mesh field = iteration.createMesh("E", Grid.cartesian("z", "y", "x"));
        for (String axis : AXES) {
            field.createComponent(axis, DataType.FLOAT64, edge, edge, edge).store(values);
        }
        ParticleSpecies electrons = iteration.createSpecies("electrons", particles);
        for (String name : RECORDS) {
            ParticleRecord record = electrons.createRecord(name);
            for (String axis : AXES) {
                record.createComponent(axis, DataType.FLOAT64).store(DoubleBuffer.wrap(values, 0, particles));
            }
        }
    }
}
