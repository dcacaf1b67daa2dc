package io.openpmd4j.cli.internal.demo;

import java.util.Arrays;

/**
 * Two cool electron beams that run through each other in a fixed ion background, in one periodic dimension: the
 * smallest particle-in-cell simulation that does something. All quantities are in SI units.
 */
public final class TwoStream {
    static final int CELLS = 64;
    public static final int PARTICLES = 40_000;
    static final double CHARGE = -1.602176634e-19;
    static final double MASS = 9.1093837015e-31;

    private static final double EPSILON_0 = 8.8541878128e-12;
    private static final double DENSITY = 1e18;
    private static final double BEAM_SPEED = 3e6;
    private static final double SPEED_SPREAD = 0.2 * BEAM_SPEED;
    private static final int VORTICES = 2;

    static final double PLASMA_FREQUENCY = Math.sqrt(DENSITY * CHARGE * CHARGE / (EPSILON_0 * MASS));
    static final double DT = 0.1 / PLASMA_FREQUENCY;

    /** The wavelength that grows fastest. */
    private static final double WAVELENGTH = 2 * Math.PI * BEAM_SPEED / (Math.sqrt(3.0 / 8) * PLASMA_FREQUENCY);

    public static final double LENGTH = VORTICES * WAVELENGTH;

    static final double DX = LENGTH / CELLS;

    /** The electrons in a macroparticle, over a cross-section of one square metre. */
    static final double WEIGHTING = DENSITY * LENGTH / PARTICLES;

    final double[] position = new double[PARTICLES];
    final double[] momentum = new double[PARTICLES];
    final double[] chargeDensity = new double[CELLS];
    final double[] field = new double[CELLS];

    TwoStream() {
        for (int i = 0; i < PARTICLES; i++) {
            double x = (i + 0.5) * LENGTH / PARTICLES;
            position[i] = x - 1e-4 * WAVELENGTH * Math.sin(2 * Math.PI * x / WAVELENGTH);
            // Multiples of the golden ratio spread the speeds evenly, with far less noise than random numbers.
            double speed = BEAM_SPEED + SPEED_SPREAD * ((i >> 1) * (1 + Math.sqrt(5)) / 2 % 1 * 2 - 1);
            momentum[i] = MASS * (i % 2 == 0 ? speed : -speed);
        }
        solveField();
    }

    /** Advances by one leapfrog step. */
    void advance() {
        for (int i = 0; i < PARTICLES; i++) {
            int cell = (int) (position[i] / DX);
            double share = position[i] / DX - cell;
            momentum[i] += CHARGE * DT * ((1 - share) * field[cell % CELLS] + share * field[(cell + 1) % CELLS]);
            position[i] = (position[i] + DT * momentum[i] / MASS + LENGTH) % LENGTH;
        }
        solveField();
    }

    /** Deposits the charge on the grid, and integrates Gauss's law. */
    private void solveField() {
        Arrays.fill(chargeDensity, -CHARGE * DENSITY);
        for (double x : position) {
            int cell = (int) (x / DX);
            double share = x / DX - cell;
            chargeDensity[cell % CELLS] += (1 - share) * CHARGE * WEIGHTING / DX;
            chargeDensity[(cell + 1) % CELLS] += share * CHARGE * WEIGHTING / DX;
        }
        field[0] = 0;
        for (int cell = 1; cell < CELLS; cell++) {
            field[cell] = field[cell - 1] + (chargeDensity[cell - 1] + chargeDensity[cell]) / 2 * DX / EPSILON_0;
        }
        double mean = Arrays.stream(field).average().orElseThrow();
        Arrays.setAll(field, cell -> field[cell] - mean);
    }
}
