package io.openpmd4j.cli.internal.demo;

import static io.openpmd4j.analysis.Constants.SPEED_OF_LIGHT;

import io.openpmd4j.Iteration;
import io.openpmd4j.Mesh;
import io.openpmd4j.ParticleRecord;
import io.openpmd4j.ParticleSpecies;
import io.openpmd4j.Series;
import io.openpmd4j.data.Attribute;
import io.openpmd4j.data.DataType;
import io.openpmd4j.data.Grid;
import io.openpmd4j.data.Patch;
import io.openpmd4j.data.UnitDimension;
import io.openpmd4j.options.Options;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;

/**
 * A Gaussian laser pulse and an electron bunch behind it pass their focus in vacuum, in a window that moves with them. Both
 * follow closed formulas, and neither acts on the other. All quantities are in SI units.
 */
final class Focus {
    private static final List<String> AXES = List.of("x", "y", "z");
    private static final int ITERATIONS = 5;

    /** How far the window moves between iterations. The middle one is at the focus. */
    private static final double ADVANCE = 40e-6;

    private static final int CELLS_ACROSS = 25;
    private static final int CELLS_ALONG = 200;
    private static final double DX = 1.25e-6;
    private static final double DZ = 0.1e-6;
    private static final double HALF_WIDTH = (CELLS_ACROSS - 1) * DX / 2;

    private static final double MC = TwoStream.MASS * SPEED_OF_LIGHT;
    private static final double K = 2 * Math.PI / 0.8e-6;
    private static final double A0 = 2;
    private static final double WAIST = 4e-6;
    private static final double PULSE_LENGTH = 2.4e-6;
    private static final double RAYLEIGH_LENGTH = K * WAIST * WAIST / 2;

    /** The centres, from the back of the window. */
    private static final double PULSE_AT = 13e-6;

    private static final double BUNCH_AT = 4e-6;

    private static final int PARTICLES = 5000;
    private static final double BUNCH_CHARGE = -50e-12;

    /** Positions at the focus, and momenta over mc, by axis. */
    private final double[][] position = new double[3][PARTICLES];

    private final double[][] momentum = new double[3][PARTICLES];

    private Focus() {
        Random random = new Random(1);
        for (int i = 0; i < PARTICLES; i++) {
            double ahead = random.nextGaussian();
            position[0][i] = 0.5e-6 * random.nextGaussian();
            position[1][i] = 0.5e-6 * random.nextGaussian();
            position[2][i] = BUNCH_AT + 0.8e-6 * ahead;
            // The tail has more emittance in x, and the head more energy.
            momentum[0][i] = 2 * Math.exp(-ahead / 5) * random.nextGaussian();
            momentum[1][i] = random.nextGaussian();
            momentum[2][i] = 200 + 8 * ahead + 2 * random.nextGaussian();
        }
    }

    static void write(Path path, Options options) {
        Focus focus = new Focus();
        try (Series series = Series.create(path, options)) {
            series.setAuthor("openpmd demo");
            for (int index = 0; index < ITERATIONS; index++) {
                try (Iteration iteration = series.createIteration(index)) {
                    iteration.setTime(index * ADVANCE / SPEED_OF_LIGHT).setDt(ADVANCE / SPEED_OF_LIGHT);
                    double pastFocus = (index - (ITERATIONS - 1) / 2.0) * ADVANCE;
                    writePulse(iteration, index * ADVANCE, pastFocus);
                    focus.writeBunch(iteration.createSpecies("electrons", PARTICLES), index * ADVANCE, pastFocus);
                    iteration.commit();
                }
            }
        }
    }

    private static void writePulse(Iteration iteration, double back, double pastFocus) {
        Grid grid = Grid.cartesian("x", "y", "z").withSpacing(DX, DX, DZ).withOffset(-HALF_WIDTH, -HALF_WIDTH, back);
        long[] shape = {CELLS_ACROSS, CELLS_ACROSS, CELLS_ALONG};
        float[] wave = paraxialWave(pastFocus / RAYLEIGH_LENGTH);
        double tesla = A0 * MC * K / -TwoStream.CHARGE;
        Mesh e = iteration.createMesh("E", grid).setUnitDimension(UnitDimension.ELECTRIC_FIELD);
        e.createComponent("x", DataType.FLOAT32, shape)
                .setUnitSI(tesla * SPEED_OF_LIGHT)
                .store(wave);
        e.createConstant("y", Attribute.of(0f), shape);
        e.createConstant("z", Attribute.of(0f), shape);
        Mesh b = iteration.createMesh("B", grid).setUnitDimension(UnitDimension.MAGNETIC_FIELD);
        b.createConstant("x", Attribute.of(0f), shape);
        b.createComponent("y", DataType.FLOAT32, shape).setUnitSI(tesla).store(wave);
        b.createConstant("z", Attribute.of(0f), shape);
    }

    /** Returns the field over its peak at the focus, some Rayleigh lengths past that. */
    private static float[] paraxialWave(double lengths) {
        double widening = 1 + lengths * lengths;
        double[] envelope = new double[CELLS_ALONG];
        Arrays.setAll(envelope, k -> Math.exp(-Math.pow((k * DZ - PULSE_AT) / PULSE_LENGTH, 2)));
        float[] wave = new float[CELLS_ACROSS * CELLS_ACROSS * CELLS_ALONG];
        for (int line = 0; line < CELLS_ACROSS * CELLS_ACROSS; line++) {
            int row = line / CELLS_ACROSS;
            double radius = Math.hypot(row * DX - HALF_WIDTH, line % CELLS_ACROSS * DX - HALF_WIDTH);
            double offAxis = radius * radius / (WAIST * WAIST * widening);
            double amplitude = Math.exp(-offAxis) / Math.sqrt(widening);
            double phase = offAxis * lengths - Math.atan(lengths);
            for (int k = 0; k < CELLS_ALONG; k++) {
                wave[line * CELLS_ALONG + k] =
                        (float) (amplitude * envelope[k] * Math.cos(K * (k * DZ - PULSE_AT) + phase));
            }
        }
        return wave;
    }

    private void writeBunch(ParticleSpecies electrons, double back, double pastFocus) {
        double[] gamma = new double[PARTICLES];
        Arrays.setAll(
                gamma, i -> Math.hypot(Math.hypot(1, momentum[0][i]), Math.hypot(momentum[1][i], momentum[2][i])));
        ParticleRecord positions = electrons.createRecord("position");
        ParticleRecord momenta = electrons.createRecord("momentum");
        for (int axis = 0; axis < AXES.size(); axis++) {
            double[] atFocus = position[axis];
            double[] u = momentum[axis];
            double origin = axis == 2 ? back - pastFocus : 0;
            double[] drifted = new double[PARTICLES];
            Arrays.setAll(drifted, i -> origin + atFocus[i] + pastFocus * u[i] / gamma[i]);
            positions.createComponent(AXES.get(axis), DataType.FLOAT64).store(drifted);
            momenta.createComponent(AXES.get(axis), DataType.FLOAT64)
                    .setUnitSI(MC)
                    .store(u);
        }
        electrons
                .createRecord("id")
                .createScalar(DataType.UINT64)
                .store(LongStream.rangeClosed(1, PARTICLES).toArray());
        electrons.createRecord("charge").setConstant(TwoStream.CHARGE);
        electrons.createRecord("mass").setConstant(TwoStream.MASS);
        electrons.createRecord("weighting").setConstant(BUNCH_CHARGE / TwoStream.CHARGE / PARTICLES);
        electrons.setPatches(List.of(new Patch(
                0,
                PARTICLES,
                Map.of("x", -HALF_WIDTH, "y", -HALF_WIDTH, "z", back),
                Map.of("x", 2 * HALF_WIDTH, "y", 2 * HALF_WIDTH, "z", CELLS_ALONG * DZ))));
    }
}
