package io.openpmd4j.analysis.internal;

import static io.openpmd4j.analysis.Constants.SPEED_OF_LIGHT;

/** A formula of two values. Each has a loop of its own, which the JIT compiler can turn into vector instructions. */
public enum Operation {
    SUM {
        @Override
        public void apply(double[] a, double[] b, double[] into, int size) {
            for (int i = 0; i < size; i++) {
                into[i] = a[i] + b[i];
            }
        }
    },
    PRODUCT {
        @Override
        public void apply(double[] a, double[] b, double[] into, int size) {
            for (int i = 0; i < size; i++) {
                into[i] = a[i] * b[i];
            }
        }
    },
    QUOTIENT {
        @Override
        public void apply(double[] a, double[] b, double[] into, int size) {
            for (int i = 0; i < size; i++) {
                into[i] = a[i] / b[i];
            }
        }
    },
    POWER {
        @Override
        public void apply(double[] a, double[] b, double[] into, int size) {
            for (int i = 0; i < size; i++) {
                into[i] = Math.pow(a[i], b[i]);
            }
        }
    },
    /** The length of the vector (a, b). */
    NORM {
        @Override
        public void apply(double[] a, double[] b, double[] into, int size) {
            for (int i = 0; i < size; i++) {
                into[i] = norm(a[i], b[i]);
            }
        }
    },
    /** The other leg of a right triangle with the hypotenuse a and the leg b. */
    LEG {
        @Override
        public void apply(double[] a, double[] b, double[] into, int size) {
            for (int i = 0; i < size; i++) {
                into[i] = Math.sqrt((a[i] - b[i]) * (a[i] + b[i]));
            }
        }
    },
    /** The angle of the vector (b, a). */
    ANGLE {
        @Override
        public void apply(double[] a, double[] b, double[] into, int size) {
            Arctangent.of(a, b, into, size);
        }
    },
    /** Of a momentum and the total energy. */
    VELOCITY {
        @Override
        public void apply(double[] a, double[] b, double[] into, int size) {
            for (int i = 0; i < size; i++) {
                into[i] = a[i] * SPEED_OF_LIGHT * SPEED_OF_LIGHT / b[i];
            }
        }
    },
    /** Of the total momentum and the mass. */
    GAMMA {
        @Override
        public void apply(double[] a, double[] b, double[] into, int size) {
            for (int i = 0; i < size; i++) {
                into[i] = norm(1, a[i] / (b[i] * SPEED_OF_LIGHT));
            }
        }
    },
    /** Of the total momentum and the mass. */
    ENERGY {
        @Override
        public void apply(double[] a, double[] b, double[] into, int size) {
            for (int i = 0; i < size; i++) {
                into[i] = SPEED_OF_LIGHT * norm(a[i], b[i] * SPEED_OF_LIGHT);
            }
        }
    },
    /** E - mc² of the total momentum and the mass, in a form that keeps its digits for slow particles. */
    KINETIC_ENERGY {
        @Override
        public void apply(double[] a, double[] b, double[] into, int size) {
            for (int i = 0; i < size; i++) {
                double mc = b[i] * SPEED_OF_LIGHT;
                // So small a term changes no other divisor, and turns 0/0 into 0 without a branch.
                into[i] = SPEED_OF_LIGHT * a[i] * a[i] / (norm(a[i], mc) + mc + Double.MIN_NORMAL);
            }
        }
    },
    /** The real particles in a charge a, of which each has the charge b. */
    PARTICLES {
        @Override
        public void apply(double[] a, double[] b, double[] into, int size) {
            for (int i = 0; i < size; i++) {
                into[i] = b[i] == 0 ? a[i] : a[i] / Math.abs(b[i]);
            }
        }
    };

    public abstract void apply(double[] a, double[] b, double[] into, int size);

    final double of(double a, double b) {
        double[] result = new double[1];
        apply(new double[] {a}, new double[] {b}, result, 1);
        return result[0];
    }

    /** Math.hypot guards against an overflow that SI values are far from, at many times the cost. */
    private static double norm(double a, double b) {
        return Math.sqrt(a * a + b * b);
    }
}
